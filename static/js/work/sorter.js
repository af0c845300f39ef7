// A list of sentences that can be sorted by mouse, touch, buttons or keyboard.
// `order` is the one truth: every move goes through it, and the rows are laid out from it.

import { announce, clone, digitOf, find, letterOf, page, same, say } from "./page.js";

const DRAG_THRESHOLD_PX = 5;
const HOLD_MS = 350;
const SCROLL_EDGE_PX = 100;
const SCROLL_PX_PER_MS = 0.9;
const NEXT_DIGIT_MS = 1500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
/** A to Z, then AA, BB and so on: the same key, pressed again. */
const letterFor = (index) => String.fromCharCode(65 + (index % 26)).repeat(1 + index / 26);
const number = (row, position) => (find(".position", row).textContent = position + 1);

export class Sorter {
  past = [];
  future = [];
  /** Several keys that make one move: `from` is the order before the first of them. */
  gesture = null;
  drag = null;

  constructor(list, sentences, order, onChange) {
    Object.assign(this, { list, order, onChange });
    this.rows = sentences.map((text, index) => this.makeRow(text, index));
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

  makeRow(text, index) {
    const row = clone("sentence");
    Object.assign(find(".text", row), { textContent: text, lang: page.language });
    find("kbd", row).textContent = letterFor(index);
    row.addEventListener("focusin", () => this.choose(index));
    row.addEventListener("focusout", () => this.endGesture());
    row.onpointerdown = (event) => {
      if (event.button !== 0 || this.drag || event.target.closest("button")) return;
      this.endGesture();
      this.drag = new Drag(this, row, event);
    };
    for (const button of row.querySelectorAll("button")) {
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
      for (const stop of [row, ...row.querySelectorAll("button")]) stop.tabIndex = row === this.row ? 0 : -1;
    }
  }

  moveTo(position) {
    const order = this.order.filter((index) => index !== this.chosen);
    order.splice(clamp(position, 0, order.length), 0, this.chosen);
    const from = this.gesture?.from ?? this.order;
    if (this.past.at(-1) === from) this.past.pop();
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
    const topsBefore = this.rows.map((row) => row.getBoundingClientRect().top + scrollY);
    this.order = order;
    const rows = order.map((index) => this.rows[index]);
    // The others move round the chosen row, which would lose the focus if it left the document.
    this.row.before(...rows.slice(0, this.position));
    this.row.after(...rows.slice(this.position + 1));
    rows.forEach(number);
    for (const row of rows) {
      row.style.translate = "";
      row.getAnimations().forEach((animation) => animation.cancel());
    }
    this.row.scrollIntoView({ block: "nearest" });
    if (!reducedMotion.matches) this.rows.forEach((row, index) => glide(row, topsBefore[index]));
    const place = { letter: letterFor(this.chosen), position: this.position + 1, total: rows.length };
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
    const { position } = this;
    const last = this.rows.length - 1;
    const target = { ArrowUp: position - 1, ArrowDown: position + 1, Home: 0, End: last }[event.key];
    const isHeld = this.gesture?.held;
    if (target !== undefined) {
      if (!isHeld) this.endGesture();
      if (isHeld || event.shiftKey || event.altKey) this.moveTo(target);
      else this.rows[this.order[clamp(target, 0, last)]].focus();
    } else if (digitOf(event) && !event.altKey) this.typePosition(digitOf(event), event.timeStamp);
    else if (isHeld && [" ", "Enter", "Escape"].includes(event.key)) this.putDown(event.key === "Escape");
    else if (event.key === " " && event.target === this.row) this.pickUp();
    else return false;
    return true;
  }

  chooseByLetter(letter) {
    const matches = this.rows.filter((_, index) => letterFor(index)[0] === letter);
    matches[(matches.indexOf(document.activeElement) + 1) % matches.length]?.focus();
  }

  /** "1" moves the sentence at once; a "2" right after it makes that 12, and the two count as one move. */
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
    announce(say("announce_lifted", { letter: letterFor(this.chosen) }));
  }

  putDown(whereItWas) {
    this.moveTo((whereItWas ? this.gesture.from : this.order).indexOf(this.chosen));
    this.endGesture();
  }
}

function glide(row, topBefore) {
  const distance = topBefore - scrollY - row.getBoundingClientRect().top;
  if (Math.abs(distance) < 1) return;
  row.animate({ translate: [`0 ${distance}px`, "0 0"] }, { duration: 140, easing: "ease-out" });
}

/** One press on a row. Wherever it is released, the row lands in the gap that is showing. */
class Drag {
  lifted = false;
  listening = new AbortController();

  constructor(sorter, row, press) {
    Object.assign(this, { sorter, row, pressY: press.clientY, y: press.clientY, pressScroll: scrollY });
    // A finger on the text may mean to scroll, so there it has to rest first.
    this.mustHold = press.pointerType !== "mouse" && !press.target.closest(".grip");
    if (this.mustHold) this.hold = setTimeout(() => this.lift(), HOLD_MS);
    const listen = (type, handle) => {
      const onOwnPointer = (event) => event.pointerId === press.pointerId && handle(event);
      addEventListener(type, onOwnPointer, { signal: this.listening.signal });
    };
    listen("pointermove", (event) => this.onMove(event));
    listen("pointerup", () => this.end(this.target));
    listen("pointercancel", () => this.end(sorter.position));
  }

  onMove(event) {
    this.y = event.clientY;
    if (!this.lifted && Math.abs(this.y - this.pressY) > DRAG_THRESHOLD_PX) {
      if (this.mustHold) this.end();
      else this.lift();
    }
    if (this.lifted) this.follow();
  }

  lift() {
    this.lifted = true;
    this.row.focus({ preventScroll: true });
    this.slots = [...this.sorter.list.children].map((row) => ({
      row,
      top: row.offsetTop,
      height: row.offsetHeight,
    }));
    this.sorter.list.classList.add("dragging");
    this.row.classList.add("held");
    this.follow();
    this.scrollNearEdges(performance.now(), performance.now());
  }

  follow() {
    const { position } = this.sorter;
    const [own, first, last] = [this.slots[position], this.slots[0], this.slots.at(-1)];
    const travelled = this.y - this.pressY + scrollY - this.pressScroll;
    const top = clamp(own.top + travelled, first.top, last.top + last.height - own.height);
    this.target = position;
    this.slots.forEach((slot, index) => {
      if (slot === own) return;
      const middle = slot.top + slot.height / 2;
      const shift = index < position ? Number(top < middle) : -Number(top + own.height > middle);
      this.target -= shift;
      slot.row.style.translate = `0 ${shift * own.height}px`;
      number(slot.row, index + shift);
    });
    this.row.style.translate = `0 ${top - own.top}px`;
    number(this.row, this.target);
  }

  scrollNearEdges(now, before) {
    const { top, bottom } = this.sorter.list.getBoundingClientRect();
    const lowerEdge = innerHeight - SCROLL_EDGE_PX;
    let depth = 0;
    if (this.y < this.pressY && top < SCROLL_EDGE_PX) depth = Math.min(0, this.y - SCROLL_EDGE_PX);
    if (this.y > this.pressY && bottom > lowerEdge) depth = Math.max(0, this.y - lowerEdge);
    scrollBy(0, clamp(depth / SCROLL_EDGE_PX, -1, 1) * SCROLL_PX_PER_MS * Math.max(0, now - before));
    this.follow();
    this.frame = requestAnimationFrame((next) => this.scrollNearEdges(next, now));
  }

  end(position) {
    this.listening.abort();
    clearTimeout(this.hold);
    cancelAnimationFrame(this.frame);
    this.sorter.drag = null;
    if (!this.lifted) return;
    this.sorter.moveTo(position);
    this.sorter.list.classList.remove("dragging");
    this.row.classList.remove("held");
  }
}
