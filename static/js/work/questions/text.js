// A reply in the participant's own words.

import { element } from "../page.js";

export function control(question, chosen, choose) {
  const box = element("input", { maxlength: 200, dir: "auto" });
  return Object.assign(box, { value: chosen ?? "", oninput: () => choose(box.value.trim() || undefined, false) });
}
