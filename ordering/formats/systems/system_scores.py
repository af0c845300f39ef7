"""Read automatic scores that were computed elsewhere, with a row for each text or for each score."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnNote, ignore, quoted
from ordering.formats.systems.system_rows import NAMING_ROLES, SystemRows, set_of, system_tables
from ordering.formats.tabular.mapping import IGNORE, Field, Roles, named
from ordering.formats.tabular.records import (
    IN_THOUSANDS,
    Record,
    checked_id,
    is_missing,
    plain_name,
    unclear_thousands,
    words_of,
)

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
ROW_NUMBERS = {"id", "index", "row", "unnamed0"}
# These words name the other numbers that often stand beside metrics.
NO_METRIC = re.compile(
    r"^n\b|\b(?:ids?|idx|index|line|number|no|num|count|size|seed|run|step|epoch|checkpoint"
    r"|length|len|words|tokens|chars|characters|sentences"
    r"|fold|split|batch|beam|temperature|year|date|time|timestamp|seconds|version)\b"
)
SCORE_ROLES = NAMING_ROLES | {
    "metrics": "One metric’s scores",
    "metric": "The metric that the row is about",
    "value": "The row’s score",
    IGNORE: "Not used",
}

Cell = tuple[Record, str, str]  # a row, its system, and what it has for one metric


@dataclass(frozen=True, slots=True)
class ScoreRow:
    where: str
    set: str
    summary: str  # empty if the row names none
    system: str
    metric: str
    value: float
    # Only a study's own export gives these.
    better: str = ""
    question: str = ""


def read_scores(
    files: Sequence[File],
    mapping: Roles,
    met: dict[str, Field],
    *,
    system: str = "",
    on_note: OnNote = ignore,
) -> Iterator[ScoreRow]:
    """Read every file's scores. `met` gains their columns. An empty cell or `NA` is no score."""
    for table in system_tables(files, "scores", mapping, met):
        file = table.file
        table.require(["set"], SCORE_ROLES)
        if "metric" not in table.roles and "metrics" not in table.roles:
            table.roles["metrics"] = _metrics(table, mapping)
            table.add_fields_to(met)
        rows = table.records()
        columns: dict[str, list[Cell]] = {}
        for row, (_, cells), name in zip(rows, table.rows, table.systems(rows, system), strict=True):
            wide = [(metric, cells.get(metric)) for metric in table.columns_of("metrics")]
            for metric, value in [(row.id("metric"), row.value("value"))] if row.has("metric") else wide:
                if value is not None and not is_missing(text := str(value).strip().replace("−", "-")):
                    columns.setdefault(metric, []).append((row, name, text))
        if not columns:
            raise InputError(f"{file.name}: no column holds numbers. Give each metric a column of its own.")
        limits.check(file.name, len(columns), limits.METRICS, "metrics")
        has_commas = any("," in text for scores in columns.values() for _, _, text in scores)
        for metric, scores in columns.items():
            _check_thousands(scores, ",." if has_commas else ",")
            yield from _scores(checked_id(file.name, storable(metric).strip()), scores)
        table.note_unused(on_note)


def _metrics(table: SystemRows, mapping: Roles) -> list[str]:
    """Take each unused column of numbers for a metric, but ask if one has a name such as “length”."""
    names = [
        name
        for name in table.free()
        if plain_name(name) not in ROW_NUMBERS
        and any(NUMBER.fullmatch(each.replace("−", "-")) for each in table.values(name))
    ]
    doubtful = [name for name in names if NO_METRIC.search(words_of(name))]
    if doubtful and doubtful == names:
        raise table.proposal("no column is named like a metric.", {"metrics": names}, mapping)
    if doubtful:
        cause = f"{named(doubtful)} may be no metric. Otherwise, list every metric under the role “metrics”."
        raise table.proposal(cause, {IGNORE: doubtful}, mapping)
    return names


def _check_thousands(cells: list[Cell], marks: str) -> None:
    """Refuse a column in which one of these marks could always be parting thousands."""
    for mark in marks:
        marked = [(row.where, text) for row, _, text in cells if mark in text]
        if marked and all(IN_THOUSANDS.fullmatch(text.replace(mark, ",")) for _, text in marked):
            raise unclear_thousands(*marked[0])


def _scores(metric: str, cells: list[Cell]) -> Iterator[ScoreRow]:
    has_points = any("." in text for _, _, text in cells)
    for row, system, text in cells:
        if not NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise row.error(f"{quoted(metric)} must be a number, not {quoted(text)}.")
        if has_points and "," in text:
            raise row.error(f"{quoted(metric)} is {quoted(text)}, but has decimal points in other rows.")
        meaning = (row.text("better").lower(), row.optional_id("question")) if row.has("better") else ()
        yield ScoreRow(row.where, set_of(row), row.optional_id("summary"), system, metric, value, *meaning)
