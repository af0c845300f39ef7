"""A table of judgements, collected anywhere, as the data of a report."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grading.kinds import JUDGING_KINDS, JudgingKind
from grading.kinds.base import TableCell
from grading.kinds.rank import Rank
from grading.measures.data import Item, Person, Scorer, StudyData, Summary
from grading.questions import Question, Scale
from grading.questions.base import plain_number
from grading.questions.levels import implied_values
from grading.report.assemble import assemble_report
from grading.report.load.exports import Bundle, JudgedTable, read_export
from grading.report.load.scales import (
    ALL,
    LABELS,
    Ends,
    compared_question,
    direction,
    graded_question,
    numbers_for,
)
from grading.report.structure import Report
from grading.terms import Judgement, ParticipantKind, Status
from ordering.corpus import Choice, InputError, QuestionError
from ordering.formats.inputs.files import AnyPath
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments import grades
from ordering.formats.judgments.grades import GradeRow
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import Roles
from ordering.output.phrases import counted, listed

# Every two are compared, so the time that a report takes grows with the square of their number.
MOST_SYSTEMS = 200
# So many judgements that each use every number once, in several ways, are no accident.
TELLING_SCREENS, TELLING_ORDERS = 10, 3


@dataclass(frozen=True, slots=True)
class Meaning:
    """What a table's numbers mean. `scale` and `better` go by question, with "" for all the others."""

    scale: Mapping[str, Ends] = field(default_factory=dict)
    better: Mapping[str, str] = field(default_factory=dict)
    ranks: bool = False
    model_judges: Collection[str] = ()


def table_report(
    source: AnyPath | Rows,
    *,
    questions: Sequence[str] = (),
    scale: Ends | Mapping[str, Ends] | None = None,
    better: str | Mapping[str, str] | None = None,
    ranks: bool = False,
    model_judges: Collection[str] = (),
    mapping: Roles | None = None,
    language: str = "en",
) -> Report:
    meaning = Meaning(_by_question(scale), _by_question(better), ranks, model_judges)
    table = read_table(
        source, questions=questions, mapping=mapping or {}, language=language, model_judges=model_judges
    )
    if absent := [
        name for name in questions if name not in table.questions and len(table.questions) < len(questions)
    ]:
        raise InputError(f"{table.name}: there are no grades in a column {quoted(absent[0])}.")
    return assemble_report(table_data(table, meaning))


def read_table(
    source: AnyPath | Rows,
    *,
    questions: Sequence[str] = (),
    mapping: Roles,
    language: str,
    model_judges: Collection[str],
) -> JudgedTable:
    """Read a study's own export by its known layout, and any other table by the names of its columns."""
    mapping = {**mapping, **({"questions": list(questions)} if questions else {})}
    table = JudgedTable(grades.name_of(source))
    with grades.opened(source, language) as files:
        bundle = Bundle.among(files) if isinstance(files, list) else None
        grids = grades.grids_of([bundle.answers] if bundle else files, mapping, LABELS, table)
        if not (len(grids) == 1 and read_export(table, grids[0], mapping)):
            # A table of one model's grades needs no column for the judge.
            sole_judge = min(model_judges) if len(model_judges) == 1 else ""
            grades.fill_table(table, grids, mapping, LABELS, sole_judge)
        if bundle:
            bundle.complete(table)
    return table


def _by_question(given: Any) -> dict[str, Any]:
    return dict(given) if isinstance(given, Mapping) else {} if given is None else {ALL: given}


def table_data(table: JudgedTable, meaning: Meaning) -> StudyData:
    """Rows that name one item are one text, which several systems may share."""
    if unknown := [key for key in (*meaning.scale, *meaning.better) if key not in (ALL, *table.questions)]:
        raise InputError(
            f"{table.name} has no question {quoted(unknown[0])}. It has {listed(table.questions)}."
        )
    systems = sorted({row.system for row in table.rows} - {""})
    if len(systems) > MOST_SYSTEMS:
        raise QuestionError(
            f"{table.name} names {len(systems):,} systems, and a report compares at most {MOST_SYSTEMS}.",
            advice="If that column names single texts, give it as --item.",
            argument="mapping={'item': NAME}, if that column names single texts",
        )
    people = _people(table, meaning.model_judges)
    texts = _Texts(table.rows, systems, [person.name for person in people])
    kind = JUDGING_KINDS[Rank.name] if meaning.ranks and table.kind.judges_alone else table.kind
    questions = _questions(table, meaning, kind, texts)
    judgements = kind.judgements(texts.cells(table, meaning, kind, questions))
    if not kind.judges_alone and not (systems and any(each.items[1:] for each in judgements)):
        raise QuestionError(
            f"{table.name}: no judge has ranked two systems of one set.",
            advice="--ranks needs the columns set, system and judge, with a row for each system.",
        )
    left_out = [f"{counted(count, 'row')} marked as {reason}" for reason, count in table.left_out.items()]
    return StudyData(
        name=table.name,
        task=kind.name,
        questions=questions,
        summaries=[Summary(*key) for key in texts.summaries],
        systems=systems,
        items=texts.items,
        people=people,
        judgements=judgements,
        scorers=_scorers(table, systems, texts.summaries),
        tally=Counter((kind.name, _status(each, people[each.judge])) for each in judgements),
        sampled=table.sampled,
        interim=table.interim,
        left_out=f"Left out of every figure: {listed(left_out)}." if left_out else "",
        notes=table.notes,
    )


class _Texts:
    """The summaries and items that a table's rows name, and the row of each answer about one."""

    def __init__(self, rows: list[GradeRow], system_names: list[str], judge_names: list[str]) -> None:
        systems, judges = (
            {name: place for place, name in enumerate(names)} for names in (system_names, judge_names)
        )
        self.summaries: dict[tuple[str, str], int] = {}
        self.items: list[Item] = []
        # By judge, item, screen and whether it is a repeat.
        self.answers: dict[tuple[int, int, str, bool], GradeRow] = {}
        places: dict[tuple[int, str], int] = {}
        for row in rows:
            summary = self.summaries.setdefault((row.set or row.item, row.summary), len(self.summaries))
            place = places.setdefault((summary, row.item or row.system), len(places))
            if place == len(self.items):
                self.items.append(Item(summary, [], "random" in row.control, "human" in row.control))
            if row.system and systems[row.system] not in self.items[place].systems:
                self.items[place].systems.append(systems[row.system])
            key = (judges[row.judge], place, row.screen, row.status == Status.REPEAT)
            if (earlier := self.answers.setdefault(key, row)).grades != row.grades:
                raise InputError(
                    f"{row.where}: judge {row.judge} graded item {row.item} differently at {earlier.where}. "
                    "An item is one text: if these are two, leave out the column “item”."
                )

    def cells(
        self, table: JudgedTable, meaning: Meaning, kind: JudgingKind, questions: Mapping[str, Question]
    ) -> list[TableCell]:
        readers = {key: _number_reader(table, meaning, kind, each) for key, each in questions.items()}
        return [
            TableCell(
                judge,
                item,
                (self.items[item].summary, screen),
                {key: readers[key](grade) for key, grade in row.grades.items()},
                repeat,
            )
            for (judge, item, screen, repeat), row in self.answers.items()
        ]

    def look_like_ranks(self, key: str) -> bool:
        """Taken as grades, ranks would turn the verdict upside down."""
        screens = defaultdict(list)
        for (judge, item, _, repeat), row in self.answers.items():
            if not repeat and isinstance(grade := row.grades.get(key), int | float):
                screens[judge, self.items[item].summary].append(grade)
        if max(map(len, screens.values()), default=0) < 2:
            return False
        if re.search(r"(?<![a-z])rank(s|ing)?(?![a-z])", key.lower()):
            return True
        orders = {tuple(values) for values in screens.values()}
        first = int(min(map(min, orders)))
        uses_each_once = (
            len(each) > 2 and sorted(each) == list(range(first, first + len(each))) for each in orders
        )
        return len(screens) >= TELLING_SCREENS and len(orders) >= TELLING_ORDERS and all(uses_each_once)


def _questions(table: JudgedTable, meaning: Meaning, kind: JudgingKind, texts: _Texts) -> dict[str, Question]:
    if not kind.judges_alone:
        return {key: compared_question(table, key) for key in table.questions}
    for key in table.questions:
        if not table.is_export and not {key, ALL} & {*meaning.better} and texts.look_like_ranks(key):
            raise _may_be_ranks(table.name, key, meaning.better)
    return {key: graded_question(table, key, meaning.scale, meaning.better) for key in table.questions}


def _number_reader(
    table: JudgedTable, meaning: Meaning, kind: JudgingKind, question: Question
) -> Callable[[Any], float]:
    """Make the function that turns a cell, which may be a level's label, into the value that is stored."""
    if kind.judges_alone and isinstance(question, Scale):
        numbers = numbers_for(question)
        return lambda grade: plain_number(numbers.get(grade, grade))
    labels = table.levels or LABELS.get(question.key, ())
    places = dict(zip(labels, implied_values(labels), strict=True))
    # A study's own ranks and choices run one way only.
    sign = (
        -1 if kind is not table.kind and direction(question.key, meaning.better, "lower") == "higher" else 1
    )
    return lambda grade: plain_number(sign * places.get(grade, grade))


def _may_be_ranks(name: str, key: str, better: Mapping[str, str]) -> QuestionError:
    as_grades = {"better": {**better, key: "higher"}}
    return QuestionError(
        f"{name}: the values of {quoted(key)} look like ranks.",
        [
            Choice(label="Ranks: the lowest is best", option="--ranks", arguments={"ranks": True}),
            Choice(label="Grades: higher is better", option="--better higher", arguments=as_grades),
        ],
        advice="If the lowest is best, give --ranks. If they are grades, say which end is better: "
        "--better higher or --better lower.",
    )


def _people(table: JudgedTable, models: Collection[str]) -> list[Person]:
    names = sorted({row.judge for row in table.rows})
    if unknown := [name for name in models if name not in names]:
        raise InputError(f"{table.name} has no judge {quoted(unknown[0])}. Its judges are {listed(names)}.")
    excluded = {row.judge for row in table.rows if row.status == Status.EXCLUDED}
    kinds = {row.judge: ParticipantKind.SIMULATED for row in table.rows if row.simulated}
    kinds |= dict.fromkeys([*models, *(row.judge for row in table.rows if row.model)], ParticipantKind.MODEL)
    return [Person(name, name in excluded, kinds.get(name, ParticipantKind.PERSON)) for name in names]


def _status(judgement: Judgement, judge: Person) -> Status:
    if judge.excluded or judge.kind == ParticipantKind.MODEL:
        return Status.EXCLUDED if judge.excluded else Status.MODEL
    return Status.REPEAT if judgement.repeat else Status.COUNTED


def _scorers(
    table: JudgedTable, systems: list[str], summaries: Mapping[tuple[str, str], int]
) -> list[Scorer]:
    scorers: dict[tuple[str, str], Scorer] = {}
    places = {name: place for place, name in enumerate(systems)}
    for score in table.scores:
        if (key := (score.metric, score.question)) not in scorers:
            blank = np.full((len(systems), len(summaries)), np.nan)
            scorers[key] = Scorer(score.metric, blank, score.better, score.question)
        if score.system in places and (score.set, score.summary) in summaries:
            scorers[key].values[places[score.system], summaries[score.set, score.summary]] = score.value
    return list(scorers.values())
