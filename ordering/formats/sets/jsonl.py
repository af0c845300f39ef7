"""Write sets and orderings as the lines of JSON that our commands print."""

import datetime as dt
import json
from typing import Any

from ordering.corpus import Document, DocumentSet, Ordering


def dump_set(document_set: DocumentSet) -> str:
    """Return the set as one line of JSON Lines, without a line end."""
    documents = [
        {"id": each.id, "published": published(each), "title": each.title or None, "text": each.text}
        | ({"url": each.url} if each.url else {})
        for each in document_set.documents
    ]
    summaries = [
        {
            "id": summary.id,
            "reference": summary.reference,
            "sentences": [{"text": each.text, "document": each.document} for each in summary.sentences],
        }
        for summary in document_set.summaries
    ]
    title = document_set.title or None
    return _line({"id": document_set.id, "title": title, "documents": documents, "summaries": summaries})


def dump_ordering(ordering: Ordering) -> str:
    """Return the ordering as one line of JSON Lines, without a line end."""
    ids = {"set": ordering.set, "summary": ordering.summary, "system": ordering.system}
    return _line(ids | {"order": ordering.order, "shuffle": "none"})


def published(document: Document) -> str | None:
    if document.date is None:
        return None
    if document.time is None:
        return str(document.date)
    zone = dt.timezone(dt.timedelta(minutes=document.offset)) if document.offset else None
    return dt.datetime.combine(document.date, document.time, zone).isoformat(timespec="seconds")


def _line(value: dict[str, Any]) -> str:
    line = json.dumps(value, ensure_ascii=False)
    # Some programs split lines at these too.
    return line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
