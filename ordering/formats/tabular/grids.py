"""Read tables whose columns are not known beforehand, from a file's sheets, from JSON or from memory."""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ordering.columnar import column
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File, Place
from ordering.formats.inputs.problems import OnProblem
from ordering.formats.tabular.fields import is_prose
from ordering.formats.tabular.mapping import last_part
from ordering.formats.tabular.records import checked_object, plain_name
from ordering.formats.tabular.rows import Row, cell_text, fitted_rows, row_readings

NUMBER_IN_LIST = "number"
DEEPEST_KEY = 8
ROWS_ABOVE_HEADER = 30


@dataclass(frozen=True, slots=True)
class Rows:
    """`Rows` holds a table in memory, such as a data frame's records. Messages call it by `name`."""

    rows: Iterable[Mapping[Any, Any]]
    name: str = "The table"

    def values(self) -> Iterator[tuple[str, Any]]:
        """Yield each row with its place, as if it had been read from JSON."""
        for number, row in enumerate(self.rows, 1):
            yield f"{self.name}, row {number}", as_json(row)


@dataclass(frozen=True, slots=True)
class Grid:
    """A `Grid` is a table of text. Each row has its place, and a cell for each name in the header."""

    where: Place
    header: list[str]
    rows: Iterable[tuple[str, list[str]]]

    def named_rows(self) -> Iterator[tuple[str, dict[str, str]]]:
        return ((where, dict(zip(self.header, cells, strict=True))) for where, cells in self.rows)

    def column(self, position: int) -> Sequence[str]:
        return column(column(self.rows, 1), position)


def grids_in(file: File, known: Collection[str], on_problem: OnProblem) -> Iterator[Grid]:
    """Yield a grid for each sheet. Its header is the row with most `known` names, or else the widest."""
    readings = ((sheet, list(islice(rows, ROWS_ABOVE_HEADER)), rows) for sheet, rows in row_readings(file))
    scored = ((_header_in(top, known), sheet, top, rows) for sheet, top, rows in readings if top)
    # The header also tells the delimiter, which a sniffer misjudges on prose and titles.
    for ((known_names, _), place), sheet, top, rows in scored if file.is_workbook() else _best(scored):
        start, header = top[place]
        where = Place(file.name, start, sheet)
        limits.check(where, len(header), limits.COLUMNS, "columns")
        if not known_names and _is_data(header, top[place + 1 :]):
            header, place = [f"column {number}" for number in range(1, len(header) + 1)], place - 1
        below = chain(top[place + 1 + _further_header_rows(header, top[place + 1 :]) :], rows)
        yield Grid(
            where, [storable(cell).strip() for cell in header], fitted_rows(where, header, below, on_problem)
        )


def flat_grid(where: Place, values: Iterable[tuple[str, Any]]) -> Grid:
    """Make a grid of JSON objects. Nested keys are joined by dots, and each object in a list is a row."""
    rows = [
        (at, cells) for at, value in values for cells in _flattened(checked_object(at, value, "a row"), "")
    ]
    header = list(dict.fromkeys(name for _, cells in rows for name in cells))
    limits.check(where, len(header), limits.COLUMNS, "columns")
    limits.check(where, len(header) * len(rows), limits.CELLS_IN_SHEET, "cells in a table")
    return Grid(where, header, [(place, [cells.get(name, "") for name in header]) for place, cells in rows])


_Scored = tuple[tuple[tuple[int, int], int], str, list[Row], Iterator[Row]]


def _best(readings: Iterable[_Scored]) -> list[_Scored]:
    return sorted(readings, key=lambda reading: reading[0][0], reverse=True)[:1]


def _header_in(top: list[Row], known: Collection[str]) -> tuple[tuple[int, int], int]:
    """Find the row that looks most like a header. Return its score and its place."""
    scores = []
    for _, cells in top:
        names = [
            cell for cell in cells[: limits.COLUMNS] if cell.strip() and len(cell) <= limits.ID_CHARACTERS
        ]
        plain = {plain_name(part) for name in names for part in (name, last_part(name.strip()))}
        scores.append((sum(name in known for name in plain), len(names)))
    # Rows that look as much like a header as the first do so by chance.
    most_known = max(count for count, _ in scores)
    widest = max(len(cells) - cells.count("") for _, cells in top)
    if most_known:
        place = next(place for place, (count, _) in enumerate(scores) if count == most_known)
    else:
        place = next((place for place, (_, width) in enumerate(scores) if width > widest / 2), 0)
    if above := [each for each in range(place) if scores[each][0] and scores[each][1] >= max(widest, 2)]:
        place = above[0]
    return scores[place], place


def _is_data(row: list[str], below: list[Row]) -> bool:
    """Tell whether a row is no header: it has prose or a number, or its cells come again in their columns."""
    others = [cells for _, cells in below if cells != row]
    again = sum(any(cells[at : at + 1] == [cell] for cells in others) for at, cell in enumerate(row) if cell)
    is_a_value = (is_prose(cell) or cell.strip().replace(".", "", 1).isdecimal() for cell in row)
    return any(is_a_value) or (again > 1 and again >= len(row) / 2)


def _further_header_rows(header: list[str], below: list[Row]) -> int:
    """Count the rows under the header in which a survey tool gives each question's wording and id."""
    for count, (_, cells) in enumerate(below[:2], 1):
        if any(cell.startswith('{"ImportId"') for cell in cells):
            return count
    pairs = zip(header, below[0][1], strict=False) if below else ()
    return int(sum(len(name) > 2 and plain_name(name) == plain_name(cell[:99]) for name, cell in pairs) > 1)


def _flattened(value: dict[str, Any], prefix: str) -> list[dict[str, str]]:
    cells: dict[str, str] = {}
    inner_rows: list[dict[str, str]] = []
    for key, item in value.items():
        name = prefix + storable(key)
        if not isinstance(item, dict | list) or name.count(".") >= DEEPEST_KEY:
            cells[name] = "" if item is None else cell_text(item)
        elif isinstance(item, list) and item and all(isinstance(each, dict) for each in item):
            for number, each in enumerate(item, 1):
                place = {f"{name}.{NUMBER_IN_LIST}": str(number)}
                inner_rows += [place | row for row in _flattened(each, f"{name}.")]
        elif isinstance(item, list) and (len(item) < 2 or all(isinstance(each, str) for each in item)):
            cells[name] = "\n".join(map(cell_text, item))
        else:
            parts = item if isinstance(item, dict) else {str(n): each for n, each in enumerate(item, 1)}
            rows = _flattened(parts, f"{name}.")
            if len(rows) == 1:
                cells |= rows[0]
            else:
                inner_rows += rows
    return [cells | row for row in inner_rows] or [cells]


def as_json(value: Any) -> Any:
    if type(value) in (str, int):  # Nearly every cell.
        return value
    if isinstance(value, Mapping):
        return {str(key): as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return as_json(value.tolist())
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaT", "<NA>")):
        return None
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, dt.datetime) and not value.tzinfo and value.time() == dt.time():
        return str(value.date())  # a data frame has no type for a day
    return value if isinstance(value, str | int | float) else str(value)
