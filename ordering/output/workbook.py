"""Write tables as CSV and XLSX, with every figure a number in a cell of its own."""

from collections.abc import Sequence
from typing import IO, Any, NamedTuple

from ordering.intervals import Estimate
from ordering.output.numbers import rounded
from ordering.output.spreadsheet import csv_chunks
from ordering.output.tables import Cell, Table
from ordering.output.xlsx import Page, write_xlsx

ESTIMATE_SUFFIXES = ("", "_low", "_high", "_undefined")
SHEET_ROWS = 1_048_575  # under the header


class Sheet(NamedTuple):
    """A `Sheet` is a table of plain values. `columns` maps each column's name to what it means."""

    name: str
    description: str
    columns: dict[str, str]
    rows: Sequence[Sequence[Any]]


def table_sheet(table: Table, simulated: bool = False) -> Sheet:
    widths = [max(len(cell_parts(cell)) for cell in column) for column in zip(*table.rows, strict=True)]
    columns = {
        column.key + suffix: column.title
        for column, width in zip(table.columns, widths, strict=True)
        for suffix in ESTIMATE_SUFFIXES[:width]
    }
    if simulated:
        columns["simulated"] = "Whether simulated answers are among those behind the figures"
    rows = [_parts(row, widths) + [True] * simulated for row in table.rows]
    return Sheet(table.key, f"{table.title}. {table.explanation}", columns, rows)


def _parts(row: Sequence[Cell], widths: Sequence[int]) -> list[Any]:
    """Spread a row's cells over `widths` columns each, leaving empty the bounds that a cell lacks."""
    padded = ([*cell_parts(cell), *[None] * width][:width] for cell, width in zip(row, widths, strict=True))
    return [part for parts in padded for part in parts]


def cell_parts(cell: Cell) -> list[Any]:
    if isinstance(cell, Estimate):
        return [rounded(cell.value), rounded(cell.low), rounded(cell.high), cell.undefined]
    return [rounded(cell)]


def sheet_csv(sheet: Sheet) -> str:
    return "".join(csv_chunks(list(sheet.columns), sheet.rows))


def write_workbook(lines: Sequence[tuple[str, str]], sheets: Sequence[Sheet], file: IO[bytes]) -> None:
    """Write the sheets as XLSX, after a first sheet that has `lines` and says what the others are."""
    about = [*lines, *((f"Sheet: {sheet.name}", sheet.description) for sheet in sheets)]
    pages = [Page("about", [], about, [36, 120])]
    for sheet in sheets:
        header = list(sheet.columns)
        widths = [max(len(title) + 2, 12 if place else 24) for place, title in enumerate(header)]
        for number, start in enumerate(range(0, len(sheet.rows) or 1, SHEET_ROWS), 1):
            rows = sheet.rows[start : start + SHEET_ROWS]
            pages.append(Page(f"{sheet.name} {number}" if start else sheet.name, header, rows, widths))
    write_xlsx(pages, file)
