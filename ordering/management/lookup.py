"""Finding what a command's arguments name, and waiting for its job."""

import time

from tqdm import tqdm

from ordering import jobs, worker
from ordering.corpus import InputError
from ordering.models import Collection, Job, JobState


def find_collection(name: str) -> Collection:
    """The collection with this name or, failing that, this number."""
    matches = list(Collection.objects.filter(name=name))
    if not matches and name.isdecimal():
        matches = list(Collection.objects.filter(id=int(name)))
    if len(matches) == 1:
        return matches[0]
    known = (
        ", ".join(f"{row.name} (number {row.id})" for row in Collection.objects.order_by("id")) or "none yet"
    )
    problem = "Several collections are" if matches else "No collection is"
    raise InputError(f"{problem} called {name!r}. Give a name or a number. Collections: {known}.")


def see_through(job: Job) -> None:
    """Do the job here, beside any workers that are running, and raise if it does not end well."""
    with tqdm(desc=job.title, total=1.0, bar_format="{l_bar}{bar}| {elapsed}", disable=None) as bar:
        while job.is_unfinished:
            if not worker.do_next(job):
                worker.requeue_stale()
                time.sleep(0.2)
            job.refresh_from_db()
            bar.update(jobs.progress(job) - bar.n)
    if job.state != JobState.DONE:
        raise InputError(job.error or "The job was cancelled.")
