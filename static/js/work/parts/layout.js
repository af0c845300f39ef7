// Draws a text that the server has laid out. Every piece of it knows its offset in the text as it was written.

import { element, page, useStyles } from "../page.js";

export const styled = useStyles("formatted");

/** A node is `[tag, attributes, ...children]`, a piece `[offset, text]`, or a string of spacing. */
export function drawn(node, drawPiece = (offset, text) => text) {
  if (typeof node === "string") return node;
  const [first, second, ...children] = node;
  if (typeof first === "number") return drawPiece(first, second);
  return element(
    first,
    second,
    children.map((child) => drawn(child, drawPiece)),
  );
}

/** The layout of a text that is only sentences. They count as set side by side, with a space between. */
export function layoutOf(sentences) {
  const [blocks, starts] = [[["p", {}]], []];
  const space = /^(ja|zh)\b/.test(page.language) ? "" : " ";
  let offset = 0;
  for (const sentence of sentences) {
    const endsParagraph = sentence.endsWith("\n\n");
    starts.push(offset);
    blocks[blocks.length - 1].push([offset, sentence.trimEnd() + space]);
    if (endsParagraph) blocks.push(["p", {}]);
    offset += [...sentence].length + !endsParagraph;
  }
  return { blocks: blocks.filter((block) => block.length > 2), starts };
}
