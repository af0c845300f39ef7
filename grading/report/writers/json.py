"""Write the report, and raw tables, as JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from pydantic_core import to_json

from grading.report.structure import Report
from ordering.intervals import Estimate
from ordering.output.columns import written_rows
from ordering.output.numbers import rounded
from ordering.output.tables import Cell


def report_json(report: Report) -> str:
    content = {
        "title": report.title,
        "reading": report.reading,
        "interim": report.interim,
        "simulated": report.simulated,
        "seed": report.seed,
        "ranking": report.ranking,
        "groups": report.groups,
        "holds_for": report.holds_for,
        "counts": report.counts,
        "warnings": report.warnings,
        "findings": [finding._asdict() for finding in report.findings],
        "notes": [note for section in report.sections for note in section.notes],
        "methods": report.methods,
        "agreement": {
            question: {name: _plain(estimate) for name, estimate in found.items()}
            for question, found in report.agreement.items()
        },
        "tables": {
            table.key: [
                {column.key: _plain(cell) for column, cell in zip(table.columns, row, strict=True)}
                for row in table.rows
            ]
            for table in report.tables
        },
    }
    return json.dumps(content, ensure_ascii=False, allow_nan=False) + "\n"


def structure_json(report: Report) -> str:
    """Write every field but the answers, unrounded, so that a script can have the same `Report`."""
    return json.dumps(asdict(replace(report, measures=[])), ensure_ascii=False, default=_for_json)


def _for_json(value: Any) -> Any:
    """Turn a set of cells into a list, and a number of numpy's into one of Python's."""
    return sorted(value) if isinstance(value, frozenset) else value.item()


def _plain(cell: Cell) -> Any:
    if not isinstance(cell, Estimate):
        return rounded(cell)
    value, low, high = map(rounded, (cell.value, cell.low, cell.high))
    return {"value": value, "low": low, "high": high, "undefined": cell.undefined}


def json_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Write rows as a JSON array of objects, a piece at a time."""
    yield "["
    separator = ""
    for some in written_rows(rows, (partial(_member, to_json(name)) for name in header)):
        yield separator + "{" + "},\n{".join(map(",".join, some)) + "}"
        separator = ",\n"
    yield "]\n"


def _member(key: bytes, value: object) -> str:
    return (key + b":" + to_json(value)).decode()
