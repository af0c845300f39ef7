"""Grades collected elsewhere become a closed study, on which the ordinary report works."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.urls import reverse

from grading.models import (
    Answer,
    Assignment,
    AssignmentState,
    Block,
    Credit,
    Item,
    Kind,
    Participant,
    Study,
    StudyState,
    Task,
)
from grading.questions import QUESTIONS
from ordering.corpus import InputError
from ordering.formats.grades import GradeRow, read_grades
from ordering.imports import uploads
from ordering.imports.anchors import SummaryName, find_summaries, find_systems
from ordering.imports.writing import Writer, importing
from ordering.models import KEY_LENGTH, JobPart, Ordering, Summary, System
from ordering.phrases import counted

RENAMABLE_COLUMNS = ("set", "system", "judge")
UNNAMED_SYSTEM = "unnamed"
BLOCKS_AT_ONCE = 100

Grades = dict[str, int]


@dataclass
class GradedItem:
    systems: set[str] = field(default_factory=set)
    grades: dict[str, Grades] = field(default_factory=dict)  # by judge


Table = dict[SummaryName, list[GradedItem]]


def import_part(part: JobPart) -> None:
    """The job's arguments are `name`, `columns`, and the `question` that the column `column` answers."""
    with importing(part) as writer, uploads.unpacked(part.job) as (path,):
        table = _tabulate(_read(path, part.job.args))
        items = [item for graded in table.values() for item in graded]
        study = _create_study(writer, part.job.args["name"] or path.stem[:KEY_LENGTH], items)
        names = {name: set().union(*(item.systems for item in graded)) for name, graded in table.items()}
        systems = find_systems(writer, set().union(*names.values()))
        summaries = find_summaries(writer, names)
        judges = _create_judges(writer, study, items)
        writer.create(Study.systems.through(study=study, system=system) for system in systems.values())
        blocks = _create_blocks(writer, study, table, summaries)
        for start in range(0, len(blocks), BLOCKS_AT_ONCE):
            writer.progress = start / len(blocks)
            graded = _create_items(writer, blocks[start : start + BLOCKS_AT_ONCE], systems)
            _create_answers(writer, graded, judges)
        writer.finish(_outcome(items, judges, summaries.values()), reverse("study", args=[study.id]))


def _read(path: Path, args: Mapping[str, Any]) -> Iterator[tuple[GradeRow, Grades]]:
    asked = {name: name for name in QUESTIONS if name != args["question"]} | {
        args["column"]: args["question"]
    }
    labels = {column: QUESTIONS[question].levels for column, question in asked.items()}
    for row in read_grades(path, labels, columns=args["columns"]):
        yield row, {asked[column]: _level(row, column, asked[column]) for column in row.grades}


def _level(row: GradeRow, column: str, question: str) -> int:
    grade, highest = row.grades[column], len(QUESTIONS[question].levels)
    if grade.is_integer() and 1 <= grade <= highest:
        return int(grade)
    advice = "For any other scale, use `seriatim agreement`."
    if grade == highest + 1 and question == "grade":
        advice = "For five-point grades, say which question they answer, such as Q5 (--question q5)."
    raise InputError(
        f"{row.where}: “{column}” is {grade:g}, but {QUESTIONS[question].name} takes whole numbers "
        f"from 1 to {highest}. {advice}"
    )


def _tabulate(rows: Iterable[tuple[GradeRow, Grades]]) -> Table:
    """Rows that name one item are one ordering, which several systems may share."""
    table: defaultdict[SummaryName, defaultdict[str, GradedItem]] = defaultdict(
        lambda: defaultdict(GradedItem)
    )
    for row, grades in rows:
        item = table[SummaryName(row.set or row.item, row.summary)][row.item or row.system]
        item.systems.add(row.system or UNNAMED_SYSTEM)
        if item.grades.setdefault(row.judge, grades) != grades:
            raise InputError(
                f"{row.where}: judge {row.judge} has other grades for item {row.item} in an earlier row. "
                "An item is one ordering: if these are two, leave out the column “item”."
            )
    return {name: list(items.values()) for name, items in table.items()}


def _create_study(writer: Writer, name: str, items: list[GradedItem]) -> Study:
    if writer.collection.studies.filter(name=name).exists():
        raise InputError(f"The collection already has a study called {name}. Give these grades another name.")
    answered = {question for item in items for grades in item.grades.values() for question in grades}
    study = Study(
        collection=writer.collection,
        name=name,
        state=StudyState.CLOSED,
        imported=True,
        questions=[question for question in QUESTIONS if question in answered],
        annotators_per_summary=0,
        repairs=False,
        practice=False,
        controls=False,
    )
    writer.create([study])
    return study


def _create_judges(writer: Writer, study: Study, items: list[GradedItem]) -> dict[str, Participant]:
    names = sorted({judge for item in items for judge in item.grades})
    judges = {name: Participant(study=study, pseudonym=name, judges=True) for name in names}
    writer.create(judges.values())
    return judges


def _create_blocks(
    writer: Writer, study: Study, table: Table, summaries: Mapping[SummaryName, Summary]
) -> list[tuple[Block, list[GradedItem]]]:
    blocks = [
        Block(
            study=study,
            summary=summaries[name],
            document_set_id=summaries[name].document_set_id,
            kind=Kind.GRADE,
            rank=rank,
            places_left=0,
        )
        for rank, name in enumerate(table)
    ]
    writer.create(blocks)
    distinct = {summary.id for summary in summaries.values()}
    writer.create(Study.summaries.through(study=study, summary_id=summary_id) for summary_id in distinct)
    return list(zip(blocks, table.values(), strict=True))


def _create_items(
    writer: Writer, blocks: list[tuple[Block, list[GradedItem]]], systems: Mapping[str, System]
) -> list[tuple[Item, GradedItem]]:
    orderings = Ordering.objects.filter(summary__in=[block.summary_id for block, _ in blocks])
    orders = {row[:2]: row[2] for row in orderings.values_list("summary", "system__name", "order")}
    items = [
        (Item(block=block, order=orders.get((block.summary_id, min(graded.systems))) or []), graded)
        for block, graded_items in blocks
        for graded in graded_items
    ]
    writer.create(item for item, _ in items)
    writer.create(
        Credit(item=item, system=systems[name]) for item, each in items for name in sorted(each.systems)
    )
    return items


def _create_answers(
    writer: Writer, items: list[tuple[Item, GradedItem]], judges: Mapping[str, Participant]
) -> None:
    work: defaultdict[tuple[int, str], list[tuple[Item, Grades]]] = defaultdict(list)
    for item, graded in items:
        for judge, grades in graded.grades.items():
            work[item.block_id, judge].append((item, grades))
    assignments = [
        Assignment(participant=judges[judge], block_id=block_id, state=AssignmentState.DONE)
        for block_id, judge in work
    ]
    writer.create(assignments)
    tasks = [
        (Task(assignment=assignment, kind=Kind.GRADE, position=position, item=item, shown=item.order), grades)
        for assignment, answers in zip(assignments, work.values(), strict=True)
        for position, (item, grades) in enumerate(answers)
    ]
    writer.create(task for task, _ in tasks)
    writer.create(Answer(task=task, **grades) for task, grades in tasks)


def _outcome(items: list[GradedItem], judges: Mapping[str, Participant], summaries: Iterable[Summary]) -> str:
    grades = counted(sum(len(item.grades) for item in items), "grade")
    message = f"Imported {grades} of {counted(len(items), 'ordering')} by {counted(len(judges), 'judge')}."
    if lacking := sum(summary.placeholder for summary in summaries):
        message += (
            f" The text of {counted(lacking, 'summary')} was not found in the collection. "
            "Those grades count in the report all the same."
        )
    return message
