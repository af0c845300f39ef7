"""Python calls return these tables, which print, show in a notebook, give rows, and save in any format."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from ordering.corpus import InputError
from ordering.output.cells import print_table
from ordering.output.latex import table_latex
from ordering.output.markdown import MARKDOWN, TERMINAL, TextLayout
from ordering.output.phrases import one_line
from ordering.output.tables import Table
from ordering.output.workbook import Sheet, sheet_csv, table_sheet, write_workbook

FORMATS = ("tex", "csv", "xlsx", "json", "md")


class Result:
    """A `Result` holds the tables that a Python call returns.

    `pandas.DataFrame(result)` and `result.rows` give the main table, with every figure in full.
    """

    def main_table(self) -> Table:
        raise NotImplementedError

    def printed_tables(self) -> list[Table]:
        return [self.main_table()]

    def paper_tables(self) -> list[Table]:
        """Return the tables that are written as LaTeX."""
        return self.printed_tables()

    def further_tables(self) -> list[Table]:
        """Return the tables that follow the main table in a workbook."""
        return []

    def footnotes(self) -> list[tuple[str, str]]:
        return []

    @property
    def rows(self) -> list[dict[str, Any]]:
        sheet = _sheet(self.main_table())
        return [dict(zip(sheet.columns, row, strict=True)) for row in sheet.rows]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.rows)

    def __repr__(self) -> str:
        return self._laid_out(TERMINAL)

    def _laid_out(self, layout: TextLayout) -> str:
        notes = [layout.line(f"{label}: {text}") for label, text in self.footnotes()]
        return "\n\n".join([*map(layout.table, self.printed_tables()), *notes])

    def _repr_html_(self) -> str:
        notes = [f"<p><small>{escape(label)}: {escape(text)}</small></p>" for label, text in self.footnotes()]
        return "".join([*map(table_html, self.printed_tables()), *notes])

    def latex(self, label: str = "") -> str:
        """Return the tables as LaTeX, for a paper that loads booktabs. Their labels start with `label`."""
        notes = [f"% {name}: {one_line(text)}\n" for name, text in self.footnotes()]
        words = re.findall("[A-Za-z0-9]+", label)
        tables = [replace(table, key="-".join([*words, table.key])) for table in self.paper_tables()]
        return "".join(notes) + "\n".join(map(table_latex, tables))

    def json(self) -> str:
        return json.dumps(self.rows, ensure_ascii=False) + "\n"

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result in the format that the name ends in: .tex, .csv, .xlsx, .json or .md."""
        writers: dict[str, Callable[[], str]] = {
            "tex": lambda: self.latex(Path(path).stem),
            "csv": lambda: sheet_csv(_sheet(self.main_table())),
            "json": self.json,
            "md": lambda: self._laid_out(MARKDOWN) + "\n",
        }
        extension = format_of(Path(path), FORMATS)
        content = self._workbook() if extension == "xlsx" else writers[extension]().encode()
        try:
            Path(path).write_bytes(content)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error

    def _workbook(self) -> bytes:
        file = io.BytesIO()
        write_workbook(self.footnotes(), [*map(_sheet, [self.main_table(), *self.further_tables()])], file)
        return file.getvalue()


@dataclass(repr=False)
class TableResult(Result):
    table: Table
    notes: Sequence[tuple[str, str]] = ()

    def main_table(self) -> Table:
        return self.table

    def footnotes(self) -> list[tuple[str, str]]:
        return list(self.notes)


def format_of(path: Path, known: Iterable[str]) -> str:
    if (extension := path.suffix.lower().removeprefix(".")) not in known:
        raise InputError(
            f"The name {path.name} must end in one of: {', '.join(f'.{each}' for each in known)}."
        )
    return extension


def _sheet(table: Table) -> Sheet:
    """Make a sheet without the columns that say why a figure is undefined, which would crowd a data frame."""
    if not table.rows:
        return Sheet(table.key, table.title, {column.key: column.title for column in table.columns}, [])
    sheet = table_sheet(table)
    kept = {place: key for place, key in enumerate(sheet.columns) if not key.endswith("_undefined")}
    columns = {key: sheet.columns[key] for key in kept.values()}
    return sheet._replace(columns=columns, rows=[[row[place] for place in kept] for row in sheet.rows])


def table_html(table: Table) -> str:
    printed = print_table(table)
    head = "".join(f"<th>{escape(column.title)}</th>" for column in printed.columns)
    body = "".join(
        "<tr>"
        + "".join(
            f'<td style="text-align: {"right" if cell.is_number else "left"}">{escape(cell.text)}'
            + (f" <small>({escape(cell.interval)})</small></td>" if cell.interval else "</td>")
            for cell in row
        )
        + "</tr>"
        for row in printed.rows
    )
    return (
        f"<table><caption><b>{escape(table.title)}</b></caption><thead><tr>{head}</tr></thead>"
        f"<tbody>{body}</tbody></table><p>{escape(' '.join([table.explanation, *printed.notes]))}</p>"
    )
