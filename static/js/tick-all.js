// A checkbox that ticks or clears the others in its form.

const all = document.querySelector("[data-tick-all]");
all?.addEventListener("change", () => {
  for (const box of all.form.querySelectorAll("[type=checkbox]:enabled")) box.checked = all.checked;
});
