"""Store summaries, and change them without changing what an ordering or an answer means."""

from django.db import transaction

from ordering import corpus
from ordering.corpus import InputError
from ordering.models import KEY_LENGTH, DocumentSet, JobState, Ordering, Source, Summary
from ordering.store.deletion import is_studied
from ordering.store.names import free_name


def summary_row(document_set: DocumentSet, summary: corpus.Summary) -> Summary:
    sentences = [{"text": sentence.text, "document": sentence.document} for sentence in summary.sentences]
    return Summary(
        document_set=document_set, key=summary.id, sentences=sentences, reference=summary.reference
    )


def author_ordering(summary: Summary) -> Ordering:
    order = list(range(len(summary.sentences)))
    return Ordering(summary=summary, source=Source.AUTHOR, order=order, import_job_id=summary.import_job_id)


@transaction.atomic
def store_summary(
    document_set: DocumentSet, summary: corpus.Summary, *, over: Summary | None = None
) -> Summary:
    """Add a summary to a set, or write it over one, with its author's ordering if it is a reference."""
    row = summary_row(document_set, summary)
    if over:
        row.id, row.import_job_id = over.id, over.import_job_id
        over.orderings.all().delete()
    row.save()
    if row.reference:
        author_ordering(row).save()
    return row


def is_frozen(summary: Summary) -> bool:
    """Tell whether anything depends on a summary's sentences, or a running job may have read them."""
    document_set = summary.document_set
    return (
        document_set.system_texts.filter(summary_key=summary.key).exists()
        or document_set.scores.filter(summary_key=summary.key).exists()
        or Ordering.including_hidden.filter(summary=summary).exclude(source=Source.AUTHOR).exists()
        or is_studied(Summary.objects.filter(id=summary.id))
        or document_set.collection.jobs.filter(state=JobState.RUNNING).exists()
    )


def taken_keys(document_set: DocumentSet) -> set[str]:
    return set(Summary.including_hidden.filter(document_set=document_set).values_list("key", flat=True))


def free_key(document_set: DocumentSet, stem: str) -> str:
    taken = taken_keys(document_set)
    return free_name(stem[: KEY_LENGTH - 10] if stem in taken else stem, taken)


@transaction.atomic
def save_summary(document_set: DocumentSet, summary: corpus.Summary, *, replacing: Summary | None) -> Summary:
    """Store what the editor made. A summary that is frozen stays, so the new one needs another name."""
    DocumentSet.including_hidden.select_for_update(no_key=True).filter(id=document_set.id).first()
    changed = replacing if replacing and not is_frozen(replacing) else None
    if summary.id in taken_keys(document_set) - {changed.key if changed else None}:
        raise InputError(f"This set already has a summary called {summary.id}. Choose another name.")
    return store_summary(document_set, summary, over=changed)
