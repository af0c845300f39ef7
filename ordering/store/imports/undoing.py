"""Taking an import back. One update hides all its rows, and then they are deleted in short writes."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from ordering import signals
from ordering.corpus import InputError
from ordering.jobs import queue
from ordering.jobs.batches import Guard, short_write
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
from ordering.store.deletion import chosen_for_studies, in_studies, is_studied, purge, unused
from ordering.store.imports.writing import delete_rows, importing, revise_sets_given_documents
from ordering.store.sets import forget_absent_sources


def undoable(collection: Collection) -> QuerySet[Job]:
    """The imports that something in the collection came from. The latest is first."""
    done = collection.jobs.filter(state=JobState.DONE)
    return done.exclude(id__in=unused(done, by=Imported).values("id")).order_by("-id")


def why_kept(job: Job) -> str:
    """Why the import cannot be undone now, or nothing if it can."""
    orderings = Ordering.objects.filter(import_job=job)
    texts = SystemText.objects.filter(import_job=job)
    summaries = Summary.objects.filter(import_job=job)
    given_documents = Document.objects.filter(import_job=job).values("document_set")
    chosen_systems = chosen_for_studies(System.objects.all())
    shown: list[QuerySet[Any]] = [
        orderings.filter(system__in=chosen_systems, summary__in=in_studies(Summary.objects.all())),
        texts.filter(system__in=chosen_systems),
        chosen_for_studies(
            DocumentSet.objects.filter(Q(id__in=_sets_going(job)) | Q(id__in=given_documents))
        ),
    ]
    copies = signals.looking_for_copies.send(job, references=orderings.filter(system=None))
    is_shown = any(rows.exists() for rows in shown) or any(found for _, found in copies)
    if is_shown or any(map(is_studied, (orderings, texts, summaries))):
        return (
            "A study rests on this import, so it cannot be undone. "
            "Take its summaries or systems out of the study if that is still a draft, or delete the study."
        )
    return ""


def later_losses(job: Job) -> dict[str, int]:
    """What was added to an import's sets and summaries since, and would go with them."""
    in_its_sets = Q(document_set__in=_sets_going(job))
    summaries = Summary.objects.filter(in_its_sets | Q(import_job=job))
    rows: dict[str, QuerySet[Any]] = {
        "document": Document.objects.filter(in_its_sets),
        "summary": summaries,
        "ordering": Ordering.objects.filter(summary__in=summaries),
    }
    return {noun: each.exclude(import_job=job).count() for noun, each in rows.items()}


@transaction.atomic
def start_undo(job: Job) -> Job:
    if reason := why_kept(job):
        raise InputError(reason)
    collection = job.collection
    if under_way := collection.jobs.filter(kind="undo", args__job=job.id, state__in=UNFINISHED).first():
        return under_way
    url = reverse("activity", args=[collection.id])
    return queue.start(queue.create(collection, "undo", f"Undo: {job.title}", result_url=url, job=job.id))


def undo_part(part: JobPart) -> None:
    """It takes an import's turn, so that no import builds on rows that are going."""
    with importing(part) as writer:
        job = writer.collection.jobs.get(id=part.job.args["job"])
        if job.state == JobState.DONE:
            with short_write(writer.check_claim):
                _hide(job)
        _tidy_sets_left_by(job, writer.check_claim)
        delete_rows([job], writer.check_claim)
        purge(unused(writer.collection.systems.filter(method="")), writer.check_claim)
        purge(unused(DocumentSet.including_hidden.filter(collection=writer.collection)), writer.check_claim)
        writer.finish("Undone.", part.job.result_url)


def _hide(job: Job) -> None:
    if reason := why_kept(job):
        raise InputError(reason)
    revise_sets_given_documents(job)
    # A system or a set belongs to every import that names it, and goes with the last of them.
    System.objects.filter(import_job=job).update(import_job=None)
    DocumentSet.objects.filter(import_job=job).exclude(id__in=_sets_going(job)).update(import_job=None)
    Job.objects.filter(id=job.id).update(state=JobState.UNDONE)


def _sets_going(job: Job) -> QuerySet[DocumentSet]:
    """Give the sets that an import of sets made, and in which no other import has put anything."""
    sets = DocumentSet.objects.filter(import_job=job) if job.kind == "import" else DocumentSet.objects.none()
    for model in (Document, Summary, SystemText, Score):
        others = model.objects.filter(import_job__isnull=False).exclude(import_job=job)
        sets = sets.exclude(Exists(others.filter(document_set=OuterRef("id"))))
    graded = in_studies(sets).exclude(id__in=chosen_for_studies(sets))
    return sets.exclude(id__in=graded)


def _tidy_sets_left_by(job: Job, guard: Guard) -> None:
    """Take from the sets that stay what only made sense beside the import's documents and summaries."""
    given = [
        model.including_hidden.filter(import_job=job).values("document_set") for model in (Document, Summary)
    ]
    for document_set in DocumentSet.objects.filter(Q(id__in=given[0]) | Q(id__in=given[1])):
        with short_write(guard):
            forget_absent_sources(document_set)
            if not document_set.documents.exists() and not document_set.summaries.exists():
                DocumentSet.objects.filter(id=document_set.id).update(title="")
