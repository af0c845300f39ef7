// One of a few levels. The answer is the level's place, counted from `firstPlace`, and the server knows its value.

import { element } from "../page.js";

// Beyond these, labels no longer fit side by side on a phone.
const MOST_LETTERS_ACROSS = 55;
const LONGEST_LABEL_ACROSS = 24;

export function control({ key, levels, meanings = [], keys, firstPlace = 1 }, chosen, choose) {
  const isNumbered = levels.every((label, index) => label.replace("−", "-") === keys[index]);
  const longestWord = Math.max(...levels.flatMap((label) => label.split(/\s/).map((word) => word.length)));
  const isStacked =
    meanings.some(Boolean) ||
    longestWord * levels.length > MOST_LETTERS_ACROSS ||
    levels.some((label) => label.length > LONGEST_LABEL_ACROSS);

  function option(label, index) {
    const value = firstPlace + index;
    const input = element("input", { type: "radio", name: key, value, "data-typed": keys[index] });
    Object.assign(input, { checked: value === chosen, onclick: () => choose(value, true) });
    const shortcut = !isNumbered && element("kbd", { "aria-hidden": true }, keys[index]);
    const meaning = meanings[index] && element("small", meanings[index]);
    return element("label", input, element("span.level", shortcut, element("b", label), " ", meaning));
  }
  const layout = isStacked ? "stacked" : isNumbered ? "numbered" : "named";
  return element(`div.levels.${layout}${meanings.some(Boolean) ? ".explained" : ""}`, levels.map(option));
}

export const rubric = ({ levels, meanings }) =>
  meanings.some(Boolean) &&
  element(
    "dl",
    levels.map((level, index) => [element("dt", level), element("dd", meanings[index])]),
  );
