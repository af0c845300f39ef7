// Any number in a range, by a slider or by typing it.

import { element, say } from "../page.js";

export const hint = "slider_hint";
export const advice = ({ range: [low, high] }) => say("slider_number", { low, high });

/** Reads a decimal comma, and Arabic, Persian and full-width digits too. */
function numberIn(text) {
  const plain = text.replace(/[٠-٩۰-۹０-９]/g, (digit) => digit.charCodeAt(0) % 16).replace(/[,٫]/, ".");
  return plain.trim() ? Number(plain) : NaN;
}

export function control({ key, label, range: [low, high], step }, chosen, choose) {
  const slider = element("input", {
    type: "range",
    name: key,
    min: low,
    max: high,
    step,
    "aria-label": label,
  });
  const typing = { inputmode: "decimal", autocomplete: "off", dir: "ltr" };
  const box = element("input.typed", typing, { "aria-label": advice({ range: [low, high] }) });
  const end = (value) => element("small", { dir: "ltr" }, String(value));
  const root = element("div.slider", end(low), slider, end(high), box);

  function display(value) {
    root.classList.toggle("unanswered", value === undefined);
    slider.value = value ?? (low + high) / 2;
    slider.setAttribute("aria-valuetext", value ?? say("no_answer"));
  }
  function take(value) {
    display(value);
    // A typed number is kept as it is, though the slider can show only its nearest step.
    choose(value, false);
    box.setAttribute("aria-invalid", value === undefined && box.value !== "");
  }
  // A click on the very middle moves nothing, and is an answer all the same.
  slider.oninput = slider.onclick = () => take(Number((box.value = slider.value)));
  box.oninput = () => {
    const value = numberIn(box.value);
    take(value >= low && value <= high ? value : undefined);
  };
  box.value = chosen ?? "";
  display(chosen);
  return root;
}
