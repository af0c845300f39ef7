// One of some options that have no order. The answer is the option itself.

import { element, say } from "../page.js";

export function control({ options }, chosen, choose) {
  const choices = options.map((value) => element("option", { value }, value));
  const list = element("select", element("option", { value: "" }, say("no_answer")), choices);
  return Object.assign(list, { value: chosen ?? "", onchange: () => choose(list.value || undefined, false) });
}
