"""Turn large tables into text, writing each of their few distinct values once for millions of cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

ROWS_PER_CHUNK = 2000
MOST_REMEMBERED = 50_000

Write = Callable[[Any], str]


def column_chunks(rows: Iterable[Sequence[Any]]) -> Iterator[list[Sequence[Any]]]:
    """Yield the rows in chunks, each as a list of its columns."""
    remaining = iter(rows)
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        yield list(zip(*chunk, strict=True))


def written_rows(
    rows: Iterable[Sequence[Any]], writers: Iterable[Write]
) -> Iterator[Iterator[tuple[str, ...]]]:
    """Yield the rows in chunks, with each cell written by its column's writer, which gets lists as tuples."""
    known: list[_CachedWriter] = []
    remaining = map(_CachedWriter, writers)
    for columns in column_chunks(rows):
        known += islice(remaining, len(columns) - len(known))
        yield zip(*map(_CachedWriter.texts, known, columns), strict=True)


class _CachedWriter(dict[Any, str]):
    def __init__(self, write: Write) -> None:
        super().__init__()
        self.write, self.kinds = write, set[type]()

    def __missing__(self, value: Any) -> str:
        text = self[value] = self.write(value)
        return text

    def texts(self, cells: Sequence[Any]) -> list[str]:
        self.kinds.update(map(type, cells))
        if list in self.kinds:
            cells = [tuple(cell) if type(cell) is list else cell for cell in cells]
        if len(self) > MOST_REMEMBERED:
            self.clear()
        # True, 1 and 1.0 are one key.
        is_ambiguous = len(self.kinds & {bool, int, float}) > 1
        return list(map(self.write if is_ambiguous else self.__getitem__, cells))
