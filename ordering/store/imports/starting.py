"""Start imports. An upload is one job, which makes first a preview and then the import itself."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from ordering.formats.inputs import packing
from ordering.jobs import queue
from ordering.models import UNFINISHED, Collection, Job, JobState
from ordering.store.imports import uploads
from ordering.store.imports.writing import KINDS

# For each kind of thing that an upload can hold: the kind of its job, and that job's first arguments.
READINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "sets": ("import", {"preview": True}),
    **{holds: (f"import_{holds}", {"preview": True}) for holds in ("texts", "grades", "scores")},
    "orderings": ("import_orderings", {"references": False}),
    "references": ("import_orderings", {"references": True}),
}


def start(collection: Collection, kind: str, package: packing.Package, **args: Any) -> Job:
    job = queue.create(collection, kind, f"Import {package.title}", size=package.size, **args)
    job.result_url = reverse("import", args=[job.id])
    job.save(update_fields=["result_url"])
    uploads.keep(job, package)
    return queue.start(job)


def start_import(collection: Collection, paths: Sequence[Path | str], date_order: str | None = None) -> Job:
    """Import document sets with no preview. The files go into the database, where any worker finds them."""
    with packing.packed(packing.files_at(paths)) as package:
        return start(collection, "import", package, date_order=date_order)


@transaction.atomic
def start_again_as(job: Job, holds: str) -> None:
    """Read a stopped import's files as another kind of upload, forgetting how they were read."""
    kind, arguments = READINGS[holds]
    stopped = Job.objects.filter(id=job.id, kind__in=KINDS, state__in=[JobState.WAITING, JobState.FAILED])
    if stopped.update(kind=kind):
        job.args = {name: job.args[name] for name in ("size", "collection_name") if name in job.args}
        queue.resume(job, name="", date_order=None, **arguments)


def set_aside(job: Job) -> None:
    """Give up an import that has stopped. Pasted text is kept for a day, to fill the form again."""
    queue.cancel(job)
    if not job.args.get("pasted"):
        uploads.discard(job)


def typed_for(job: Job) -> dict[str, Any]:
    """Return what the user typed into the form that started this import."""
    typed = dict(job.args)
    if job.collection.provisional:
        typed |= {"name": job.args.get("collection_name"), "language": job.collection.language}
    if job.args.get("pasted") and uploads.is_kept(job):
        with uploads.unpacked(job) as paths:
            typed |= json.loads(paths[0].read_bytes())
    return typed


def waiting_jobs(collections: Iterable[Collection]) -> QuerySet[Job]:
    """Return these collections' imports that are under way, or wait for a decision."""
    rows = Job.objects.filter(kind__in=KINDS, state__in=[*UNFINISHED, JobState.WAITING])
    return rows.filter(collection__in=collections).defer("args", "result").order_by("id")
