// Pairs: two texts, and for each question the better of them, or neither.

import { element, page, paragraphs, say } from "../page.js";
import { comparing, nameOf, practiceTexts } from "../parts/comparing.js";
import { asking, questionKeys } from "../parts/questions.js";

/** The answers -1, 0 and 1. */
const choices = () => [
  say("pair_better", { text: nameOf(0) }),
  say("pair_neither"),
  say("pair_better", { text: nameOf(1) }),
];

export const step = "pair_step";
export const blank = () => ({ choices: {} });
export const asked = () =>
  page.questions.map(({ key, label, prompt }) => ({
    type: "levels",
    key,
    label,
    prompt,
    levels: choices(),
    keys: ["1", "2", "3"],
    firstPlace: -1,
  }));

export function view(task, answer, onChange) {
  const questions = asking(asked(), answer.choices, answer, onChange);
  const { text, frame } = comparing(task, nameOf);
  const leaves = element(
    "div.leaves",
    { tabindex: -1 },
    [0, 1].map((index) => element("div.leaf", text(index))),
  );
  const reading = element("div.reading.pinned", leaves);
  return {
    ...questions,
    root: frame(element("div.view.pair", reading, questions.column), ""),
    focus: () => leaves.focus({ preventScroll: true }),
  };
}

export const instructions = () => [element("h2", say("pair_heading")), paragraphs(say("pair_instructions"))];
export const keys = () => questionKeys("1–3");

export function exercises() {
  const { texts, grades } = practiceTexts([2, 1]);
  function review(answer) {
    const [suggested, given] = [Math.sign(grades[1] - grades[0]), answer.choices[page.questions[0].key]];
    const agrees = given === suggested;
    const verdict = say(agrees ? "practice_same_choice" : "practice_other_choice", {
      choice: choices()[suggested + 1],
    });
    const [best, worst] = (suggested > 0 ? [1, 0] : [0, 1]).map(nameOf);
    return { agrees, verdict, explanation: suggested && say("practice_comparison", { best, worst }) };
  }
  return [{ texts, review: page.suggestsAnswers && review }];
}
