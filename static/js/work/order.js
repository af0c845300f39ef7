// The view of an order or repair task: the sorter, with the sources and the running text beside it.

import { asProse, ask, clone, element, find, page, same, say } from "./page.js";
import { Sorter } from "./sorter.js";

function makeSource({ title, date, url }, index) {
  const source = clone("source");
  const text = find(".article", source);
  let isLoaded = false;
  find("time", source).textContent = date ?? "";
  find("bdi", source).textContent = title || say("untitled_source", { number: index + 1 });
  source.ontoggle = async () => {
    if (!source.open || isLoaded) return;
    text.textContent = say("loading");
    try {
      const article = await (await fetch(url)).json();
      const paragraphs = article.text.split(/\n\s*\n/);
      text.replaceChildren(...paragraphs.map((textContent) => element("p", { textContent })));
      text.lang = page.language;
      isLoaded = true;
    } catch {
      text.textContent = say("source_failed");
    }
  };
  return source;
}

function setUpPanels(root, sources) {
  const tabs = [...root.querySelectorAll(".switch button")];
  function open(chosen) {
    for (const tab of tabs) {
      tab.ariaPressed = tab === chosen;
      find(`#${tab.value}`, root).hidden = tab !== chosen;
    }
  }
  for (const tab of tabs) tab.onclick = () => open(tab);
  find("#sources", root).append(...sources.map(makeSource));
  tabs[0].hidden = !sources.length;
  open(tabs.find((tab) => !tab.hidden));
}

export function orderView(task, answer, onChange, actions) {
  const root = clone("order");
  const [undo, redo] = [find("#undo", actions), find("#redo", actions)];
  const texts = () => answer.order.map((index) => task.sentences[index]);

  const sorter = new Sorter(find("ol", root), task.sentences, answer.order, (order) => {
    answer.order = order;
    update();
    onChange();
  });

  function update() {
    find("#running-text", root).textContent = asProse(texts());
    // Not `disabled`, which would drop the focus at the last undo.
    undo.ariaDisabled = !sorter.past.length;
    redo.ariaDisabled = !sorter.future.length;
  }

  undo.onclick = () => sorter.undo();
  redo.onclick = () => sorter.redo();
  find("#running-text", root).lang = page.language;
  setUpPanels(root, task.sources);
  update();

  return {
    root,
    focus: () => sorter.row.focus({ preventScroll: true }),
    onKey: (event) => sorter.onKey(event),
    async isReady() {
      sorter.drag?.end(sorter.drag.target);
      return !same(texts(), task.sentences) || (await ask(find("#untouched"))) === "submit";
    },
  };
}
