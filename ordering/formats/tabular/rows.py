"""Read any CSV, TSV or spreadsheet as rows of cells, each with its place."""

import csv
import datetime as dt
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnProblem, quoted, reporting
from ordering.formats.inputs.walking import DAMAGE
from ordering.formats.tabular.own_exports import unescaped

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".ods"}
DELIMITERS = ",\t;|"
FARTHEST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')

Row = tuple[str, list[str]]
Reading = tuple[str, Iterator[Row]]  # with the name of its sheet, if it has one

csv.field_size_limit(limits.RECORD_CHARACTERS)


def row_readings(file: File) -> Iterator[Reading]:
    """Yield the rows of each sheet of a workbook. For a text file, yield its rows by each delimiter."""
    if file.is_workbook():
        return _sheets(file)
    return (("", unescaped(_csv_rows(file, each))) for each in DELIMITERS)


def fitted_rows(start: str, header: list[str], rows: Iterable[Row], on_problem: OnProblem) -> Iterator[Row]:
    """Yield the rows under the header at `start`, each with as many cells as the header has."""
    names = [cell.strip().casefold() for cell in header]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise InputError(f"{start}: two columns are called {quoted(repeated[0])}.")
    for where, cells in rows:
        if cells == header or cells == ["```"]:
            continue
        if len(cells) == len(names):
            yield where, cells
            continue
        if cells and not any(map(str.strip, cells[len(names) :])):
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


def _csv_rows(file: File, delimiter: str) -> Iterator[Row]:
    """Yield the rows that are not blank. A row whose quotes do not pair up comes with no cells."""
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
            if any(map(str.strip, cells)):
                yield where, cells


def _loosely_quoted(line: str, delimiter: str) -> list[str]:
    """Split a line that strict CSV refuses, or return no cells if that fails too.

    People leave a space after a closing quote, and scripts write TSV with no quoting at all.
    """
    trimmed = re.sub(f'" +(?=[{delimiter}]|$)', '"', line)
    try:
        return next(csv.reader([trimmed], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.rstrip("\n").split("\t") if delimiter == "\t" else []


def _sheets(file: File) -> Iterator[Reading]:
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
                yield name, _sheet_rows(file, name, rows)
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{file.name}: this workbook is damaged or locked: {quoted(error)}.") from error


def _check_workbook_size(file: File) -> None:
    """Refuse a workbook that is too large, since each sheet is loaded whole, out to its farthest cell."""
    with zipfile.ZipFile(file.location) as package:
        size = sum(member.file_size for member in package.infolist())
        limits.check(file.name, size, limits.UNPACKED_WORKBOOK_BYTES, "unpacked bytes in a workbook")
        for name in package.namelist():
            with package.open(name) as part:
                corner = FARTHEST_CELL.search(part.read(4096))
            if corner:
                columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(corner[1][::-1]))
                limits.check(file.name, columns * int(corner[2]), limits.CELLS_IN_SHEET, "cells in a sheet")


def _sheet_rows(file: File, sheet: str, rows: Iterable[Sequence[object]]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        cells = [cell_text(value) for value in row]
        if any(map(str.strip, cells)):
            yield f"{file.name}, sheet “{sheet}”, row {number}", cells


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.datetime):
        return (value + dt.timedelta(milliseconds=500)).isoformat(timespec="seconds")
    return str(value)
