// The study's own texts, in their own language and direction: prose, and the source articles.

import { element, page, say } from "../page.js";

/** The attributes of a task's texts. Only the practice is in another language than the collection. */
export const languageOf = (task) => task.language ?? { lang: page.language, dir: page.direction };

/** A sentence that ends a paragraph ends in an empty line. */
export function asParagraphs(sentences) {
  const text = sentences.join(/^(ja|zh)\b/.test(page.language) ? "" : " ");
  const parts = text.split(/\n\s*\n/).map((part) => part.trim());
  return parts.filter(Boolean).map((part) => element("p", part));
}

/** One of a task's texts: its `sentences`, or one of its `texts`. */
export function prose(task, sentences) {
  const blocks = task.layouts?.[task.texts?.indexOf(sentences) ?? 0]?.blocks;
  const body = blocks?.map((block) => layouts.drawn(block)) ?? asParagraphs(sentences);
  return element(`div.prose${blocks ? ".formatted" : ""}`, languageOf(task), body);
}

let layouts;
/** Few studies have texts that are laid out, so what draws them is loaded when the first one comes. */
export async function loadLayouts(tasks) {
  if (tasks.some((task) => task.layouts)) await (layouts = await import("./layout.js")).styled;
}

export const practiceText = (name) =>
  say(`practice_${name}_text`)
    .split("\n")
    .filter((line) => line.trim());

function sourceArticle({ title, date, url, ...given }, index) {
  const text = element("div.article");
  const name = element("bdi", title || say("untitled_source", { number: index + 1 }));
  const source = element(
    "details",
    { name: "source" },
    element("summary", name, element("time", date)),
    text,
  );
  let isLoaded = false;
  source.ontoggle = async () => {
    if (!source.open || isLoaded) return;
    text.textContent = say("loading");
    try {
      const article = url ? await (await fetch(url)).json() : given;
      text.replaceChildren(...asParagraphs([article.text.trim()]));
      Object.assign(text, languageOf({}));
      isLoaded = true;
    } catch {
      text.textContent = say("source_failed");
    }
  };
  return source;
}

export const sourceList = (task) => element("div", { id: "sources" }, task.sources.map(sourceArticle));

/** The articles under a heading, if the study shows them. */
export const sourceSection = (task) =>
  task.sources.length > 0 && element("section.sources", element("h2", say("sources")), sourceList(task));
