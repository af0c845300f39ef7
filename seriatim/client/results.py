"""These classes are what a study on a server returns: links, raw tables and its report."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter, ValidationError

from grading.report.structure import Report
from ordering.corpus import InputError
from ordering.output.phrases import counted
from ordering.output.results import FORMATS, Result, format_of
from ordering.output.saving import written_whole
from ordering.output.spreadsheet import plain
from ordering.output.tables import Column, Table
from seriatim.results import Agreement

ROWS_SHOWN = 10


class Link(str):
    """A `Link` is a participant's personal address.

    `participant` is their pseudonym, and `note` their name.
    """

    participant: str
    note: str
    role: str

    @classmethod
    def of(cls, row: dict[str, str]) -> Self:
        link = cls(row["link"])
        link.participant, link.note, link.role = row["participant"], row["note"], row["role"]
        return link


@dataclass(repr=False)
class StudyTable(Result):
    """A `StudyTable` is one of a study's raw tables, which prints only its first rows.

    Its cells are texts, numbers, truth values, lists or None.
    """

    name: str
    description: str
    columns: list[str]
    records: list[dict[str, Any]]

    @property
    def rows(self) -> list[dict[str, Any]]:
        return self.records

    def __len__(self) -> int:
        return len(self.records)

    def main_table(self) -> Table:
        return self._table([[*map(plain, row.values())] for row in self.records])

    def printed_tables(self) -> list[Table]:
        return [
            self._table([[str(plain(cell)) for cell in row.values()] for row in self.records[:ROWS_SHOWN]])
        ]

    def footnotes(self) -> list[tuple[str, str]]:
        return [("Size", f"The whole table has {counted(len(self), 'row')}.")]

    def _table(self, rows: list[list[Any]]) -> Table:
        return Table(
            self.name, self.name, self.description, [Column(key, key, "text") for key in self.columns], rows
        )


@dataclass(repr=False)
class StudyReport(Agreement):
    fetch_zip: Callable[[], bytes]

    @classmethod
    def read(cls, structure: bytes, fetch_zip: Callable[[], bytes]) -> Self:
        try:
            return cls(TypeAdapter(Report).validate_json(structure), fetch_zip)
        except ValidationError as error:
            raise InputError(
                "The report cannot be read. Install the server's version of Seriatim."
            ) from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write the format that the name ends in. A .zip has every file, from the study as it is now."""
        if format_of(Path(path), ["zip", *FORMATS]) != "zip":
            super().save(path)
            return
        content = self.fetch_zip()
        try:
            with written_whole(Path(path)) as file:
                file.write(content)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error
