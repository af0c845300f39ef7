// A page with only a message. It may keep asking for a place, or take the wording last seen in this browser.

const RETRY_MS = 20_000;

const retry = document.getElementById("retry");
let timer;

/** A form that is sent to a server that is down leaves the browser's error page, which never tries again. */
async function askAgain(event) {
  event?.preventDefault();
  clearTimeout(timer);
  timer = setTimeout(askAgain, RETRY_MS);
  const reply = await fetch(location.href, { credentials: "omit" }).catch(() => null);
  if (reply && reply.status < 500 && reply.status !== 429) retry.submit();
}

if (retry) {
  retry.onsubmit = askAgain;
  timer = setTimeout(askAgain, RETRY_MS);
}

const message = document.querySelector("[data-phrase]");
const wording = message && JSON.parse(localStorage.getItem("seriatim-wording"));
if (wording?.[message.dataset.phrase]) {
  Object.assign(document.documentElement, { lang: wording.language, dir: wording.direction });
  document.querySelector("h1").textContent = document.title = wording.title;
  message.textContent = wording[message.dataset.phrase];
}
