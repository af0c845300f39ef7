// Keeps the page's [data-live] part up to date.

const SHORTEST_WAIT_MS = 5000;
// On a big study, wait this many times as long as the server took, so that watching does not slow the judges.
const REST = 30;

async function refresh() {
  const began = performance.now();
  const part = document.querySelector("[data-live]");
  if (!document.hidden && !part.querySelector(":focus-visible")) {
    const html = await fetch(location.href).then((response) => response.text(), () => "");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("[data-live]");
    if (fresh && fresh.innerHTML !== part.innerHTML) part.replaceWith(fresh);
  }
  setTimeout(refresh, Math.max(SHORTEST_WAIT_MS, REST * (performance.now() - began)));
}

setTimeout(refresh, SHORTEST_WAIT_MS);
