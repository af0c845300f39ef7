"""Automatic scores that were computed elsewhere: a row for each text, with a column for each metric."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnNote, ignore, quoted
from ordering.formats.systems.system_rows import NAMING_ROLES, USUAL_NAMES, MappedRows, set_of, system_names
from ordering.formats.tabular.mapping import IGNORE, Field, Roles, assign, named
from ordering.formats.tabular.records import (
    IN_THOUSANDS,
    Record,
    checked_id,
    is_missing,
    plain_name,
    unclear_thousands,
)

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
ROW_NUMBERS = {"id", "index", "row", "unnamed0"}
SCORE_ROLES = NAMING_ROLES | {
    "metrics": "One metric’s scores",
    "metric": "The metric that the row is about",
    "value": "The row’s score",
    IGNORE: "Not used",
}
# A table with a row for each score. A study's own export has the last two as well.
LONG_FORM = {
    "metric": ["metric"],
    "value": ["value", "score"],
    "better": ["better"],
    "question": ["question"],
}

Cell = tuple[Record, str, str]  # a row, its system, and what it has for one metric


@dataclass(frozen=True, slots=True)
class Score:
    where: str
    set: str
    summary: str  # empty if the row names none
    system: str
    metric: str
    value: float
    # A study's own export has these too.
    better: str = ""
    question: str = ""


def read_scores(
    files: Sequence[File],
    mapping: Roles,
    met: dict[str, Field],
    *,
    system: str = "",
    on_note: OnNote = ignore,
) -> Iterator[Score]:
    """Read every file's scores. `met` gains their columns. An empty cell or `NA` is no score."""
    for file in files:
        table = MappedRows(file, USUAL_NAMES, mapping, met)
        _find_metrics(table)
        rows = table.records(["set"], [*USUAL_NAMES, *LONG_FORM])
        columns: dict[str, list[Cell]] = {}
        for row, (_, cells), name in zip(
            rows, table.cells, system_names(file, rows, system, "scores"), strict=True
        ):
            wide = [(metric, cells.get(metric)) for metric in table.roles.get("metrics", ())]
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
        if unused := table.unused():
            on_note(f"Not used in {file.name}: {named(unused)}.")


def _find_metrics(table: MappedRows) -> None:
    """Unless the user says, every column that has no other role and has a number in it is a metric."""
    long_form = assign(
        table.free(), {role: names for role, names in LONG_FORM.items() if role not in table.roles}, {}
    )
    if {"metric", "value"} <= {*table.roles, *long_form} and "metrics" not in table.roles:
        table.roles |= long_form
    elif "metrics" not in table.roles:
        table.roles["metrics"] = [
            name
            for name in table.free()
            if plain_name(name) not in ROW_NUMBERS
            and any(
                NUMBER.fullmatch(str(cells.get(name)).strip().replace("−", "-")) for _, cells in table.cells
            )
        ]
    table.note_roles()


def _check_thousands(cells: list[Cell], marks: str) -> None:
    """Refuse a column in which one of these marks could always be parting thousands."""
    for mark in marks:
        marked = [(row.where, text) for row, _, text in cells if mark in text]
        if marked and all(IN_THOUSANDS.fullmatch(text.replace(mark, ",")) for _, text in marked):
            raise unclear_thousands(*marked[0])


def _scores(metric: str, cells: list[Cell]) -> Iterator[Score]:
    has_points = any("." in text for _, _, text in cells)
    for row, system, text in cells:
        if not NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise row.error(f"{quoted(metric)} must be a number, not {quoted(text)}.")
        if has_points and "," in text:
            raise row.error(f"{quoted(metric)} is {quoted(text)}, but has decimal points in other rows.")
        meaning = (row.text("better").lower(), row.optional_id("question")) if row.has("better") else ()
        yield Score(row.where, set_of(row), row.optional_id("summary"), system, metric, value, *meaning)
