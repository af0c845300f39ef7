// What the server sent with the page, and the few things that every screen does to it.

export const page = JSON.parse(document.getElementById("page").textContent);
export const isPreview = page.urls === null;

export const find = (selector, root = document) => root.querySelector(selector);
export const clone = (templateId) => find(`#${templateId}`).content.firstElementChild.cloneNode(true);
export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const asProse = (sentences) => sentences.join(/^(ja|zh)\b/.test(page.language) ? "" : " ");

export function say(phrase, values = {}) {
  return page.wording[phrase].replace(/\{(\w+)\}/g, (placeholder, name) => values[name] ?? placeholder);
}

/** Speaks to screen readers only. */
export function announce(text) {
  find("#announcer").textContent = text;
}

/** Floats a message over the page. Without a phrase, takes it away. */
export function notify(slot, phrase) {
  find(`#${slot}`).textContent = phrase ? say(phrase) : "";
}

/** Resolves to the value of the button that closed the dialog, or to "" if it was dismissed. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

// The key's place on the keyboard counts too, so that shortcuts work in every layout and script.
export const digitOf = (event) => (/^\d$/.exec(event.key) ?? /(?<=^Digit)\d/.exec(event.code))?.[0];
export function letterOf(event) {
  const isOtherScript = /^[^ -~]+$/.test(event.key);
  const match = isOtherScript ? /(?<=^Key)./.exec(event.code) : /^[a-z]$/i.exec(event.key);
  return match?.[0].toUpperCase();
}

const main = find("main");
let leaveScreen = null;

/** Replaces the screen. `onKey` gets the keys pressed outside dialogs, and returns true for those it used. */
export function show(screen, heading, { onKey, onLeave } = {}) {
  freeze();
  leaveScreen = onLeave;
  find("h1").textContent = heading;
  document.title = heading;
  main.replaceChildren(screen);
  main.inert = false;
  scrollTo(0, 0);
  document.onkeydown = (event) => {
    if (!event.isComposing && !find("dialog[open]") && onKey?.(event)) event.preventDefault();
  };
}

/** Leaves the screen in view, but takes no more input from it. */
export function freeze() {
  leaveScreen?.();
  leaveScreen = document.onkeydown = null;
  main.inert = true;
  find("#problem").close();
  find("#untouched").close();
}

export function showProgress(text, done, total) {
  find("#progress span").textContent = text;
  Object.assign(find("#progress progress"), { hidden: !total, max: total || 1, value: done });
}
