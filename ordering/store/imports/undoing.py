"""Take an import back. One update hides all its rows, which are then deleted in short writes."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from ordering import signals
from ordering.corpus import InputError
from ordering.jobs import queue
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches, short_write
from ordering.models import (
    UNFINISHED,
    Collection,
    Document,
    DocumentSet,
    Imported,
    Job,
    JobPart,
    JobState,
    Ordering,
    Score,
    Summary,
    System,
    SystemText,
)
from ordering.output.phrases import counted, listed
from ordering.store.deletion import chosen_for_studies, in_studies, is_studied, purge, unused
from ordering.store.holdings import hand_over, held_only_by
from ordering.store.imports.writing import Writer, delete_rows, importing, revise_sets_given_documents


def undoable(collection: Collection) -> QuerySet[Job]:
    """Return the imports that something in the collection came from, with the latest first."""
    done = collection.jobs.filter(state=JobState.DONE)
    return done.exclude(id__in=unused(done, by=Imported).values("id")).order_by("-id")


def why_kept(job: Job) -> str:
    """Return why the import cannot be undone now, or an empty string if it can."""
    orderings, texts = held_only_by(job, Ordering), held_only_by(job, SystemText)
    summaries, references = held_only_by(job, Summary), orderings.filter(system=None)
    given_documents = held_only_by(job, Document).values("document_set")
    chosen_systems = chosen_for_studies(System.objects.all())
    shown: list[QuerySet[Any]] = [
        orderings.filter(system__in=chosen_systems, summary__in=in_studies(Summary.objects.all())),
        texts.filter(system__in=chosen_systems),
        chosen_for_studies(
            DocumentSet.objects.filter(Q(id__in=_sets_going(job)) | Q(id__in=given_documents))
        ),
    ]
    copies = signals.looking_for_copies.send(job, references=references)
    is_shown = any(rows.exists() for rows in shown) or any(found for _, found in copies)
    if is_shown or any(map(is_studied, (orderings, texts, summaries))):
        return (
            "A study rests on this import, so it cannot be undone. "
            "Take its summaries or systems out of the study if that is still a draft, or delete the study."
        )
    findings: list[Any] = signals.looking_for_findings.send(
        job, references=references, scores=held_only_by(job, Score)
    )
    if names := [f"“{name}”" for _, found in findings for name in found]:
        return (
            f"A study rests on this import: the report on {listed(names)} would lose findings. "
            "If the import was a mistake, pause the study, and then undo it. A closed study must be reopened "
            "before it can be paused."
        )
    return ""


def later_losses(job: Job) -> dict[str, int]:
    """Count what was added to an import's sets and summaries since, and would go with them."""
    in_its_sets = Q(document_set__in=_sets_going(job))
    summaries = Summary.objects.filter(in_its_sets | Q(id__in=held_only_by(job, Summary)))
    orderings = Ordering.objects.filter(summary__in=summaries)
    rows: dict[str, QuerySet[Any]] = {
        "document": Document.objects.filter(in_its_sets),
        "summary": summaries,
        "ordering": orderings,
        "system": _systems_emptied(orderings),
    }
    counts = {noun: each.exclude(import_job=job).count() for noun, each in rows.items()}
    return {noun: count for noun, count in counts.items() if count}


@transaction.atomic
def start_undo(job: Job, accepted: Mapping[str, int] | None = None) -> Job:
    """Queue the undo. Of the work added since the import, it deletes no more than `accepted` counts."""
    if reason := why_kept(job):
        raise InputError(reason)
    collection = job.collection
    if under_way := collection.jobs.filter(kind="undo", args__job=job.id, state__in=UNFINISHED).first():
        return under_way
    title, url = f"Undo: {job.title}", reverse("activity", args=[collection.id])
    return queue.start(
        queue.create(collection, "undo", title, result_url=url, job=job.id, accepted=dict(accepted or {}))
    )


def undo_part(part: JobPart) -> None:
    """Undo an import while no other runs in the collection, so that none builds on rows that are going."""
    with importing(part) as writer:
        job = writer.collection.jobs.get(id=part.job.args["job"])
        if job.state == JobState.DONE:
            with short_write(writer.check_claim):
                _check(job, part.job.args.get("accepted", {}))
                _note_what_was_empty(part, job)
                _hide(job)
        delete_rows([job], writer.check_claim)
        _delete_emptied(writer)
        writer.finish("Undone.", part.job.result_url)


def _check(job: Job, accepted: Mapping[str, int]) -> None:
    if reason := why_kept(job):
        raise InputError(reason)
    losses = later_losses(job)
    if any(count > accepted.get(noun, 0) for noun, count in losses.items()):
        amounts = listed([counted(count, noun) for noun, count in losses.items()])
        raise InputError(
            f"Nothing was undone, because work was added meanwhile. Now {amounts} would go with the import. "
            "Press Undo beside it again if you still want that."
        )


def _hide(job: Job) -> None:
    hand_over(job)
    # A set that stays only for what others put in it belongs to no import, and goes with the last of them.
    DocumentSet.objects.filter(import_job=job).exclude(id__in=_sets_going(job)).update(import_job=None)
    System.objects.filter(import_job=job).update(import_job=None)
    revise_sets_given_documents(job)
    Job.objects.filter(id=job.id).update(state=JobState.UNDONE)


def _sets_going(job: Job) -> QuerySet[DocumentSet]:
    """Return the sets that an undo deletes: those this import made, of which no other holds anything."""
    sets = held_only_by(job, DocumentSet) if job.kind == "import" else DocumentSet.objects.none()
    for model in (Document, Summary, SystemText, Score):
        others = model.objects.filter(import_job__isnull=False).exclude(import_job=job)
        sets = sets.exclude(Exists(others.filter(document_set=OuterRef("id"))))
    every = job.collection.sets.all()
    return sets.exclude(Q(id__in=in_studies(every)) & ~Q(id__in=chosen_for_studies(every)))


def _systems_emptied(going: QuerySet[Ordering]) -> QuerySet[System]:
    """Return the outside systems that have nothing but these orderings."""
    # Counted apart, because SQLite limits how deeply queries nest.
    losses = dict(going.filter(system__method="").values_list("system").annotate(Count("id")))
    sizes = Ordering.objects.filter(system__in=losses).values_list("system").annotate(Count("id"))
    emptied = System.objects.filter(id__in=[system for system, size in sizes if size == losses[system]])
    return unused(emptied, by=Score).exclude(id__in=in_studies(emptied))


def _empty(collection: Collection) -> dict[str, QuerySet[Any]]:
    """Return the outside systems, and the sets of no import, that have nothing in them."""
    return {
        "systems": unused(collection.systems.filter(method="")),
        "sets": unused(collection.sets.filter(import_job=None)),
    }


def _note_what_was_empty(part: JobPart, job: Job) -> None:
    """Store the ids of what was empty before this undo, so that it spares them even if it is run again."""
    part.args = {
        name: list(rows.exclude(import_job=job).values_list("id", flat=True))
        for name, rows in _empty(job.collection).items()
    }
    part.save(update_fields=["args"])


def _delete_emptied(writer: Writer) -> None:
    for name, rows in _empty(writer.collection).items():
        emptied = set(rows.values_list("id", flat=True)).difference(writer.part.args.get(name, []))
        for ids in in_batches(sorted(emptied), ROWS_PER_WRITE):
            purge(rows.filter(id__in=ids), writer.check_claim)
