// Answers wait here, in the browser's storage, until the server has acknowledged them.

import { store } from "./drafts.js";
import { notify, page } from "./page.js";

const TIMEOUT_MS = 20_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;

/** The server will take nothing from this participant: `reason` is "revoked" or "closed". */
export class Stopped extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

// Signing in as a researcher, in the same browser, replaces the token that this page was given.
async function renewToken() {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if ([403, 404].includes(response.status)) throw new Stopped("revoked");
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  page.csrf = JSON.parse(fresh.getElementById("page").textContent).csrf;
}

async function attempt(url, body) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": page.csrf },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.status === 409) throw new Stopped("closed");
  if (response.status === 403) await renewToken();
  if (response.ok || response.status === 400) return response.json();
  throw new Error(`HTTP ${response.status}`);
}

/** Tries until the server gives a reply of its own, which has an `error` if it refuses the body. */
export async function post(url, body) {
  try {
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      try {
        return await attempt(url, body);
      } catch (error) {
        if (error instanceof Stopped) throw error;
      }
      if (waitMs > FIRST_WAIT_MS) notify("connection", "retrying");
      if (hasUnsent()) window.onbeforeunload = (event) => event.preventDefault();
      await new Promise((resolve) => {
        setTimeout(resolve, waitMs);
        addEventListener("online", resolve, { once: true });
      });
    }
  } finally {
    notify("connection");
    window.onbeforeunload = null;
  }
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
