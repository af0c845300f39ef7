// Ranking: all of a block's texts, put in order from best to worst. Where they fit side by side, the texts
// themselves are sorted. Elsewhere they stay put to be read, and a short list of their names is sorted.

import { element, findAll, headingOf, page, paragraphs, say } from "../page.js";
import { comparing, letterFor, nameOf, practiceTexts } from "../parts/comparing.js";
import { sorterKeys, sorting } from "../parts/sorter.js";

const PHRASES = {
  letterFor,
  name: "rank_list",
  keys: "rank_hint",
  touch: "rank_touch_hint",
  up: "rank_up",
  down: "rank_down",
  untouched: "rank_untouched_question",
};
const NARROWEST_COLUMN_REM = 14;
const MOST_COLUMNS = 7;
const CHARACTERS_ON_A_PHONE = 600;
const SHARE_BESIDE_SOURCES = 0.68;

/** A text's own letter, with or without a hamza, stands for the Latin key that the sorter gives its row. */
function inLatin(event) {
  const isTyped = (letter) => [letter, letter.normalize("NFD")[0]].includes(event.key);
  const place = [...page.wording.letters].findIndex(isTyped);
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  return place < 0 || isShortcut ? event : { key: String.fromCharCode(65 + place), target: event.target };
}

export const step = "rank_step";
export const blank = (task) => ({ order: [...task.texts.keys()] });

export function view(task, answer, onChange) {
  const asked = page.questions.find(({ key }) => key === task.question);
  const { text, frame } = comparing(task, nameOf);
  const each = (selector) => task.texts.map((_, index) => element(selector, text(index)));
  const sorter = sorting(each("div.text"), answer, onChange, PHRASES);
  const ends = ["rank_best", "rank_worst"].map((phrase) =>
    element(`p.${phrase.replace("_", "-")}`, say(phrase)),
  );
  const leaves = element("div.leaves", { tabindex: 0 }, each("div.leaf"));
  // The foot of a long text repeats its name, which has scrolled away by then.
  const isLong = task.texts.some((sentences) => sentences.join().length > CHARACTERS_ON_A_PHONE);
  // On a phone the texts are swiped through, and choosing a name brings its text round.
  findAll(".sorter > li", sorter.list).forEach((row, place) => {
    const leaf = leaves.children[answer.order[place]];
    if (isLong) leaf.dataset.name = nameOf(answer.order[place]);
    row.onclick = () =>
      leaves.scrollBy(leaf.getBoundingClientRect().left - leaves.getBoundingClientRect().left, 0);
  });
  const root = element(
    "div.view.rank",
    element("div.reading", leaves),
    element("div.ranking.pinned", ends[0], sorter.list, ends[1]),
  );
  const share = task.sources.length ? SHARE_BESIDE_SOURCES : 1;
  const room = matchMedia(`(min-width: ${(task.texts.length * NARROWEST_COLUMN_REM) / share}rem)`);
  const arrange = () => root.classList.toggle("across", room.matches && task.texts.length <= MOST_COLUMNS);
  room.onchange = arrange;
  arrange();
  const question = element("p.question", headingOf(asked));
  return { ...sorter, onKey: (event) => sorter.onKey(inLatin(event)), root: frame(root, question) };
}

export const instructions = () => [element("h2", say("rank_heading")), paragraphs(say("rank_instructions"))];
export const keys = () => sorterKeys("key_choose_text");

export function exercises() {
  const { texts, grades } = practiceTexts([2, 1, 3]);
  function review({ order }) {
    const best = [...grades.keys()].sort((one, other) => grades[other] - grades[one]);
    const agrees = order.every((index, place) => grades[index] === grades[best[place]]);
    const verdict = say(agrees ? "practice_same_order" : "practice_other_order");
    const explanation = say("practice_comparison", { best: nameOf(best[0]), worst: nameOf(best[2]) });
    return { agrees, verdict, solution: agrees ? [] : best.map(nameOf), explanation };
  }
  return [{ texts, question: page.questions[0].key, review: page.suggestsAnswers && review }];
}
