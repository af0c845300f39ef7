// The screen of one task: its view, its draft, its clock and the bar of actions below it.

import { draftOf, dropDraft, keepDraft, startClock } from "./drafts.js";
import { gradeView } from "./grade.js";
import { orderView } from "./order.js";
import { ask, clone, find, same, say, show } from "./page.js";

function startingAnswer(task) {
  const given = task.answer?.skipped ? null : task.answer;
  const notes = { comment: given?.comment ?? "", flagged: given?.flagged ?? false, skipped: false };
  if (task.kind === "grade") return { grades: { ...given?.grades }, ...notes };
  return { order: given?.order ?? [...task.sentences.keys()], ...notes };
}

/** Resolves to the choice ("skip", "flag", "unflag" or "") and the reason for it. */
async function askAboutProblem(answer) {
  const reason = find("#reason");
  const check = () => reason.setCustomValidity(reason.value.trim() ? "" : say("reason_needed"));
  reason.value = answer.comment;
  reason.oninput = check;
  check();
  find("#problem [value=unflag]").hidden = !answer.flagged;
  return [await ask(find("#problem")), reason.value.trim()];
}

// A held key must not run through the questions, or through the tasks.
const isRunaway = (event) =>
  event.repeat && /^(Enter|\w)$/.test(event.key) && !event.ctrlKey && !event.metaKey;

export class TaskScreen {
  /** `onAnswer(answer, ms)` gets what is submitted. `back` and `forward`, where given, show another task. */
  constructor(task, { onAnswer, back, forward }) {
    Object.assign(this, {
      task,
      onAnswer,
      root: clone("task"),
      answer: draftOf(task) ?? startingAnswer(task),
    });
    this.submitButton = find("#submit", this.root);
    const makeView = task.kind === "grade" ? gradeView : orderView;
    this.view = makeView(task, this.answer, () => this.onChange(), find(".actions", this.root));
    this.root.prepend(this.view.root);
    this.root.dataset.task = task.key;
    this.root.dataset.kind = task.kind;

    // The second click of a double click would land on the next task.
    this.submitButton.onclick = (event) => event.detail < 2 && this.submit();
    find("#report", this.root).onclick = () => this.reportProblem();
    for (const [id, go] of Object.entries({ back, forward })) {
      Object.assign(find(`#${id}`, this.root), { hidden: !go, onclick: () => go && this.browse(go) });
    }
    if (task.answer) {
      this.submitButton.textContent = say("submit_revision");
      find(".hint", this.root).textContent = say(task.answer.skipped ? "skipped" : "revising");
    }
    this.showFlag();
    show(this.root, say(`${task.kind}_heading`), {
      onKey: (e) => this.onKey(e),
      onLeave: () => this.stopClock(),
    });
    this.stopClock = startClock(task);
    this.view.focus();
  }

  onKey(event) {
    if (event.target.type !== "textarea" && isRunaway(event)) return true;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.submitButton.click();
    else if (event.key === "?" && event.target.type !== "textarea") find("#help").click();
    else return this.view.onKey(event);
    return true;
  }

  onChange() {
    keepDraft(this.task, this.answer);
  }

  showFlag() {
    const button = find("#report", this.root);
    button.textContent = say(this.answer.flagged ? "flagged" : "problem");
    button.classList.toggle("flagged", this.answer.flagged);
  }

  async reportProblem() {
    const [choice, comment] = await askAboutProblem(this.answer);
    if (choice === "skip") return this.hand({ ...this.answer, comment, flagged: false, skipped: true });
    if (!choice) return;
    const commentBox = find("textarea", this.root);
    const flagged = choice === "flag";
    Object.assign(this.answer, { flagged, comment: flagged || commentBox ? comment : "" });
    if (commentBox) commentBox.value = comment;
    this.showFlag();
    this.onChange();
  }

  async submit(then) {
    if (this.answer.flagged && !this.answer.comment.trim()) return this.reportProblem();
    if (await this.view.isReady()) this.hand(this.answer, then);
  }

  hand(answer, then) {
    const { key, revision } = this.task;
    const isNew = !this.task.answer || this.task.answer.skipped || !same(answer, startingAnswer(this.task));
    this.onAnswer(isNew ? answer : null, this.stopClock(), then);
    dropDraft({ key, revision });
  }

  /** What is shown is what is saved: a change to an answered task goes with the participant who leaves it. */
  browse(go) {
    if (this.task.answer && !same(this.answer, startingAnswer(this.task))) return this.submit(go);
    if (this.task.answer) dropDraft(this.task);
    go();
  }
}
