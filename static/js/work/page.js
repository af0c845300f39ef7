// What the server sent with the page, and the few things that every screen does to it.

export const page = JSON.parse(document.getElementById("page").textContent);
export const isPreview = page.urls === null;

export const find = (selector, root = document) => root.querySelector(selector);
export const findAll = (selector, root = document) => [...root.querySelectorAll(selector)];
export const clone = (templateId) => find(`#${templateId}`).content.firstElementChild.cloneNode(true);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const last = (list) => list[list.length - 1];

/** `element("p.big", {lang: "en"}, "Text", child)`. Strings stay text, and false or absent parts are left out. */
export function element(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const part of parts.flat(Infinity).filter(Boolean)) {
    if (part.constructor !== Object) made.append(part);
    else for (const [name, value] of Object.entries(part)) made.setAttribute(name, value);
  }
  return made;
}

/** Adds a style sheet that few studies need. Resolves when it has loaded. */
export function useStyles(name) {
  const sheet = element("link", {
    rel: "stylesheet",
    href: new URL(`../../css/${name}.css`, import.meta.url),
  });
  return new Promise((onload, onerror) => document.head.append(Object.assign(sheet, { onload, onerror })));
}

/** Listens on the window, ahead of the page's own handlers. Returns the function that stops it. */
export function listen(types, handle) {
  for (const type of types) addEventListener(type, handle, true);
  return () => types.forEach((type) => removeEventListener(type, handle, true));
}

export function say(phrase, values = {}) {
  return page.wording[phrase].replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

const ADDRESS = /((?:https?:\/\/|www\.|[\w.+-]+@[\w-]+\.)[!-~]*[\w/])/;

function link(address) {
  const scheme = /^https?:/.test(address) ? "" : address.startsWith("www.") ? "https://" : "mailto:";
  return element("a", { href: scheme + address, target: "_blank", rel: "noreferrer", dir: "ltr" }, address);
}

/** A researcher's text: an empty line starts a paragraph, and addresses become links. */
export function paragraphs(text) {
  const linked = (part) => part.split(ADDRESS).map((piece, index) => (index % 2 ? link(piece) : piece));
  return text.split(/\n\s*\n/).map((part) => element("p.worded", linked(part)));
}

/** Speaks to screen readers only. */
export function announce(text) {
  find("#announcer").textContent = text;
}

/** Puts a message at the foot of the page. Without a phrase, takes it away. */
export function notify(slot, phrase) {
  find(`#${slot}`).textContent = phrase ? say(phrase) : "";
}

// The key's place on the keyboard counts too, so that shortcuts work in every layout and script.
export const digitOf = (event) => (/^(\d)$/.exec(event.key) ?? /^Digit(\d)/.exec(event.code))?.[1];
export function letterOf(event) {
  const isOtherScript = /^[^ -~]+$/.test(event.key);
  const match = isOtherScript ? /^Key(.)/.exec(event.code) : /^([a-z])$/i.exec(event.key);
  return match?.[1].toUpperCase();
}

let closeDialog = null;

/**
 * Resolves to the value of the button that closed the dialog, or to "" if it was dismissed. `allows` may hold
 * it open. Safari and Firefox have had a <dialog> of their own only since 2022.
 */
export function ask(dialog, allows = () => true) {
  closeDialog?.("");
  const opener = document.activeElement;
  const stops = () => findAll("a, button, textarea", dialog).filter((stop) => stop.offsetParent);
  const cover = (isOpen) => {
    dialog.parentElement.hidden = dialog.hidden = !isOpen;
    find(".frame").toggleAttribute("inert", isOpen);
  };
  const stopListening = listen(["keydown"], (event) => {
    if (event.key === "Escape") closeDialog("");
    else if (event.key === "Tab") {
      const inTurn = event.shiftKey ? stops().reverse() : stops();
      (inTurn[inTurn.indexOf(event.target) + 1] ?? inTurn[0]).focus();
      event.preventDefault();
    }
    event.stopPropagation();
  });
  dialog.onclick = ({ target }) =>
    target.matches("button") && allows(target.value) && closeDialog(target.value);
  cover(true);
  (find("textarea", dialog) ?? find("button", dialog)).focus();
  return new Promise((resolve) => {
    closeDialog = (value) => {
      closeDialog = null;
      stopListening();
      cover(false);
      opener?.focus({ preventScroll: true });
      resolve(value);
    };
  });
}

/** Resolves to whether they confirm. Its phrases are `NAME_heading`, `NAME_confirm` and `NAME_cancel`. */
export async function isConfirmed(name, question) {
  for (const part of ["heading", "confirm", "cancel"])
    find(`#confirm-${part}`).textContent = say(`${name}_${part}`);
  find("#confirm-question").textContent = say(question);
  return (await ask(find("#confirm"))) === "confirm";
}

const [main, bar] = [find("main"), find("#bar")];
let leaveScreen = null;

/** Replaces the screen. `onKey` gets the keys pressed outside dialogs, and returns true for those it used. */
export function show(screen, heading, { actions = "", onKey, onLeave } = {}) {
  freeze();
  leaveScreen = onLeave;
  find("h1").textContent = document.title = heading;
  document.body.dataset.screen = screen.dataset.kind ?? "";
  main.replaceChildren(screen);
  bar.replaceChildren(actions);
  for (const part of [main, bar]) part.removeAttribute("inert");
  scrollTo(0, 0);
  document.onkeydown = (event) => {
    if (!event.isComposing && onKey?.(event)) event.preventDefault();
  };
}

/** Leaves the screen in view, but takes no more input from it. */
export function freeze() {
  closeDialog?.("");
  leaveScreen?.();
  leaveScreen = document.onkeydown = null;
  document.activeElement?.blur();
  for (const part of [main, bar]) part.setAttribute("inert", "");
}

export function showProgress(text, done, total) {
  find("#progress span").textContent = text;
  Object.assign(find("#progress progress"), { hidden: !total, max: total || 1, value: done });
}

/** Keeps a CSS variable on `holder` equal to the height of `measured`. */
export function trackHeight(measured, name, holder = measured) {
  const record = () => holder.style.setProperty(name, `${measured.offsetHeight}px`);
  new ResizeObserver(() => requestAnimationFrame(record)).observe(measured);
}

/** A question's label and its prompt, or the prompt alone if the label says no more. */
export function headingOf({ label, prompt }) {
  const bare = (phrase) => phrase.toLowerCase().replace(/[\p{P}\s]/gu, "");
  if (prompt && bare(label) === bare(prompt)) return element("b", prompt);
  return [element("b", label), " ", prompt && element("span", prompt)];
}
