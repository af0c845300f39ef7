// A reply in the participant's own words: one line in the questionnaire, and several about a text.

import { element, say } from "../page.js";

export const hint = "text_hint";

export function control({ label, longest, optional }, chosen, choose, reading) {
  const box = reading
    ? element("textarea", { rows: 2, maxlength: longest, dir: "auto", "aria-label": label })
    : element("input", { maxlength: 200, dir: "auto" });
  box.oninput = () => choose(box.value.trim() || undefined, false);
  if (optional) box.placeholder = say("text_optional");
  box.value = chosen ?? "";
  // When its turn comes, the first letter that is typed goes into the box.
  box.onKey = ({ key, target, ctrlKey, metaKey }, isMarked) => {
    if (isMarked && key.length === 1 && !ctrlKey && !metaKey && !target.matches("button")) box.focus();
  };
  return box;
}
