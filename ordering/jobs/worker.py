"""Claim and do the parts of jobs.

A handler (see `settings.JOB_HANDLERS`) takes a `JobPart`. It may be killed and called again, so what it
writes must be idempotent. It raises `InputError` to fail the job with a message for the user, or
`QuestionError` to have it wait for their choice, or `PartLeftUndoneError` to fail it after its other parts.
"""

import datetime as dt
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error, OperationalError, connection
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from ordering.corpus import InputError, NameTakenError, QuestionError
from ordering.jobs import queue
from ordering.jobs.batches import writes_that_can_be_repeated
from ordering.models import UNFINISHED, Job, JobPart, JobState

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
HEARTBEAT = dt.timedelta(seconds=2)
STALE_AFTER = dt.timedelta(seconds=15)
STALLED_AFTER = dt.timedelta(minutes=1)


class ClaimLostError(Exception):
    """This error stops a part whose job was cancelled, or that went to another worker."""


class PartLeftUndoneError(Exception):
    """Some of this part's work could not be done. The job's other parts go on, and then the job fails."""


def report_activity(part: JobPart, line: str) -> None:
    """Have the job's page show this line in place of the share that is done, until an empty one is given."""
    report_progress(part, part.progress)
    Job.objects.filter(id=part.job_id, state__in=UNFINISHED).update(result={"activity": line} if line else {})


def report_progress(part: JobPart, share: float) -> None:
    """Record how far a part has got, from 0 to 1. Raise `ClaimLostError` if the part must stop."""
    if not _while_claimed(part).update(progress=share):
        raise ClaimLostError


def end_job(part: JobPart, state: JobState, error: str = "", **fields: Any) -> None:
    if _while_claimed(part).exists():
        queue.finish(part.job, state, error, **fields)


def do_next(job: Job | None = None) -> bool:
    """Do one queued part, of this job or of any, and tell whether there was one."""
    with writes_that_can_be_repeated():
        if part := _claim(job):
            _do(part)
    return part is not None


def drain() -> None:
    while do_next():
        pass


def requeue_stale() -> None:
    """Take parts back from workers that have died, and end the jobs whose parts are all done."""
    for job in Job.objects.filter(state=JobState.RUNNING):
        _finish_if_done(job)
    stale = JobPart.objects.filter(state=JobState.RUNNING, heartbeat__lt=timezone.now() - STALE_AFTER)
    for part in stale.select_related("job"):
        if part.attempts < MOST_ATTEMPTS:
            logger.warning("Job %s lost a worker. Its part is queued again.", part.job_id)
            _while_claimed(part).update(state=JobState.QUEUED)
        else:
            message = f"A worker died {MOST_ATTEMPTS} times on this job. It may need more memory than it has."
            queue.finish(part.job, JobState.FAILED, message)


def sweep() -> None:
    """Make up for dead workers and lost messages."""
    requeue_stale()
    if JobPart.objects.filter(state=JobState.QUEUED).exists():
        queue.wake_workers(1)


def is_stalled() -> bool:
    """Tell whether work has been waiting while no worker shows a sign of life."""
    lately = timezone.now() - STALLED_AFTER
    waiting = JobPart.objects.filter(state__in=UNFINISHED, job__created__lt=lately)
    return waiting.exists() and not JobPart.objects.filter(heartbeat__gte=lately).exists()


def _claim(job: Job | None) -> JobPart | None:
    queued = (job.parts if job else JobPart.objects).filter(state=JobState.QUEUED)
    # By number first, so that jobs take turns and a report does not wait for the whole of a long run.
    while part := queued.order_by("number", "job").select_related("job__collection").first():
        unclaimed = queued.filter(id=part.id, claim=part.claim)
        part.claim, part.attempts = part.claim + 1, part.attempts + 1
        taken = {"claim": part.claim, "attempts": part.attempts, "heartbeat": timezone.now()}
        if unclaimed.update(state=JobState.RUNNING, has_turn=False, **taken):
            if part.job.state == JobState.QUEUED:
                Job.objects.filter(id=part.job_id, state=JobState.QUEUED).update(state=JobState.RUNNING)
            return part
    return None


def _while_claimed(part: JobPart) -> QuerySet[JobPart]:
    return JobPart.objects.filter(id=part.id, state=JobState.RUNNING, claim=part.claim)


def _do(part: JobPart) -> None:
    try:
        with _heartbeat(part):
            import_string(settings.JOB_HANDLERS[part.job.kind])(part)
    except ClaimLostError:
        return
    except PartLeftUndoneError as error:
        if _while_claimed(part).exists():
            Job.objects.filter(id=part.job_id, state__in=UNFINISHED).update(error=str(error))
        _complete(part, JobState.FAILED)
    except QuestionError as error:
        asked = {"question": error.question, "choices": error.choices, "argument": error.argument}
        end_job(part, JobState.WAITING, str(error), result=asked)
    except InputError as error:
        offered = {"result": {"choices": error.choices}} if isinstance(error, NameTakenError) else {}
        end_job(part, JobState.FAILED, str(error), **offered)
    except Exception as error:
        logger.exception("Job %s met an error.", part.job_id)
        # If the database is still away, this raises too, and the part goes stale and is queued again.
        if isinstance(error, OperationalError) and part.attempts < MOST_ATTEMPTS:
            _while_claimed(part).update(state=JobState.QUEUED)
        else:
            end_job(part, JobState.FAILED, f"{type(error).__name__}: {error}")
    except BaseException:  # This process is being stopped, through no fault of the part's.
        _while_claimed(part).update(state=JobState.QUEUED, attempts=F("attempts") - 1)
        raise
    else:
        _complete(part, JobState.DONE)


def _complete(part: JobPart, state: JobState) -> None:
    # This is committed first, so that of two workers that end together, the later sees both parts done.
    _while_claimed(part).update(state=state, progress=1)
    _finish_if_done(part.job)


def _finish_if_done(job: Job) -> None:
    # The search starts from the end, where the undone parts are.
    if job.parts.exclude(state__in=[JobState.DONE, JobState.FAILED]).values("id").last() is None:
        error = Job.objects.filter(id=job.id).values_list("error", flat=True).first() or ""
        queue.finish(job, JobState.FAILED if error else JobState.DONE, error)


@contextmanager
def _heartbeat(part: JobPart) -> Iterator[None]:
    stop = threading.Event()

    def beat() -> None:
        while not stop.wait(HEARTBEAT.total_seconds()):
            try:
                _while_claimed(part).update(heartbeat=timezone.now())
            except Error as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
