// Leads a participant from task to task. Within an assignment the next task appears at once, while the
// answer travels; only the end of an assignment waits for the server.

import { draftOf, dropDraftsExcept, keepDraft, store } from "./drafts.js";
import { Stopped, deliver, enqueue, hasUnsent, post } from "./outbox.js";
import {
  announce,
  ask,
  clone,
  element,
  find,
  freeze,
  isPreview,
  notify,
  page,
  say,
  show,
  showProgress,
} from "./page.js";
import { introduce } from "./practice.js";
import { TaskScreen } from "./task.js";

const UNNOTICED_WAIT_MS = 400;

let state = page.state;
// The tasks of this assignment and of the one before, which can still be revised.
let { current, earlier } = store.get("assignments") ?? { current: [], earlier: [] };
let isRefreshing = false;

const reachable = () => [...earlier, ...current];
const remember = () => store.set("assignments", { current, earlier });

function adopt(fresh) {
  state = fresh;
  const isStale = (tasks) => tasks.length > 0 && tasks[0].key !== state.tasks[0]?.key;
  earlier = [current, earlier].find(isStale) ?? [];
  current = state.tasks;
  remember();
  const { done, total } = state.progress;
  showProgress(say(total ? "progress" : "progress_without_total", { done, total }), done, total);
  if (state.status === "paused" || state.status === "closed") return showEnd(state.status);
  dropDraftsExcept(reachable());
  // A draft comes first, even if its assignment has since gone to someone else: late answers are kept.
  const task = reachable().find(draftOf) ?? firstUnanswered() ?? current[0];
  if (task) showTask(task);
  else showEnd("finished");
}

const firstUnanswered = () => current.find((task) => !task.answer);

function proceed() {
  if (firstUnanswered()) showTask(firstUnanswered());
  else refresh();
}

function showTask(task) {
  const [previous, following] = [-1, 1].map((step) => reachable()[reachable().indexOf(task) + step]);
  const screen = new TaskScreen(task, {
    back: previous && (() => showTask(previous)),
    forward: (task.answer || earlier.includes(task)) && (following ? () => showTask(following) : proceed),
    onAnswer(answer, ms, then = proceed) {
      notify("message");
      if (answer) send(task, answer, ms);
      then();
    },
  });
  showSteps(find(".steps", screen.root), task);
}

function showSteps(steps, task) {
  const texts = (current.includes(task) ? current : earlier).filter(({ kind }) => kind === "grade");
  const label = texts.includes(task)
    ? say("step", { number: texts.indexOf(task) + 1, total: texts.length })
    : "";
  const dot = (text) => element("i", { className: text === task ? "here" : text.answer ? "done" : "" });
  if (label) steps.append(...texts.map(dot), label);
  announce(label || say(`${task.kind}_heading`));
}

function send(task, answer, ms) {
  if (!isPreview) enqueue({ task: task.key, revision: task.revision, ms, ...answer });
  Object.assign(task, { answer, revision: task.revision + 1 });
  remember();
  deliver(onReply).catch(onStopped);
}

function onReply({ task: key, revision, ...answer }, reply) {
  if (reply.stored) return;
  const task = reachable().find((candidate) => candidate.key === key) ?? { key };
  if (reply.error) {
    task.revision = revision;
    keepDraft(task, { ...answer, ms: undefined, skipped: false });
  } else Object.assign(task, { answer: reply.answer, revision: reply.revision });
  notify("message", reply.error ? "refused" : "answered_elsewhere");
  refresh();
}

async function fetchState() {
  if (isPreview) return { ...state, status: "finished", tasks: [] };
  return (await deliver(onReply))?.next ?? post(page.urls.next, {});
}

/** Waits until every answer is stored, then shows what the server has next. */
async function refresh() {
  if (isRefreshing) return;
  isRefreshing = true;
  freeze();
  const slow = setTimeout(() => show(clone("waiting"), say("title")), UNNOTICED_WAIT_MS);
  try {
    adopt(await fetchState());
  } catch (error) {
    onStopped(error);
  } finally {
    clearTimeout(slow);
    isRefreshing = false;
  }
}

function onStopped(error) {
  if (!(error instanceof Stopped)) throw error;
  showEnd(error.reason);
}

function showEnd(status) {
  const end = clone("end");
  const { code, url } = (status !== "revoked" && state?.completion) || {};
  end.dataset.status = status;
  find("h2", end).textContent = say(`${status}_heading`);
  find("p", end).textContent = say(status);
  find(".undelivered", end).hidden = !hasUnsent();
  find(".completion", end).hidden = !code;
  find(".completion strong", end).textContent = code;
  Object.assign(find("a", end), url ? { href: url } : { hidden: true });
  Object.assign(find("#back", end), {
    hidden: status !== "finished" || !earlier.length,
    onclick: () => showTask(earlier.at(-1)),
  });
  Object.assign(find("#again", end), {
    hidden: isPreview || status === "revoked",
    onclick: () => location.reload(),
  });
  show(end, say("title"));
  find("h2", end).focus();
}

find("#help").onclick = () => ask(find("#instructions"));
if (!page.started && (state?.status ?? "work") === "work") await introduce();
if (state && !hasUnsent()) adopt(state);
else refresh();
