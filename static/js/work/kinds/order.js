// Ordering: the sorter, with the source articles and the running text beside it.

import { element, find, paragraphs, same, say } from "../page.js";
import { sorterKeys, sorting } from "../parts/sorter.js";
import { asParagraphs, languageOf, practiceText } from "../parts/texts.js";

const PHRASES = {
  name: "sentences",
  keys: "order_hint",
  touch: "touch_hint",
  up: "move_up",
  down: "move_down",
  untouched: "untouched_question",
};
// From here on, a summary is set closer on a low screen.
const MANY_SENTENCES = 9;

export const blank = (task) => ({ order: [...task.sentences.keys()] });

/** One of the panels at a time, under buttons that bear their phrases. */
function switcher(panels) {
  const tabs = Object.keys(panels).map((phrase) => element("button", { value: phrase }, say(phrase)));
  function open(chosen) {
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", tab === chosen);
      panels[tab.value].hidden = tab !== chosen;
    }
  }
  for (const tab of tabs) tab.onclick = () => open(tab);
  open(tabs[0]);
  const panel = element("div.panel", { tabindex: 0 }, Object.values(panels));
  return element("div.beside", element("div.switch", tabs), panel);
}

export function view(task, answer, onChange) {
  const sentences = task.sentences.map((sentence) => sentence.trim());
  const running = element("div.prose", { id: "running-text" }, languageOf(task));
  const update = () =>
    running.replaceChildren(...asParagraphs(answer.order.map((index) => sentences[index])));
  const rows = sentences.map((sentence) => element("span.text", languageOf(task), sentence));
  const sorter = sorting(rows, answer, () => (update(), onChange()), PHRASES);
  find("ol", sorter.list).classList.toggle("long", rows.length >= MANY_SENTENCES);
  update();
  const beside = switcher({
    ...(task.sources.length && { sources: element("div", { id: "sources" }) }),
    running_text: running,
  });
  return { ...sorter, root: element("div.view.order", element("div.reading", sorter.list), beside) };
}

export const instructions = () => [
  element("h2", say("order_heading")),
  paragraphs(say("order_instructions")),
];
export const keys = () => sorterKeys("key_choose");

export function exercises() {
  const solution = practiceText("order");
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
  return [{ sentences, review }];
}
