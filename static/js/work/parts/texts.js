// The study's own texts, in their own language and direction.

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
  if (!sentences.join("")) return element("div.prose", element("p.notice.warning", say("empty_output")));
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
