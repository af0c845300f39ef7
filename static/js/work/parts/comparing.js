// Several texts on one screen. If all are orderings of the same sentences, those that move are marked.

import { element, findAll, page, same, say } from "../page.js";
import { languageOf, practiceText, prose } from "./texts.js";

// Shapes, because numbers or letters would suggest a right order.
const SHAPES = "●▲■◆★✚○△□◇☆▼▽◐◢";
// Red and green come last, because they would suggest wrong and right.
const HUES = [210, 35, 280, 175, 320, 55, 245, 95, 5, 140];
let isMarking = true;

/** The longest run of sentences, gaps allowed, that both lists have in the same order. */
function commonRun(one, other) {
  let runs = Array(other.length + 1).fill([]);
  for (const sentence of one) {
    const next = [[]];
    other.forEach((rival, index) => {
      const longer = next[index].length > runs[index + 1].length ? next[index] : runs[index + 1];
      next.push(sentence === rival ? [...runs[index], sentence] : longer);
    });
    runs = next;
  }
  return runs[other.length];
}

/** The sentences that must move to make the texts alike. None, unless all have the same sentences. */
function movingSentences(texts) {
  const sorted = texts.map((text) => [...text].sort());
  if (!sorted.every((text) => same(text, sorted[0]))) return [];
  const run = texts.reduce(commonRun);
  // Where most sentences move, the few that keep their order do so by chance.
  const isAlike = run.length > texts[0].length / 2;
  const staying = isAlike
    ? run
    : run.filter((one) => new Set(texts.map((text) => text.indexOf(one))).size === 1);
  return [...new Set(sorted[0])].filter((sentence) => !staying.includes(sentence));
}

function markedProse(task, text, moving) {
  function line(sentence) {
    const index = moving.indexOf(sentence);
    if (index < 0) return element("p", sentence);
    const shape = element("i", { "aria-hidden": true }, SHAPES[index % SHAPES.length]);
    const marked = element("p.moved", { "data-sentence": index }, shape, sentence);
    marked.style.setProperty("--hue", HUES[index % HUES.length]);
    return marked;
  }
  return element("div.prose.lines", languageOf(task), text.map(line));
}

/**
 * `text(index)` makes a copy of one of the task's texts, under its name. `frame(root, prompt)` heads the view
 * with the switch for the marks, and lights a sentence up in every text when it is pointed at in one.
 */
export function comparing(task, nameOf) {
  const texts = task.texts.map((text) => text.map((sentence) => sentence.trim()));
  const moving = task.layouts ? [] : movingSentences(texts);
  const body = (index) =>
    moving.length ? markedProse(task, texts[index], moving) : prose(task, task.texts[index]);

  function frame(root, prompt) {
    const box = element("input", { type: "checkbox" });
    box.onchange = () => root.classList.toggle("marking", (isMarking = box.checked));
    root.classList.toggle("marking", (box.checked = isMarking));
    root.onpointerover = ({ target }) => {
      const pointedAt = target.closest(".moved")?.dataset.sentence;
      for (const line of findAll(".moved", root))
        line.classList.toggle("traced", line.dataset.sentence === pointedAt);
    };
    const toggle = moving.length > 0 && element("label", box, say("mark_differences"));
    root.prepend(element("div.lead-in", prompt, element("p.steps"), toggle));
    return root;
  }

  return { text: (index) => [element("h2.name", nameOf(index)), body(index)], frame };
}

/** The practice texts with these numbers, and the grade that is suggested for each. */
export const practiceTexts = (numbers) => ({
  texts: numbers.map(practiceText),
  grades: numbers.map((number) => Number(say(`practice_${number}_grade`))),
});

const { letters } = page.wording;
export const letterFor = (index) => letters[index % letters.length].repeat(1 + index / letters.length);
export const nameOf = (index) => say("text_name", { letter: letterFor(index) });
