"""Gather sets that are spread over tables, with a row for each document or for each sentence of a summary."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO

from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary
from ordering.formats.documents.building import PlacedSet, ReadingOptions, make_set, make_summary
from ordering.formats.inputs.problems import quoted, reporting
from ordering.formats.sets.set_rows import SheetRows
from ordering.formats.sets.whole_sets import document_in, document_records, summaries_in
from ordering.formats.tabular.fields import is_prose
from ordering.formats.tabular.records import Record, Spellings, checked_id, in_position

UNNAMED = "(unnamed)"


@dataclass
class _Row:
    """A `_Row` holds what one row of a table adds to its set."""

    where: str
    title: str
    sentence: Record | None = None
    documents: list[Document] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)


class TableSets:
    """`TableSets` gathers the rows of tables by set. Rows may come in any order, so they wait on disk."""

    def __init__(self, spool: IO[bytes], options: ReadingOptions) -> None:
        self.spool = spool
        self.options = options
        self.spellings = Spellings()
        self.offsets: dict[str, list[int]] = {}

    def add(self, sheet: SheetRows) -> None:
        for number, record in enumerate(sheet.records(), 1):
            with reporting(self.options.on_problem):
                key = checked_id(record.where, sheet.set_id(record, number))
                self.spellings.check(record.where, "set", key)
                row = self._row(record, sheet)
                self.offsets.setdefault(key, []).append(self.spool.tell())
                pickle.dump(row, self.spool)

    def completed(self, where: str, document_set: DocumentSet) -> DocumentSet:
        """Return a set from another kind of file, together with what the tables add to it."""
        return self._build(where, document_set) if document_set.id in self.offsets else document_set

    def remaining(self) -> Iterator[PlacedSet]:
        for key in list(self.offsets):
            with reporting(self.options.on_problem):
                where = self._load(self.offsets[key][0]).where
                yield where, self._build(where, DocumentSet(key))

    def _row(self, record: Record, sheet: SheetRows) -> _Row:
        row = _Row(record.where, record.text("set-title"))
        summary = "" if record.text("summary-text") else record.text("summary")
        if is_prose(summary) and not record.text("sentence"):
            raise record.error(
                f"{quoted(summary)} is too long for a summary's id. If its column holds the summaries "
                "themselves, give it the role “summary-text”."
            )
        if record.text("sentence") or summary:
            return _Row(row.where, row.title, record)
        row.summaries = summaries_in(record, sheet.columns, self.options.language)
        parts = document_records(record, sheet.columns)
        if not parts and not row.summaries:
            raise record.error("this row has no text.")
        row.documents = [document_in(part, UNNAMED, sheet.dates) for part in parts]
        return row

    def _load(self, offset: int) -> _Row:
        self.spool.seek(offset)
        row: _Row = pickle.load(self.spool)
        return row

    def _build(self, where: str, start: DocumentSet) -> DocumentSet:
        rows = [self._load(offset) for offset in self.offsets.pop(start.id)]
        documents = {document.id: document for document in start.documents}
        sentence_rows: dict[str, list[Record]] = defaultdict(list)
        earlier: set[Document] = set()
        for row in rows:
            with reporting(self.options.on_problem):
                if row.sentence:
                    sentence_rows[row.sentence.optional_id("summary") or "1"].append(row.sentence)
                for document in row.documents:
                    # A set's documents may be repeated beside each of its summaries.
                    if not (row.summaries and document in earlier):
                        _add_document(documents, row.where, document)
                earlier.update(row.documents if row.summaries else ())
        summaries = [*start.summaries, *(_summary(key, each) for key, each in sentence_rows.items())]
        # A set's summary is often repeated beside each of its documents.
        for summary in dict.fromkeys(summary for row in rows for summary in row.summaries):
            summaries.append(
                replace(summary, id=str(len(summaries) + 1)) if summary.id.isdecimal() else summary
            )
        title = start.title or next(filter(None, (row.title for row in rows)), "")
        return make_set(where, start.id, list(documents.values()), summaries, title)


def _add_document(documents: dict[str, Document], where: str, document: Document) -> None:
    if document.id == UNNAMED:
        document = replace(document, id=str(len(documents) + 1))
    if document.id in documents:
        raise InputError(f"{where}: this set already has a document with the id {quoted(document.id)}.")
    documents[document.id] = document


def _summary(key: str, rows: list[Record]) -> Summary:
    sentences = []
    for row in in_position(rows):
        if not (text := row.text("sentence") or row.text("text")):
            raise row.error("this sentence is empty.")
        sentences.append(Sentence(text, row.optional_id("document") or None))
    marks = {row.flag("reference") for row in rows if row.value("reference") not in (None, "")}
    if len(marks) > 1:
        raise rows[0].error(f"summary {quoted(key)} is a reference in some rows and not in others.")
    return make_summary(rows[0].where, key, sentences, reference=True in marks)
