// All that comes before the work: instructions, consent, questionnaire and practice.

import { store } from "./drafts.js";
import { decide, post } from "./outbox.js";
import {
  clone,
  element,
  find,
  findAll,
  isPreview,
  notify,
  page,
  paragraphs,
  say,
  show,
  showProgress,
} from "./page.js";
import { practiceText } from "./parts/texts.js";
import { TaskScreen, kinds, loadSources, loadTypes, types } from "./task.js";

/** The kinds of task that this participant can be given. */
export const ownKinds = [
  ...page.roles,
  ...(page.repairs && page.roles.some((role) => role !== "order") ? ["repair"] : []),
];

const instructions = () =>
  element(
    "div.instructions",
    ownKinds.map((kind) => kinds[kind].instructions()),
  );

export function fillInInstructions() {
  const row = ([keys, meaning]) => [
    element(
      "dt",
      keys.map((key) => [element("kbd", key), " "]),
    ),
    element("dd", meaning),
  ];
  const lists = [...new Set(ownKinds.map((kind) => kinds[kind].keys))];
  find("#instructions .instructions").replaceWith(instructions());
  find("#keys").append(...lists.map((keys) => element("dl.keys", keys().map(row))));
}

/** Shows a screen, and resolves to the value of the first button pressed on it that `allows` lets through. */
function pressed(screen, allows = () => true) {
  show(screen, say("title"));
  return new Promise((resolve) => {
    for (const button of findAll("button", screen)) {
      // The second click of a double click would land on the next screen.
      button.onclick = (event) => event.detail < 2 && allows(button.value) && resolve(button.value);
    }
  });
}

const needsConsent = () => Boolean(page.consent && !page.consent.agreed);

/** Someone who has been here before is shown the consent text alone. */
function welcome(isNew) {
  const screen = clone("welcome");
  const box = find("input", screen);
  find(".introduction", screen).append(...paragraphs(say(isNew ? "introduction" : "consent_again")));
  if (isNew) find(".introduction", screen).after(instructions());
  find(".consent-text", screen).append(...paragraphs(page.consent?.text ?? ""));
  find(".card", screen).hidden = find("[value=decline]", screen).hidden = !needsConsent();
  find("[value=skip]", screen).hidden = !(isPreview && page.practice);
  find("#start", screen).textContent = say(
    !isNew ? "practice_continue" : page.practice ? "start_practice" : "start",
  );
  return pressed(screen, (choice) => {
    if (choice !== "start" || !needsConsent() || box.checked) return true;
    find(".missing", screen).textContent = say("consent_needed");
    box.focus();
    return false;
  });
}

/** Resolves to a state if that is the end of it. If the text has changed meanwhile, it is still to be agreed to. */
async function sendConsent(agree) {
  const previewed = {
    consent: { ...page.consent, agreed: agree && Date.now() },
    state: !agree && { status: "declined" },
  };
  const body = { version: page.consent.version, agree };
  const send = () => (agree ? post(page.urls.consent, body) : decide("consent", body));
  const { consent, state } = isPreview ? previewed : await send();
  page.consent = consent;
  const ending = agree ? null : state;
  notify("message", !ending && needsConsent() && "consent_changed");
  return ending;
}

async function askQuestionnaire() {
  const screen = clone("questionnaire");
  const replies = store.get("replying") ?? {};
  await loadTypes(page.questionnaire);
  for (const question of page.questionnaire) {
    const control = types[question.type].control(question, replies[question.key], (reply) => {
      replies[question.key] = reply;
      store.set("replying", replies);
    });
    find(".stack", screen).append(element("label", element("span", question.prompt), control));
  }
  const answered = pressed(screen);
  find("h2", screen).focus();
  await answered;
  store.set("background", replies);
  store.remove("replying");
}

/** Replies that the server does not take yet stay in the browser, and go with the first request for work. */
async function sendReplies() {
  const background = store.get("background") ?? {};
  if (isPreview || !Object.keys(background).length) return;
  const { stored } = await post(page.urls.replies, { background });
  if (stored) store.set("background", {});
}

export function showFeedback(root, { agrees, verdict, solution = [], explanation }) {
  const feedback = element(
    `div.notice.feedback${agrees ? ".success" : ""}`,
    { tabindex: -1 },
    element("h2", verdict),
    solution.length > 0 &&
      element(
        "ol",
        solution.map((line) => element("li", line)),
      ),
    element("p", explanation),
  );
  find(".view", root).after(feedback);
  feedback.focus();
}

const practiceLanguage = () => ({ lang: say("language"), dir: say("direction") });

/** Without a `review`, an exercise is a try of the controls. */
function practise({ review, ...exercise }, step) {
  const language = practiceLanguage();
  const task = { ...exercise, language, key: `practice-${step}`, revision: 0, answer: null };
  return new Promise((resolve) => {
    const screen = new TaskScreen(task, {
      onAnswer(answer) {
        const tried = {
          agrees: true,
          verdict: say("practice_tried"),
          explanation: say("practice_tried_explanation"),
        };
        showFeedback(screen.root, review ? review(answer) : tried);
        screen.submitButton.textContent = say("practice_continue");
        screen.submit = resolve;
      },
    });
    if (review) screen.submitButton.textContent = say("practice_check");
    find("#report").hidden = true;
  });
}

async function practiseAll() {
  const source = { text: practiceText(1).join(" "), language: practiceLanguage() };
  const sourcesFor = (kind) => (page.practiceHasSource && kind !== "order" ? [source] : []);
  const exercises = ownKinds.flatMap((kind) =>
    kinds[kind].exercises().map((exercise) => ({ kind, sources: sourcesFor(kind), ...exercise })),
  );
  await loadSources(exercises);
  const total = exercises.length;
  for (let step = store.get("practice"); step < total; step++) {
    showProgress(say("practice_progress", { number: step + 1, total }), step, total);
    await practise(exercises[step], step);
    store.set("practice", step + 1);
  }
}

/** Goes through the steps that are still due, so a reload resumes. Resolves to a state if they do not agree. */
export async function introduce() {
  const isNew = () => !page.started && store.get("practice") === null;
  let choice;
  while (isNew() || needsConsent()) {
    choice = await welcome(isNew());
    const ending = needsConsent() && (await sendConsent(choice !== "decline"));
    if (ending) return ending;
    if (isNew() && !needsConsent()) store.set("practice", 0);
  }
  if (page.started || choice === "skip") return null;
  if (page.questionnaire.length && !page.replied && !store.get("background")) await askQuestionnaire();
  await sendReplies();
  if (page.practice) await practiseAll();
  return null;
}

/** What the server is told when it is first asked for work. */
export const firstRequest = () => ({ background: store.get("background") ?? {}, practised: page.practice });
