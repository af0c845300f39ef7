// Pointing at a sentence anywhere on the page picks it out everywhere.

const marks = [...document.querySelectorAll("[data-sentence]")];
let picked;

document.addEventListener("pointerover", (event) => {
  const sentence = event.target.closest("[data-sentence]")?.dataset.sentence;
  if (sentence === picked) return;
  picked = sentence;
  for (const mark of marks) mark.classList.toggle("picked", mark.dataset.sentence === picked);
});
