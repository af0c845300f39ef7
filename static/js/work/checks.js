// A study's own practice checks and its entry test. Each waits for the server, which alone knows the answers.

import { post } from "./outbox.js";
import { find, freeze, notify, page, say, showProgress } from "./page.js";
import { nameOf } from "./parts/comparing.js";
import { TaskScreen } from "./task.js";
import { showFeedback } from "./welcome.js";

function explained({ agrees, right, better, why }) {
  const line = (each) => say(each.least === each.most ? "check_answer" : "check_answers", each);
  const text = nameOf(better);
  return {
    agrees,
    verdict: say(agrees ? "check_right" : "check_wrong"),
    solution: right.length ? right.map(line) : [say("check_better", { text })],
    explanation: why,
  };
}

/** Resolves once the answer is stored and any feedback has been read. */
export function takeCheck({ use, number, total, task }) {
  showProgress(say(use === "entry" ? "entry_progress" : "example_progress", { number, total }), number - 1, total);
  notify("message", use === "entry" && "entry_notice");
  return new Promise((resolve, reject) => {
    async function send(answer, ms) {
      screen.submit = () => {};
      if (use === "entry") freeze();
      const { feedback } = await post(page.urls.check, { task: task.key, ms, ...answer });
      notify("message");
      if (!feedback) return resolve();
      showFeedback(screen.root, explained(feedback));
      screen.submitButton.textContent = say("practice_continue");
      screen.submit = resolve;
    }
    const screen = new TaskScreen(task, { onAnswer: (answer, ms) => send(answer, ms).catch(reject) });
    if (use === "practice") screen.submitButton.textContent = say("practice_check");
    find("#report").hidden = true;
  });
}
