// Answers wait here, in the browser's storage, until the server has acknowledged them.

import { store } from "./drafts.js";
import { listen, notify, page } from "./page.js";

const TIMEOUT_MS = 20_000;
const NOTICED_WAIT_MS = 3000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
const SIGN_OF_LIFE_MS = 30_000;
const LONGEST_STILLNESS_MS = 5 * 60_000;

/** The server will take nothing from this participant, and `state` says why. */
export class Stopped extends Error {
  constructor(state) {
    super(state.status);
    this.state = state;
  }
}

async function request(url, body) {
  const timeout = new AbortController();
  setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const headers = { "Content-Type": "application/json", "X-CSRFToken": page.csrf };
  const posting = body && { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(url, { ...posting, signal: timeout.signal });
  return { status: response.status, text: await response.text() };
}

// Signing in as a researcher, in the same browser, replaces the token that this page was given.
async function renewToken() {
  const { status, text } = await request(location.href);
  if (status === 403) throw new Stopped({ status: "wrong_browser", heading: "title" });
  if (status === 404) throw new Stopped({ status: "revoked" });
  const fresh = new DOMParser().parseFromString(text, "text/html");
  page.csrf = JSON.parse(fresh.getElementById("page").textContent).csrf;
}

async function attempt(url, body) {
  const { status, text } = await request(url, body);
  if (status === 409) throw new Stopped(JSON.parse(text).state);
  if (status === 403) await renewToken();
  if ([200, 400].includes(status)) return JSON.parse(text);
  throw new Error(`HTTP ${status}`);
}

function warn() {
  notify("connection", "retrying");
  if (hasUnsent()) window.onbeforeunload = (event) => event.preventDefault();
}

/** Tries until the server gives a reply of its own, which has an `error` if it refuses the body. */
export async function post(url, body) {
  const slow = setTimeout(warn, NOTICED_WAIT_MS);
  try {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      try {
        return await attempt(url, body);
      } catch (error) {
        if (error instanceof Stopped) throw error;
      }
      if (waitMs > FIRST_WAIT_MS) warn();
      await new Promise((resolve) => {
        setTimeout(resolve, waitMs);
        addEventListener("online", resolve, { once: true });
      });
    }
  } finally {
    clearTimeout(slow);
    notify("connection");
    window.onbeforeunload = null;
  }
}

/** Tells the server that a worker is still here, so that their work is not given to a newcomer. */
export function giveSignsOfLife() {
  let stirred = Date.now();
  const isStill = () => Date.now() - stirred > LONGEST_STILLNESS_MS;
  // A lost sign needs no second try: the next one is near.
  const sign = () => isStill() || attempt(page.urls.here, {}).catch(() => {});
  listen(["keydown", "pointerdown", "pointermove", "wheel", "scroll"], () => {
    const wasStill = isStill();
    stirred = Date.now();
    if (wasStill) sign();
  });
  setInterval(sign, SIGN_OF_LIFE_MS);
  sign();
}

/** Sends a refusal, a withdrawal or a leaving. It is kept until the server has it, so that a reload sends it again. */
export async function decide(action, body = {}) {
  store.set("decision", { action, body });
  const reply = await post(page.urls[action], body);
  store.remove("decision");
  return reply;
}

export const hasUnsent = () => store.names("unsent:").length > 0;

/** Each submission is an entry of its own: one that was stored, but not acknowledged, must go again unchanged. */
export function enqueue(body) {
  store.set(`unsent:${Date.now()}:${body.task}:${body.revision}`, body);
}

let delivery = null;

async function deliverInTurn(onReply) {
  let reply = null;
  for (let name; (name = store.names("unsent:")[0]); store.remove(name)) {
    const body = store.get(name);
    if (!body) continue; // another tab has just delivered it
    reply = await post(page.urls.answer, body);
    onReply(body, reply);
  }
  return reply;
}

/** Sends every waiting answer, oldest first. Resolves to the last reply, or null if there was nothing to send. */
export function deliver(onReply) {
  delivery ??= deliverInTurn(onReply).finally(() => (delivery = null));
  return delivery;
}
