// Best–worst scaling: a few texts, and for each question the best of them and the worst.

import { element, find, findAll, page, paragraphs, say } from "../page.js";
import { comparing, nameOf, practiceTexts } from "../parts/comparing.js";
import { asking, questionKeys } from "../parts/questions.js";

const OTHER_END = { best: "worst", worst: "best" };

export const step = "best-worst_step";
export const blank = () => ({ picks: {} });

/** Each question is asked once for each end. Of two texts, the best tells the worst. */
export const asked = (texts = []) =>
  page.questions.flatMap(({ key, label, prompt }) =>
    (texts.length === 2 ? ["best"] : ["best", "worst"]).map((end) => ({
      type: "levels",
      key: `${key}.${end}`,
      label: `${label}: ${say(`rank_${end}`)}`,
      prompt: end === "best" && prompt !== label && prompt,
      levels: texts.map((_, index) => nameOf(index)),
      keys: texts.map((_, index) => String(index + 1)),
      firstPlace: 0,
    })),
  );

export function view(task, answer, onChange) {
  const { picks } = answer;
  const picked = asked(task.texts);
  const questions = asking(picked, picks, answer, () => (labelTexts(), onChange()));
  const { text, frame } = comparing(task, nameOf);
  const leaves = element(
    "div.leaves",
    { tabindex: -1 },
    task.texts.map((_, index) => element("div.leaf", text(index))),
  );
  // Narrower columns than a pair's, so that on a laptop a fourth text does not hide below three.
  if (task.texts.length === 4) leaves.style.gridTemplateColumns = "repeat(auto-fit, minmax(14rem, 1fr))";

  /** A text's heading says what it has been picked as. */
  function labelTexts() {
    findAll(".name", leaves).forEach((name, index) => {
      const labels = picked.filter(({ key }) => picks[key] === index).map(({ label }) => label);
      name.textContent = [nameOf(index), ...labels].join(" · ");
    });
  }

  /** One text cannot be both, so the later pick takes it from the other end. */
  function freeOtherEnd({ target }) {
    const other = target.name?.replace(/\w+$/, (end) => OTHER_END[end]);
    if (target.type !== "radio" || picks[other] !== Number(target.value)) return;
    delete picks[other];
    const box = find(`[name="${other}"]:checked`, questions.column);
    if (box) box.checked = false;
  }

  questions.column.addEventListener("click", freeOtherEnd, true);
  labelTexts();
  return {
    ...questions,
    root: frame(element("div.view.pair", element("div.reading", leaves), questions.column), ""),
    focus: () => leaves.focus({ preventScroll: true }),
  };
}

export const instructions = () => [
  element("h2", say("best-worst_heading")),
  paragraphs(say("best-worst_instructions")),
];
export const keys = () => questionKeys("1–5");

export function exercises() {
  const { texts, grades } = practiceTexts([2, 1, 3]);
  function review({ picks }) {
    const [top, bottom] = [Math.max(...grades), Math.min(...grades)];
    const gradeAt = (end) => grades[picks[`${page.questions[0].key}.${end}`]];
    const agrees = gradeAt("best") === top && gradeAt("worst") === bottom;
    const [best, worst] = [grades.indexOf(top), grades.lastIndexOf(bottom)].map(nameOf);
    const explanation = say("practice_comparison", { best, worst });
    return { agrees, verdict: say(agrees ? "check_right" : "check_wrong"), explanation };
  }
  return [{ texts, review: page.suggestsAnswers && review }];
}
