"""Start, watch and stop jobs. `ordering.jobs.worker` does their work."""

import logging
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Avg
from django.utils import timezone
from django.utils.module_loading import import_string

from ordering.models import UNFINISHED, Collection, Job, JobPart, JobState

logger = logging.getLogger(__name__)

MOST_WAKE_CALLS = 8
WAKE_TASK = "ordering.jobs.tasks.work"


def create(collection: Collection, kind: str, title: str, *, result_url: str = "", **args: Any) -> Job:
    """Make a job that no worker touches before `start`, so that files can be attached first."""
    return Job.objects.create(
        collection=collection, kind=kind, title=title[:300], args=args, result_url=result_url
    )


def start(job: Job, parts: Sequence[dict[str, Any]] = ({},)) -> Job:
    """Queue one part for each dictionary of arguments."""
    if not parts:
        finish(job, JobState.DONE)
    JobPart.objects.bulk_create(
        JobPart(job=job, number=number, args=args) for number, args in enumerate(parts)
    )
    transaction.on_commit(lambda: wake_workers(len(parts)))
    return job


def wake_workers(count: int) -> None:
    # Celery is imported only now, because it would lengthen the start of every command.
    app = import_string(settings.JOB_QUEUE)
    try:
        for _ in range(min(count, MOST_WAKE_CALLS)):
            app.send_task(WAKE_TASK, retry=False, ignore_result=True)
    except Exception as error:  # Each broker fails in its own way, and the job is safe in the database.
        logger.warning("The broker cannot be reached; queued work waits for it: %s", error)


def progress(job: Job) -> float:
    share: float | None = job.parts.aggregate(share=Avg("progress"))["share"]
    return 1.0 if job.state == JobState.DONE else share or 0.0


@transaction.atomic
def finish(job: Job, state: JobState, error: str = "", **fields: Any) -> None:
    """End the job, unless it has ended already."""
    if Job.objects.filter(id=job.id, state__in=[*UNFINISHED, JobState.WAITING]).update(
        state=state, error=error.replace("\0", ""), finished=timezone.now(), **fields
    ):
        job.parts.filter(state__in=UNFINISHED).update(state=JobState.CANCELLED)
        logger.info("Job %s (%s): %s.", job.id, job.kind, state)
    job.refresh_from_db()


def cancel(job: Job) -> None:
    finish(job, JobState.CANCELLED)


@transaction.atomic
def resume(job: Job, **changed_args: Any) -> None:
    """Queue the undone parts of a job that waits, failed or was cancelled. A second call does nothing."""
    stopped = Job.objects.filter(id=job.id, state__in=[JobState.WAITING, JobState.FAILED, JobState.CANCELLED])
    if stopped.update(
        state=JobState.QUEUED, args=job.args | changed_args, error="", result={}, finished=None
    ):
        count = job.parts.exclude(state=JobState.DONE).update(state=JobState.QUEUED, attempts=0, progress=0)
        transaction.on_commit(lambda: wake_workers(count))
    job.refresh_from_db()
