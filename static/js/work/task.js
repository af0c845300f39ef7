// The screen of one task: its view, its draft, its clock and the bar of actions below it.

import { draftOf, dropDraft, keepDraft, startClock } from "./drafts.js";
import { ask, clone, element, find, findAll, same, say, show, trackHeight } from "./page.js";

/**
 * The kinds of task in use, by name. Each is a module in kinds/, which exports:
 * - `blank(task)`: the answer before anything is done;
 * - `view(task, answer, onChange)`: `{root, hint, aids?, focus, onKey, isReady}`. It edits `answer` in place;
 * - `instructions()`, `keys()` and `exercises()`: its part of the instructions and of the practice;
 * - optionally `step`: the phrase that counts its screens within an assignment;
 * - optionally `asked()`: the questions whose controls it shows.
 */
export const kinds = {};

/**
 * The types of question in use, by name. Each is a module in questions/, which exports
 * `control(question, chosen, choose, reading)`, where `reading` has the `task` and the element of its `text`. The
 * control may have its own `onKey(event, isMarked)` and `isReady()`. Optional exports are `rubric(question)`,
 * `advice(question)`, `keys()`, a `hint`, a `touchHint`, a promise `styled`, and `leads` to stand first.
 */
export const types = {};

export const loadTypes = (questions) =>
  Promise.all(
    questions.map(async ({ type }) => (types[type] ??= await import(`./questions/${type}.js`)).styled),
  );

export async function loadKinds(names) {
  const load = async (name) => (kinds[name] ??= await import(`./kinds/${name}.js`));
  const loaded = await Promise.all(names.map(load));
  await loadTypes(loaded.flatMap((kind) => kind.asked?.() ?? []));
}

let sources;

export async function loadSources(tasks) {
  if (!tasks.some((task) => task.sources.length)) return;
  sources ??= await import("./parts/sources.js");
  await sources.styled;
}

function startingAnswer(task) {
  const given = task.answer?.skipped ? null : task.answer;
  const answer = { ...kinds[task.kind].blank(task), comment: "", flagged: false, skipped: false };
  for (const part of Object.keys(answer)) answer[part] = given?.[part] ?? answer[part];
  return JSON.parse(JSON.stringify(answer));
}

/** Resolves to the choice ("skip", "flag", "unflag" or "") and the reason for it. */
async function askAboutProblem(comment, isFlagged) {
  const [reason, missing] = [find("#reason"), find("#problem .missing")];
  reason.value = comment;
  missing.textContent = "";
  find("#problem [value=unflag]").hidden = !isFlagged;
  const choice = await ask(find("#problem"), (value) => {
    if (!["skip", "flag"].includes(value) || reason.value.trim()) return true;
    missing.textContent = say("reason_needed");
    reason.focus();
    return false;
  });
  return [choice, reason.value.trim()];
}

// A held key must not run through the questions, or through the tasks.
const isRunaway = (event) =>
  event.repeat && /^(Enter|\w)$/.test(event.key) && !event.ctrlKey && !event.metaKey;

export class TaskScreen {
  /** `onAnswer(answer, ms)` gets what is submitted. `back` and `forward`, where given, show another task. */
  constructor(task, { onAnswer, back, forward }) {
    Object.assign(this, { task, onAnswer, actions: clone("actions") });
    this.answer = draftOf(task) ?? startingAnswer(task);
    this.view = kinds[task.kind].view(task, this.answer, () => this.onChange());
    this.root = element("div.task", { "data-task": task.key, "data-kind": task.kind }, this.view.root);
    this.skipReason = task.answer?.skipped ? task.answer.comment : "";
    this.setUpActions({ back, forward });
    this.showFlag();
    show(this.root, say(`${task.kind}_heading`), {
      actions: this.actions,
      onKey: (event) => this.onKey(event),
      onLeave: () => this.stopClock(),
    });
    if (task.sources.length) sources.showSources(task, this.root, this.view.focus);
    for (const column of findAll(".pinned", this.root)) trackHeight(column, "--height");
    this.stopClock = startClock(task);
    this.view.focus();
  }

  setUpActions(moves) {
    const { task, view, actions } = this;
    this.submitButton = find("#submit", actions);
    // The second click of a double click would land on the next task.
    this.submitButton.onclick = (event) => event.detail < 2 && this.submit();
    find("#report", actions).onclick = () => this.reportProblem();
    for (const [id, go] of Object.entries(moves)) {
      Object.assign(find(`#${id}`, actions), { hidden: !go, onclick: () => go && this.browse(go) });
    }
    if (task.answer) this.submitButton.textContent = say("submit_revision");
    const hint = task.answer
      ? [
          say(task.answer.skipped ? "skipped" : "revising"),
          " ",
          this.skipReason && element("q", this.skipReason),
        ]
      : view.hint;
    find(".aids", actions).append(element("p.hint", hint), ...(view.aids ?? []));
  }

  onKey(event) {
    const isWriting = event.target.type === "textarea";
    if (!isWriting && isRunaway(event)) return true;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.submitButton.click();
    else if (event.key === "?" && !isWriting) find("#help").click();
    else return this.view.onKey(event);
    return true;
  }

  onChange() {
    keepDraft(this.task, this.answer);
  }

  showFlag() {
    const button = find("#report", this.actions);
    button.textContent = say(this.answer.flagged ? "flagged" : "problem");
    button.classList.toggle("flagged", this.answer.flagged);
  }

  async reportProblem() {
    find("#problem [value=skip]").hidden = this.task.mustAnswer;
    const [choice, comment] = await askAboutProblem(
      this.answer.comment || this.skipReason,
      this.answer.flagged,
    );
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
