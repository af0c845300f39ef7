// A column of questions and a comment. A number answers the marked question and marks the next; Enter submits.

import { announce, digitOf, element, find, findAll, headingOf, letterOf, say } from "../page.js";
import { types } from "../task.js";

export const questionKeys = (numbers) => [
  [[numbers], say("key_answer")],
  [[say("key_backspace")], say("key_previous_question")],
  [["C"], say("comment")],
  [["B"], say("back")],
  [[say("key_enter")], say("submit")],
];

/** All of a task's view but its `root` and `focus`: `column` fills in `values`, by key, and `answer.comment`. */
export function asking(questions, values, answer, onChange, reading) {
  const missing = element("p.missing", { role: "alert" });
  const named = { "aria-label": say("comment"), placeholder: say("comment") };
  const comment = element("textarea", { rows: 1, maxlength: 2000, dir: "auto" }, named);
  const controls = [];
  const fields = questions.map(makeField);
  const firstUnanswered = () =>
    questions.findIndex(({ key, optional }) => !optional && values[key] === undefined);
  let marked;
  /** A "1" that may yet become "10", or a "-" that may become "-2". */
  let typed;

  function makeField(question, index) {
    const control = types[question.type].control(question, values[question.key], choose, reading);
    controls.push(control);
    const legend = element("legend", headingOf(question));
    const field = element("fieldset", { tabindex: -1 }, legend, control);
    function choose(value, isFinal) {
      if (value === undefined) delete values[question.key];
      else values[question.key] = value;
      missing.remove();
      mark(isFinal ? index + 1 : index);
      onChange();
    }
    field.addEventListener("focusin", () => mark(index));
    return field;
  }

  function mark(index, typedSoFar = "") {
    [marked, typed] = [index, typedSoFar];
    fields.forEach((field, other) => field.classList.toggle("marked", other === index));
  }

  /** Returns false if the key should go on to a slider's box. */
  function type(key) {
    const [index, wanted] = [marked, typed + key];
    if (!fields[index]) return true;
    const box = find(".typed", fields[index]);
    box?.focus();
    box?.select();
    if (box) return false;
    const fitting = findAll("input", fields[index]).filter(({ dataset }) => dataset.typed.startsWith(wanted));
    if (!fitting.length && typed) {
      mark(values[questions[index].key] === undefined ? index : index + 1);
      return type(key);
    }
    const input = fitting.find(({ dataset }) => dataset.typed === wanted);
    const mayGoOn = fitting.some((other) => other !== input);
    if (input) {
      input.click();
      announce(`${questions[index].label}: ${find("b", input.parentElement).textContent}`);
      const next = fields[mayGoOn ? index : index + 1];
      (next ?? find("#submit")).focus({ preventScroll: !next });
    }
    if (mayGoOn) mark(index, wanted);
    return true;
  }

  function onEnter(target) {
    const needsEnter = typed || target.closest(".slider") || controls[marked]?.onKey;
    const isNext = firstUnanswered() > marked || (firstUnanswered() < 0 && questions[marked + 1]?.optional);
    if (needsEnter && isNext) fields[marked + 1].focus();
    else find("#submit").click();
  }

  comment.oninput = () => {
    answer.comment = comment.value;
    onChange();
  };
  comment.value = answer.comment;
  mark(Math.max(firstUnanswered(), 0));

  const hintFor = (name) => questions.map(({ type }) => types[type][name]).find(Boolean);
  return {
    column: element("div.questions.pinned", fields, comment),
    hint: [
      element("span.for-keys", say(hintFor("hint") ?? "grade_hint")),
      hintFor("touchHint") && element("span.for-touch", say(hintFor("touchHint"))),
    ],
    onKey(event) {
      const { key, target } = event;
      if (target === comment) return false;
      if (controls.some((control, index) => control.onKey?.(event, index === marked))) return true;
      if (document.activeElement.matches("textarea") && (key !== "Enter" || event.shiftKey)) return false;
      if (event.ctrlKey || event.metaKey || event.altKey) return false;
      if (key === "Enter" && !target.closest("button, summary")) onEnter(target);
      else if (target.matches(".typed") && (target.value || key !== "Backspace")) return false;
      else if (key === "Backspace") fields[Math.max(typed ? marked : marked - 1, 0)].focus();
      else if (key === "-" || (typed && key === ".")) return type(key);
      else if (digitOf(event)) return type(digitOf(event));
      else if (letterOf(event) === "C") comment.focus();
      else if (letterOf(event) === "B") find("#back").click();
      else return false;
      return true;
    },
    isReady() {
      if (controls.some((control) => control.isReady?.() === false)) return false;
      const index = firstUnanswered();
      if (index < 0) return true;
      const question = questions[index];
      const advice = types[question.type].advice?.(question) ?? "";
      missing.textContent = `${say("unanswered", { question: question.label })} ${advice}`.trim();
      fields[index].append(missing);
      fields[index].focus();
      return false;
    },
  };
}
