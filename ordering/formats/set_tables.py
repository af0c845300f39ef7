"""Document sets in tables: a row for each document, and a row for each sentence of a summary."""

import pickle
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary
from ordering.formats.building import Options, PlacedSet, make_document, make_set, make_summary
from ordering.formats.dates import DateReader, Moment
from ordering.formats.fields import DOCUMENT, POSITION, SET, SUMMARY, TEXT, TITLE, written_date
from ordering.formats.files import File
from ordering.formats.problems import ignore, quoted, reporting
from ordering.formats.records import Record, Spellings, checked_id, in_position
from ordering.formats.summary_text import summary_sentences
from ordering.formats.tables import read_table

SENTENCE = ("sentence", "sentence text")
NEEDS = [("text", *SENTENCE, *TEXT, "summary")]
WORDS_IN_AN_ID = 4  # a longer cell under “summary” is the summary itself


class TableSets:
    """The rows of any number of tables, by set. They may come in any order, so they wait on disk."""

    def __init__(self, spool: IO[bytes], options: Options) -> None:
        self.spool = spool
        self.options = options
        self.spellings = Spellings()
        self.offsets: dict[str, list[int]] = {}

    def add(self, file: File) -> None:
        dates = DateReader(self.options.language, self.options.date_order, lambda: _written_dates(file))
        for row in read_table(file, NEEDS, self.options.on_problem):
            with reporting(self.options.on_problem):
                key = row.id(*SET) if row.has(*SET) else checked_id(file.name, file.stem)
                self.spellings.check(row.where, "set", key)
                moment = Moment() if _is_sentence(row) else dates.read(row.where, written_date(row))
                self.offsets.setdefault(key, []).append(self.spool.tell())
                pickle.dump((row, moment), self.spool)

    def completed(self, where: str, document_set: DocumentSet) -> DocumentSet:
        """A set from another kind of file, with what the tables add to it."""
        return self._build(where, document_set) if document_set.id in self.offsets else document_set

    def remaining(self) -> Iterator[PlacedSet]:
        for key in list(self.offsets):
            with reporting(self.options.on_problem):
                where = self._load(self.offsets[key][0])[0].where
                yield where, self._build(where, DocumentSet(key))

    def _load(self, offset: int) -> tuple[Record, Moment]:
        self.spool.seek(offset)
        row, moment = pickle.load(self.spool)
        return row, moment

    def _build(self, where: str, start: DocumentSet) -> DocumentSet:
        rows = [self._load(offset) for offset in self.offsets.pop(start.id)]
        documents = {document.id: document for document in start.documents}
        sentence_rows: dict[str, list[Record]] = defaultdict(list)
        for row, moment in rows:
            with reporting(self.options.on_problem):
                if _is_sentence(row):
                    sentence_rows[row.optional_id(*SUMMARY) or "1"].append(row)
                elif row.text(*TEXT) or not _whole_summary(row):
                    _add_document(documents, row, moment)
        summaries = [*start.summaries, *(_summary(key, each) for key, each in sentence_rows.items())]
        written_out = {text: row for row, _ in rows if (text := _whole_summary(row))}
        for text, row in written_out.items():
            sentences = summary_sentences(text, self.options.language)
            key = str(len(summaries) + 1)
            summaries.append(make_summary(row.where, key, sentences, reference=row.flag("reference")))
        title = start.title or next(filter(None, (row.text("set title") for row, _ in rows)), "")
        return make_set(where, start.id, list(documents.values()), summaries, title)


def _written_dates(file: File) -> Iterator[str]:
    with suppress(InputError):
        yield from map(written_date, read_table(file, NEEDS, ignore))


def _whole_summary(row: Record) -> str:
    text = row.text("summary")
    return text if len(text.split()) > WORDS_IN_AN_ID and not row.text(*SENTENCE) else ""


def _is_sentence(row: Record) -> bool:
    return bool(row.text(*SENTENCE) or (row.text(*SUMMARY) and not _whole_summary(row)))


def _add_document(documents: dict[str, Document], row: Record, moment: Moment) -> None:
    key = row.optional_id(*DOCUMENT, "id") or str(len(documents) + 1)
    if key in documents:
        raise row.error(f"this set already has a document with the id {quoted(key)}.")
    documents[key] = make_document(row.where, key, row.text(*TEXT), row.text(*TITLE), moment)


def _summary(key: str, rows: list[Record]) -> Summary:
    sentences = []
    for row in in_position(rows, (*POSITION, "order", "index")):
        if not (text := row.text(*SENTENCE) or row.text(*TEXT)):
            raise row.error("this sentence is empty.")
        sentences.append(Sentence(text, row.optional_id(*DOCUMENT) or None))
    marks = {row.flag("reference") for row in rows if row.text("reference")}
    if len(marks) > 1:
        raise rows[0].error(f"summary {quoted(key)} is a reference in some rows and not in others.")
    return make_summary(rows[0].where, key, sentences, reference=True in marks)
