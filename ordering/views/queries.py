"""These queries fill a collection's pages. Their number does not grow with what a page shows."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast, Left

from ordering import corpus
from ordering.jobs.batches import in_batches
from ordering.models import Collection, Document, DocumentSet, Ordering, Score, Source, Summary, SystemText
from ordering.store.deletion import chosen_for_studies

NARROWINGS = {"undated": "with undated documents", "unsummarised": "with no summary"}
OPENING_CHARACTERS = 300
EXCERPT_MARGIN = 70
SETS_PER_READ = 50


@dataclass(frozen=True, slots=True)
class Excerpt:
    before: str
    match: str
    after: str


def standing(collection: Collection) -> dict[str, int]:
    """Count what the collection holds, and how far the work on it has got."""
    sets = collection.sets.all()
    documents = Document.objects.filter(document_set__collection=collection)
    orderings = Ordering.objects.filter(system__collection=collection, source=Source.SYSTEM)
    return {
        "sets": sets.count(),
        **documents.aggregate(documents=Count("id"), undated=Count("id", filter=Q(date=None))),
        "summaries": collection.summaries.count(),
        "unsummarised": narrow(sets, "unsummarised").count(),
        "ordered": orderings.exists(),
        "texts": SystemText.objects.filter(system__collection=collection).count(),
    }


def narrow(sets: QuerySet[DocumentSet], only: str) -> QuerySet[DocumentSet]:
    if only == "undated":
        return sets.filter(Exists(Document.objects.filter(document_set=OuterRef("id"), date=None)))
    if only == "unsummarised":
        return sets.exclude(Exists(Summary.objects.filter(document_set=OuterRef("id"))))
    return sets


def search(sets: QuerySet[DocumentSet], query: str) -> QuerySet[DocumentSet]:
    """Return the sets that have this phrase, in capitals or not, in an id, title, document or summary."""
    documents = _documents_with(query).filter(document_set=OuterRef("id"))
    summaries = _summaries_with(query).filter(document_set=OuterRef("id"))
    return sets.filter(_contains(query, "key", "title") | Exists(summaries) | Exists(documents))


def _contains(query: str, *fields: str) -> Q:
    # SQLite's LIKE is much the faster, but knows the cases of ASCII letters only.
    lookup, value = ("icontains", query) if query.isascii() else ("regex", _in_any_case(query))
    return Q(*((f"{field}__{lookup}", value) for field in fields), _connector=Q.OR)


def _in_any_case(query: str) -> str:
    """Return a pattern that lists each letter's cases, since PostgreSQL knows only those of its locale."""
    # After a letter, a capital sigma becomes the final form.
    cases = ({each, each.upper(), each.upper().lower(), f"a{each.upper()}".lower()[1:]} for each in query)
    return "".join(f"(?:{'|'.join(map(re.escape, sorted(forms)))})" for forms in cases)


def _documents_with(query: str) -> QuerySet[Document]:
    return Document.objects.filter(_contains(query, "key", "title", "text"))


def _summaries_with(query: str) -> QuerySet[Summary]:
    as_stored = json.dumps(query, ensure_ascii=False)[1:-1]
    inside_a_sentence = r'"text": "(?:[^"\\]|\\.)*?' + _in_any_case(as_stored)
    summaries = Summary.objects.alias(json=Cast("sentences", TextField()))
    return summaries.filter(_contains(as_stored, "json"), json__regex=inside_a_sentence)


def describe(sets: Sequence[DocumentSet], query: str) -> list[dict[str, Any]]:
    """Return a row for each set, with its counts, dates and opening, and where it has the phrase `query`."""
    rows: dict[int, dict[str, Any]] = {row.id: {"set": row, "documents": 0, "summaries": 0} for row in sets}
    documents = Document.objects.filter(document_set__in=rows).values("document_set")
    summaries = Summary.objects.filter(document_set__in=rows).values("document_set")
    spans = documents.annotate(
        leading=Min("id"),
        documents=Count("id"),
        undated=Count("id", filter=Q(date=None)),
        first=Min("date"),
        last=Max("date"),
    )
    for figures in [*spans, *summaries.annotate(summaries=Count("id"))]:
        rows[figures["document_set"]].update(figures)
    leading = Document.objects.filter(id__in=[row.get("leading") for row in rows.values()])
    for set_id, title, text in leading.values_list("document_set", "title", Left("text", OPENING_CHARACTERS)):
        rows[set_id].update(opening=title or text)
    if query:
        for summary in _first_of_each_set(_summaries_with(query), sets):
            rows[summary.document_set_id].update(excerpt=_excerpt(" ".join(summary.texts), query))
        for document in _first_of_each_set(_documents_with(query), sets):
            if excerpt := _excerpt(f"{document.title}\n{document.text}", query):
                rows[document.document_set_id].update(excerpt=excerpt, document=document)
    return list(rows.values())


def _first_of_each_set(matches: QuerySet[Any], sets: Sequence[DocumentSet]) -> QuerySet[Any]:
    firsts = matches.filter(document_set__in=sets).values("document_set").annotate(first=Min("id"))
    found: QuerySet[Any] = matches.model.objects.filter(id__in=firsts.values("first"))
    return found


def _excerpt(text: str, query: str) -> Excerpt | None:
    if not (match := re.search(re.escape(query), text, re.IGNORECASE)):
        return None
    start, end = match.span()
    return Excerpt(text[max(start - EXCERPT_MARGIN, 0) : start], match[0], text[end : end + EXCERPT_MARGIN])


def with_openings(documents: Sequence[Document]) -> list[tuple[Document, str]]:
    rows = Document.objects.filter(id__in=[document.id for document in documents])
    openings = dict(rows.values_list("id", Left("text", OPENING_CHARACTERS)))
    return [(document, openings[document.id]) for document in documents]


def contents(sets: QuerySet[DocumentSet]) -> dict[str, int]:
    """Count the rows that would be deleted with these sets, by their noun in the singular."""
    return {
        "document": Document.objects.filter(document_set__in=sets).count(),
        "summary": Summary.objects.filter(document_set__in=sets).count(),
        "ordering": Ordering.objects.filter(summary__document_set__in=sets).count(),
        "text": SystemText.objects.filter(document_set__in=sets).count(),
        "score": Score.objects.filter(document_set__in=sets).count(),
    }


def resting_on_documents(document_set: DocumentSet) -> dict[str, Any]:
    """Count the orderings that a change to a set's documents would outdate, and say if a study shows it."""
    orderings = Ordering.objects.filter(
        summary__document_set=document_set, set_revision=document_set.revision
    )
    return {
        "orderings": orderings.count(),
        "is_shown": chosen_for_studies(DocumentSet.objects.filter(id=document_set.id)).exists(),
    }


def all_sets(collection: Collection) -> Iterator[corpus.DocumentSet]:
    """Yield the sets that have documents or summaries, a few at a time and with no cursor left open."""
    documents, summaries = (
        Exists(each.objects.filter(document_set=OuterRef("id"))) for each in (Document, Summary)
    )
    ids = list(collection.sets.filter(documents | summaries).order_by("id").values_list("id", flat=True))
    for batch in in_batches(ids, SETS_PER_READ):
        rows = DocumentSet.objects.filter(id__in=batch).order_by("id")
        for row in rows.prefetch_related("documents", "summaries"):
            yield row.to_corpus().without_absent_sources()
