// The summary editor: ticking a document's sentence adds it to the list, where it can be moved or reworded.

const list = document.querySelector(".picked");
const writeButton = document.querySelector("[data-write]");
const field = (item, name) => item.querySelector(`[name=${name}]`);
const seen = list.closest("form").elements.seen;

const actions = {
  // The neighbour moves, so that the pressed button keeps the focus.
  up: (item) => item.previousElementSibling && item.after(item.previousElementSibling),
  down: (item) => item.nextElementSibling && item.before(item.nextElementSibling),
  remove(item) {
    item.remove();
    writeButton.focus();
  },
};

function add(text, documentKey) {
  const item = document.querySelector("#picked").content.firstElementChild.cloneNode(true);
  field(item, "text").value = text;
  field(item, "document").value = documentKey;
  return list.appendChild(item);
}

function itemFor(box) {
  return [...list.children].find((item) => field(item, "text").value === box.value);
}

function refresh() {
  for (const box of document.querySelectorAll(".choices input")) box.checked = Boolean(itemFor(box));
  document.querySelector("[data-count]").textContent = list.children.length;
}

// The page's entry in the history holds the list, so Back gives it again after any error in saving.
// It also holds what was stored when the list was made, so that the server notices any change since.
function remember() {
  const picked = [...list.children].map((item) => [field(item, "text").value, field(item, "document").value]);
  history.replaceState({ picked, seen: seen.value }, "");
}

function choice(text, documentKey) {
  const box = Object.assign(document.createElement("input"), { type: "checkbox", value: text });
  box.addEventListener("change", () => {
    if (box.checked) add(text, documentKey);
    else itemFor(box).remove();
    refresh();
  });
  const label = document.createElement("label");
  label.append(box, text);
  return label;
}

async function load(source) {
  const choices = source.querySelector(".choices");
  if (!source.open || choices.children.length) return;
  try {
    const response = await fetch(source.dataset.url);
    if (response.redirected) {
      choices.textContent = "You have been signed out. Sign in in another tab, and open this document again.";
      return;
    }
    const { sentences } = await response.json();
    choices.replaceChildren(...sentences.map((text) => choice(text, source.dataset.document)));
    refresh();
  } catch {
    choices.textContent = "The sentences could not be loaded. Close this document and open it again.";
  }
}

for (const source of document.querySelectorAll("[data-document]")) {
  source.addEventListener("toggle", () => load(source));
  load(source);
}
list.addEventListener("click", ({ target }) => {
  actions[target.dataset.action]?.(target.closest("li"));
  refresh();
});
list.addEventListener("input", refresh);
writeButton.addEventListener("click", () => {
  field(add("", ""), "text").focus();
  refresh();
});
list.closest("form").addEventListener("submit", remember);
if (history.state?.picked) {
  seen.value = history.state.seen;
  list.replaceChildren();
  for (const [text, documentKey] of history.state.picked) add(text, documentKey);
}
refresh();
