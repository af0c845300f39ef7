// Marking errors in the text. The answer is a list of marks, which is empty for "No errors".

import { announce, digitOf, element, find, letterOf, same, say, useStyles } from "../page.js";
import { styled as layoutStyled } from "../parts/layout.js";
import { SelectableWords } from "../parts/words.js";

export const styled = Promise.all([layoutStyled, useStyles("marks")]);
export const leads = true;
export const hint = "marks_hint";
export const touchHint = "marks_touch_hint";
export const advice = () => say("marks_advice");

// These letters have no other use on the page.
const KEYS = "1234567890ADEFGHIJKL";
const [LINES_IN_VIEW, MOST_SCROLLS] = [4, 2];
const NOWHERE = { start: null, end: null };

export const keys = () => [
  [["←", "→"], say("marks_key_word")],
  [["↑", "↓"], say("marks_key_sentence")],
  [["1–9"], say("marks_key_choose")],
  [["M"], say("marks_missing")],
  [["N"], say("marks_none")],
  [["U"], say("undo")],
  [[say("marks_key_escape")], say("cancel")],
];

export const rubric = ({ categories, meanings }) => [
  element("p", say("marks_instructions")),
  meanings.some(Boolean) &&
    element(
      "dl",
      categories.map((category, index) => [element("dt", category), element("dd", meanings[index])]),
    ),
];

function button(attributes, onclick, ...parts) {
  return Object.assign(element("button", { type: "button", ...attributes }, parts), { onclick });
}

const keyCap = (key) => element("kbd", { "aria-hidden": true }, key);

class Marker {
  constructor(question, chosen, choose, { task, text }) {
    Object.assign(this, { question, choose, text, marks: chosen, history: [] });
    /** The mark that is being made or changed, with its `place` in the list if it has one. */
    this.pending = null;
    const layout = task.layouts?.[0] ?? undefined;
    this.words = new SelectableWords(text, { sentences: task.sentences, layout }, () => this.onSelect());
    this.palette = element("div.palette", { hidden: true });
    text.after(this.palette);
    this.root = element("div.marks");
    this.draw();
  }

  /** What must still be chosen for a mark. Where there is no choice at all, the one severity confirms it. */
  get steps() {
    const { categories, severities } = this.question;
    const asksCategory = categories.length > 1;
    return [
      ...(asksCategory ? [["category", categories]] : []),
      ...(severities.length > 1 || !asksCategory ? [["severity", severities]] : []),
    ];
  }

  /** A selection that is still growing keeps what has been chosen for it. A new one starts afresh. */
  onSelect() {
    const { start, end } = this.words.offsets;
    const isGrowing = this.pending?.end && (this.pending.start === start || this.pending.end === end);
    this.open({ ...(isGrowing ? this.pending : {}), start, end });
    // A page that moved under a dragging mouse would select other words.
    if (getSelection().isCollapsed) this.uncover(this.words.words[this.words.range[1]].node);
  }

  /** Scrolls until this word and the lines after it stand clear of the palette, which moves with the page at first. */
  uncover(word) {
    for (let tries = 0; tries < MOST_SCROLLS; tries++) {
      const { top, bottom, height } = word.getBoundingClientRect();
      const lowest = Math.min(bottom + LINES_IN_VIEW * height, this.text.getBoundingClientRect().bottom);
      const { top: cover, bottom: foot } = this.palette.getBoundingClientRect();
      const hidden = Math.max(lowest - cover, foot - find("footer").getBoundingClientRect().top);
      if (hidden > 1) scrollBy(0, Math.min(hidden, top - height));
    }
  }

  open(pending) {
    this.pending = pending;
    this.step = 0;
    this.choose(this.marks, false);
    this.drawPalette();
  }

  close() {
    this.pending = null;
    this.words.close();
    this.drawPalette();
    this.text.focus({ preventScroll: true });
  }

  edit(place) {
    this.words.hold(this.marks[place]);
    this.open({ ...this.marks[place], place });
    this.palette.querySelector("[aria-pressed=true]")?.focus();
  }

  markMissing() {
    this.words.close();
    this.open({ ...NOWHERE });
    this.palette.querySelector("[aria-pressed]").focus();
  }

  /** A change to a mark holds at once. Its palette stays open until the last of its steps. */
  pick(step, value) {
    const { steps, pending, question } = this;
    pending[steps[step][0]] = value;
    const isEdit = "place" in pending;
    const lacking = steps.findIndex(([name]) => !pending[name]);
    if (lacking < 0) {
      const { start, end, category = question.categories[0], severity = question.severities[0] } = pending;
      if (!this.put({ start, end, category, severity }, pending.place)) return;
    }
    this.step = isEdit ? step + 1 : lacking;
    if (steps[this.step]) this.drawPalette();
    else this.close();
  }

  put(mark, place = this.marks?.length ?? 0) {
    const marks = [...(this.marks ?? [])];
    if (place >= this.question.most) return this.warn(say("marks_full", this.question));
    // The same words cannot have the same error twice, though two things can be missing.
    if (place < marks.length || !mark.end || !marks.some((other) => same(other, mark))) marks[place] = mark;
    this.set(marks);
    announce(say("marks_made", { number: place + 1, kind: this.kindOf(mark) }));
    return true;
  }

  remove(place) {
    const marks = this.marks.filter((mark, index) => index !== place);
    this.set(marks.length ? marks : undefined);
    this.close();
    announce(say("marks_removed"));
  }

  toggleNone() {
    if (this.marks?.length) return;
    this.close();
    this.set(this.marks ? undefined : [], !this.marks);
  }

  undo() {
    if (!this.history.length) return;
    this.marks = this.history.pop();
    this.choose(this.marks, false);
    this.close();
    this.draw();
    announce(say("announce_undone"));
  }

  set(marks, isFinal = false) {
    if (!same(marks, this.marks)) this.history.push(this.marks);
    this.marks = marks;
    this.choose(marks, isFinal);
    this.draw();
  }

  kindOf(mark) {
    return this.steps.map(([name]) => mark[name]).join(", ");
  }

  quote(mark) {
    return mark.end
      ? element("q", { dir: "auto" }, this.words.quote(mark))
      : element("span.muted", say("marks_missing"));
  }

  warn(message) {
    this.drawPalette();
    this.palette.append(element("p.missing", { role: "alert" }, message));
    this.palette.scrollIntoView({ block: "nearest" });
    return false;
  }

  draw() {
    const marks = this.marks ?? [];
    this.drawOnText(marks);
    const row = (mark, place) => {
      const named = { number: place + 1 };
      const kind = element("b", { dir: "auto" }, `${place + 1}. ${this.kindOf(mark)}`);
      return element(
        "li",
        button({ title: say("marks_change", named) }, () => this.edit(place), kind, " ", this.quote(mark)),
        button({ "aria-label": say("marks_remove", named) }, () => this.remove(place), "×"),
      );
    };
    const isClean = Boolean(this.marks) && !marks.length;
    const actions = [
      !marks.length &&
        button({ "aria-pressed": isClean }, () => this.toggleNone(), keyCap("N"), " ", say("marks_none")),
      button({}, () => this.markMissing(), keyCap("M"), " ", say("marks_missing")),
      this.history.length > 0 && button({}, () => this.undo(), keyCap("U"), " ", say("undo")),
    ];
    this.root.replaceChildren(
      element("div", marks.length > 0 && element("ol", marks.map(row)), element("div.row", actions)),
    );
  }

  drawOnText(marks) {
    const { severities } = this.question;
    const covered = marks.map((mark) => this.words.within(mark));
    for (const token of this.words.tokens) {
      const own = marks.filter(({ start, end }) => token.start < end && token.end > start);
      const numbers = covered.flatMap((tokens, place) =>
        tokens[tokens.length - 1] === token ? [place + 1] : [],
      );
      const shown = { depth: Math.min(own.length, 2), numbers: numbers.join() };
      for (const [name, value] of Object.entries(shown)) {
        if (value) token.node.dataset[name] = value;
        else delete token.node.dataset[name];
      }
      token.node.classList.toggle(
        "grave",
        own.some(({ severity }) => severities.indexOf(severity) >= severities.length / 2),
      );
    }
  }

  drawPalette() {
    const { pending, palette } = this;
    const hadFocus = palette.contains(document.activeElement);
    palette.hidden = !pending;
    if (!pending) return palette.replaceChildren();
    const choices = ([name, values], step) =>
      element(
        `div.row${step === this.step ? ".keyed" : ""}`,
        { role: "group", "aria-label": say(`marks_${name}`) },
        values.map((value, index) => {
          const meaning = name === "category" && this.question.meanings[index];
          const attributes = {
            "aria-pressed": pending[name] === value,
            ...(meaning ? { title: meaning } : {}),
          };
          return button(attributes, () => this.pick(step, value), keyCap(KEYS[index]), element("bdi", value));
        }),
      );
    const heading = element(
      "div.row.spread",
      this.quote(pending),
      button({}, () => this.close(), say("place" in pending ? "close" : "cancel")),
    );
    palette.replaceChildren(heading, ...this.steps.map(choices));
    if (hadFocus) palette.querySelector(".keyed button").focus({ preventScroll: true });
  }

  onKey(event, isMarked) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const isInText = target === this.text || this.palette.contains(target);
    if (target.matches("input, textarea") && !(isMarked && target.type === "radio")) return false;
    if (ctrlKey || metaKey) return letterOf(event) === "Z" && (this.undo(), true);
    if (altKey) return false;
    if ((isMarked || isInText) && this.words.onKey(event)) return true;
    const typed = digitOf(event) ?? letterOf(event);
    const value = this.pending && this.steps[this.step][1][KEYS.indexOf(typed)];
    const isErasing = ["Delete", "Backspace"].includes(key) && this.pending && "place" in this.pending;
    if (value) this.pick(this.step, value);
    else if (isErasing) this.remove(this.pending.place);
    else if (key === "Escape" && this.pending) this.close();
    else if (key === "Enter" && this.pending && !target.matches("button")) this.isReady();
    else if (typed === "M") this.markMissing();
    else if (typed === "N") this.toggleNone();
    else if (typed === "U") this.undo();
    // A number that fits nothing here must not answer another question.
    else return Boolean(digitOf(event) && (isMarked || this.pending));
    return true;
  }

  /** Words that are selected and not yet marked would otherwise be lost unnoticed. */
  isReady() {
    if (this.pending && "place" in this.pending) this.close();
    return !this.pending || this.warn(say("marks_unfinished"));
  }
}

export function control(question, chosen, choose, reading) {
  // The server scores an empty output, which has no words to mark.
  if (!reading.task.sentences.join("")) {
    if (!chosen) queueMicrotask(() => choose([], true));
    return element("p.marks.muted", say("marks_empty"));
  }
  const marker = new Marker(question, chosen, choose, reading);
  return Object.assign(marker.root, {
    onKey: (event, isMarked) => marker.onKey(event, isMarked),
    isReady: () => marker.isReady(),
  });
}
