// A text whose words can be selected by mouse, by touch and by keyboard. Offsets count Unicode code points.

import { announce, element, findAll, say } from "../page.js";
import { drawn, layoutOf } from "./layout.js";

const UNSPACED = "\\u0e00-\\u0eff\\u1000-\\u109f\\u1780-\\u17ff\\u3040-\\u30ff\\u3400-\\u9fff";
const LETTERS = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}][\\p{M}\\u200c\\u200d]*)+`;
// What belongs to a character stays with it: its accents, a skin tone, the rest of a flag or of a family.
const CHARACTER = "\\p{RI}{2}|\\S(?:[\\p{M}\\p{EMod}\\u{e0020}-\\u{e007f}]|\\u200d\\S)*";
const TOKEN = new RegExp(`\\s+|${LETTERS}(?:(?:['’]|[.,](?=\\d))${LETTERS})*|${CHARACTER}`, "gu");

export class SelectableWords {
  /** Draws `layout`, or else `sentences`, in `root`. `onSelect()` is called when the person selects. */
  constructor(root, { sentences, layout = layoutOf(sentences) }, onSelect) {
    Object.assign(this, { root, onSelect, tokens: [], range: null, isOpen: false });
    root.replaceChildren(
      ...layout.blocks.map((block) => drawn(block, (...piece) => this.drawPiece(...piece))),
    );
    this.words = this.tokens.filter(({ text }) => text.trim());
    this.findSentences(layout.starts);
    const inTurn = findAll("br, .word", root);
    this.lineOpeners = new Set(inTurn.filter((node, index) => inTurn[index - 1]?.matches("br")));
    root.classList.add("markable");
    root.tabIndex = 0;
    root.onclick = (event) => this.onClick(event);
    // Only one screen is shown at a time, so the next one takes this over.
    document.onselectionchange = () => root.isConnected && this.followDrag();
  }

  drawPiece(offset, piece) {
    return piece.match(TOKEN).map((text) => {
      const node = element(text.trim() ? "span.word" : "span", text);
      this.tokens.push({ node, text, start: offset, end: (offset += [...text].length) });
      return node;
    });
  }

  /** A sentence ends where the next starts, and with its paragraph, its line of a list or its cell. */
  findSentences(starts) {
    const blockOf = (word) => word.node.closest("p, td, th, pre");
    this.words.forEach((word, index) => {
      const before = this.words[index - 1];
      const isFirst =
        !before ||
        blockOf(before) !== blockOf(word) ||
        starts.some((start) => before.end <= start && start < word.end);
      word.sentence = isFirst ? [index, index] : before.sentence;
      word.sentence[1] = index;
      if (!isFirst) return;
      word.opener = element("i.opener", { "aria-hidden": true, title: say("marks_sentence") });
      word.node.before(word.opener);
    });
  }

  /** The selected words' first and last places. `range` has them as they were chosen, the fixed one first. */
  get ends() {
    return [Math.min(...this.range), Math.max(...this.range)];
  }

  get offsets() {
    return { start: this.words[this.ends[0]].start, end: this.words[this.ends[1]].end };
  }

  within({ start, end }) {
    return this.tokens.filter((token) => token.start < end && token.end > start);
  }

  /** The words at these offsets, as they are shown. */
  quote(offsets) {
    const spaced = ({ node, opener, text }) => (opener || this.lineOpeners.has(node) ? ` ${text}` : text);
    return this.within(offsets).map(spaced).join("").replace(/\s+/g, " ").trim();
  }

  select(fixed, moving = fixed) {
    Object.assign(this, { range: [fixed, moving], isOpen: true });
    this.show();
    this.onSelect();
  }

  /** Shows these offsets as the selection, without telling anyone. */
  hold({ start, end }) {
    const places = this.words.flatMap((word, index) => (word.start < end && word.end > start ? [index] : []));
    Object.assign(this, {
      range: places.length ? [places[0], places[places.length - 1]] : null,
      isOpen: true,
    });
    this.show();
  }

  /** The keyboard goes on from where the selection was. */
  close() {
    this.isOpen = false;
    getSelection().removeAllRanges();
    this.show();
  }

  show() {
    const chosen = new Set(this.isOpen && this.range ? this.within(this.offsets) : []);
    for (const token of this.tokens) token.node.classList.toggle("chosen", chosen.has(token));
  }

  followDrag() {
    const selection = getSelection();
    if (selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const isTaken = ({ node, text }) =>
      range.comparePoint(node.firstChild, 0) <= 0 &&
      range.comparePoint(node.firstChild, text.length) >= 0 &&
      !(range.endContainer === node.firstChild && range.endOffset === 0) &&
      !(range.startContainer === node.firstChild && range.startOffset === text.length);
    const places = this.words.flatMap((word, index) => (isTaken(word) ? [index] : []));
    if (places.length && this.root.contains(selection.anchorNode))
      this.select(places[0], places[places.length - 1]);
  }

  /** A click selects a word. A second click reaches to another word, or takes the same word's sentence. */
  onClick({ target, detail }) {
    if (!getSelection().isCollapsed && detail < 2) return;
    getSelection().removeAllRanges();
    const index = this.words.findIndex(({ node, opener }) => node === target || opener === target);
    if (index < 0) return;
    const held = this.isOpen && this.range && this.range[0] === this.range[1] ? this.range[0] : null;
    const { opener, sentence } = this.words[index];
    if (target === opener || held === index) this.select(...sentence);
    else this.select(held ?? index, index);
  }

  /** Left and right go by words, and up and down by sentences. Returns whether the key was one of those. */
  onKey({ key, shiftKey }) {
    const forward = getComputedStyle(this.root).direction === "rtl" ? -1 : 1;
    const step = { ArrowRight: forward, ArrowLeft: -forward, ArrowDown: 1, ArrowUp: -1 }[key];
    if (!step || !this.words.length) return false;
    const isBySentence = ["ArrowUp", "ArrowDown"].includes(key);
    const edge = ([first, last]) => (step > 0 ? last : first);
    const isExtending = shiftKey && this.isOpen && this.range;
    const from = !this.range ? -1 : isExtending ? this.range[1] : edge(this.ends);
    const next = Math.min(Math.max(from + step, 0), this.words.length - 1);
    const unit = isBySentence ? this.words[next].sentence : [next, next];
    this.root.focus({ preventScroll: true });
    if (isExtending) this.select(this.range[0], edge(unit));
    else this.select(...unit);
    this.words[next].node.scrollIntoView({ block: "nearest" });
    announce(this.quote(this.offsets));
    return true;
  }
}
