"""What files of orderings, texts and scores share: rows that each name a set, a summary and a system."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File
from ordering.formats.inputs.json_values import json_values
from ordering.formats.inputs.problems import quoted, stop
from ordering.formats.tabular.fields import SET, SUMMARY
from ordering.formats.tabular.grids import grids_in
from ordering.formats.tabular.mapping import IGNORE, Field, MappingError, Roles, assign, named, role_of
from ordering.formats.tabular.records import Record, Spellings, checked_id, plain_name, set_key
from ordering.formats.tabular.tables import Needs, read_table
from ordering.output.phrases import listed

SYSTEM = ("system", "system id", "annotator", "model", "model id", "method", "system name", "sys name")
NAMING_ROLES = {"set": "The set", "summary": "The summary", "system": "The system"}
USUAL_NAMES = {"set": SET, "summary": SUMMARY, "system": SYSTEM}
EXAMPLE_CHARACTERS = 100


class MappedRows:
    """A file's rows, with the role of each column. A row's fields go by role, and its `cells` by column."""

    def __init__(self, file: File, usual: Roles, mapping: Roles, met: dict[str, Field]) -> None:
        """`met` gains the file's columns, so that they are known even if the file is refused."""
        self.file, self.met = file, met
        known = {plain_name(name) for names in (*usual.values(), *mapping.values()) for name in names}
        self.cells = list(_cells_in(file, known))
        self.examples: dict[str, str] = {}
        for _, cells in self.cells:
            for name, value in cells.items():
                if not self.examples.get(name):
                    self.examples[name] = storable("" if value is None else str(value))[:EXAMPLE_CHARACTERS]
        by_number = {name.removeprefix("column "): name for name in self.examples}
        given = {role: [by_number.get(name, name) for name in names] for role, names in mapping.items()}
        self.roles = assign(self.examples, usual, given)
        self.note_roles()

    def note_roles(self) -> None:
        self.met |= {
            name: Field(storable(name), role_of(name, self.roles), example)
            for name, example in self.examples.items()
        }

    def free(self) -> list[str]:
        return [name for name in self.examples if name and not role_of(name, self.roles)]

    def unused(self) -> list[str]:
        return [name for name in self.examples if name and role_of(name, self.roles) in ("", IGNORE)]

    def records(self, needed: Sequence[str], single: Sequence[str]) -> list[Record]:
        """Give the rows, each with the roles in `single` as its fields."""
        for role in single:
            if (names := self.roles.get(role, []))[1:]:
                cause = f"{self.file.name}: only one can be “{role}”, and {named(names)} were given."
                raise MappingError(cause, {}, self.met.values())
        if self.cells and (lacking := [role for role in needed if role not in self.roles]):
            columns = "; ".join(
                f"{quoted(name)} ({example[:40]})" for name, example in [*self.examples.items()][:20]
            )
            cause = f"{self.file.name}: no column is the “{'” or the “'.join(lacking)}”. It has {columns}."
            options = " ".join(f"--map {role}=COLUMN" for role in lacking)
            raise MappingError(cause, {}, self.met.values(), lacking[0], f"Say which it is: {options}")
        columns_of = {role: self.roles[role][0] for role in single if role in self.roles}
        return [
            Record(where, {role: cells.get(name) for role, name in columns_of.items()})
            for where, cells in self.cells
        ]


def _cells_in(file: File, known: set[str]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if file.is_json():
        for where, value in json_values(file, stop):
            Record.of(where, value, "a row")
            yield where, value
        return
    for grid in grids_in(file, known, stop):
        # Other sheets of a workbook may be about something else.
        if not file.is_workbook() or not known.isdisjoint(map(plain_name, grid.header)):
            yield from ((where, dict(zip(grid.header, cells, strict=True))) for where, cells in grid.rows)


def set_of(row: Record) -> str:
    if not row.text("set"):
        raise row.error("“set” is missing or empty.")
    return set_key(row.text("set"))


def read_rows(file: File, needs: Needs, noun: str) -> Iterator[Record]:
    """JSON objects, or the rows of a table whose header has the columns in `needs`."""
    if file.is_json():
        return (Record.of(where, value, noun) for where, value in json_values(file, stop))
    return read_table(file, needs)


def system_names(file: File, rows: Sequence[Record], given: str | None, noun: str) -> list[str]:
    """Each row's system. The `given` name is for a file's only system, or else for rows that name none."""
    if not rows:
        raise InputError(f"{file.name}: there are no {noun} in this file.")
    names = [row.optional_id(*SYSTEM) for row in rows]
    spellings = Spellings()
    for name, row in reversed(dict(zip(reversed(names), reversed(rows), strict=True)).items()):
        spellings.check(row.where, "the name", name)
    distinct = sorted(set(names))
    if not rows[0].has("annotator"):
        limits.check(file.name, len(distinct), limits.SYSTEMS, "systems")
    if given and len(distinct) > 1 and all(distinct):
        raise InputError(
            f"{file.name}: its rows are by {listed(distinct, most=3)}, so they cannot all be called "
            f"{quoted(given)}. Give no name, or a file for each."
        )
    if not given and any(names) and not all(names) and noun in ("texts", "scores"):
        raise rows[names.index("")].error("“system” is empty, though other rows name theirs.")
    default = checked_id(file.name, given or file.stem)
    return [default if given and len(distinct) == 1 else name or default for name in names]
