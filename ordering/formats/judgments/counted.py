"""Read the rows of a table whose status counts, a column at a time."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress, count
from operator import not_

from ordering.columnar import Constant, column, filtered
from ordering.formats.judgments.names import ROW_COLUMN
from ordering.formats.judgments.statuses import KEPT_APART, status_of
from ordering.formats.tabular.grids import Grid


class CountedRows:
    """`CountedRows` holds the rows of a table that count, with one entry for each in every column.

    `left_out` counts the other rows by their status. A table that does not number its own rows has them
    numbered from `first_number`.
    """

    def __init__(self, grid: Grid, first_number: int, status_columns: Sequence[str]) -> None:
        places = column(grid.rows, 0)
        statuses: Sequence[str] = Constant("counted", len(places))
        if telling := [name for name in status_columns if name in grid.header]:
            statuses = [status_of(cells, telling) for _, cells in grid.named_rows()]
        self._grid, self._is_kept = grid, [*map({"counted", *KEPT_APART}.__contains__, statuses)]
        self.left_out = Counter(compress(statuses, map(not_, self._is_kept)))
        self.statuses, self.places = filtered(statuses, self._is_kept), filtered(places, self._is_kept)
        self._positions = {name: position for position, name in enumerate(grid.header)}
        self._columns: dict[str, Sequence[str]] = {}
        if ROW_COLUMN in self._positions:
            self.numbers = [int(text) if text.isdecimal() else 0 for text in self.column(ROW_COLUMN)]
        else:
            self.numbers = [*compress(count(first_number), self._is_kept)]
            self._columns[ROW_COLUMN] = [*map(str, self.numbers)]

    def column(self, name: str) -> Sequence[str]:
        if name not in self._columns:
            cells = filtered(self._grid.column(self._positions[name]), self._is_kept)
            self._columns[name] = [*map(str.strip, cells)]
        return self._columns[name]

    def joined(self, names: Sequence[str]) -> Sequence[str]:
        """Return each row's filled cells in these columns as one text."""
        if len(names) < 2:
            return self.column(names[0]) if names else self.throughout("")
        return [" / ".join(filter(None, cells)) for cells in zip(*map(self.column, names), strict=True)]

    def throughout(self, text: str) -> Sequence[str]:
        return Constant(text, len(self.places))
