"""Write CSV that a spreadsheet opens as text and numbers, never as formulas."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

from ordering.output.columns import written_rows

# The apostrophe is among them so that the escape can be undone without doubt.
NEEDS_ESCAPE = ("=", "+", "-", "@", "\t", "\r", "'")
BYTE_ORDER_MARK = "\ufeff"
AS_JSON = json.JSONEncoder(ensure_ascii=False).encode


def csv_chunks(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the table's CSV in pieces, after the byte-order mark that Excel needs to read it as UTF-8."""
    yield BYTE_ORDER_MARK + _lines([map(_field, header)])
    yield from map(_lines, written_rows(rows, repeat(_field)))


def plain(cell: Any) -> Any:
    """Turn a list into JSON, a truth value into “yes” or “no”, and None into an empty string."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, list | tuple):
        if not cell:
            return ""
        # For numbers `str` writes the same as `json`, and sooner.
        return AS_JSON(cell) if isinstance(cell[0], str) else str(list(cell))
    return "" if cell is None else cell


def _field(cell: Any) -> str:
    if not isinstance(text := plain(cell), str):
        return str(text)
    return f"'{text}" if text.startswith(NEEDS_ESCAPE) else text


def _lines(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
