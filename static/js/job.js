// Keeps a job's progress bar moving, and reloads the page when the job ends.

const LONGEST_WAIT_MS = 1000;
const panel = document.querySelector("[data-job-status]");
const message = panel.querySelector("[role=status]");

async function poll(waitMs) {
  try {
    const response = await fetch(panel.dataset.jobStatus);
    // The page itself then asks them to sign in, or says that the job is gone.
    if (response.redirected || response.status === 404) return location.reload();
    const job = await response.json();
    if (job.ended) return location.reload();
    panel.querySelector("progress").value = job.progress;
    const working = job.activity || `Working: ${Math.floor(job.progress * 100)}% done`;
    message.textContent = job.state === "queued" ? "Waiting for a worker…" : working;
  } catch {
    message.textContent = "The server cannot be reached. Trying again…";
  }
  setTimeout(poll, waitMs, Math.min(waitMs * 1.2, LONGEST_WAIT_MS));
}

poll(100);
