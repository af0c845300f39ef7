"""Read a table of judgements from elsewhere, by the roles that `JudgedColumns` gives its columns."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from itertools import chain, compress
from operator import eq
from typing import Any

from ordering.columnar import column, filtered, records_like, zipped
from ordering.corpus import InputError, QuestionError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments import proposals
from ordering.formats.judgments.choices import choices_in, in_order_of_sides
from ordering.formats.judgments.columns import AnswerColumn, JudgedColumns, Labels, LackingError, grade_in
from ordering.formats.judgments.counted import CountedRows
from ordering.formats.judgments.names import (
    FILE_COLUMN,
    GRADE,
    NAMING_ROLES,
    ROW_COLUMN,
    STEM_COLUMN,
)
from ordering.formats.judgments.reshaping import recognised
from ordering.formats.judgments.statuses import unknown_statuses
from ordering.formats.tabular.columns import sampled
from ordering.formats.tabular.grids import Grid
from ordering.formats.tabular.mapping import Field, MappingError, Roles, check_names, matching, named
from ordering.formats.tabular.records import (
    IN_THOUSANDS,
    Spellings,
    checked_id,
    is_filled,
    is_missing,
    set_key,
)

Grades = Mapping[str, float | str]
NO_GRADES: Grades = {}


@dataclass(slots=True)
class GradeRow:
    """A `GradeRow` holds what one judge gave one text. Names that the table lacks are empty."""

    where: str
    judge: str
    set: str
    summary: str
    system: str
    item: str
    # Each is a number or the label of a level. Questions that were left blank are not here.
    grades: Grades
    status: str = "counted"
    # This tells apart a judge's screens for one summary.
    screen: str = ""
    comment: str = ""
    # Which of the table's rows this comes from, counted over all its files.
    row: int = 0
    # Only a study's own export has these.
    control: str = ""
    simulated: bool = False


ROW_FIELDS = [each.name for each in fields(GradeRow)]
BLANK_ROW = GradeRow("", "", "", "", "", "", NO_GRADES)


@dataclass(slots=True)
class GradeTable:
    name: str
    rows: Sequence[GradeRow] = ()
    questions: list[str] = field(default_factory=list)  # those that have an answer, the primary one first
    levels: Sequence[str] = ()  # the mapping's labels for the grades, lowest first
    holds: str = "grades"  # or "ranks" or "choices", where the layout or the mapping says so
    sides: Sequence[str] = ()  # for choices: the two systems' columns, or their names
    names_judges: bool = True
    size: int = 0  # in rows
    left_out: Counter[str] = field(default_factory=Counter)  # rows, by the status that they have
    unread: list[str] = field(default_factory=list)  # files and sheets
    notes: list[str] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    # By question, this has the place and the text of a cell such as “1,250”.
    in_thousands: dict[str, tuple[str, str]] = field(default_factory=dict)


def fill_table(table: GradeTable, grids: list[Grid], mapping: Roles, labels: Labels) -> None:
    """Read every row that has an answer and a status that counts. The caller checks the scales.

    `labels` has the questions that are read without being asked for, each with the labels of its levels.
    """
    table.levels, labels = mapping.get("levels", ()), {GRADE: (), **labels}
    reader, rows_read = _Reader(table, labels), 0
    for grid, columns, answers in _readable(table, grids, mapping, labels):
        rows = CountedRows(grid, rows_read + 1, columns.columns_of("status"))
        rows_read += len(rows.places) + rows.left_out.total()
        table.left_out += rows.left_out
        (reader.add_choices if columns.is_choice else reader.add_grades)(rows, columns, answers)
    table.rows = reader.all_rows()
    table.questions = [question for question, is_answered in reader.questions.items() if is_answered]
    if not table.rows:
        statuses = [each.name for each in table.fields if each.role == "status" and table.left_out]
        advice = f" If {named(statuses)} is no status, give it another role." * bool(statuses)
        raise InputError(f"{table.name}: the table has no grades that count.{advice}")
    asked = [name for each in mapping.get("questions", ()) for name in matching(each, table.questions)]
    if asked and ("pattern" in mapping or any(each.role == "criterion" for each in table.fields)):
        table.questions = list(dict.fromkeys(asked))


def _readable(
    table: GradeTable, grids: list[Grid], mapping: Roles, labels: Labels
) -> list[tuple[Grid, JudgedColumns, list[AnswerColumn]]]:
    """Return each table of judgements with its columns' roles, and leave out other tables beside them."""
    sheets = [_with_columns(table, grid, mapping, labels) for grid in grids if grid.rows]
    if not sheets:
        raise InputError(f"{table.name}: the table is empty.")
    table.fields = list({each.name: each for _, columns in sheets for each in columns.fields()}.values())
    known = [Field(name) for _, columns in sheets for name in columns.names]
    readable, refused = [], []
    for grid, columns in sheets:
        check_names(table.name, columns.mapped_columns(), known)
        try:
            readable.append((grid, *_with_answers(columns)))
        except MappingError as error:
            refused.append((grid, error))
    for grid, refusal in sorted(refused, key=lambda each: (not each[1].proposal, -len(each[0].header))):
        # A table much like one that was read has a slip in its header. Others are about something else.
        if not readable or any(len({*each.header} - {*grid.header}) <= 1 for each, _, _ in readable):
            raise refusal
        table.unread.append(grid.where.table)
    table.fields = list({each.name: each for _, columns, _ in readable for each in columns.fields()}.values())
    if len({(columns.is_choice, _names_judges(columns, answers)) for _, columns, answers in readable}) > 1:
        raise InputError(f"{table.name}: its tables are not laid out alike. Give one kind at a time.")
    table.names_judges = _names_judges(*readable[0][1:])
    for _, columns, _ in readable:
        if columns.is_choice or columns.layout.holds_ranks:
            table.holds = "choices" if columns.is_choice else "ranks"
        statuses = [name for name in columns.columns_of("status") if "status" in name.lower()]
        if unknown := unknown_statuses(value for name in statuses for value in columns.values(name)):
            table.notes.append(f"Rows with the status {named(unknown)} were counted.")
    return readable


def _names_judges(columns: JudgedColumns, answers: list[AnswerColumn]) -> bool:
    return "judge" in columns.roles or "judge" in answers[0].names


def _with_columns(
    table: GradeTable, grid: Grid, mapping: Roles, labels: Labels
) -> tuple[Grid, JudgedColumns]:
    """Return a table in its plain shape, with its columns' roles. A column of row numbers is added."""
    grid, layout = recognised(grid)
    samples = {name: sampled(grid.column(at)) for at, name in enumerate(grid.header) if name}
    numbers = range(table.size + 1, table.size + len(column(grid.rows, 0)) + 1)
    samples.setdefault(ROW_COLUMN, sampled(map(str, numbers)))
    table.size += len(numbers)
    return grid, JudgedColumns(grid.where, samples, mapping, labels, layout)


def _with_answers(columns: JudgedColumns) -> tuple[JudgedColumns, list[AnswerColumn]]:
    """Find the columns of answers. A file's name or a row's number stands in for a missing name."""
    try:
        answers = columns.answers()
    except LackingError as error:
        has_one_label = FILE_COLUMN in columns.free() and STEM_COLUMN not in columns.names
        if error.args == ("system",) and columns.has_judges and has_one_label:
            return _with_answers(columns.remapped({"system": [FILE_COLUMN]}))
        if error.args == ("set",) and columns.is_choice and columns.free() == [ROW_COLUMN]:
            return _with_answers(columns.remapped({"set": [ROW_COLUMN]}))
        raise proposals.refusal(columns, error.args) from None
    if not _names_judges(columns, answers) and (found := proposals.judge_proposal(columns)):
        raise columns.proposal("no column names the judge.", found, columns.mapping)
    # In a survey, each row is one judge's.
    if not _names_judges(columns, answers) and "items" in columns.mapping:
        return _with_answers(columns.remapped({"judge": [ROW_COLUMN]}))
    return columns, answers


class _Reader:
    def __init__(self, table: GradeTable, labels: Labels) -> None:
        self.table, self.spellings = table, Spellings()
        self.labels = {question: tuple(each) for question, each in labels.items()}
        self.ids: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by role, and then as written
        self.questions: dict[str, bool] = {}  # whether each has an answer
        self.parts: list[Sequence[GradeRow]] = []  # one for each file or sheet

    def all_rows(self) -> Sequence[GradeRow]:
        if len(self.parts) == 1:
            return self.parts[0]
        whole = {name: [*chain(*(column(part, name) for part in self.parts))] for name in ROW_FIELDS}
        return records_like(BLANK_ROW, **whole)

    def add_grades(self, rows: CountedRows, columns: JudgedColumns, answers: list[AnswerColumn]) -> None:
        by_text: dict[str, list[AnswerColumn]] = {}
        for each in answers:
            by_text.setdefault(repr((each.names, each.cells)), []).append(each)
        # Systems that stand side by side were on one screen, unless a column says which rows belong together.
        is_a_screen = columns.columns_of("system")[1:] and {"screen", "summary"}.isdisjoint(columns.roles)
        texts = [(own, rows.joined(own[0].cells.get("criterion", ()))) for own in by_text.values()]
        by_row = [
            [self._grades(rows, at, own, storable(criteria[at]), columns) for own, criteria in texts]
            for at in range(len(rows.places))
        ]
        sides = []
        for place, ((about, *_), _) in enumerate(texts):
            given = _given(rows, about) | ({"screen": rows.column(ROW_COLUMN)} if is_a_screen else {})
            sides.append(given | {"grades": column(by_row, place)})
        self._add_rows(rows, sides)

    def _grades(
        self, rows: CountedRows, at: int, answers: list[AnswerColumn], criterion: str, columns: JudgedColumns
    ) -> Grades:
        grades = {}
        for each in answers:
            question, text = criterion or each.question, rows.column(each.name)[at]
            is_answered = is_filled(text, self.table.levels)
            self.questions[question] = is_answered or self.questions.get(question, False)
            if is_answered:
                grades[question] = self._grade(rows.places[at], each, text, columns)
        return grades or NO_GRADES

    def add_choices(self, rows: CountedRows, columns: JudgedColumns, answers: list[AnswerColumn]) -> None:
        named_by, words = columns.columns_of("system"), columns.mapping.get("sides", ())
        named_by = named_by if words else in_order_of_sides(named_by)
        self.table.sides = (fixed := columns.mapping.get("systems")) or named_by
        if not self.table.sides:  # The winner and the loser are all that a row says of its two systems.
            named_by, words = [*columns.roles["best"], *columns.roles["worst"]], ()
        systems = [*map(rows.throughout, fixed)] if fixed else [*map(rows.column, named_by)]

        def read(name: str) -> list[int | None]:
            texts = rows.column(name)
            filled = [*map(cache(lambda text: is_filled(text, words)), texts)]
            cells = filtered(zipped(rows.places, texts, zipped(*systems)), filled)
            found = iter(choices_in(cells, fixed or named_by, words))
            return [next(found) if has_choice else None for has_choice in filled]

        choices = {column.question: read(column.name) for column in answers}
        if "winner" not in columns.roles and (worst := columns.roles.get("worst")):
            [best] = choices.values()
            for at, loser in enumerate(read(worst[0])):
                if loser is not None and "best" in columns.roles and best[at] not in (None, -loser):
                    raise InputError(
                        f"{rows.places[at]}: the best and the worst of two systems are the same."
                    )
                best[at] = best[at] if loser is None else -loser
        for question, own in choices.items():
            self.questions[question] = own.count(None) < len(own) or self.questions.get(question, False)

        @cache  # A million rows share a few answers.
        def grades_of(*made: int | None) -> Grades:
            return {key: choice for key, choice in zip(choices, made, strict=True) if choice is not None}

        grades = [*map(grades_of, *choices.values())]
        for at in compress(range(len(grades)), map(eq, *systems)):
            self.table.left_out.update(["a system against itself"] * bool(grades[at]))
            grades[at] = NO_GRADES
        given = _given(rows, answers[0]) | {"screen": rows.column(ROW_COLUMN), "grades": grades}
        self._add_rows(rows, [given | {"system": side} for side in systems])

    def _add_rows(self, rows: CountedRows, sides: Sequence[Mapping[str, Sequence[Any]]]) -> None:
        """Add a `GradeRow` wherever a row of the table has grades for one of the texts that it is about.

        `sides` has an entry for each of those texts, with the rows' grades and their cells by role.
        """
        sides = [
            {**side, "where": rows.places, "status": rows.statuses, "row": rows.numbers} for side in sides
        ]
        names = [name for name in ROW_FIELDS if name in sides[0]]
        cells = {name: _in_turn([side[name] for side in sides]) for name in names}
        answered = filtered(records_like(BLANK_ROW, **cells), cells["grades"])
        cells = {name: column(answered, name) for name in names}
        required = ("judge", "item") if "item" in cells else ("judge", "set", "system")
        for role in filter(cells.__contains__, NAMING_ROLES):
            cells[role] = self._ids(role, cells[role], cells["where"], is_required=role in required)
        if "comment" in cells:
            cells["comment"] = [*map(cache(_comment), cells["comment"])]
        self.parts.append(records_like(BLANK_ROW, **cells))

    def _ids(self, role: str, texts: Sequence[str], places: Sequence[str], *, is_required: bool) -> list[str]:
        known = self.ids[role]
        for text, where in zip(texts, places, strict=True):
            if text not in known:
                whole = storable(text).strip()
                known[text] = set_key(whole) if role in ("set", "item") else checked_id(where, whole)
                if role in ("judge", "set", "system"):
                    self.spellings.check(where, role, known[text])
        ids = [*map(known.__getitem__, texts)]
        if is_required and "" in ids:
            raise InputError(f"{places[ids.index('')]}: “{role}” is missing or empty.")
        return ids

    def _grade(self, where: str, column: AnswerColumn, text: str, columns: JudgedColumns) -> float | str:
        labels = tuple(self.table.levels) or self.labels.get(column.question, ())
        if (grade := grade_in(text, labels)) is None:
            expected = f"a number or one of {', '.join(labels)}" if labels else "a number"
            raise QuestionError(
                f"{where}: {quoted(column.name)} must be {expected}, not {quoted(text)}. "
                f"It has {named(columns.samples[column.name])}.",
                advice="If those words are the grades, list them from the lowest up: --map levels=WORD,WORD",
                argument="mapping={'levels': [LOWEST, …, HIGHEST]}, if those words are the grades",
            )
        if "," in text and IN_THOUSANDS.fullmatch(text):
            self.table.in_thousands.setdefault(column.question, (where, text))
        return grade


def _given(rows: CountedRows, about: AnswerColumn) -> dict[str, Sequence[Any]]:
    """Return, by role, what each row says of who answered in this column, and about what."""
    in_cells = {role: rows.joined(names) for role, names in about.cells.items()}
    return in_cells | {role: rows.throughout(name) for role, name in about.names.items()}


def _in_turn(columns: Sequence[Sequence[Any]]) -> Sequence[Any]:
    """Merge columns into one, which has the first cell of each, then the second of each, and so on."""
    return [*chain.from_iterable(zip(*columns, strict=True))]


def _comment(text: str) -> str:
    return "" if is_missing(comment := storable(text)) else comment
