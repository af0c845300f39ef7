"""Read one set that was typed or pasted into a form."""

import re
from dataclasses import replace

from ordering.corpus import Document, DocumentSet
from ordering.formats.dating.dates import DateReader
from ordering.formats.documents.building import make_set, make_summary
from ordering.formats.documents.bundles import documents_in, written_dates
from ordering.formats.documents.summary_text import summary_sentences
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import OnNote, ignore
from ordering.formats.tabular.account import Account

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
    on_note: OnNote = ignore,
) -> DocumentSet:
    """Make a set of pasted text. Lines of `---` part its documents, which are read as text files are."""
    parts = DIVIDER.split(_clean(documents))
    limits.check(WHERE, len(parts), limits.DOCUMENTS_IN_SET, "documents in a set")
    found = (date for part in parts for date in written_dates(part, "", language))
    dates = DateReader(language, date_order, lambda: found, Account({}, on_note).note_once)
    read: list[Document] = []
    line = 1
    for part in parts:
        if part.strip():
            read += documents_in(WHERE, str(len(read) + 1), part, dates, on_note, first_line=line)
        line += part.count("\n")
    read = [replace(document, id=str(number)) for number, document in enumerate(read, 1)]
    sentences = summary_sentences(_clean(summary), language)
    summaries = [make_summary("The summary", "1", sentences, reference=reference)] if sentences else []
    return make_set(WHERE, storable(set_id).strip(), read, summaries, storable(title).strip())


def _clean(text: str) -> str:
    return re.sub(r"\r\n?", "\n", storable(text).removeprefix("\ufeff"))
