"""Write plain tables as an XLSX file."""

import io
import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, Any, NamedTuple

from ordering.output.spreadsheet import plain

NAME_LENGTH = 31
CELL_LENGTH = 32_767  # in UTF-16 code units
CUT_MARK = " [Cut to fit a cell. The CSV file has it all.]"


class Page(NamedTuple):
    """A `Page` is one worksheet. A page without a header is for reading, and its text wraps."""

    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]
    widths: Sequence[int]


def write_xlsx(pages: Sequence[Page], file: IO[bytes]) -> None:
    import xlsxwriter

    # In memory first: after a failed write, XlsxWriter leaves its zip open on whatever it was given.
    whole = io.BytesIO()
    with xlsxwriter.Workbook(whole, {"constant_memory": True, "use_zip64": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        wrapped = workbook.add_format({"text_wrap": True, "valign": "top"})
        for page in pages:
            sheet = workbook.add_worksheet(page.name[:NAME_LENGTH])
            for place, width in enumerate(page.widths):
                sheet.set_column(place, place, width, None if page.header else wrapped)
            if page.header:
                sheet.freeze_panes(1, 0)
                sheet.set_row(0, None, bold)
            for number, row in enumerate(chain([page.header] * bool(page.header), page.rows)):
                _write_row(sheet, number, row)
    file.write(whole.getbuffer())


def _write_row(sheet: Any, number: int, row: Sequence[Any]) -> None:
    """Write each cell by its type, since XlsxWriter's `write` takes some texts for formulas or links."""
    for place, cell in enumerate(map(plain, row)):
        if not isinstance(cell, str) and math.isfinite(cell):
            sheet.write_number(number, place, cell)
        elif (text := _within_a_cell(str(cell))).startswith("<r>"):
            # Some versions of XlsxWriter copy it into the file as their own markup.
            sheet.write_rich_string(number, place, "<", "r", text[2:])
        elif text:
            sheet.write_string(number, place, text)


def _within_a_cell(text: str) -> str:
    """Cut a text that is too long for a cell and say so in it, since XlsxWriter would cut it silently."""
    if len(text) <= CELL_LENGTH // 2 or len(units := text.encode("utf-16-le", "replace")) <= 2 * CELL_LENGTH:
        return text
    return units[: 2 * (CELL_LENGTH - len(CUT_MARK))].decode("utf-16-le", "ignore") + CUT_MARK
