"""Any CSV, TSV or spreadsheet as records, each with its line."""

import csv
import datetime as dt
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import MissingColumnsError, OnProblem, quoted, reporting, stop
from ordering.formats.inputs.walking import DAMAGE
from ordering.formats.tabular.own_exports import unescaped
from ordering.formats.tabular.records import Record, is_missing, plain_name

SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"}
DELIMITERS = ",\t;|"
ROWS_ABOVE_HEADER = 30
FARTHEST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')

Row = tuple[str, list[str]]  # a place and its cells
Needs = Sequence[Sequence[str]]

csv.field_size_limit(limits.RECORD_CHARACTERS)


def read_table(file: File, needs: Needs, on_problem: OnProblem = stop) -> Iterator[Record]:
    """The rows under the header: the first row that has one of the names from each entry of `needs`.

    Every sheet of a workbook that has such a header is read.
    """
    is_workbook = file.is_workbook()
    tops: list[Row] = []
    found = False
    # Whether a header appears also tells the delimiter, which a sniffer misjudges on prose and titles.
    for rows in row_readings(file):
        for where, cells in islice(rows, ROWS_ABOVE_HEADER):
            tops.append((where, cells))
            if not _lacking(cells, needs):
                names = [plain_name(cell) for cell in cells]
                _check_distinct(where, names)
                for place, row in fitted_rows(where, cells, rows, on_problem):
                    yield Record(place, dict(zip(names, row, strict=True)), cells)
                found = True
                break
        if found and not is_workbook:
            return
    if not found:
        raise _no_header(file, tops, needs)


def row_readings(file: File) -> Iterator[Iterator[Row]]:
    """The rows of each sheet of a workbook or, of a text, the rows as each delimiter parts them."""
    return _sheets(file) if file.is_workbook() else (unescaped(_csv_rows(file, each)) for each in DELIMITERS)


def listed_in(cell: str, separator: str) -> list[Any] | None:
    """A list in one cell: as JSON, or with the pattern `separator` between its parts."""
    if is_missing(cell):
        return None
    if cell.startswith("["):
        with suppress(ValueError, RecursionError):
            return list(json.loads(cell))
    return [part for part in re.split(separator, cell) if part]


def _lacking(cells: list[str], needs: Needs) -> Needs:
    present = {plain_name(cell) for cell in cells if len(cell) <= limits.ID_CHARACTERS}
    return [names for names in needs if present.isdisjoint(map(plain_name, names))]


def _no_header(file: File, tops: list[Row], needs: Needs) -> InputError:
    if not tops:
        return InputError(f"{file.name}: the table is empty.")
    where, cells = min(tops, key=lambda row: (len(_lacking(row[1], needs)), len(row[1]) <= 1))
    lacking = _lacking(cells, needs)
    named = ", and no column ".join(" or ".join(map(quoted, names[:2])) for names in lacking)
    return MissingColumnsError(
        f"{where}: the header has no column {named}. It has {quoted(', '.join(cells), 200)}.",
        [names[0] for names in lacking],
    )


def fitted_rows(start: str, header: list[str], rows: Iterable[Row], on_problem: OnProblem) -> Iterator[Row]:
    """The rows under the header at `start`, each with as many cells as it has."""
    names = [cell.strip().casefold() for cell in header]
    _check_distinct(start, names)
    for where, cells in rows:
        if cells == header or cells == ["```"]:
            continue
        if cells and not any(cell.strip() for cell in cells[len(names) :]):
            yield where, cells[: len(names)] + [""] * (len(names) - len(cells))
            continue
        with reporting(on_problem):
            if not cells:
                raise InputError(
                    f"{where}: the double quotes in this row do not pair up. "
                    "Close each quoted cell, and write a quote inside one twice."
                )
            raise InputError(
                f"{where}: this row has {len(cells)} cells, but the header has {len(names)}. "
                "Put text that contains the separator in double quotes."
            )


def _check_distinct(where: str, names: list[str]) -> None:
    if repeated := next((name for name, count in Counter(names).items() if name and count > 1), None):
        raise InputError(f"{where}: two columns are called {quoted(repeated)}.")


def _csv_rows(file: File, delimiter: str) -> Iterator[Row]:
    """A row whose quotes do not pair up comes with no cells."""
    row_lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in file.lines():
            row_lines.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        where = file.line(reader.line_num + 1)
        row_lines.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield where, _loosely_quoted(row_lines[0], delimiter) if len(row_lines) == 1 else []
        else:
            if any(cell.strip() for cell in cells):
                yield where, cells


def _loosely_quoted(line: str, delimiter: str) -> list[str]:
    """People leave a space after a closing quote, and scripts write TSV with no quoting at all."""
    trimmed = re.sub(f'" +(?=[{delimiter}]|$)', '"', line)
    try:
        return next(csv.reader([trimmed], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.rstrip("\n").split("\t") if delimiter == "\t" else []


def _sheets(file: File) -> Iterator[Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if zipfile.is_zipfile(file.location):
            _check_workbook_size(file)
        with (
            file.open_bytes() as stream,
            CalamineWorkbook.from_filelike(stream) as workbook,
        ):
            for name in workbook.sheet_names:
                rows = workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                yield _sheet_rows(f"{file.name}, sheet {quoted(name)}", rows)
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{file.name}: this workbook is damaged or locked: {quoted(error)}.") from error


def _check_workbook_size(file: File) -> None:
    """A sheet is loaded whole, out to its farthest cell."""
    with zipfile.ZipFile(file.location) as package:
        size = sum(member.file_size for member in package.infolist())
        limits.check(file.name, size, limits.UNPACKED_WORKBOOK_BYTES, "unpacked bytes in a workbook")
        for name in package.namelist():
            with package.open(name) as part:
                corner = FARTHEST_CELL.search(part.read(4096))
            if corner:
                columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
                limits.check(file.name, columns * int(corner[2]), limits.CELLS_IN_SHEET, "cells in a sheet")


def _sheet_rows(sheet: str, rows: Iterable[Sequence[object]]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        cells = [cell_text(value) for value in row]
        if any(cell.strip() for cell in cells):
            yield f"{sheet}, row {number}", cells


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime):
        return (value + dt.timedelta(milliseconds=500)).isoformat(timespec="seconds")
    return str(value)
