// What was typed in a form is never left behind in silence, whether by a link or by another form's button.
// Forms marked [data-in-place] go further: each can be sent while the others keep their unsaved changes.

const LOSS = "You have unsaved changes elsewhere on this page. Go on, and lose them?";
const NOT_SENT = "The server did not confirm this, so it may not be saved. What you typed is still here.";

let isLeavingByChoice = false;

const stateOf = ({ value, checked, selected }) => [value, checked, selected];
const contents = (form) => JSON.stringify([...form.querySelectorAll("input, textarea, option")].map(stateOf));

function isUnsaved(form) {
  // A search is no work, and a password may have been filled in by the browser.
  if (form.method !== "post" || form.querySelector("[type=password]")) return false;
  // The server has sent back what was typed, without storing it.
  if (form.matches("[data-unsaved]") || form.querySelector(".errorlist")) return true;
  const untouched = form.cloneNode(true);
  untouched.reset();
  return contents(form) !== contents(untouched);
}

function tell(form, notices) {
  for (const old of document.querySelectorAll("main > .notice, [data-told]")) old.remove();
  for (const notice of notices) notice.dataset.told = "";
  form.prepend(...notices);
  form.tabIndex = -1;
  form.focus({ preventScroll: true });
  (form.querySelector("[data-told], .errorlist") ?? form).scrollIntoView({ block: "nearest" });
}

/** Resolves to false if the server's reply is a page without this form, which must then be shown whole. */
async function sendInPlace(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.append(button.name, button.value);
  const response = await fetch(form.getAttribute("action"), { method: "POST", body });
  const reply = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = reply.getElementById(form.id);
  if (!fresh) return false;
  form.replaceWith(fresh);
  tell(fresh, [...reply.querySelectorAll("main > .notice")]);
  return true;
}

async function sendBesideOthers(form, button) {
  // What was typed while the request travelled would go with the form that is replaced.
  form.inert = true;
  const isDone = await sendInPlace(form, button).catch(() => null);
  form.inert = false;
  if (isDone) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  notice.setAttribute("role", "alert");
  notice.append(NOT_SENT);
  tell(form, [notice]);
  if (isDone === null || !confirm(LOSS)) return;
  // A form that is sent twice acts once.
  isLeavingByChoice = true;
  form.requestSubmit(button);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || isLeavingByChoice) return;
  const others = [...document.forms].filter((other) => other !== form && isUnsaved(other));
  if (others.length && form.matches("[data-in-place]")) {
    event.preventDefault();
    sendBesideOthers(form, event.submitter);
  } else if (others.length && !confirm(LOSS)) event.preventDefault();
  else isLeavingByChoice = true;
});

addEventListener("beforeunload", (event) => {
  const mustAsk = !isLeavingByChoice && [...document.forms].some(isUnsaved);
  // The page may stay, as it does for a download.
  isLeavingByChoice = false;
  if (!mustAsk) return;
  event.preventDefault();
  event.returnValue = LOSS;
});
for (const type of ["input", "pageshow"]) addEventListener(type, () => (isLeavingByChoice = false));
