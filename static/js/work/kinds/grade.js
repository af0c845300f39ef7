// Grading: one text, and the study's questions about it.

import { element, page, paragraphs, say } from "../page.js";
import { asking, questionKeys } from "../parts/questions.js";
import { practiceText, prose } from "../parts/texts.js";
import { types } from "../task.js";

const LONG_TEXT_CHARACTERS = 1400;

export const step = "step";
export const asked = () => page.questions;
export const blank = () => ({ grades: {} });

export function view(task, answer, onChange) {
  const text = prose(task, task.sentences);
  text.tabIndex = -1;
  text.classList.toggle("long", text.textContent.length > LONG_TEXT_CHARACTERS);
  const reading = element("div.reading.pinned", element("div.leaf", element("p.steps"), text));
  const leading = ({ type }) => Number(Boolean(types[type].leads));
  const inTurn = [...page.questions].sort((one, other) => leading(other) - leading(one));
  const questions = asking(inTurn, answer.grades, answer, onChange, { task, text });
  return {
    ...questions,
    root: element("div.view.grade", reading, questions.column),
    focus: () => text.focus({ preventScroll: true }),
  };
}

export function instructions() {
  const rubrics = page.questions.map((question) => types[question.type].rubric?.(question));
  const needsHeadings = rubrics.slice(1).some(Boolean);
  const headed = (rubric, index) =>
    rubric && [needsHeadings && element("h3", page.questions[index].label), rubric];
  return [element("h2", say("grade_heading")), paragraphs(say("grade_instructions")), rubrics.map(headed)];
}

export function keys() {
  const numbers = page.questions.flatMap(({ keys = ["0"] }) => keys.map(Number));
  const isPlain = numbers.every((number) => number >= 1 && number <= 9);
  const own = page.questions.flatMap(({ type }) => types[type].keys?.() ?? []);
  return [...own, ...questionKeys(isPlain ? `1–${Math.max(...numbers)}` : "0–9")];
}

function exercise(number) {
  const [{ key, levels }] = page.questions;
  function review({ grades }) {
    const suggested = Number(say(`practice_${number}_grade`));
    const agrees = grades[key] === suggested;
    const names = { grade: levels[suggested - 1], yours: levels[grades[key] - 1] };
    const verdict = say(agrees ? "practice_same_grade" : "practice_other_grade", names);
    return { agrees, verdict, explanation: say(`practice_${number}_explanation`) };
  }
  return { sentences: practiceText(number), review: page.suggestsAnswers && review };
}

export const exercises = () => (page.suggestsAnswers ? [1, 2, 3] : [1]).map(exercise);
