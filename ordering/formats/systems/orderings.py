"""Read orderings that systems or people made elsewhere, from JSON Lines or a table."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ordering.corpus import InputError, OfferedChoice, Ordering, QuestionError, Summary
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.problems import OnNote, ignore, quoted
from ordering.formats.systems.indexing import Indexing, Shuffle, SummaryFinder, Target
from ordering.formats.systems.permutations import OneBasedError, order_from_indices, order_from_texts
from ordering.formats.systems.system_rows import SystemRows
from ordering.formats.tabular.layouts import LAYOUTS
from ordering.formats.tabular.records import Record, in_position, is_missing
from ordering.output.phrases import counted

COUNT_FROM_1 = OfferedChoice(label="Count from 1", option="--one-based", arguments={"one_based": True})


def read_orderings(
    path: AnyPath,
    summaries_of: Callable[[str], Sequence[Summary] | None],
    *,
    language: str = "en",
    system: str | None = None,
    shuffle: Shuffle = None,
    shuffle_format: int | None = None,
    one_based: bool = False,
    record_failures: bool = False,
    on_note: OnNote = ignore,
) -> list[Ordering]:
    """Read orderings as indices into the stored summaries. For references, `system` is the annotator.

    `summaries_of` gives the summaries of the set with an id, or None if there is no such set.
    `shuffle` and `shuffle_format` say what indices point into, where a row's ids do not (see `Indexing`).
    With `record_failures`, a row that is not a permutation gives an ordering whose order is None.
    """
    file = File.at(path, language)
    table = SystemRows(file, "orderings", {})
    rows = list(_records(table))
    finder = SummaryFinder(summaries_of)
    reader = _OrderReader(Indexing(shuffle, shuffle_format), one_based, record_failures)
    seen: dict[tuple[str, str, str], str] = {}
    orderings = []
    for row, name in zip(rows, table.systems(rows, system), strict=True):
        target = finder.find(row)
        key = (target.set_id, target.summary.id, name)
        if key in seen:
            raise row.error(f"{quoted(name)} has ordered this summary already, at {seen[key]}.")
        seen[key] = row.where
        orderings.append(reader.ordering(row, target, name))
    reader.conclude(file, on_note)
    return orderings


class _OrderReader:
    """An `_OrderReader` reads each row's order, and notices what only the whole file shows."""

    def __init__(self, indexing: Indexing, one_based: bool, record_failures: bool) -> None:
        self.indexing, self.first_index, self.record_failures = indexing, int(one_based), record_failures
        self.failures: list[InputError] = []
        self.good_lists_of_indices = 0
        self.repeats_reference: Counter[bool] = Counter()

    def ordering(self, row: Record, target: Target, name: str) -> Ordering:
        if not row.has("order", "sentences"):
            raise row.error("an ordering needs “order” (indices) or “sentences” (texts).")
        key, texts = (target.set_id, target.summary.id, name), target.summary.texts
        shown = None if row.value("order") is None else self.indexing.shown(row, target)
        try:
            order = self._from_texts(row, texts) if shown is None else self._from_indices(row, texts, shown)
        except InputError as error:
            self.failures.append(error)
            if self.record_failures:
                return Ordering(*key, None, failure=str(error))
            self._ask_if_one_based()
            raise
        if order and target.summary.reference and len(order) > 2:
            self.repeats_reference[list(order) == sorted(order)] += 1
        return Ordering(*key, order)

    def conclude(self, file: File, on_note: OnNote) -> None:
        self._ask_if_one_based()
        if self.failures:
            on_note(f"Recorded {counted(len(self.failures), 'failure')}. The first is {self.failures[0]}")
        if self.repeats_reference[True] > 2 and not self.repeats_reference[False]:
            on_note(
                f"Every order in {file.name} is its summary's stored order. If those were given unshuffled, "
                "a perfect score may only show that the input was repeated."
            )

    def _from_indices(self, row: Record, texts: list[str], shown: Sequence[int]) -> tuple[int, ...]:
        places = order_from_indices(
            row.where, row.items("order"), [texts[i] for i in shown], self.first_index
        )
        self.good_lists_of_indices += 1
        return tuple(shown[place] for place in places)

    def _from_texts(self, row: Record, texts: list[str]) -> tuple[int, ...] | None:
        if row.value("sentences") is None:
            return None
        given = [str(each.get("text") if isinstance(each, dict) else each) for each in row.items("sentences")]
        return tuple(order_from_texts(row.where, given, texts))

    def _ask_if_one_based(self) -> None:
        """Ask whether indices count from 1 if most rows look so. A few such rows are only slips."""
        one_based = [error for error in self.failures if isinstance(error, OneBasedError)]
        if len(one_based) > self.good_lists_of_indices:
            raise QuestionError(str(one_based[0]), [COUNT_FROM_1])


def _records(table: SystemRows) -> Iterator[Record]:
    """Yield a record for each ordering, which a table gives in one row or in a row for each sentence."""
    is_json = table.file.is_json()
    table.follow(each for each in LAYOUTS["orderings"] if not (is_json and "sentence" in each.needs))
    if is_json:
        yield from table.records()
        return
    if "set" not in table.roles or table.roles.keys().isdisjoint({"order", "sentences", "sentence", "index"}):
        lacking = "“order” or “sentences”" if "set" in table.roles else "“set”"
        raise InputError(f"{table.where}: the header has no column {lacking}. {table.described()}")
    groups: dict[tuple[str, ...], list[Record]] = {}
    for row in table.records():
        if row.has("sentence", "index"):
            groups.setdefault((row.text("set"), row.text("summary"), row.text("system")), []).append(row)
        else:
            order = _listed(row.text("order"), r"[\s,;|\[\]()]+")
            sentences = _listed(row.text("sentences"), r"\s*\n\s*")
            yield Record(row.where, {**row.fields, "order": order, "sentences": sentences})
    role, part = ("sentences", "sentence") if "sentence" in table.roles else ("order", "index")
    for rows in groups.values():
        yield Record(rows[0].where, {**rows[0].fields, role: [row.text(part) for row in in_position(rows)]})


def _listed(cell: str, separator: str) -> list[Any] | None:
    """Read a list in one cell: as JSON, or with the pattern `separator` between its parts."""
    if is_missing(cell):
        return None
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return list(json.loads(cell))
    return [part for part in re.split(separator, cell) if part]
