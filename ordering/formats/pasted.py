"""One set typed or pasted into a form."""

import re

from ordering.corpus import Document, DocumentSet
from ordering.formats import limits
from ordering.formats.building import make_set, make_summary
from ordering.formats.dates import DateReader
from ordering.formats.decoding import storable
from ordering.formats.plain_text import text_document, written_date_in
from ordering.formats.summary_text import summary_sentences

WHERE = "The pasted text"
DIVIDER = re.compile(r"^[ \t]*(?:-{3,}|—+)[ \t]*$", re.M)


def read_pasted(
    set_id: str,
    documents: str,
    summary: str = "",
    *,
    title: str = "",
    reference: bool = False,
    language: str = "en",
    date_order: str | None = None,
) -> DocumentSet:
    """A line of `---` parts the documents, and each is read as a text file would be."""
    parts = DIVIDER.split(_clean(documents))
    limits.check(WHERE, len(parts), limits.DOCUMENTS_IN_SET, "documents in a set")
    found = (written_date_in(part, "", language) for part in parts)
    dates = DateReader(language, date_order, lambda: (written.text for written in found if written))
    read: list[Document] = []
    line = 1
    for part in parts:
        if part.strip():
            read.append(text_document(WHERE, str(len(read) + 1), part, dates, first_line=line))
        line += part.count("\n")
    sentences = summary_sentences(_clean(summary), language)
    summaries = [make_summary("The summary", "1", sentences, reference=reference)] if sentences else []
    return make_set(WHERE, storable(set_id).strip(), read, summaries, storable(title).strip())


def _clean(text: str) -> str:
    return re.sub(r"\r\n?", "\n", storable(text).removeprefix("\ufeff"))
