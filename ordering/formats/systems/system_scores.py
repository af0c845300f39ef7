"""Automatic scores that were computed elsewhere: a row for each text, with a column for each metric."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.problems import OnNote, ignore, quoted
from ordering.formats.systems.system_rows import SYSTEM, read_rows, system_names
from ordering.formats.tabular.fields import SET, SUMMARY
from ordering.formats.tabular.records import Record, checked_id, is_missing, plain_name
from ordering.output.phrases import listed

NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
IDS = {"", *map(plain_name, (*SET, *SUMMARY, *SYSTEM))}
ROW_NUMBERS = {"id", "index", "row", "unnamed0"}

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
    path: AnyPath, *, language: str = "en", system: str | None = None, on_note: OnNote = ignore
) -> Iterator[Score]:
    """A column with no number in it is left out and named. An empty cell or `NA` is no score."""
    file = File.at(path, language)
    rows = list(read_rows(file, [SET], "a row of scores"))
    columns: dict[str, list[Cell]] = {}
    for row, name in zip(rows, system_names(file, rows, system, "scores"), strict=True):
        for metric, value in _values(row):
            if value is not None and not is_missing(text := str(value).strip().replace("−", "-")):
                columns.setdefault(metric, []).append((row, name, text))
    metrics = [name for name, cells in columns.items() if _is_metric(name, cells)]
    if not metrics:
        raise InputError(f"{file.name}: no column holds numbers. Give each metric a column of its own.")
    limits.check(file.name, len(metrics), limits.METRICS, "metrics")
    for metric in metrics:
        yield from _scores(checked_id(file.name, storable(metric).strip()), columns.pop(metric))
    if columns:
        on_note(f"Not used in {file.name}: {listed([quoted(name) for name in columns])}.")


def _values(row: Record) -> list[tuple[str, object]]:
    if row.has("metric") and row.has("value", "score"):  # a row for each score
        return [(row.id("metric"), row.value("value", "score"))]
    names = [name for name in row.names if plain_name(name) not in IDS]
    if len(set(map(plain_name, names))) < len(names):
        raise row.error("two metrics have names that differ only in case or punctuation. Rename one.")
    return [(name, row.value(name)) for name in names]


def _is_metric(name: str, cells: list[Cell]) -> bool:
    return plain_name(name) not in ROW_NUMBERS and any(NUMBER.fullmatch(text) for _, _, text in cells)


def _scores(metric: str, cells: list[Cell]) -> Iterator[Score]:
    has_points = any("." in text for _, _, text in cells)
    for row, system, text in cells:
        if not NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise row.error(f"{quoted(metric)} must be a number, not {quoted(text)}.")
        if has_points and "," in text:
            raise row.error(f"{quoted(metric)} is {quoted(text)}, but has decimal points in other rows.")
        meaning = (row.text("better").lower(), row.optional_id("question")) if row.has("better") else ()
        yield Score(row.where, row.id(*SET), row.optional_id(*SUMMARY), system, metric, value, *meaning)
