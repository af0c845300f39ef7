"""Write imports one at a time in a collection, in short batches that stay hidden until the end.

An import always starts from nothing. Whatever is hidden in its collection when its turn comes was left by
one that stopped, and is deleted. Every write first checks that the worker still holds its claim.
"""

import datetime as dt
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from ordering.jobs import queue, worker
from ordering.jobs.batches import ROWS_PER_WRITE, WriteCheck, in_batches, short_write
from ordering.models import (
    Collection,
    Document,
    DocumentSet,
    Holding,
    Imported,
    Job,
    JobPart,
    JobState,
    System,
)
from ordering.store.deletion import purge
from ordering.store.holdings import kind_of
from ordering.store.imports import uploads
from ordering.store.roster import check_room_for_systems
from ordering.store.sets import revise

Row = TypeVar("Row", bound=Model)
Named = TypeVar("Named", DocumentSet, System)

CHARACTERS_PER_WRITE = 200_000
WAIT_SECONDS = 0.2
UPLOAD_LIFETIME = dt.timedelta(days=1)
KINDS = [kind for kind in settings.JOB_HANDLERS if kind.startswith("import")]
STOPPED = (JobState.WAITING, JobState.FAILED, JobState.CANCELLED)


class Writer:
    """A `Writer` stores one import's rows, which stay hidden until it finishes."""

    def __init__(self, part: JobPart) -> None:
        self.part = part
        self.job = part.job
        self.collection = part.job.collection
        self.progress = 0.0
        self._holdings: list[Holding] = []

    def check_claim(self) -> None:
        worker.report_progress(self.part, min(self.progress, 0.99))

    def create(self, rows: Iterable[Row]) -> None:
        """Store rows of one model, and give them their ids."""
        for batch in _batches(rows):
            if isinstance(batch[0], System):
                check_room_for_systems(self.collection, len(batch))
            for row in batch:
                if isinstance(row, Imported):
                    row.import_job_id = self.job.id
            with short_write(self.check_claim):
                type(batch[0])._base_manager.bulk_create(batch)

    def hold(self, model: type[Imported], row_id: int | None) -> None:
        """Record that this import also has a stored row, so that undoing the row's first import keeps it."""
        if row_id:  # One with no id is this import's own, and is yet to be stored.
            self._add_holding(kind_of(model), row_id)

    def hold_title(self, document_set: DocumentSet) -> None:
        self._add_holding(Holding.TITLE, document_set.id)

    def _add_holding(self, kind: str, row_id: int) -> None:
        if len(self._holdings) == ROWS_PER_WRITE:
            self.create(self._holdings)
            self._holdings = []
        self._holdings.append(Holding(kind=kind, row_id=row_id, import_job_id=self.job.id))

    def sets_named(self, keys: Iterable[str]) -> dict[str, DocumentSet]:
        """Find the set for each key. One that is new is made, with no documents."""
        return self._named(DocumentSet, "key", keys)

    def systems_named(self, names: Iterable[str]) -> dict[str, System]:
        """Find the system for each name. One that is new is made, as an outside system."""
        return self._named(System, "name", names)

    def _named(self, model: type[Named], field: str, names: Iterable[str]) -> dict[str, Named]:
        rows = model.including_hidden.filter(collection=self.collection).only(field)
        known = {getattr(row, field): row for row in rows}
        wanted = {
            name: known.get(name) or model(collection=self.collection, **{field: name}) for name in names
        }
        self.create([row for name, row in wanted.items() if name not in known])
        return wanted

    def finish(self, message: str, url: str) -> None:
        """Show all that was written. `message` tells the user what that was, and `url` where it is."""
        with transaction.atomic():
            self.check_claim()
            Holding.objects.bulk_create(self._holdings)
            revise_sets_given_documents(self.job)
            self.job.parts.update(state=JobState.DONE, progress=1)
            queue.finish(self.job, JobState.DONE, result={"message": message, "url": url})
            Collection.objects.filter(id=self.collection.id).update(provisional=False)
        uploads.discard(self.job)


@contextmanager
def importing(part: JobPart) -> Iterator[Writer]:
    """Wait for this import's turn, and take back what it wrote if it does not finish."""
    writer = Writer(part)
    while not _take_turn(writer):
        worker.requeue_stale()
        time.sleep(WAIT_SECONDS)
    delete_rows(writer.collection.jobs.exclude(state=JobState.DONE), writer.check_claim)
    try:
        yield writer
    except worker.ClaimLostError:
        _delete_if_stopped(part.job)
        raise
    except Exception:
        delete_rows([part.job], writer.check_claim)
        raise


def revise_sets_given_documents(job: Job) -> None:
    """Raise the revision of the sets that gained documents in this import, unless it made them."""
    given = Document.including_hidden.filter(import_job=job).values("document_set")
    revise(DocumentSet.objects.filter(collection=job.collection_id, id__in=given).exclude(import_job=job))


def tidy() -> None:
    """Delete what stopped imports left hidden, and uploads that nobody came back for."""
    cutoff = timezone.now() - UPLOAD_LIFETIME
    with_upload = Job.objects.filter(kind__in=KINDS, attachments__number=0).distinct()
    for job in with_upload.filter(state__in=STOPPED):
        _delete_if_stopped(job)
    never_started = with_upload.filter(parts=None, created__lt=cutoff)
    for job in with_upload.filter(finished__lt=cutoff) | never_started:
        queue.cancel(job)
        uploads.discard(job)
    purge(Collection.objects.filter(provisional=True, created__lt=cutoff).exclude(jobs__in=with_upload))


@transaction.atomic
def _take_turn(writer: Writer) -> bool:
    Collection.objects.select_for_update(no_key=True).filter(id=writer.collection.id).first()
    writer.check_claim()
    running = JobPart.objects.filter(job__collection=writer.collection, state=JobState.RUNNING)
    if running.filter(has_turn=True).exists():
        return False
    return bool(running.filter(id=writer.part.id).update(has_turn=True))


def delete_rows(jobs: Iterable[Job], guard: WriteCheck) -> None:
    for model in apps.get_models():
        if issubclass(model, Imported):
            purge(model.including_hidden.filter(import_job__in=jobs), guard)


def _delete_if_stopped(job: Job) -> None:
    def check_stopped() -> None:
        # Once the job is run again, rows that bear its id belong to the new attempt.
        if not Job.objects.select_for_update(no_key=True).filter(id=job.id, state__in=STOPPED).first():
            raise worker.ClaimLostError

    with suppress(worker.ClaimLostError):
        delete_rows([job], check_stopped)


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    return in_batches(
        rows, ROWS_PER_WRITE, size_of=lambda row: len(getattr(row, "text", "")), full_at=CHARACTERS_PER_WRITE
    )
