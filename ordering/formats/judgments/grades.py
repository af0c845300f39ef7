"""The one reader of judgements from elsewhere. It follows the roles that `columns` gives."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ordering.corpus import InputError, QuestionError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments import proposals
from ordering.formats.judgments.choices import choices_in, in_order_of_sides
from ordering.formats.judgments.columns import AnswerColumn, JudgedColumns, Labels, LackingError, grade_in
from ordering.formats.judgments.names import (
    FILE_COLUMN,
    GRADE,
    NAMING_ROLES,
    ROW_COLUMN,
    STEM_COLUMN,
)
from ordering.formats.judgments.reshaping import recognised
from ordering.formats.judgments.statuses import status_of, unknown_statuses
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

Cells = dict[str, str]


@dataclass(frozen=True, slots=True)
class GradeRow:
    """What one judge gave one text. Names that the table does not give are empty."""

    where: str
    judge: str
    set: str
    summary: str
    system: str
    item: str
    # Each is a number or the label of a level. Questions that were left blank are not here.
    grades: Mapping[str, float | str]
    status: str = "counted"
    # It tells apart a judge's screens for one summary.
    screen: str = ""
    comment: str = ""
    # Which of the table's rows this comes from, counted over all its files.
    row: int = 0
    # Only a study's own export has these.
    control: str = ""
    simulated: bool = False


@dataclass(slots=True)
class GradeTable:
    name: str
    rows: list[GradeRow] = field(default_factory=list)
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
    """Read every row that has an answer and a status that counts. The caller checks them against its scales.

    `labels` has the questions that are read without being asked for, each with the labels of its levels.
    """
    table.levels, labels = mapping.get("levels", ()), {GRADE: (), **labels}
    reader = _Reader(table, labels)
    for grid, columns, answers in _readable(table, grids, mapping, labels):
        rows = list(reader.counting(grid, columns.columns_of("status")))
        (reader.add_choices if columns.is_choice else reader.add_grades)(rows, columns, answers)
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
    """Give each table of judgements with its columns' roles. Other tables beside them are left out."""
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
    """Give a table in its plain shape, with its rows numbered, and the roles of its columns."""
    grid, layout = recognised(grid)
    if ROW_COLUMN not in grid.header:
        rows = [(at, [*cells, str(number)]) for number, (at, cells) in enumerate(grid.rows, table.size + 1)]
        grid = Grid(grid.where, [*grid.header, ROW_COLUMN], rows)
    table.size += len(list(grid.rows))
    by_column = zip(grid.header, zip(*(cells for _, cells in grid.rows), strict=True), strict=False)
    samples = {name: sampled(cells) for name, cells in by_column if name}
    return grid, JudgedColumns(grid.where, samples, mapping, labels, layout)


def _with_answers(columns: JudgedColumns) -> tuple[JudgedColumns, list[AnswerColumn]]:
    """Find the answers. A file's name or a row's number stands in for a name that no column can give."""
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
    if not _names_judges(columns, answers) and "items" in columns.mapping:  # a survey, with a row for each
        return _with_answers(columns.remapped({"judge": [ROW_COLUMN]}))
    return columns, answers


class _Reader:
    def __init__(self, table: GradeTable, labels: Labels) -> None:
        self.table, self.spellings = table, Spellings()
        self.labels = {question: tuple(each) for question, each in labels.items()}
        self.ids: dict[tuple[str, str], str] = {}
        self.questions: dict[str, bool] = {}  # whether each has an answer

    def counting(self, grid: Grid, statuses: list[str]) -> Iterator[tuple[str, Cells, str]]:
        """Give the place, the cells and the status of each row that counts."""
        for where, cells in grid.named_rows():
            if (status := status_of(cells, statuses)) in ("counted", "excluded", "repeat", "model"):
                yield where, cells, status
            else:
                self.table.left_out[status] += 1

    def add_grades(
        self, rows: list[tuple[str, Cells, str]], columns: JudgedColumns, answers: list[AnswerColumn]
    ) -> None:
        by_text: dict[str, list[AnswerColumn]] = {}
        for column in answers:
            by_text.setdefault(repr((column.names, column.cells)), []).append(column)
        # Systems that stand side by side were on one screen, unless a column says which rows belong together.
        is_a_screen = columns.columns_of("system")[1:] and {"screen", "summary"}.isdisjoint(columns.roles)
        for where, cells, status in rows:
            for about, *others in by_text.values():
                criterion, grades = storable(_joined(cells, about.cells.get("criterion", ()))), {}
                for column in (about, *others):
                    question, text = criterion or column.question, cells[column.name].strip()
                    is_answered = is_filled(text, self.table.levels)
                    self.questions[question] = is_answered or self.questions.get(question, False)
                    if is_answered:
                        grades[question] = self._grade(where, column, text, columns)
                if grades:
                    row = self._row(where, cells, status, about, grades)
                    self.table.rows.append(replace(row, screen=cells[ROW_COLUMN]) if is_a_screen else row)

    def add_choices(
        self, rows: list[tuple[str, Cells, str]], columns: JudgedColumns, answers: list[AnswerColumn]
    ) -> None:
        named_by, words = columns.columns_of("system"), columns.mapping.get("sides", ())
        named_by = named_by if words else in_order_of_sides(named_by)
        self.table.sides = (fixed := columns.mapping.get("systems")) or named_by
        if not self.table.sides:  # The winner and the loser are all that a row says of its two systems.
            named_by, words = [*columns.roles["best"], *columns.roles["worst"]], ()
        pairs = [fixed or [cells[name].strip() for name in named_by] for _, cells, _ in rows]

        def read(name: str) -> dict[int, int]:
            given = {at: row for at, row in enumerate(rows) if is_filled(row[1][name], words)}
            cells = [(where, cells[name].strip(), pairs[at]) for at, (where, cells, _) in given.items()]
            return dict(zip(given, choices_in(cells, fixed or named_by, words), strict=True))

        choices = {column.question: read(column.name) for column in answers}
        if "winner" not in columns.roles and (worst := columns.roles.get("worst")):
            [best], losers = choices.values(), {at: -choice for at, choice in read(worst[0]).items()}
            if at_odds := [
                at for at in losers if "best" in columns.roles and best.get(at, losers[at]) != losers[at]
            ]:
                raise InputError(
                    f"{rows[at_odds[0]][0]}: the best and the worst of two systems are the same."
                )
            best |= losers
        self.questions |= {
            question: bool(own) or self.questions.get(question, False) for question, own in choices.items()
        }
        for at, (where, cells, status) in enumerate(rows):
            grades: dict[str, float | str] = {
                question: own[at] for question, own in choices.items() if at in own
            }
            if grades and pairs[at][0] == pairs[at][1]:
                self.table.left_out["a system against itself"] += 1
            for system in pairs[at] if grades and pairs[at][0] != pairs[at][1] else ():
                row = self._row(where, cells, status, replace(answers[0], names={"system": system}), grades)
                self.table.rows.append(replace(row, screen=cells[ROW_COLUMN]))

    def _row(
        self, where: str, cells: Cells, status: str, about: AnswerColumn, grades: dict[str, float | str]
    ) -> GradeRow:
        given = {role: _joined(cells, names) for role, names in about.cells.items()} | {**about.names}
        judge, key, summary, system, item = (self._id(where, role, given) for role in NAMING_ROLES)
        screen, comment = given.get("screen", ""), storable(given.get("comment", ""))
        number = int(cells[ROW_COLUMN]) if cells[ROW_COLUMN].isdecimal() else 0
        comment = "" if is_missing(comment) else comment
        return GradeRow(where, judge, key, summary, system, item, grades, status, screen, comment, number)

    def _id(self, where: str, role: str, given: Mapping[str, str]) -> str:
        text = given.get(role, "")
        if (role, text) not in self.ids:
            shortened = set_key if role in ("set", "item") else lambda whole: checked_id(where, whole)
            self.ids[role, text] = shortened(storable(text).strip())
            if role in ("judge", "set", "system"):
                self.spellings.check(where, role, self.ids[role, text])
        required = ("judge", "item") if "item" in given else ("judge", "set", "system")
        if not self.ids[role, text] and role in required and role in given:
            raise InputError(f"{where}: “{role}” is missing or empty.")
        return self.ids[role, text]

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


def _joined(cells: Cells, names: Sequence[str]) -> str:
    return " / ".join([text for name in names if (text := cells[name].strip())])
