// Leads a participant from task to task. Within an assignment the next task appears at once, while the
// answer travels; only the end of an assignment waits for the server.

import { draftOf, keepDraftsOf, keepNoticeWording, keepRefused, store } from "./drafts.js";
import { Stopped, decide, deliver, enqueue, giveSignsOfLife, hasUnsent, post } from "./outbox.js";
import {
  announce,
  ask,
  clone,
  element,
  find,
  freeze,
  isConfirmed,
  isPreview,
  last,
  notify,
  page,
  paragraphs,
  say,
  show,
  showProgress,
  trackHeight,
} from "./page.js";
import { loadLayouts } from "./parts/texts.js";
import { TaskScreen, kinds, loadKinds, loadSources } from "./task.js";
import { fillInInstructions, firstRequest, introduce, ownKinds } from "./welcome.js";

const UNNOTICED_WAIT_MS = 400;

let state = page.state;
// The tasks of this assignment and of the one before, which can still be revised.
let [current, earlier] = [[], []];
let isRefreshing = false;
/** Whether the server has turned an answer down since the page last had all its tasks from it. */
let isOutOfStep = false;

const reachable = () => [...earlier, ...current];
const firstUnanswered = () => current.find((task) => !task.answer);

function showCount({ done, total }) {
  showProgress(say(total ? "progress" : "progress_without_total", { done, total }), done, total);
}

/** Shows what the server says. Its word on what has been answered replaces the page's own. */
async function adopt(fresh) {
  if (fresh.error) throw new Error(fresh.error);
  // The questions were mended after this page had loaded.
  if (fresh.asked && fresh.asked !== page.asked) return location.reload();
  state = fresh;
  if (state.progress) showCount(state.progress);
  if (state.status === "consent") {
    page.consent = state.consent;
    return void begin();
  }
  if (state.status === "check") {
    await loadLayouts([state.check.task]);
    const { takeCheck } = await import("./checks.js");
    await loadSources([state.check.task]);
    return void takeCheck(state.check).then(() => refresh(), onStopped);
  }
  if (!["work", "finished"].includes(state.status)) return showEnd();
  const isArriving = !reachable().length;
  const isOver = (tasks) => tasks.length > 0 && tasks[0].key !== state.tasks[0]?.key;
  earlier = state.earlier ?? [current, earlier].find(isOver) ?? [];
  current = state.tasks;
  await loadKinds(reachable().map(({ kind }) => kind));
  await Promise.all([loadLayouts(reachable()), loadSources(reachable())]);
  const [refused] = keepDraftsOf(reachable());
  // A visit resumes its draft, even if that assignment has gone to someone else: late answers are kept.
  const resumed = isArriving && !state.isOver ? reachable().find(draftOf) : null;
  const task = refused ?? resumed ?? firstUnanswered() ?? current[0];
  if (!task) return showEnd();
  if (state.notice) notify("message", state.notice);
  showTask(task);
}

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
  const alike = (current.includes(task) ? current : earlier).filter(({ kind }) => kind === task.kind);
  const { step } = kinds[task.kind];
  const label =
    step && alike.length > 1 && say(step, { number: alike.indexOf(task) + 1, total: alike.length });
  const dot = (other) => element(other === task ? "i.here" : other.answer ? "i.done" : "i");
  if (label) steps.append(...alike.map(dot), label);
  announce(label || say(`${task.kind}_heading`));
}

function send(task, answer, ms) {
  if (!isPreview) enqueue({ task: task.key, revision: task.revision, ms, ...answer });
  Object.assign(task, { answer, revision: task.revision + 1 });
  deliver(onReply).catch(onStopped);
}

function onReply(body, reply) {
  if (reply.progress) showCount(reply.progress);
  if (reply.stored) return;
  if (reply.error)
    keepRefused(body.task, { ...body, task: undefined, revision: undefined, ms: undefined, skipped: false });
  notify("message", reply.gone ? "answer_gone" : reply.error ? "refused" : "answered_elsewhere");
  isOutOfStep = true;
  refresh();
}

const previewed = () => (page.started ? { status: "finished", tasks: [] } : page.state);

async function fetchState() {
  const reply = await deliver(onReply);
  if (reply?.next && !isOutOfStep) return reply.next;
  isOutOfStep = false;
  const fresh = await (isPreview ? previewed() : post(page.urls.next, page.started ? {} : firstRequest()));
  page.started ||= ["work", "check", "finished"].includes(fresh.status);
  return fresh;
}

/** Waits until every answer is stored, then shows the state that `fetchFresh` gives. */
async function refresh(fetchFresh = fetchState) {
  if (isRefreshing) return;
  isRefreshing = true;
  freeze();
  const slow = setTimeout(() => show(clone("waiting"), say("title")), UNNOTICED_WAIT_MS);
  try {
    await adopt(await fetchFresh());
  } catch (error) {
    onStopped(error);
  } finally {
    clearTimeout(slow);
    isRefreshing = false;
  }
}

function onStopped(error) {
  const isExpected = error instanceof Stopped;
  state = { completion: state?.completion, ...(isExpected ? error.state : { status: "trouble" }) };
  if (state.progress) showCount(state.progress);
  showEnd();
  if (!isExpected) throw error;
}

function showEnd() {
  const { status, completion, isOver, heading = `${status}_heading`, phrases = [status] } = state;
  const end = clone("end");
  const offer = (id, isOffered, onclick) => Object.assign(find(id, end), { hidden: !isOffered, onclick });
  if (status === "withdrawn") store.names("").forEach(store.remove);
  end.dataset.status = status;
  find("h2", end).textContent = say(heading);
  find("p", end).textContent = phrases.map((phrase) => say(phrase)).join(" ");
  find(".undelivered", end).hidden = !hasUnsent();
  find(".completion", end).hidden = !completion?.code;
  find(".completion strong", end).textContent = completion?.code;
  Object.assign(find("a", end), completion?.url ? { href: completion.url } : { hidden: true });
  offer("#back", status === "finished" && earlier.length, () => showTask(last(earlier)));
  const mayGetMore = !isOver && ["paused", "finished", "closed"].includes(status);
  offer("#again", !isPreview && mayGetMore, () => location.reload());
  offer("#retry", status === "trouble", () => location.reload());
  offer("#reconsider", status === "declined" && !isOver, begin);
  offer("#leave", state.leave, leave);
  offer(
    ".participation",
    page.started && ["finished", "paused", "closed", "declined"].includes(status),
    showParticipation,
  );
  show(end, say("title"));
  find("h2", end).focus();
}

function inWords(time) {
  try {
    return time.toLocaleString(page.wording.language, { dateStyle: "long", timeStyle: "short" });
  } catch {
    return time.toLocaleString(); // No such language.
  }
}

/** The consent text again, and the way out. */
async function showParticipation() {
  const { text, agreed } = page.consent ?? {};
  const when = agreed && element("p.muted", say("consent_given", { time: `\u2068${inWords(new Date(agreed))}\u2069` }));
  find("#participation .consent-text").replaceChildren(element("div", text && paragraphs(text), when));
  if ((await ask(find("#participation"))) !== "withdraw") return;
  if (!(await isConfirmed("withdraw", "withdraw_question"))) return;
  freeze();
  if (isPreview) adopt({ status: "withdrawn" });
  else decide("withdraw").then(adopt).catch(onStopped);
}

async function leave() {
  if (await isConfirmed("leave", state.leave)) refresh(() => deliver(onReply).then(() => decide("leave")));
}

async function begin() {
  const ending = await introduce().catch((error) => (onStopped(error), state));
  refresh(ending ? () => ending : fetchState);
}

async function start() {
  trackHeight(find("footer"), "--footer", document.documentElement);
  keepNoticeWording();
  const decision = store.get("decision");
  if (decision) {
    show(clone("waiting"), say("title"));
    const reply = await decide(decision.action, decision.body);
    state = reply.status ? reply : reply.state;
    if ("consent" in reply) page.consent = reply.consent;
  }
  if (page.isWorker && !isPreview) giveSignsOfLife();
  await loadKinds(ownKinds);
  fillInInstructions();
  find("#help").onclick = async () => (await ask(find("#instructions"))) && showParticipation();
  const isDueToWork = !state || ["work", "check", "consent"].includes(state.status);
  if (isDueToWork && !page.started) begin();
  else refresh(state && !hasUnsent() ? () => state : fetchState);
}

// The style sheet hides this notice in every browser that is new enough.
if (!find(".too-old").offsetParent) start().catch(onStopped);
