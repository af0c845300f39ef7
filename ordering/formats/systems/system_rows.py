"""Read the rows of a file of orderings, texts or scores. Each row names a set, a summary and a system."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File
from ordering.formats.inputs.json_values import json_values
from ordering.formats.inputs.pairs import own_name
from ordering.formats.inputs.problems import OnNote, ignore, quoted, stop
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.columns import Columns, sampled
from ordering.formats.tabular.grids import grids_in
from ordering.formats.tabular.layouts import LAYOUTS, known_names
from ordering.formats.tabular.mapping import IGNORE, Field, Roles, named, role_of
from ordering.formats.tabular.records import (
    Record,
    Spellings,
    checked_id,
    checked_object,
    plain_name,
    set_key,
)
from ordering.output.phrases import listed

NAMING_ROLES = {"set": "The set", "summary": "The summary", "system": "The system"}


class SystemRows(Columns):
    """`SystemRows` holds the rows of a file of one `kind`, which is “orderings”, “texts” or “scores”."""

    def __init__(self, file: File, kind: str, mapping: Roles, default_system: str = "") -> None:
        self.file, self.kind, self.default_system = file, kind, default_system or file.stem
        self.has_roles_apart = False
        usual = ([*each.needs.values(), *each.may_have.values()] for each in LAYOUTS[kind])
        self.rows = list(_rows_in(file, known_names(*usual, mapping.values())))
        if not self.rows:
            raise InputError(f"{file.name}: there are no {kind} in this file.")
        samples = {
            name: sampled(str(cells[name]) for _, cells in self.rows if cells.get(name) is not None)
            for name in dict.fromkeys(name for _, cells in self.rows for name in cells)
        }
        super().__init__(file.name, samples, mapping)

    def fields(self) -> list[Field]:
        file = self.file.name if self.has_roles_apart else ""
        return [replace(each, file=file) for each in super().fields()]

    def add_fields_to(self, met: dict[str, Field]) -> None:
        met |= {each.full_name: each for each in self.fields()}

    def require(self, needed: Sequence[str], roles: Mapping[str, str], hint: str = "") -> None:
        if lacking := [role for role in needed if role not in self.roles]:
            raise self.refusal(f"no column is the “{'” or the “'.join(lacking)}”.{hint}", lacking, roles)

    def records(self) -> list[Record]:
        """Return a record for each row, whose fields are the row's cells by role."""
        roles = [role for role in self.roles if role not in ("metrics", "systems", IGNORE)]
        self.check_at_most_one(*roles)
        columns = {role: self.roles[role][0] for role in roles}
        return [
            Record(where, {role: cells[name] for role, name in columns.items() if name in cells})
            for where, cells in self.rows
        ]

    def systems(self, rows: Sequence[Record], given: str | None) -> list[str]:
        """Name each row's system. `given` is for a file's only system, or else for rows that name none."""
        names, spellings = [row.optional_id("system") for row in rows], Spellings()
        for name, row in reversed(dict(zip(reversed(names), reversed(rows), strict=True)).items()):
            spellings.check(row.where, "the name", name)
        distinct = sorted(set(names))
        if "annotator" not in map(plain_name, self.columns_of("system")):
            limits.check(self.where, len(distinct), limits.SYSTEMS, "systems")
        if given and len(distinct) > 1 and all(distinct):
            raise InputError(
                f"{self.where}: its rows are by {listed(distinct, most=3)}, so they cannot all be called "
                f"{quoted(given)}. Give no name, or a file for each."
            )
        if not given and any(names) and not all(names) and self.kind != "orderings":
            raise rows[names.index("")].error("“system” is empty, though other rows name theirs.")
        default = checked_id(self.where, given or self.default_system)
        return [default if given and len(distinct) == 1 else name or default for name in names]

    def note_unused(self, on_note: OnNote) -> None:
        if unused := [name for name in self.names if name and role_of(name, self.roles) in ("", IGNORE)]:
            on_note(f"Not used in {self.where}: {named(unused)}.")


def system_tables(
    files: Sequence[File], kind: str, mapping: Roles, met: dict[str, Field]
) -> list[SystemRows]:
    """Read each file's rows, and add its columns to `met`. Files with unlike headers keep their own roles."""
    account = Account(mapping, ignore)
    tables = [
        SystemRows(file, kind, account.mapping_for(file.name), default_system)
        for file, default_system in systems_by_file(files).items()
    ]
    if len({frozenset(table.names) for table in tables}) > 1:
        account.keep_apart([file.name for file in files])
    for table in tables:
        table.has_roles_apart = table.file.name in account.files_apart
        table.follow(LAYOUTS[kind])
        table.add_fields_to(met)
    return tables


def systems_by_file(files: Sequence[File]) -> dict[File, str]:
    """Name a system after each file, or after its folder where several folders have a file of that name."""
    namesakes = Counter(file.base_name for file in files)
    return {file: own_name(file.name, namesakes) for file in files}


def _rows_in(file: File, known: set[str]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if file.is_json():
        for where, value in json_values(file, stop):
            yield where, checked_object(where, value, "a row")
        return
    for grid in grids_in(file, known, stop):
        # Other sheets of a workbook may be about something else.
        if not file.is_workbook() or not known.isdisjoint(map(plain_name, grid.header)):
            yield from grid.named_rows()


def set_of(row: Record) -> str:
    return set_key(row.text("set") or row.id("set"))
