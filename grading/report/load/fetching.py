"""Fetch many rows as `values_list` does, but parse their JSON a column at a time, which is far quicker.

Rows with equal JSON share what it was parsed into, so that must not be changed.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from ordering.output.columns import column_chunks

JSON_FIELDS = ("values", "order", "sentences", "task__compared", "task__shown")


def fetched_columns(rows: QuerySet[Any], *fields: str) -> Iterator[list[Iterable[Any]]]:
    """Yield the columns of these fields for some rows at a time."""
    selected = [Cast(field, TextField()) if field in JSON_FIELDS else field for field in fields]
    for columns in column_chunks(rows.values_list(*selected).iterator()):
        both = zip(fields, columns, strict=True)
        yield [_parsed(cells) if field in JSON_FIELDS else cells for field, cells in both]


def fetched_rows(rows: QuerySet[Any], *fields: str) -> Iterator[tuple[Any, ...]]:
    for columns in fetched_columns(rows, *fields):
        yield from zip(*columns, strict=True)


def _parsed(texts: Sequence[str | None]) -> Iterator[Any]:
    distinct = dict.fromkeys(texts)
    values = json.loads(f"[{','.join([text or 'null' for text in distinct])}]")
    return map(dict(zip(distinct, values, strict=True)).__getitem__, texts)
