"""Format a table's cells as text, for the writers whose output people read."""

from dataclasses import dataclass
from typing import NamedTuple

from ordering.intervals import Estimate
from ordering.output.numbers import interval, printed
from ordering.output.tables import Cell, Column, Style, Table

MOST_PRINTED_ROWS = 200


class Printed(NamedTuple):
    text: str
    interval: str = ""
    is_number: bool = True


@dataclass(frozen=True, slots=True)
class PrintedTable:
    columns: list[Column]
    rows: list[list[Printed]]
    notes: list[str]


def print_table(table: Table) -> PrintedTable:
    """Format the table's first rows, with a numbered note for each reason that a figure is undefined."""
    reasons: dict[str, int] = {}

    def print_cell(cell: Cell, style: Style) -> Printed:
        if isinstance(cell, Estimate):
            if cell.value is None:
                return Printed(f"undefined ({reasons.setdefault(str(cell.undefined), len(reasons) + 1)})")
            return Printed(printed(cell.value, style), interval(cell, style))
        if isinstance(cell, str):
            return Printed(cell, is_number=False)
        return Printed("–" if cell is None else printed(cell, style))

    rows = [
        [
            print_cell(cell, column.style)
            for cell, column in zip(row, table.columns, strict=True)
            if column.in_print
        ]
        for row in table.rows[:MOST_PRINTED_ROWS]
    ]
    notes = [f"({number}) Undefined: {reason}." for reason, number in reasons.items()]
    if len(table.rows) > len(rows):
        notes.append(
            f"These are the first {len(rows)} of {len(table.rows):,} rows. The CSV file has them all."
        )
    return PrintedTable([column for column in table.columns if column.in_print], rows, notes)
