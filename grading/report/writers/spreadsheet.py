"""Write the report as one CSV table, and as a workbook."""

import math
from collections.abc import Sequence
from typing import IO

from grading.report.structure import Report
from ordering.output.spreadsheet import csv_chunks
from ordering.output.workbook import Sheet, cell_parts, table_sheet, write_workbook

TOO_LONG = "It is in raw/{}.csv. The workbook that is downloaded on its own has it too."


def report_csv(report: Report) -> str:
    """Write the main tables as one long table, with a row for each figure."""
    header = ["table", "row", "column", "value", "low", "high", "undefined", "simulated"]
    rows = []
    for table in report.tables:
        if table.is_detail:
            continue
        labels = next(place for place, column in enumerate(table.columns) if column.style != "text")
        for row in table.rows:
            name = " | ".join(map(str, row[:labels]))
            for column, cell in zip(table.columns[labels:], row[labels:], strict=True):
                figure = [*cell_parts(cell), None, None, None][:4]
                rows.append([table.key, name, column.key, *figure, report.simulated])
    return "".join(csv_chunks(header, rows))


def report_workbook(
    report: Report, raw: Sequence[Sheet], file: IO[bytes], most_rows: float = math.inf
) -> None:
    """Write the report and raw tables as a workbook. A raw table over `most_rows` is only pointed to."""
    copied = [sheet for sheet in raw if len(sheet.rows) <= most_rows]
    lines = [
        ("Report", report.title),
        *[("How it was read", report.reading)] * bool(report.reading),
        *(("Warning", warning) for warning in report.warnings),
        *report.findings,
        ("Methods", report.methods),
        *(
            (f"Not here: {sheet.name}", TOO_LONG.format(sheet.name))
            for sheet in raw
            if len(sheet.rows) > most_rows
        ),
    ]
    write_workbook(lines, [*(table_sheet(table, report.simulated) for table in report.tables), *copied], file)
