// The source articles, which stand beside a task and can be searched. Only tasks that have any load this.

import { element, find, findAll, say, useStyles } from "../page.js";
import { asParagraphs, languageOf } from "./texts.js";

// Enough for a block and the one before, with a hidden repeat and a check in each.
const MOST_PANELS_KEPT = 6;
/** By their articles' addresses, which the tasks of a block share. */
const panels = new Map();

export const styled = useStyles("sources");

/** An article is fetched when it is first opened or searched. After a failure, `load` tries again. */
function article({ title, date, url, ...given }, index, isOpen) {
  const text = element("div.article");
  const name = element("bdi", title || say("untitled_source", { number: index + 1 }));
  const root = element("details", element("summary", name, element("time", date)), text);
  let loading;
  async function fill() {
    text.textContent = say("loading");
    try {
      const fetched = url ? await (await fetch(url)).json() : given;
      text.replaceChildren(...asParagraphs([fetched.text.trim()]));
      Object.assign(text, languageOf(given));
    } catch {
      text.textContent = say("source_failed");
      loading = null;
    }
  }
  const load = () => (loading ??= fill());
  Object.assign(root, { open: isOpen, ontoggle: () => root.open && load() });
  return { root, load };
}

/** Letters lose their accents but keep their length, so that a match has the same place in the text. */
const unaccented = (text) =>
  text.replace(/[^\p{ASCII}]/gu, (letter) => {
    const plain = letter.normalize("NFD").replace(/\p{M}/gu, "");
    return plain.length === letter.length ? plain : letter;
  });

/** It finds the words whatever their case, their combining marks and the spaces between them. */
function patternFor(query) {
  const escaped = (letter) => letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  const word = (letters) => [...letters].map((letter) => `${escaped(letter)}\\p{M}*`).join("");
  return new RegExp(`(${query.split(/\s+/).map(word).join("\\s+")})`, "iu");
}

/** Marks what the query finds in the articles, in place of any earlier marks. */
function highlight(list, query) {
  for (const mark of findAll("mark", list)) mark.replaceWith(mark.textContent);
  list.normalize();
  if (!query) return;
  const pattern = patternFor(unaccented(query.normalize()));
  const nodes = findAll("bdi, .article *", list).flatMap((parent) => [...parent.childNodes]);
  for (const node of nodes.filter(({ data }) => data && pattern.test(unaccented(data)))) {
    let end = 0;
    const found = unaccented(node.data).split(pattern);
    const pieces = found.map(({ length }) => node.data.slice(end, (end += length)));
    node.replaceWith(...pieces.map((piece, index) => (index % 2 ? element("mark", piece) : piece)));
  }
}

function searchBar(list, loadAll) {
  const named = { "aria-label": say("search_sources"), placeholder: say("search_sources") };
  const box = element("input", { type: "search", dir: "auto", maxlength: 200 }, named);
  const count = element("span.muted", { role: "status" });
  let current = 0;

  function move(step) {
    const marks = findAll("mark", list);
    const total = marks.length;
    current = total && (current + step + total) % total;
    marks.forEach((mark, index) => mark.classList.toggle("current", index === current));
    const phrase = total ? "search_count" : "search_none";
    count.textContent = box.value.trim() && say(phrase, { number: current + 1, total });
    if (!total) return;
    marks[current].closest("details").open = true;
    const distance = marks[current].getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += distance - list.clientHeight / 3;
  }

  box.oninput = async () => {
    await loadAll();
    highlight(list, box.value.trim());
    move(-current);
  };
  box.onkeydown = (event) => {
    if (event.key === "Enter" && !event.isComposing) move(event.shiftKey ? -1 : 1);
  };
  const button = (phrase, sign, step) =>
    Object.assign(element("button.quiet", { "aria-label": say(phrase) }, sign), { onclick: () => move(step) });
  return element("div.search", box, count, button("search_previous", "↑", -1), button("search_next", "↓", 1));
}

function makePanel(task) {
  // Annotators have the sentences before them, and only look something up.
  const articles = task.sources.map((source, index) => article(source, index, task.kind !== "order"));
  const roots = articles.map(({ root }) => root);
  const list = element("div.articles", { tabindex: 0, role: "group", "aria-label": say("sources") }, roots);
  const bar = searchBar(list, () => Promise.all(articles.map(({ load }) => load())));
  const root = element("section.sources", element("h2", say("sources")), bar, list);
  // A browser forgets the scroll of what leaves the page.
  let scrolled = 0;
  list.onscroll = () => list.offsetParent && (scrolled = list.scrollTop);
  return { root, restore: () => (list.scrollTop = scrolled) };
}

/** Puts the articles in the view's own place for them if it has one, and otherwise beside the view. */
export function showSources(task, screen, focusView) {
  const key = JSON.stringify(task.sources);
  const { root, restore } = panels.get(key) ?? makePanel(task);
  panels.delete(key);
  panels.set(key, { root, restore });
  if (panels.size > MOST_PANELS_KEPT) panels.delete([...panels.keys()][0]);
  (find("#sources", screen) ?? screen).prepend(root);
  screen.classList.toggle("with-sources", root.parentElement === screen);
  restore();
  // What is typed in the search box, or scrolls the articles, is no answer to the task.
  root.onkeydown = (event) => {
    if (event.key === "Escape") focusView();
    else if (!event.target.matches("input") && !/^( |Arrow\w+|Home|End)$/.test(event.key)) return;
    event.stopPropagation();
  };
  screen.onkeydown = (event) => {
    if (event.key !== "/" || event.target.matches("textarea")) return;
    event.preventDefault();
    find("input", root).focus();
    find("input", root).select();
  };
}
