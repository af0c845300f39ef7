"""Lay out one participant's answers, so that a researcher can see what lies behind a flag."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from grading.design.checks import Check, checks_in
from grading.design.counting import count
from grading.kinds import JUDGING_KINDS
from grading.models import Answer, Assignment, CheckAnswer, Item, Participant, Study
from grading.people.conduct import empty_items, needs_no_reading
from grading.people.flags import FASTEST_MS_PER_WORD
from grading.work.checks import better_side


@dataclass
class Verdict:
    """A `Verdict` is what one answer says of one item."""

    answer: Answer
    item: Item
    made_by: str
    # For each of the study's questions. Empty where the screen did not ask it.
    values: list[str]
    is_rushed: bool


@dataclass
class AssignmentRow:
    assignment: Assignment
    status: str
    verdicts: list[Verdict]


def in_words(study: Study, answer: Answer, item_id: int) -> list[str]:
    kind = JUDGING_KINDS.get(answer.task.kind)
    return [
        kind.in_words(answer.values[question.key], question, answer.task.item_ids.index(item_id))
        if kind and question.key in answer.values
        else ""
        for question in study.asked
    ]


def makers_of(item_ids: Collection[int]) -> dict[int, str]:
    """Name the controls that each item is, and the systems that made it."""
    names: dict[int, list[str]] = {}
    rows = Item.objects.filter(id__in=item_ids).values_list(
        "id", "human_control", "random_control", "credits__system__name"
    )
    for item_id, human, random, system in sorted(rows):
        own = names.setdefault(item_id, ["Human control"] * human + ["Random control"] * random)
        own += filter(None, [system])
    return {item_id: ", ".join(own) for item_id, own in names.items()}


def assignment_rows(participant: Participant, assignments: Iterable[Assignment]) -> list[AssignmentRow]:
    study, listed = participant.study, {assignment.id: assignment for assignment in assignments}
    counted = count(study, Assignment.objects.filter(block__in=[each.block_id for each in listed.values()]))
    given = Answer.objects.filter(task__assignment__in=listed, task__kind__in=JUDGING_KINDS)
    answers = [] if participant.withdrawn else list(given.current().select_related("task").order_by("task"))
    items = Item.objects.defer("sentences").in_bulk(
        {key for answer in answers for key in answer.task.item_ids}
    )
    makers = makers_of(items)
    verdicts, empty = defaultdict(list), empty_items(study)
    for answer in answers:
        fastest = listed[answer.task.assignment_id].block.words * FASTEST_MS_PER_WORD
        is_timed = not (answer.revision or answer.skipped or needs_no_reading(answer.task.item_ids, empty))
        is_rushed = is_timed and answer.ms is not None and answer.ms < fastest
        for item in map(items.__getitem__, answer.task.item_ids):
            verdict = Verdict(answer, item, makers[item.id], in_words(study, answer, item.id), is_rushed)
            verdicts[answer.task.assignment_id].append(verdict)
    return [
        AssignmentRow(each, counted[key].status, verdicts[key])
        for key, each in listed.items()
        if key in counted
    ]


@dataclass
class CheckRow:
    answer: CheckAnswer
    check: Check
    # For each of the study's questions. Where texts were compared, it speaks of the better one.
    values: list[str]


def check_rows(participant: Participant) -> list[CheckRow]:
    study, checks = participant.study, checks_in(participant.study.checks)
    answers = [] if participant.withdrawn else participant.check_answers.exclude(answered=None)
    rows = []
    for answer in sorted(answers, key=lambda each: each.number):
        place = better_side(participant, answer.number)
        values = [
            study.judging.in_words(answer.values[each.key], each, place) if each.key in answer.values else ""
            for each in study.asked
        ]
        rows.append(CheckRow(answer, checks[answer.number], values))
    return rows
