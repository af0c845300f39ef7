"""Read rows of texts from a table, JSON, a pair of files or memory, and give their fields by role."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby, repeat, zip_longest
from typing import Any

from ordering.corpus import InputError
from ordering.formats.dating.dates import readings
from ordering.formats.documents.building import PlacedSet, ReadingOptions, make_set
from ordering.formats.documents.passages import without_passages
from ordering.formats.documents.summary_text import SENTENCE_END
from ordering.formats.inputs.files import File
from ordering.formats.inputs.json_values import json_values
from ordering.formats.inputs.problems import OnProblem, ignore, quoted, reporting
from ordering.formats.sets.set_columns import SetColumns, Values
from ordering.formats.sets.whole_sets import document_in, document_records, summaries_in, written_date
from ordering.formats.tabular import fields as usual
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.fields import is_prose
from ordering.formats.tabular.grids import Rows, grids_in
from ordering.formats.tabular.layouts import known_names
from ordering.formats.tabular.records import Record, checked_object, plain_name

ROWS_SAMPLED = 20
KNOWN_NAMES = known_names(
    [usual.SET, usual.ROW_IDS, usual.TEXT, usual.TITLE, usual.DATE, usual.SUMMARY, usual.SENTENCE],
    [usual.DOCUMENT, usual.DOCUMENT_LISTS, [name for name in usual.REFERENCES if "#" not in name]],
    [("sentences", "sentence 1", "sentence 2", "position", "reference", "target", "gold")],
)
WRAPPERS = ("data", "sets", "rows", "items", "records", "examples", "clusters", "topics")

Placed = Iterable[tuple[str, Any]]
Sheets = Callable[[OnProblem], Iterable[tuple[str, Placed]]]  # each with the place where it starts


@dataclass(frozen=True, slots=True)
class TableSource:
    """A `TableSource` is anything that has rows. Each call of `sheets` reads it from the start."""

    name: str
    stem: str
    kind: str
    sheets: Sheets
    prefix: str = ""  # of the numbers that sets without ids get


def table_source(file: File, options: ReadingOptions) -> TableSource:
    known = KNOWN_NAMES | known_names(options.account.mapping_for(file.name).values())

    def sheets(on_problem: OnProblem) -> Iterator[tuple[str, Placed]]:
        return ((grid.where, grid.named_rows()) for grid in grids_in(file, known, on_problem))

    return TableSource(file.name, file.stem, "column", sheets)


def json_source(file: File) -> TableSource:
    return TableSource(
        file.name, file.stem, "key", lambda report: [(file.name, _unwrapped(json_values(file, report)))]
    )


def memory_source(given: Rows) -> TableSource:
    values = list(given.values())
    return TableSource(given.name, "1", "column", lambda _: [(given.name, values)])


def paired_source(documents: File, summaries: File | None) -> TableSource:
    """Make rows of two files in which each line of `summaries` summarises that line of `documents`."""

    def rows() -> Placed:
        pairs = zip_longest(documents.lines(), summaries.lines() if summaries else ())
        for number, (document, summary) in enumerate(pairs, 1):
            if summaries and (document is None or summary is None) and (document or summary).strip():
                raise InputError(f"{documents.name} and {summaries.name} do not have as many lines.")
            if (document or "").strip() or (summary or "").strip():
                yield documents.line(number), {"documents": document, "summary": summary}

    return TableSource(documents.name, documents.stem, "column", lambda _: [(documents.name, rows())])


class SheetRows:
    """`SheetRows` reads the rows of one sheet or file, whose first rows show the roles of its columns."""

    def __init__(self, source: TableSource, where: str, values: Placed, options: ReadingOptions) -> None:
        self.source, self.where, self.options = source, where, options
        rows = self._objects(values)
        top: list[tuple[str, Values]] = []
        for row in rows:
            top.append(row)
            # A row with a list of objects may be large, and leaves no doubt.
            if len(top) == ROWS_SAMPLED or any(map(_has_objects, row[1].values())):
                break
        self.is_empty = not top
        self.has_lists = any(isinstance(value, list) for _, row in top for value in row.values())
        self.columns = SetColumns(where, source.name, source.kind, [row for _, row in top], options.account)
        self.rows = chain(top, rows)
        self.dates = options.date_reader(lambda: _written_dates(source, options))

    @property
    def has_a_set_a_row(self) -> bool:
        """Tell whether each row is a whole set, which can be passed on without waiting for later rows."""
        if self.columns.has_a_row_a_system:
            return False
        return self.columns.has_whole_sets and (self.has_lists or "set" not in self.columns.roles)

    def records(self) -> Iterator[Record]:
        return (self.columns.record(where, values) for where, values in self.rows)

    def set_id(self, record: Record, number: int) -> str:
        if record.has("set"):
            return record.id("set")
        return f"{self.source.prefix}{number}" if self.columns.has_whole_sets else self.source.stem

    def whole_sets(self) -> Iterator[PlacedSet]:
        self.columns.check()
        for number, record in enumerate(self.records(), 1):
            with reporting(self.options.on_problem):
                key = self.set_id(record, number)
                parts = enumerate(document_records(record, self.columns), 1)
                documents = [document_in(part, str(place), self.dates) for place, part in parts]
                summaries = summaries_in(record, self.columns, self.options.language)
                yield (
                    record.where,
                    make_set(record.where, key, documents, summaries, record.text("set-title")),
                )

    def _objects(self, values: Placed) -> Iterator[tuple[str, Values]]:
        for where, value in values:
            if isinstance(value, list) and value and all(isinstance(each, str) for each in value):
                are_sentences = any(is_prose(each) or SENTENCE_END.search(each) for each in value)
                value = (
                    {"sentences": value, "reference": True} if are_sentences else {"words": " ".join(value)}
                )
            with reporting(self.options.on_problem):
                yield where, without_passages(checked_object(where, value, "a set"))


def sheets_of(source: TableSource, options: ReadingOptions) -> Iterator[SheetRows]:
    for where, values in source.sheets(options.on_problem):
        if not (sheet := SheetRows(source, where, values, options)).is_empty:
            yield sheet


def silent(options: ReadingOptions) -> ReadingOptions:
    """Return options that report nothing, for a look at a source that will be read again."""
    return replace(
        options, on_problem=ignore, on_note=ignore, account=Account(options.account.mapping, ignore)
    )


def _written_dates(source: TableSource, options: ReadingOptions) -> Iterator[str]:
    with suppress(InputError):
        for sheet in sheets_of(source, silent(options)):
            for record in sheet.records():
                with suppress(InputError):
                    yield from map(written_date, document_records(record, sheet.columns))


def _has_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_a_day_of_a_timeline(value: Any) -> bool:
    match value:
        case [str(day), list()]:
            return bool(readings(day, "en"))
    return False


def _by_line(values: Placed) -> Iterator[tuple[int, tuple[str, Any]]]:
    for number, (_, on_one_line) in enumerate(groupby(values, key=lambda each: each[0]), 1):
        yield from zip(repeat(number), on_one_line)


def _unwrapped(values: Placed) -> Placed:
    """Yield the rows in JSON values, unpacking timelines and sets that stand under “data” or their ids."""
    for line, (where, value) in _by_line(values):
        if _is_a_day_of_a_timeline(value):  # Each line has a timeline.
            yield from ((where, {"summary": line, "sentence": each, "reference": True}) for each in value[1])
        elif not isinstance(value, dict) or not value or not KNOWN_NAMES.isdisjoint(map(plain_name, value)):
            yield where, value
        elif all(isinstance(each, dict) for each in value.values()):
            yield from ((f"{where}, {quoted(key)}", {"set": key, **each}) for key, each in value.items())
        elif key := next((key for key in WRAPPERS if _has_objects(value.get(key))), None):
            beside = {name: each for name, each in value.items() if name != key}
            for number, each in enumerate(value[key], 1):
                yield f"{where}, item {number}", beside | each if isinstance(each, dict) else each
        else:
            yield where, value
