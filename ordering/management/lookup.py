"""Find what a command's arguments name, and wait for its job."""

import time

from django.contrib.auth import get_user_model
from tqdm import tqdm

from ordering.corpus import InputError
from ordering.jobs import queue, worker
from ordering.models import Collection, Job, JobState
from ordering.store.finding import find_named


def find_collection(name: str) -> Collection:
    return find_named(Collection.objects.filter(provisional=False), name, "collection")


def find_researcher(username: str) -> int:
    """Return the id of the active account with this name."""
    accounts = get_user_model().objects.filter(is_active=True).order_by("id")
    if found := accounts.filter(username=username).first():
        return found.id
    known = ", ".join(accounts.values_list("username", flat=True)[:20]) or "none yet"
    raise InputError(f"No researcher is called {username!r}. Accounts: {known}.")


def see_through(job: Job) -> None:
    """Do the job here, beside any workers that are running, and raise if it does not end well."""
    with tqdm(desc=job.title, total=1.0, bar_format="{l_bar}{bar}| {elapsed}", disable=None) as bar:
        while job.is_unfinished:
            if not worker.do_next(job):
                worker.requeue_stale()
                time.sleep(0.2)
            job.refresh_from_db()
            bar.update(queue.progress(job) - bar.n)
    if job.state == JobState.WAITING:  # Here a question is answered by giving the command again.
        queue.finish(job, JobState.FAILED, job.error, result={})
    if job.state != JobState.DONE:
        raise InputError(job.error or "The job was cancelled.")
