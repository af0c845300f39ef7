"""Load a table of judgements, collected anywhere, as the data of a report."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from grading.bulk import without_garbage_collection
from grading.kinds import JudgingKind
from grading.measures.data import JudgedItem, JudgedSummary, Person, Scorer, StudyData
from grading.questions import Graded, Question, Scale
from grading.questions.base import plain_number
from grading.questions.graded import is_unscaled, pointing
from grading.questions.levels import implied_values
from grading.report.assemble import assemble_report
from grading.report.load import mqm, scales
from grading.report.load.best_worst import read_best_worst
from grading.report.load.exports import KINDS_IN_TABLES, Bundle, JudgedTable, read_export
from grading.report.load.scales import ALL, LABELS, Ends, for_each_question
from grading.report.load.texts import REPEATED, TextIndex
from grading.report.structure import Report
from grading.terms import Judgement, ParticipantKind, Status
from ordering.columnar import column, filtered
from ordering.corpus import InputError, OfferedChoice, QuestionError
from ordering.formats.inputs.files import AnyPath
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments import sources
from ordering.formats.judgments.choices import with_plain_ends
from ordering.formats.judgments.grades import fill_table
from ordering.formats.judgments.names import ADDED_COLUMNS
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import IGNORE, Roles, matching
from ordering.output.phrases import counted, listed

# Every two are compared, so the time that a report takes grows with the square of their number.
MOST_SYSTEMS = 200
MOST_COLUMNS_NAMED = 200


@dataclass(frozen=True, slots=True)
class Meaning:
    """A `Meaning` holds all that a user can say about a table, on the site, in a command or from Python."""

    # The columns of answers, the primary one first.
    questions: Sequence[str] = ()
    mapping: Roles = field(default_factory=dict)
    # These two go by question, with "" for all the others.
    scale: Mapping[str, Ends] = field(default_factory=dict)
    better: Mapping[str, str] = field(default_factory=dict)
    ranks: bool = False
    model_judges: Collection[str] = ()
    # Which answer counts where a judge gave two: a key of `REPEATED`.
    repeated: str = ""


@without_garbage_collection()
def table_report(source: AnyPath | Rows, *, language: str = "en", **meaning: Any) -> Report:
    """Report on a table. `scale` and `better` may each be one value, for all the questions."""
    for name in ("scale", "better"):
        meaning[name] = for_each_question(meaning.get(name))
    return assemble_report(data_in(source, Meaning(**meaning), language))


def data_in(source: AnyPath | Rows, meaning: Meaning, language: str) -> StudyData:
    """Read a table and let go of its rows, so that the report can use their memory."""
    table = JudgedTable(sources.name_of(source))
    read_into(table, source, meaning, language)
    return table_data(table, meaning)


@without_garbage_collection()
def read_into(table: JudgedTable, source: AnyPath | Rows, meaning: Meaning, language: str) -> None:
    """Read a study's own export by its known layout, and any other table by its columns' roles.

    After an error, the table still has the columns that were met.
    """
    mapping = {
        **with_plain_ends(meaning.mapping),
        **({"questions": meaning.questions} if meaning.questions else {}),
    }
    with sources.opened(source, language) as files:
        bundle = Bundle.among(files) if isinstance(files, list) else None
        wanted = [*LABELS, *(name for names in mapping.values() for name in names)]
        errors = mqm.unquoted_grid(files[0]) if isinstance(files, list) and len(files) == 1 else None
        grids = (
            [errors]
            if errors
            else sources.grids_of([bundle.answers] if bundle else files, wanted, table.unread)
        )
        if not any(read(table, grids, mapping) for read in (read_export, mqm.read_mqm, read_best_worst)):
            fill_table(table, grids, mapping, LABELS)
        if bundle:
            bundle.complete(table)
    if not table.names_judges and len(meaning.model_judges) == 1:  # One model's grades need no column for it.
        table.rows = [replace(row, judge=min(meaning.model_judges)) for row in table.rows]
        table.names_judges = True
    answered = [*table.questions, *(each.name for each in table.fields if each.role and each.is_filled)]
    if absent := [name for name in meaning.questions if not matching(name, answered)]:
        raise InputError(f"{table.name}: there are no grades in a column {quoted(absent[0])}.")


@without_garbage_collection()
def table_data(table: JudgedTable, meaning: Meaning) -> StudyData:
    systems = sorted({*column(table.rows, "system")} - {""})
    _check(table, meaning, systems)
    kind = KINDS_IN_TABLES["ranks"] if meaning.ranks and table.kind.judges_alone else table.kind
    texts = TextIndex(table.rows, systems, meaning.repeated, has_screens=not kind.judges_alone)
    people = _people(table, texts, meaning.model_judges)
    questions = _questions(table, meaning, kind, texts)
    readers = {key: _value_reader(table, meaning, kind, each) for key, each in questions.items()}

    @cache
    def values_of(*grades: tuple[str, float | str]) -> dict[str, Any]:
        return {key: readers[key](grade) for key, grade in grades if key in readers}

    judgements = kind.judgements(texts.cells(lambda grades: values_of(*grades.items())))
    if not kind.judges_alone and not (systems and any(each.items[1:] for each in judgements)):
        raise QuestionError(
            f"{table.name}: no judge has ranked two systems of one set.",
            advice="--ranks needs the columns set, system and judge, with a row for each system.",
        )
    left_out = [f"{counted(count, 'row')} marked as {reason}" for reason, count in table.left_out.items()]
    left_out += [f"{quoted(name)}, which is no table of judgements" for name in table.unread]
    return StudyData(
        name=table.name,
        task=kind.name,
        questions=questions,
        summaries=texts.summaries,
        systems=systems,
        items=_items_with_texts(table, texts, pointing(questions.values()), judgements),
        people=people,
        judgements=judgements,
        scorers=_scorers(table, systems, texts.summaries),
        tally=_tally(kind, judgements, people),
        sampled=table.sampled,
        names_judges=table.names_judges,
        interim=table.interim,
        reading=_reading(table, kind, texts, len(systems), people),
        left_out=f"Left out of every figure: {listed(left_out)}." if left_out else "",
        notes=[*table.notes, *[str(table.offer)] * bool(table.offer)],
        warnings=table.warnings,
        part_noun=table.part_noun,
    )


def _items_with_texts(
    table: JudgedTable, texts: TextIndex, marking: Sequence[Graded], judgements: Sequence[Judgement]
) -> Sequence[JudgedItem]:
    """Return the items with any texts that came with the table, and mark those that were empty outputs."""
    if not table.texts and not marking:
        return texts.items
    items = list(texts.items)
    for place, row in texts.answered_items():
        text = table.texts.get((row.set, row.summary, row.item or row.system))
        # Only a study's own export says that its judges were shown an empty output as a failure.
        items[place].text, items[place].is_empty = text or "", text == "" and not table.read_as
    for question in marking:
        for each in (each for each in judgements if question.key in each.values):
            items[each.items[0]].is_empty |= question.is_for_empty_output(each.values[question.key])
    return items


def has_no_scale(table: JudgedTable, key: str) -> bool:
    """Tell whether the table itself declares that a question's answers are marks or options."""
    return is_unscaled(table.declared.get(key))


def _check(table: JudgedTable, meaning: Meaning, systems: list[str]) -> None:
    if unknown := [key for key in (*meaning.scale, *meaning.better) if key not in (ALL, *table.questions)]:
        raise InputError(
            f"{table.name} has no question {quoted(unknown[0])}. It has {listed(table.questions)}."
        )
    for key in table.questions:
        is_told = {key, key if table.questions[1:] else ALL} & {*meaning.scale, *meaning.better}
        if has_no_scale(table, key) and (meaning.ranks or is_told):
            raise InputError(
                f"{table.name}: {quoted(key)} is on no scale, so it takes no scale, direction or ranks."
            )
    if table.kind.is_picked and "lower" in meaning.better.values():
        raise QuestionError(
            f"{table.name} holds {table.holds}, which have no lower end.",
            advice="If its column names the worse of the two, give it as --map worst=COLUMN.",
            argument="mapping={'worst': NAME}, if its column names the worse of the two",
        )
    if meaning.repeated not in ("", *REPEATED):
        raise InputError(
            f"Of two answers, the “first” or the “last” can count, not {quoted(meaning.repeated)}."
        )
    # Only a study's controls have no system. Data frames blank names such as “None” and “NA”.
    is_no_control = [not control for control in column(table.rows, "control")]
    for role, rows in (("set", table.rows), ("system", filtered(table.rows, is_no_control))):
        if any(names := column(rows, role)) and not all(names):
            raise InputError(
                f"{rows[names.index('')].where}: “{role}” is empty, though other rows name theirs. Fill it "
                "in, or leave the row out."
            )
    if len(systems) > MOST_SYSTEMS:
        too_many = (
            f"{table.name} names {len(systems):,} systems, and a report compares at most {MOST_SYSTEMS}."
        )
        if table.kind.is_picked:
            raise InputError(too_many)
        raise QuestionError(
            too_many,
            advice="If that column names single texts, give it as --item.",
            argument="mapping={'item': NAME}, if that column names single texts",
        )


def _reading(
    table: JudgedTable, kind: JudgingKind, texts: TextIndex, systems: int, people: list[Person]
) -> str:
    """Say in a line how the table was read."""
    sets = counted(len({*column(texts.summaries, "set")}), "set")
    who = counted(len(people), "judge") if table.names_judges else "no named judges"
    reasons = Counter({f"marked as {status}": count for status, count in table.left_out.items()})
    reasons["repeating another"] = texts.repeating
    excluded, their_repeats = texts.used_of({each.name for each in people if each.excluded})
    reasons["from excluded judges"] = excluded
    rows_used, repeats = texts.used + table.continued - excluded, texts.repeats - their_repeats
    reasons["with no answer"] = table.size - rows_used - reasons.total()
    why = listed([f"{count:,} {reason}" for reason, count in reasons.items() if count > 0])
    left_out = f"{table.size - rows_used:,} left out ({why})" if why else "none left out"
    unused = [
        quoted(each.name)
        for each in table.fields
        if each.role in ("", IGNORE) and each.name not in ADDED_COLUMNS
    ]
    used = f"{counted(rows_used, 'row')} used" + f" ({repeats:,} only as repeats)" * bool(repeats)
    sentences = [
        f"The table was read as {table.read_as or kind.in_tables}: {sets}, "
        f"{counted(systems, 'system')} and {who}, with {used} and {left_out}."
    ]
    if table.sides:
        sentences.append(
            f"The first side is {quoted(table.sides[0])}, and the second {quoted(table.sides[1])}."
        )
    if unused:
        sentences.append(f"Columns that were not used: {', '.join(unused[:MOST_COLUMNS_NAMED])}.")
    return " ".join(sentences)


def _questions(
    table: JudgedTable, meaning: Meaning, kind: JudgingKind, texts: TextIndex
) -> dict[str, Question]:
    if not kind.judges_alone:
        return {key: scales.compared_question(table, key) for key in table.questions}
    for key in table.questions:
        columns = [each.name for each in table.fields if each.role == key]
        if not table.is_export and not {key, ALL} & {*meaning.better} and texts.look_like_ranks(key, columns):
            raise _may_be_ranks(table.name, key, meaning.better)
    return {
        key: table.declared[key]
        if has_no_scale(table, key)
        else scales.graded_question(table, key, meaning.scale, meaning.better)
        for key in table.questions
    }


def _value_reader(
    table: JudgedTable, meaning: Meaning, kind: JudgingKind, question: Question
) -> Callable[[Any], Any]:
    """Make the function that turns a cell, which may be a level's label, into the value that is stored."""
    if has_no_scale(table, question.key):
        return json.loads
    if kind.judges_alone and isinstance(question, Scale):
        numbers = scales.numbers_for(question)
        return lambda grade: plain_number(numbers.get(grade, grade))
    labels = table.levels or LABELS.get(question.key, ())
    places = dict(zip(labels, implied_values(labels), strict=True))
    # Choices, and a study's own ranks, run one way only.
    is_fixed = table.kind.is_picked or (table.is_export and kind is table.kind)
    sign = 1 if is_fixed or scales.direction(question.key, meaning.better, "lower") == "lower" else -1
    return lambda grade: plain_number(sign * places.get(grade, grade))


def _may_be_ranks(name: str, key: str, better: Mapping[str, str]) -> QuestionError:
    as_grades = {"better": {**better, key: "higher"}}
    return QuestionError(
        f"{name}: the values of {quoted(key)} look like ranks.",
        [
            OfferedChoice(label="Ranks: the lowest is best", option="--ranks", arguments={"ranks": True}),
            OfferedChoice(label="Grades: higher is better", option="--better higher", arguments=as_grades),
        ],
        advice="If the lowest is best, give --ranks. If they are grades, say which end is better: "
        "--better higher or --better lower.",
    )


def _people(table: JudgedTable, texts: TextIndex, models: Collection[str]) -> list[Person]:
    names = texts.judges
    if unknown := [name for name in models if name not in names]:
        raise InputError(f"{table.name} has no judge {quoted(unknown[0])}. Its judges are {listed(names)}.")
    judges = column(table.rows, "judge")
    marked = {each for each in zip(judges, column(table.rows, "status"), strict=True) if each[1] != "counted"}
    excluded = {judge for judge, status in marked if status == Status.EXCLUDED}
    kinds = dict.fromkeys(compress(judges, column(table.rows, "simulated")), ParticipantKind.SIMULATED)
    kinds |= dict.fromkeys(
        [*models, *(judge for judge, status in marked if status == Status.MODEL)], ParticipantKind.MODEL
    )
    return [Person(name, name in excluded, kinds.get(name, ParticipantKind.PERSON)) for name in names]


def _tally(
    kind: JudgingKind, judgements: Sequence[Judgement], people: list[Person]
) -> Counter[tuple[str, str]]:
    apart = [
        Status.EXCLUDED if each.excluded else Status.MODEL if each.kind == ParticipantKind.MODEL else None
        for each in people
    ]
    usual = (Status.COUNTED, Status.REPEAT)
    given = zip(column(judgements, "judge"), column(judgements, "repeat"), strict=True)
    return Counter((kind.name, apart[judge] or usual[repeat]) for judge, repeat in given)


def _scorers(table: JudgedTable, systems: list[str], found: Sequence[JudgedSummary]) -> list[Scorer]:
    summaries = {(each.set, each.key): place for place, each in enumerate(found)} if table.scores else {}
    scorers: dict[tuple[str, str], Scorer] = {}
    places = {name: place for place, name in enumerate(systems)}
    for score in table.scores:
        if (key := (score.metric, score.question)) not in scorers:
            blank = np.full((len(systems), len(summaries)), np.nan)
            scorers[key] = Scorer(score.metric, blank, score.better, score.question)
        if score.system in places and (score.set, score.summary) in summaries:
            scorers[key].values[places[score.system], summaries[score.set, score.summary]] = score.value
    return list(scorers.values())
