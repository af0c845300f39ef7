// The welcome and the practice round. Nothing here reaches the server.

import { store } from "./drafts.js";
import { clone, element, find, isPreview, page, same, say, show, showProgress } from "./page.js";
import { TaskScreen } from "./task.js";

const GRADE_EXAMPLES = [1, 2, 3];

const linesOf = (phrase) =>
  say(phrase)
    .split("\n")
    .filter((line) => line.trim());

function orderExercise() {
  const solution = linesOf("practice_order_text");
  const alternate = (parity) => solution.filter((_, index) => index % 2 === parity);
  const sentences = [...alternate(1).reverse(), ...alternate(0)];
  function review({ order }) {
    const agrees = same(
      order.map((index) => sentences[index]),
      solution,
    );
    const verdict = say(agrees ? "practice_same_order" : "practice_other_order");
    return {
      agrees,
      verdict,
      solution: agrees ? [] : solution,
      explanation: say("practice_order_explanation"),
    };
  }
  return { kind: "order", sentences, review };
}

function gradeExercise(number) {
  function review({ grades }) {
    const suggested = Number(say(`practice_${number}_grade`));
    const agrees = grades.grade === suggested;
    const names = { grade: say(`grade_${suggested}`), yours: say(`grade_${grades.grade ?? suggested}`) };
    const verdict = say(agrees || !grades.grade ? "practice_same_grade" : "practice_other_grade", names);
    return { agrees, verdict, solution: [], explanation: say(`practice_${number}_explanation`) };
  }
  return { kind: "grade", sentences: linesOf(`practice_${number}_text`), review };
}

function showFeedback(root, { agrees, verdict, solution, explanation }) {
  const feedback = clone("feedback");
  feedback.classList.toggle("success", agrees);
  find("h2", feedback).textContent = verdict;
  find("p", feedback).textContent = explanation;
  find("ol", feedback).append(...solution.map((textContent) => element("li", { textContent })));
  find(".reading", root).append(feedback);
  feedback.focus();
}

function practise({ review, ...exercise }, step) {
  const task = { ...exercise, key: `practice-${step}`, revision: 0, answer: null, sources: [] };
  return new Promise((resolve) => {
    const screen = new TaskScreen(task, {
      onAnswer(answer) {
        showFeedback(screen.root, review(answer));
        screen.submitButton.textContent = say("practice_continue");
        screen.submit = resolve;
      },
    });
    screen.submitButton.textContent = say("practice_check");
    find("#report", screen.root).hidden = true;
    for (const text of screen.root.querySelectorAll("[lang]")) text.removeAttribute("lang");
  });
}

/** Resolves to the value of the button that was pressed. */
function welcome() {
  const form = clone("welcome");
  find(".instructions-place", form).replaceWith(find("#instructions .instructions").cloneNode(true));
  find("[value=skip]", form).hidden = !(isPreview && page.practice);
  show(form, say("title"));
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(event.submitter?.value);
    };
  });
}

/** Resolves when the participant has agreed to take part, and has practised. A reload resumes the same step. */
export async function introduce() {
  const wantsPractice = store.get("practice") !== null || (await welcome()) !== "skip";
  const exercises = [
    ...(page.roles.includes("order") ? [orderExercise()] : []),
    ...(page.roles.includes("grade") ? GRADE_EXAMPLES.map(gradeExercise) : []),
  ];
  const total = page.practice && wantsPractice ? exercises.length : 0;
  for (let step = store.get("practice") ?? 0; step < total; step++) {
    store.set("practice", step);
    showProgress(say("practice_progress", { number: step + 1, total }), step, total);
    await practise(exercises[step], step);
  }
  store.set("practice", total);
}
