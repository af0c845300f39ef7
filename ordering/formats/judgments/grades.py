"""Grades collected anywhere, in a table, JSON or an archive, as a row for each judge and item."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from ordering.corpus import InputError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import AnyPath, File
from ordering.formats.inputs.json_values import json_values
from ordering.formats.inputs.pairs import own_name
from ordering.formats.inputs.problems import OnProblem, note_files, quoted, reporting, stop
from ordering.formats.inputs.walking import Walker
from ordering.formats.judgments.answer_columns import plain_answers
from ordering.formats.judgments.grade_columns import (
    FILE_COLUMN,
    GRADE,
    GRADE_SETTINGS,
    STATUS_NAMES,
    USUAL_NAMES,
    WIDE_ROLES,
    GradeColumn,
    Labels,
    Layout,
    grade_in,
)
from ordering.formats.judgments.statuses import status_of, unknown_statuses
from ordering.formats.tabular import tables
from ordering.formats.tabular.grids import Grid, Rows, flat_grid, grids_in
from ordering.formats.tabular.mapping import Field, MappingError, Roles, check_names, matching, named
from ordering.formats.tabular.records import YES, Spellings, checked_id, is_missing, plain_name

Groups = list[tuple[dict[str, str], list[GradeColumn]]]  # columns that are about one judge or item

NAMING_ROLES = ("judge", "set", "summary", "system", "item")
VALUES_SAMPLED = 200


@dataclass(frozen=True, slots=True)
class GradeRow:
    """Names that the table does not give are empty. `grades` leaves out the questions left blank."""

    where: str
    judge: str
    set: str
    summary: str
    system: str
    item: str
    # Each is a number, or the label of a level.
    grades: Mapping[str, float | str]
    # A study's own export has these too.
    status: str = "counted"
    control: str = ""
    simulated: bool = False
    model: bool = False
    # It tells apart a judge's screens for one summary.
    screen: str = ""


@dataclass(slots=True)
class GradeTable:
    name: str
    rows: list[GradeRow] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)  # those that have a grade, the primary one first
    levels: Sequence[str] = ()  # the mapping's labels for the grades, lowest first
    left_out: Counter[str] = field(default_factory=Counter)  # rows, by reason
    notes: list[str] = field(default_factory=list)  # the columns and files that were not used
    fields: list[Field] = field(default_factory=list)


def read_grade_table(
    source: AnyPath | Rows,
    labels: Labels | None = None,
    *,
    questions: Sequence[str] = (),
    mapping: Roles | None = None,
    language: str = "en",
    sole_judge: str = "",
    on_problem: OnProblem = stop,
) -> GradeTable:
    """Read the rows that have a grade and count. The caller checks the grades against its scales.

    `labels` has the questions that are read without being asked for, each with the labels that may stand
    for its grades. `questions` names the columns to read instead, the primary one first.
    `sole_judge` gave the grades of a table that names no judge.
    """
    mapping = {**(mapping or {}), **({"questions": list(questions)} if questions else {})}
    table = GradeTable(name_of(source))
    with opened(source, language) as files:
        grids = grids_of(files, mapping, labels or {}, table, on_problem)
    fill_table(table, grids, mapping, labels or {}, sole_judge, on_problem)
    return table


def name_of(source: AnyPath | Rows) -> str:
    return source.name if isinstance(source, Rows) else File.at(source).name


@contextmanager
def opened(source: AnyPath | Rows, language: str) -> Iterator[list[File] | Rows]:
    """Give the files at a path, with any archives unpacked for as long as this lasts."""
    if isinstance(source, Rows):
        yield source
        return
    with TemporaryDirectory(prefix="seriatim-") as scratch:
        files = sorted(Walker(Path(scratch), stop).files(source), key=lambda file: file.name)
        yield [replace(file, language=language) for file in files]


def fill_table(
    table: GradeTable,
    grids: list[Grid],
    mapping: Roles,
    labels: Labels,
    sole_judge: str = "",
    on_problem: OnProblem = stop,
) -> None:
    labels, table.levels = {GRADE: (), **labels}, mapping.get("levels", ())
    grids = list(map(plain_answers, grids))
    if sole_judge and mapping.keys().isdisjoint({"judge", "judges", "pattern"}):
        grids = [_judged_by(grid, sole_judge) for grid in grids]
    reader = _Reader(table, labels)
    for grid, layout, columns in _readable(grids, mapping, labels, table):
        groups = _by_names(columns)
        for number, (where, cells) in enumerate(grid.rows, 1):
            with reporting(on_problem):
                reader.add(where, number, dict(zip(grid.header, cells, strict=True)), layout, groups)
    reader.finish()
    asked = [name for each in mapping.get("questions", ()) for name in matching(each, table.questions)]
    if asked and any(each.role == "criterion" for each in table.fields):
        table.questions = list(dict.fromkeys(asked))


def _judged_by(grid: Grid, judge: str) -> Grid:
    if any(matching(name, grid.header) for name in USUAL_NAMES["judge"]):
        return grid
    return Grid(grid.where, [*grid.header, "judge"], [(at, [*cells, judge]) for at, cells in grid.rows])


def grids_of(
    files: list[File] | Rows, mapping: Roles, labels: Labels, table: GradeTable, on_problem: OnProblem = stop
) -> list[Grid]:
    """Read each table whole. Where there are several, each gains a column that says which it is."""
    if isinstance(files, Rows):
        return [flat_grid(files.name, files.values())]
    wanted = (*USUAL_NAMES.values(), *mapping.values(), STATUS_NAMES, [GRADE, *labels])
    known = {plain_name(name) for names in wanted for name in names}
    grids: list[tuple[str, Grid]] = []
    others, namesakes = [], Counter(file.base_name for file in files)
    for file in files:
        name = own_name(file.name, namesakes)
        if len(files) > 1 and not (file.suffix in tables.SUFFIXES or file.suffix.startswith(".json")):
            others.append(file)
        elif file.is_json():
            grids.append((name, flat_grid(file.name, json_values(file, on_problem))))
        else:
            for grid in grids_in(file, known, on_problem):
                sheet = re.search(r", sheet “(.*)”, row \d+$", grid.where)
                label = sheet[1] if sheet and len(files) == 1 else name
                grids.append((label, replace(grid, rows=list(grid.rows))))
    note_files(table.notes.append, "not a table", others)
    if len(grids) == 1:
        return [grids[0][1]]
    return [
        Grid(grid.where, [*grid.header, FILE_COLUMN], [(at, [*cells, label]) for at, cells in grid.rows])
        for label, grid in grids
    ]


def _readable(
    grids: list[Grid], mapping: Roles, labels: Labels, table: GradeTable
) -> list[tuple[Grid, Layout, list[GradeColumn]]]:
    layouts = [
        (grid, Layout(grid.where, _samples(grid, table.levels), mapping, labels))
        for grid in grids
        if grid.rows
    ]
    if not layouts:
        raise InputError(f"{table.name}: the table is empty.")
    # Where columns stand for judges, systems or items, or a column names the question, no column is one.
    is_wide = any("criterion" in each.roles for _, each in layouts) or {"pattern", *WIDE_ROLES} & {*mapping}
    unnamed = (*GRADE_SETTINGS, "questions") if is_wide else GRADE_SETTINGS
    in_columns = {role: names for role, names in mapping.items() if role not in unnamed}
    check_names(table.name, in_columns, [each for _, layout in layouts for each in layout.fields()])
    readable, refused = [], []
    for grid, layout in layouts:
        try:
            readable.append((grid, layout, layout.grade_columns()))
        except MappingError as error:
            refused.append((grid, error))
    for grid, refusal in sorted(refused, key=lambda each: not each[1].proposal):
        # A table much like one that was read has a slip in its header. Others are about something else.
        alike = (len({*grid.header} & {*other.header}) >= len(other.header) - 1 for other, _, _ in readable)
        if not readable or any(alike):
            raise refusal
        table.notes.append(
            f"Left out (not a table of grades): {grid.where.rpartition(', ')[0] or grid.where}."
        )
    table.fields = list({each.name: each for _, layout, _ in readable for each in layout.fields()}.values())
    unused = [each.name for each in table.fields if each.example and not each.role]
    if unused := [name for name in unused if name != FILE_COLUMN]:
        table.notes.append(f"Columns that were not used: {named(unused)}.")
    for _, layout, _ in readable:
        values = (
            value
            for name in layout.roles["status"]
            if "status" in name.lower()
            for value in layout.samples[name]
        )
        if unknown := unknown_statuses(values):
            table.notes.append(f"Rows with the status {named(unknown)} were counted.")
    return readable


def _by_names(columns: Sequence[GradeColumn]) -> Groups:
    groups: dict[tuple[tuple[str, str], ...], list[GradeColumn]] = {}
    for column in columns:
        groups.setdefault(tuple(column.names.items()), []).append(column)
    return [(dict(names), group) for names, group in groups.items()]


def _samples(grid: Grid, levels: Sequence[str]) -> dict[str, list[str]]:
    columns = zip(*(cells for _, cells in grid.rows), strict=True)
    distinct = (map(str.strip, dict.fromkeys(cells)) for cells in columns)
    return {
        name: list(islice((value for value in values if not _is_blank(value, levels)), VALUES_SAMPLED))
        for name, values in zip(grid.header, distinct, strict=False)
        if name
    }


def _is_blank(text: str, levels: Sequence[str]) -> bool:
    """A level that was declared is an answer, even if it is called “None” or “N/A”."""
    return is_missing(text) and not any(text.casefold() == level.casefold() for level in levels)


class _Reader:
    def __init__(self, table: GradeTable, labels: Labels) -> None:
        self.table = table
        self.labels = {question: tuple(each) for question, each in labels.items()}
        self.spellings = Spellings()
        self.ids: dict[tuple[str, str], str] = {}
        self.rows: dict[tuple[str, ...], GradeRow] = {}
        self.questions: dict[str, bool] = {}  # whether each has a grade

    def add(self, where: str, number: int, cells: dict[str, str], layout: Layout, columns: Groups) -> None:
        export = {name: cells[names[0]].strip() for name, names in layout.export.items()}
        status = status_of(cells, layout.roles["status"])
        if is_model := status == "model":
            status, export["judge kind"] = "counted", "model"
        if (status == "excluded" or is_model) and export.get("repeat", "").casefold() in YES:
            return
        if status not in ("counted", "excluded", "repeat"):
            self.table.left_out[status] += 1
            return
        in_row = {role: cells[names[0]] for role, names in layout.roles.items() if role in USUAL_NAMES}
        criterion = storable(in_row.pop("criterion", "")).strip()
        in_row.setdefault("judge", f"row {number}")
        for named_by_column, group in columns:
            grades = {}
            for column in group:
                question = criterion or column.question
                self.questions.setdefault(question, False)
                if not _is_blank(text := cells[column.name].strip(), self.table.levels):
                    grades[question] = self._grade(where, column, text)
                    self.questions[question] = True
            if grades:
                self._add_grades(where, {**in_row, **named_by_column}, grades, status, export)

    def _add_grades(
        self,
        where: str,
        given: Mapping[str, str],
        grades: dict[str, float | str],
        status: str,
        export: Mapping[str, str],
    ) -> None:
        judge, key, summary, system, item = [self._id(where, role, given) for role in NAMING_ROLES]
        control = export.get("control", "").lower()
        is_simulated = export.get("simulated", "").casefold() in YES
        is_model = export.get("judge kind", "").casefold() == "model"
        for each in _systems(where, system, export.get("systems", "")):
            self._keep(
                GradeRow(
                    where, judge, key, summary, each, item, grades, status, control, is_simulated, is_model
                )
            )

    def finish(self) -> None:
        self.table.rows = list(self.rows.values())
        self.table.questions = [question for question, is_answered in self.questions.items() if is_answered]
        if not self.rows:
            raise InputError(f"{self.table.name}: the table has no grades that count.")

    def _id(self, where: str, role: str, given: Mapping[str, str]) -> str:
        text = given.get(role, "")
        if (role, text) not in self.ids:
            self.ids[role, text] = checked_id(where, storable(text).strip())
            if role in ("judge", "set", "system"):
                self.spellings.check(where, role, self.ids[role, text])
        required = ("judge", "item") if "item" in given else ("judge", "set", "system")
        if not self.ids[role, text] and role in required:
            raise InputError(f"{where}: “{role}” is missing or empty.")
        return self.ids[role, text]

    def _grade(self, where: str, column: GradeColumn, text: str) -> float | str:
        labels = tuple(self.table.levels) or self.labels.get(column.question, ())
        if (grade := grade_in(text, labels)) is None:
            expected = f"a number or one of {', '.join(labels)}" if labels else "a number"
            raise InputError(f"{where}: {quoted(column.name)} must be {expected}, not {quoted(text)}.")
        return grade

    def _keep(self, row: GradeRow) -> None:
        key = (row.judge, row.set, row.summary, row.system, row.item, row.status)
        earlier = self.rows.setdefault(key, row)
        if earlier is row:
            return
        if any(earlier.grades.get(question, grade) != grade for question, grade in row.grades.items()):
            raise InputError(
                f"{row.where}: judge {quoted(row.judge)} graded this item differently at {earlier.where}. "
                "Keep one row, or add a “summary” column that tells the items apart."
            )
        self.rows[key] = replace(earlier, grades={**earlier.grades, **row.grades})


def _systems(where: str, system: str, listed: str) -> list[str]:
    systems = None if system else tables.listed_in(listed, r"\s*[,;\n]\s*")
    return [checked_id(where, storable(str(each))) for each in systems or ()] or [system]
