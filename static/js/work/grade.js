// The view of a grade task. A digit answers the marked question and marks the next; Enter submits.

import { announce, asProse, clone, digitOf, find, letterOf, page, say } from "./page.js";

const LONG_TEXT_CHARACTERS = 1400;

function makeQuestion({ name, levels }, chosen) {
  const question = clone("question");
  const isOverall = name === "grade";
  question.name = name;
  question.classList.toggle("overall", isOverall);
  find("legend b", question).textContent = say(name);
  find("legend span", question).textContent = say(`${name}_question`);
  for (let level = 1; level <= levels; level++) {
    const option = clone("level");
    Object.assign(find("input", option), { name, value: level, checked: level === chosen });
    find("kbd", option).textContent = level;
    find("b", option).textContent = say(isOverall ? `grade_${level}` : `level_${level}`);
    if (isOverall) find("small", option).textContent = say(`grade_${level}_meaning`);
    find(".levels", question).append(option);
  }
  return question;
}

export function gradeView(task, answer, onChange, actions) {
  const submitButton = find("#submit", actions);
  const root = clone("grade");
  const [text, comment, missing] = [".prose", "textarea", ".missing"].map((selector) => find(selector, root));
  const questions = page.questions.map((question) => makeQuestion(question, answer.grades[question.name]));
  const firstUnanswered = () => questions.findIndex((question) => !answer.grades[question.name]);
  let marked;

  function mark(index) {
    marked = index;
    questions.forEach((question, other) => question.classList.toggle("marked", other === index));
  }

  function answerMarked(digit) {
    const input = questions[marked] && find(`[value="${digit}"]`, questions[marked]);
    if (!input) return;
    input.click();
    announce(`${say(input.name)}: ${find("b", input.parentElement).textContent}`);
    (questions[marked] ?? submitButton).focus();
  }

  questions.forEach((question, index) => {
    question.addEventListener("focusin", () => mark(index));
    question.onclick = ({ target }) => {
      if (target.type !== "radio") return;
      answer.grades[question.name] = Number(target.value);
      missing.remove();
      mark(index + 1);
      onChange();
    };
  });
  comment.oninput = () => {
    answer.comment = comment.value;
    onChange();
  };
  comment.value = answer.comment;
  Object.assign(text, { textContent: asProse(task.sentences), lang: page.language });
  text.classList.toggle("long", text.textContent.length > LONG_TEXT_CHARACTERS);
  find(".questions", root).prepend(...questions);
  missing.remove();
  mark(Math.max(firstUnanswered(), 0));

  return {
    root,
    focus: () => text.focus({ preventScroll: true }),
    onKey(event) {
      if (event.target === comment || event.ctrlKey || event.metaKey || event.altKey) return false;
      if (event.key === "Enter" && !event.target.closest("button")) submitButton.click();
      else if (event.key === "Backspace") questions[Math.max(marked - 1, 0)].focus();
      else if (digitOf(event)) answerMarked(digitOf(event));
      else if (letterOf(event) === "C") comment.focus();
      else if (letterOf(event) === "B") find("#back", actions).click();
      else return false;
      return true;
    },
    isReady() {
      const question = questions[firstUnanswered()];
      if (!question) return true;
      missing.textContent = say("unanswered", { question: say(question.name) });
      question.append(missing);
      question.focus();
      return false;
    },
  };
}
