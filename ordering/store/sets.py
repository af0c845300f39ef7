"""Change a set's id and its documents. Orderings made before a document changed are out of date."""

from django.db import transaction
from django.db.models import F, QuerySet

from ordering import corpus
from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.models import Document, DocumentSet, Ordering, Summary
from ordering.store.holdings import keep_title

DOCUMENT_FIELDS = ("title", "date", "time", "offset", "url", "text")


def out_of_date(orderings: QuerySet[Ordering]) -> QuerySet[Ordering]:
    return orderings.filter(set_revision__lt=F("summary__document_set__revision"))


def revise(sets: QuerySet[DocumentSet]) -> None:
    sets.update(revision=F("revision") + 1)


@transaction.atomic
def rename_set(document_set: DocumentSet, key: str, title: str) -> None:
    sets = DocumentSet.including_hidden.filter(collection=document_set.collection_id)
    if sets.filter(key=key).exclude(id=document_set.id).exists():
        raise InputError(f"The collection already has a set called {key}.")
    sets.filter(id=document_set.id).update(key=key, title=title, first_key=document_set.lasting_key)
    if title and title != document_set.title:
        keep_title(document_set)


def document_row(document_set: DocumentSet, document: corpus.Document) -> Document:
    fields = {name: getattr(document, name) for name in DOCUMENT_FIELDS}
    return Document(document_set=document_set, key=document.id, **fields)


@transaction.atomic
def save_document(
    document_set: DocumentSet, document: corpus.Document, *, replacing: Document | None
) -> None:
    """Add a document to a set, or write it over the row `replacing`, which keeps its id."""
    if replacing and replacing.to_corpus() == document:
        return
    revise(DocumentSet.objects.filter(id=document_set.id))
    documents = Document.including_hidden.filter(document_set=document_set)
    if replacing:
        documents.filter(id=replacing.id).update(
            **{name: getattr(document, name) for name in DOCUMENT_FIELDS}
        )
    elif documents.filter(key=document.id).exists():
        raise InputError(f"This set already has a document called {document.id}. Choose another name.")
    else:
        limits.check(document_set.key, documents.count() + 1, limits.DOCUMENTS_IN_SET, "documents in a set")
        document_row(document_set, document).save()
        forget_absent_sources(document_set)


@transaction.atomic
def remove_document(document: Document) -> None:
    document_set = document.document_set
    revise(DocumentSet.objects.filter(id=document_set.id))
    document.delete()
    forget_absent_sources(document_set)


def forget_absent_sources(document_set: DocumentSet) -> None:
    """Remove each citation of a document that is not in the set, and keep its sentence."""
    known = {None, *document_set.documents.values_list("key", flat=True)}
    for summary in document_set.summaries.all():
        if absent := [each for each in summary.sentences if each.get("document") not in known]:
            for sentence in absent:
                sentence["document"] = None
            Summary.objects.filter(id=summary.id).update(sentences=summary.sentences)
