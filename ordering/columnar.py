"""Keep long lists of records as columns, since an object for each of a million rows is slow and large.

The functions here take plain lists too, so their callers need not know how the records are kept.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress, count, repeat
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

Record = TypeVar("Record")


class Constant(Sequence[Record]):
    """A `Constant` is a column that has one value in every row."""

    def __init__(self, value: Record, size: int) -> None:
        self.value, self.size = value, size

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Record]:
        return repeat(self.value, self.size)

    def __getitem__(self, at: Any) -> Any:
        rows = range(self.size)[at]
        return Constant(self.value, len(rows)) if isinstance(at, slice) else self.value


class Columnar(Sequence[Record]):
    """A `Columnar` reads like a list of records, but holds a column for each field.

    `make` builds a record from a row's values each time that one is asked for, so a change to it is lost.
    """

    def __init__(self, make: Callable[[Any], Record], columns: Mapping[Any, Sequence[Any]]) -> None:
        self.make, self.columns = make, columns

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __iter__(self) -> Iterator[Record]:
        return map(self.make, zip(*self.columns.values(), strict=True))

    def __getitem__(self, at: Any) -> Any:
        parts = {field: values[at] for field, values in self.columns.items()}
        return Columnar(self.make, parts) if isinstance(at, slice) else self.make(parts.values())


def records_like(blank: Record, **columns: Sequence[Any]) -> Columnar[Record]:
    """Make dataclasses or named tuples of these columns. Their other fields are as in `blank`."""
    kind: Any = type(blank)
    size = len(next(iter(columns.values())))
    constants = {field: Constant(getattr(blank, field), size) for field in kind.__match_args__}
    return Columnar(partial(_made, kind), constants | columns)


def _made(kind: Callable[..., Record], values: Iterable[Any]) -> Record:
    return kind(*values)


def zipped(*columns: Sequence[Any]) -> Columnar[Any]:
    """Make a tuple of each row of these columns."""
    return Columnar(tuple, dict(enumerate(columns)))


def column(records: Iterable[Any], field: str | int) -> Sequence[Any]:
    """Return one field of every record, by its name or its position. The result must not be changed."""
    if isinstance(records, Columnar):
        return records.columns[field]
    return [*map(attrgetter(field) if isinstance(field, str) else itemgetter(field), records)]


def picked(records: Sequence[Record], positions: Sequence[int]) -> Sequence[Record]:
    """Return the records at these positions."""
    if isinstance(records, Constant):
        return Constant(records.value, len(positions))
    if isinstance(records, Columnar):
        parts = {field: picked(values, positions) for field, values in records.columns.items()}
        return Columnar(records.make, parts)
    return [*map(records.__getitem__, positions)]


def filtered(records: Sequence[Record], keep: Sequence[object]) -> Sequence[Record]:
    """Return the records whose entry in `keep` is true."""
    return records if all(keep) else picked(records, [*compress(count(), keep)])
