"""Read back what a study exported: its zip, or its table of grades, ranks or pairs alone.

The columns are known, and the table says what its values mean, so nothing here is guessed.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter

from grading.kinds import JUDGING_KINDS, USUAL_JUDGING, JudgingKind
from grading.measures.data import USABLE
from grading.questions import Levels, Question, Scale, declared_question
from grading.questions.base import number_in
from grading.questions.graded import is_unscaled, pointing
from grading.stats.comparisons import Panel
from grading.terms import ParticipantKind, Status
from ordering.corpus import InputError, QuestionError
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import GradeRow, GradeTable
from ordering.formats.judgments.names import NAMING_ROLES
from ordering.formats.systems.system_scores import ScoreRow, read_scores
from ordering.formats.tabular.grids import Grid
from ordering.formats.tabular.mapping import Field, MappingError, Roles, matching
from ordering.formats.tabular.records import YES, checked_id, is_missing
from ordering.output.phrases import listed

# No question's key has a dot, so these can stand beside any.
SCALE, PRIMARY, CROWD, SCREEN = ".scale", "question.primary", "judge.crowd", "screen.id"
# The first columns of the table of all answers and revisions.
LOG_OPENING = ["participant", "simulated", "kind", "status"]
LOG_COLUMNS = (
    *LOG_OPENING,
    *("systems", "repeat", "position", "revision", "shown", "order", "skipped", "flagged", "comment"),
    *("time", "compared"),
)
# An export that has lost some columns still has these.
SURE_COLUMNS = {"item", "judge", "status", "control", "simulated"}
KINDS_IN_TABLES = {kind.in_tables: kind for kind in JUDGING_KINDS.values()}


@dataclass(slots=True)
class JudgedTable(GradeTable):
    """A `JudgedTable` is a table of judgements, with all that a study's own export says about itself."""

    is_export: bool = False
    declared: dict[str, Question] = field(default_factory=dict)
    scores: list[ScoreRow] = field(default_factory=list)
    sampled: bool = False
    interim: bool = False
    # The texts that came with the answers, by their set, their summary, and their item or else their system.
    texts: dict[tuple[str, str, str], str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # Where an answer takes several rows, these say what they were read as, and count all but the first.
    read_as: str = ""
    continued: int = 0
    part_noun: str = "summary"
    # Another way to read it, which the user may prefer.
    offer: QuestionError | None = None

    @property
    def kind(self) -> JudgingKind:
        return KINDS_IN_TABLES[self.holds]


@dataclass(frozen=True)
class Bundle:
    """A `Bundle` holds the files of a study's zip or of its folder `raw`, by their paths from `raw`."""

    files: dict[str, File]

    @classmethod
    def among(cls, files: list[File]) -> "Bundle | None":
        names = {file.name: file for file in files}
        found = [file for file in files if file.base_name == "questions.json"]
        folders = [file.folder for file in found if f"{file.folder}/answers.json" in names]
        if folders[1:]:
            raise InputError(f"{folders[1]}: this is a second study's export. Give one at a time.")
        if not folders and {"report.json", "methods.txt"} <= {file.base_name for file in files}:
            raise InputError(f"{files[0].name.split('/')[0]} holds a report, but not the answers behind it.")
        if not folders:
            return None
        own = {file.base_name: file for file in files if file.folder == folders[0]}
        report = names.get(f"{folders[0].rpartition('/')[0]}/report.json")
        return cls(own | ({"../report.json": report} if report else {}))

    @property
    def answers(self) -> File:
        names = [f"{kind.export.name}.csv" for kind in JUDGING_KINDS.values()]
        if name := next((name for name in names if name in self.files), None):
            return self.files[name]
        raise InputError(f"{self.files['questions.json'].folder} has no {' or '.join(names)}.")

    def complete(self, table: JudgedTable) -> None:
        """Add the questions' wording, the scores and the study's state to what its table of answers gave."""
        try:
            self._add_questions(table, json.loads(self.files["questions.json"].text()))
            for each in json.loads(items.text()) if (items := self.files.get("items.json")) else ():
                if each.get("empty") or (each.get("written") and pointing(table.declared.values())):
                    table.texts[each["set"], each["summary"], str(each["item"])] = str(each["written"])
            if report := self.files.get("../report.json"):
                facts = json.loads(report.text())
                table.name, table.interim = str(facts["title"]), bool(facts["interim"])
                table.sampled = table.sampled or facts["holds_for"] == Panel.SAMPLED.value
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise InputError(f"{table.name}: its questions or its report have been damaged.") from error
        if (scores := self.files.get("scores.csv")) and scores.text().strip().count("\n"):
            table.scores = list(read_scores([scores], {}, {}))
        table.notes.append(
            f"This rests on {self.answers.base_name}, the questions and the scores of the study's export. "
            "What it has on orderings, on surplus and unfinished answers and on how the study was run is in "
            "its own report."
        )

    def _add_questions(self, table: JudgedTable, records: list[dict[str, Any]]) -> None:
        for record in records:
            settings = {name: value for name, value in record.items() if value}
            if not table.kind.judges_alone:
                question = Question.of(settings)
            elif "settings" in record:
                question = declared_question(json.loads(record["settings"]))
            elif "values" in record or not settings.get("levels"):
                question = declared_question(settings)
            else:
                question = _from_places(table, settings)
            TypeAdapter(type(question)).validate_python(asdict(question))
            in_table, outline = table.declared.get(question.key), table.kind.outline
            if in_table and (question.type != in_table.type or outline(question) != outline(in_table)):
                raise ValueError("The table of answers gives this question another scale.")
            table.declared[question.key] = question


def _from_places(table: JudgedTable, settings: dict[str, Any]) -> Question:
    """Replace the levels' places, which format 2 exported, by their values, and return the question.

    Places count from 1, or from the start of a range.
    """
    question = Levels.declared(settings)
    if "range" in settings:
        return question
    values = dict(enumerate(question.values, 1))
    for row in table.rows:
        if isinstance(row.grades, dict) and question.key in row.grades:
            row.grades[question.key] = values[row.grades[question.key]]
    if question.values[0] < question.values[-1]:
        return question
    return replace(question, better="lower" if question.better == "higher" else "higher")


def read_export(table: JudgedTable, grids: list[Grid], mapping: Roles) -> bool:
    """Fill the table from a study's own table of answers, alone or in its workbook, if there is one."""
    sheets = {kind.export.name for kind in JUDGING_KINDS.values()}
    if len(own := [each for each in grids if not grids[1:] or each.where.sheet in sheets]) != 1:
        return False
    [grid] = own
    if grids[1:]:
        grid = Grid(grid.where, grid.header[:-1], [(where, cells[:-1]) for where, cells in grid.rows])
    keys = [name.removesuffix(SCALE) for name in grid.header if name.endswith(SCALE)]
    unusable = [role for role in mapping if role not in (*NAMING_ROLES, "questions", "levels")]
    if keys := [key for key in keys if key in grid.header]:
        _declare(table, grid, keys)
    elif not (keys := _keys_by_layout(table, grid.header)):
        return False
    if unusable:
        cause = (
            f"{table.name} is a study's own export, so no column can be given the role {quoted(unusable[0])}."
        )
        raise MappingError(cause, {})
    columns = {
        role: _columns(table, names, grid.header)[0]
        for role, names in mapping.items()
        if role in NAMING_ROLES
    }
    keys = (
        _columns(table, mapping["questions"], grid.header)
        if "questions" in mapping
        else _primary_first(grid, keys)
    )
    known = {*keys, *columns.values(), *table.kind.export.columns.split(), *LOG_COLUMNS}
    table.fields = [Field(name) for name in grid.header if name not in known and "." not in name]
    table.levels = mapping.get("levels", ())
    rows: list[GradeRow] = []
    for where, cells in grid.rows:
        table.size += 1
        row = {name: cell.strip() for name, cell in zip(grid.header, cells, strict=True)}
        rows += _rows(table, where, row | {role: row[name] for role, name in columns.items()}, keys)
    table.rows, table.is_export = rows, True
    table.questions = [key for key in keys if any(key in row.grades for row in table.rows)]
    if not table.rows:
        raise InputError(f"{table.name}: the table has no answers that count.")
    return True


def _primary_first(grid: Grid, keys: list[str]) -> list[str]:
    """Return the keys with the study's primary question first, wherever its column now stands."""
    if PRIMARY not in grid.header:
        return keys
    named = {cells[grid.header.index(PRIMARY)].strip() for _, cells in grid.rows}
    if len(named) != 1 or not named.issubset(grid.header):
        raise QuestionError(
            f"{grid.where}: “{PRIMARY}” does not name one of this table's columns.",
            advice="Name the question to rank the systems on with --question.",
            argument="questions=[NAME], for the question to rank the systems on",
        )
    return list(dict.fromkeys([*named, *keys]))


def _declare(table: JudgedTable, grid: Grid, keys: list[str]) -> None:
    for key in keys:
        place = grid.header.index(key + SCALE)
        outlines = {cells[place].strip(): where for where, cells in grid.rows}
        for number, (outline, where) in enumerate(outlines.items()):
            if number:
                raise InputError(f"{where}: {quoted(key)} is on another scale here than in other rows.")
            found = ((kind, kind.outlined(key, outline)) for kind in JUDGING_KINDS.values())
            try:
                kind, question = next((each for each in found if each[1]), (USUAL_JUDGING, None))
            except (ValueError, TypeError, AttributeError, RecursionError):
                question = None
            if question is None or (isinstance(question, Scale) and not question.span > 0):
                raise InputError(f"{where}: {quoted(outline)} is not a scale as a study exports it.")
            table.holds, table.declared[key] = kind.in_tables, question


def _keys_by_layout(table: JudgedTable, header: list[str]) -> list[str]:
    """Find the questions in a table of format 2, where they stand undeclared between known columns."""
    if header[: len(LOG_OPENING)] == LOG_OPENING and {"order", "skipped"} <= {*header}:
        return header[header.index("order") + 1 : header.index("skipped")]
    for kind in JUDGING_KINDS.values():
        before, after = (names.split() for names in kind.export.columns.split("questions"))
        after = [name for name in after if "." not in name]
        if header[: len(before)] == before and header[-len(after) :] == after:
            table.holds = kind.in_tables
            return header[len(before) : -len(after)]
    known = USUAL_JUDGING.export.columns.split()
    others = [name for name in header if name not in known and name and "." not in name]
    return others if SURE_COLUMNS.issubset(header) else []


def _columns(table: JudgedTable, wanted: Sequence[str], names: list[str]) -> list[str]:
    for name in wanted:
        if not matching(name, names):
            raise MappingError(f"{table.name}: there is no column {quoted(name)} that could be used so.", {})
    return list(dict.fromkeys(name for each in wanted for name in matching(each, names)))


def _rows(table: JudgedTable, where: str, row: Mapping[str, str], keys: list[str]) -> Iterator[GradeRow]:
    """Yield a row for each text that this row is about, and for each of that text's systems."""
    status, who = row.get("status") or Status.COUNTED, row.get("judge_kind", "")
    if (kind := JUDGING_KINDS.get(row.get("kind", ""))) and not kind.judges_alone:
        raise InputError(
            f"{table.name} lists every answer and revision. Give the study's {kind.export.name}.csv."
        )
    # Leave out orders and repairs, and any repeat whose status does not say that it counts as one.
    if ("kind" in row and not kind) or (row.get("repeat", "").casefold() in YES and status != Status.REPEAT):
        return
    if status not in USABLE:
        table.left_out[status] += 1
        return
    table.sampled |= row.get(CROWD, "").casefold() in YES
    given = ((key, _answer(where, table.declared.get(key), key, row)) for key in keys)
    grades = {key: answer for key, answer in given if answer is not None}
    sides = table.kind.export.sides
    for side in sides if grades else ():
        for system in _systems(where, row.get(f"{side}systems", "")) or [row.get("system", "")]:
            names = (
                row.get("judge") or row.get("participant"),
                row.get("set"),
                row.get("summary"),
                system,
                row.get(f"{side}item"),
            )
            judge, set_key, summary, system, item = (checked_id(where, name or "") for name in names)
            if not judge or not (item or (set_key and system)):
                raise InputError(f"{where}: a row needs its judge, and its item or else its set and system.")
            yield GradeRow(
                *(where, judge, set_key, summary, system, item),
                dict(grades),
                status=Status.MODEL if who == ParticipantKind.MODEL and status == Status.COUNTED else status,
                comment=row.get("comment", ""),
                row=table.size,
                control=row.get(f"{side}control", ""),
                simulated=row.get("simulated", "").casefold() in YES,
                screen=where if sides[1:] else row.get(SCREEN, ""),
            )


def _answer(where: str, question: Question | None, key: str, row: Mapping[str, str]) -> float | str | None:
    """Return a row's answer to one question: a number, or else its stored value as JSON."""
    if is_unscaled(question):
        try:
            value = question.from_cells(row)
        except (ValueError, RecursionError) as error:
            columns = listed([*map(quoted, [key, *question.further_columns])])
            raise InputError(
                f"{where}: what stands in {columns} is no answer as a study exports it."
            ) from error
        return None if value is None else json.dumps(value)
    if is_missing(row[key]):
        return None
    if (number := number_in(row[key])) is None:
        raise InputError(f"{where}: {quoted(key)} must be a number, not {quoted(row[key])}.")
    return number


def _systems(where: str, cell: str) -> list[str]:
    """Read a list of systems, which is JSON in a CSV file, and has a name on each line if read from JSON."""
    try:
        return list(map(str, json.loads(cell))) if cell.startswith('["') else cell.splitlines()
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: {quoted(cell)} is not a list of systems.") from error
