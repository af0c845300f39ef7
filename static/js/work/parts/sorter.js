// A list that can be sorted by mouse, touch, buttons or keyboard. It runs down the page, or across it.
// `order` is the one truth: every move goes through it, and the rows are laid out from it.

import { announce, digitOf, element, findAll, isConfirmed, last, letterOf, same, say } from "../page.js";
import { Drag, clamp, number } from "./drag.js";

const NEXT_DIGIT_MS = 1500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** A to Z, then AA, BB and so on: the same key, pressed again. */
const letterFor = (index) => String.fromCharCode(65 + (index % 26)).repeat(1 + index / 26);

export const sorterKeys = (choosing) => [
  [["A–Z", "↑", "↓"], say(choosing)],
  [["1", "2", "3…"], say("key_send")],
  [["↑", "↓"].map((arrow) => `${say("key_shift")} ${arrow}`), say("key_move")],
  [[say("key_space")], say("key_lift")],
  [["Z", "Y"].map((letter) => `${say("key_control")} ${letter}`), `${say("undo")} · ${say("redo")}`],
  [[`${say("key_control")} ${say("key_enter")}`], say("submit")],
];

/**
 * All of a task's view but its `root`: `list` sorts `contents` into `answer.order`.
 * `phrases` names those for what is sorted, the two hints, the two arrows and the question if nothing has moved.
 */
export function sorting(contents, answer, onChange, phrases) {
  const [undo, redo] = ["undo", "redo"].map((id) => element("button.quiet", { id }, say(id)));
  const sorter = new Sorter(contents, answer.order, phrases, (order) => {
    answer.order = order;
    update();
    onChange();
  });

  function update() {
    // Not `disabled`, which would drop the focus at the last undo.
    undo.setAttribute("aria-disabled", !sorter.past.length);
    redo.setAttribute("aria-disabled", !sorter.future.length);
  }

  undo.onclick = () => sorter.undo();
  redo.onclick = () => sorter.redo();
  update();
  const named = {
    role: "application",
    "aria-label": say(phrases.name),
    "aria-description": say(phrases.keys),
  };
  const isUntouched = () =>
    answer.order.every((index, place) => contents[index].isEqualNode(contents[place]));
  return {
    list: element("div", named, sorter.list),
    hint: [element("span.for-keys", say(phrases.keys)), element("span.for-touch", say(phrases.touch))],
    aids: [undo, redo],
    focus: () => sorter.row.focus({ preventScroll: true }),
    onKey: (event) => sorter.onKey(event),
    isReady() {
      sorter.drag?.end(sorter.drag.target);
      return !isUntouched() || isConfirmed("untouched", phrases.untouched);
    },
  };
}

class Sorter {
  past = [];
  future = [];
  /** Several keys that make one move: `from` is the order before the first of them. */
  gesture = null;
  drag = null;

  constructor(contents, order, phrases, onChange) {
    const list = element("ol.sorter");
    Object.assign(this, { list, order, onChange, letterFor: phrases.letterFor ?? letterFor });
    this.rows = contents.map((content, index) => this.makeRow(content, index, phrases));
    list.append(...order.map((index) => this.rows[index]));
    order.forEach((index, position) => number(this.rows[index], position));
    this.choose(order[0]);
    // Once a finger holds a row, it no longer scrolls the page or calls up a menu.
    for (const type of ["touchmove", "contextmenu"]) {
      list.addEventListener(type, (event) => this.drag?.lifted && event.preventDefault(), { passive: false });
    }
  }

  get row() {
    return this.rows[this.chosen];
  }
  get position() {
    return this.order.indexOf(this.chosen);
  }
  /** 0 if the style sheet runs the list down the page. Across it, 1 is to the right and -1 to the left. */
  get across() {
    const { display, direction } = getComputedStyle(this.list);
    return display !== "grid" ? 0 : direction === "rtl" ? -1 : 1;
  }

  makeRow(content, index, phrases) {
    const arrow = (value, name) => element("button", { value, "aria-label": name, title: name });
    const row = element(
      "li",
      element("span.grip", element("span.position")),
      content,
      element("kbd.for-keys", this.letterFor(index)),
      element("span.arrows", arrow(-1, say(phrases.up)), arrow(1, say(phrases.down))),
    );
    row.addEventListener("focusin", () => this.choose(index));
    row.addEventListener("focusout", () => this.endGesture());
    row.onpointerdown = (event) => {
      if (event.button !== 0 || this.drag || event.target.closest("button")) return;
      this.endGesture();
      this.drag = new Drag(this, row, event);
    };
    for (const button of findAll("button", row)) {
      button.onclick = () => {
        button.focus();
        this.moveTo(this.position + Number(button.value));
      };
    }
    return row;
  }

  /** Only the chosen row is in the tab order, so that Tab leaves the list at once. */
  choose(index) {
    this.chosen = index;
    for (const row of this.rows) {
      for (const stop of [row, ...findAll("button", row)]) stop.tabIndex = row === this.row ? 0 : -1;
    }
  }

  moveTo(position) {
    const order = this.order.filter((index) => index !== this.chosen);
    order.splice(clamp(position, 0, order.length), 0, this.chosen);
    const from = this.gesture?.from ?? this.order;
    if (last(this.past) === from) this.past.pop();
    if (!same(order, from)) [this.past, this.future] = [[...this.past, from], []];
    this.arrange(order);
  }

  undo() {
    this.travel(this.past, this.future, "announce_undone");
  }
  redo() {
    this.travel(this.future, this.past, "announce_redone");
  }

  travel(source, destination, phrase) {
    if (!source.length) return;
    this.endGesture();
    destination.push(this.order);
    this.arrange(source.pop(), `${say(phrase)} `);
  }

  arrange(order, preface = "") {
    const placesBefore = this.rows.map(placeOf);
    this.order = order;
    const rows = order.map((index) => this.rows[index]);
    // The others move round the chosen row, which would lose the focus if it left the document.
    this.row.before(...rows.slice(0, this.position));
    this.row.after(...rows.slice(this.position + 1));
    rows.forEach(number);
    for (const row of rows) {
      row.style.transform = "";
      row.getAnimations().forEach((animation) => animation.cancel());
    }
    if (!this.across) this.row.scrollIntoView({ block: "nearest" });
    if (!reducedMotion.matches) this.rows.forEach((row, index) => glide(row, placesBefore[index]));
    const place = { letter: this.letterFor(this.chosen), position: this.position + 1, total: rows.length };
    announce(preface + say("announce_position", place));
    this.onChange(order);
  }

  endGesture() {
    this.gesture = null;
    this.row.classList.remove("held");
  }

  /** Returns true if the key meant something here. */
  onKey(event) {
    if (this.drag?.lifted) {
      if (event.key === "Escape") this.drag.end(this.position);
      return true;
    }
    const letter = letterOf(event);
    if (event.ctrlKey || event.metaKey) {
      if (letter === "Z" && !event.shiftKey) this.undo();
      else if (letter === "Z" || letter === "Y") this.redo();
      else return false;
    } else if (letter && !event.altKey) this.chooseByLetter(letter);
    else return this.list.contains(event.target) && this.onRowKey(event);
    return true;
  }

  onRowKey(event) {
    const { position, across } = this;
    const end = this.rows.length - 1;
    // Across the page, the plain up and down keys are left to scroll it.
    const isScrolling = across && !event.shiftKey && !event.altKey && !this.gesture?.held;
    const target = {
      ...(across && { ArrowLeft: position - across, ArrowRight: position + across }),
      ...(!isScrolling && { ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: end }),
    }[event.key];
    const isHeld = this.gesture?.held;
    if (target !== undefined) {
      if (!isHeld) this.endGesture();
      if (isHeld || event.shiftKey || event.altKey) this.moveTo(target);
      else this.rows[this.order[clamp(target, 0, end)]].focus({ preventScroll: Boolean(across) });
    } else if (digitOf(event) && !event.altKey) this.typePosition(digitOf(event), event.timeStamp);
    else if (isHeld && [" ", "Enter", "Escape"].includes(event.key)) this.putDown(event.key === "Escape");
    else if (event.key === " " && event.target === this.row) this.pickUp();
    else return false;
    return true;
  }

  chooseByLetter(letter) {
    const matches = this.rows.filter((_, index) => letterFor(index)[0] === letter);
    const row = matches[(matches.indexOf(document.activeElement) + 1) % matches.length];
    row?.focus({ preventScroll: Boolean(this.across) });
  }

  /** "1" moves the row at once; a "2" right after it makes that 12, and the two count as one move. */
  typePosition(digit, time) {
    const { typed, typedAt, from } = this.gesture ?? {};
    const continues = time - typedAt < NEXT_DIGIT_MS && Number(typed + digit) <= this.rows.length;
    this.endGesture();
    if (!continues && digit === "0") return;
    this.gesture = {
      typed: continues ? typed + digit : digit,
      typedAt: time,
      from: continues ? from : this.order,
    };
    this.moveTo(Number(this.gesture.typed) - 1);
  }

  pickUp() {
    this.gesture = { held: true, from: this.order };
    this.row.classList.add("held");
    announce(say("announce_lifted", { letter: this.letterFor(this.chosen) }));
  }

  putDown(whereItWas) {
    this.moveTo((whereItWas ? this.gesture.from : this.order).indexOf(this.chosen));
    this.endGesture();
  }
}

function placeOf(row) {
  const { left, top } = row.getBoundingClientRect();
  return [left, top + scrollY];
}

function glide(row, before) {
  const [x, y] = placeOf(row).map((now, axis) => before[axis] - now);
  if (Math.hypot(x, y) < 1) return;
  row.animate({ transform: [`translate(${x}px, ${y}px)`, "none"] }, { duration: 140, easing: "ease-out" });
}
