// One or several options that have no order. The answer is the option itself, or a list of them.

import { digitOf, element, findAll, say } from "../page.js";
import { control as levels } from "./levels.js";

// The first ten are typed as their numbers, and any others are reached with Tab or the arrows.
const KEYS = "1234567890";

function dropDown(options, chosen, choose) {
  const choices = options.map((value) => element("option", { value }, value));
  const list = element("select", element("option", { value: "" }, say("no_answer")), choices);
  return Object.assign(list, { value: chosen ?? "", onchange: () => choose(list.value || undefined, false) });
}

export function control({ key, options, several }, chosen, choose, reading) {
  if (!reading) return dropDown(options, chosen, choose);
  const keys = options.map((option, index) => (several ? (KEYS[index] ?? "") : String(index + 1)));
  const chooseOne = (place) => choose(options[place - 1], true);
  const buttons = levels({ key, levels: options, keys }, options.indexOf(chosen) + 1, chooseOne);
  if (!several) return buttons;

  const boxes = findAll("input", buttons);
  function onclick() {
    const ticked = options.filter((option, index) => boxes[index].checked);
    choose(ticked.length ? ticked : undefined, false);
  }
  boxes.forEach(
    (box, index) =>
      (Object.assign(box, { type: "checkbox", onclick }).checked = Boolean(chosen?.includes(options[index]))),
  );
  function onKey(event, isMarked) {
    const box =
      isMarked && !event.ctrlKey && !event.metaKey && !event.altKey && boxes[KEYS.indexOf(digitOf(event))];
    if (box) box.click();
    return Boolean(box);
  }
  const root = element("div.several", element("small.muted", say("options_several")), buttons);
  return Object.assign(root, { onKey });
}
