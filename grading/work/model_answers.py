"""Read a model's replies as answers, and store several at once.

A model takes no place. It gets an assignment with its first answer in a block, and each answer stands alone.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max

from grading.asking.reading import answer_in
from grading.kinds import KINDS
from grading.kinds.base import Screen, Text
from grading.models import Answer, AssignmentState, Participant, Task
from grading.questions import Question
from grading.work.answers import Submission, checked


class Slot(NamedTuple):
    """A `Slot` is one screen that a model is to answer. `key` is that of its task, once it has one."""

    block_id: int
    key: str
    screen: Screen
    texts: list[Text]


def answer_of(slot: Slot, reply: str, questions: Sequence[Question]) -> Answer:
    """Make the answer and its task, as a person's would be checked. Raise `InputError` if there is none."""
    task = Task.showing(slot.screen)
    task.key = slot.key
    sent = KINDS[task.kind].sent_by_model(slot.screen, answer_in(reply), slot.texts, questions)
    return checked(task, Submission(task=task.key, **sent), questions)


def store_answers(model: Participant, answers: Sequence[tuple[Slot, Answer]]) -> None:
    """Store the answers in a few statements. An order gets no reference."""
    block_ids = {slot.block_id for slot, _ in answers}
    earlier = model.assignments.filter(block__in=block_ids)
    assignments = {each.block_id: each for each in earlier}
    positions = dict(earlier.values_list("block").annotate(last=Max("tasks__position", default=-1)))
    for block_id in sorted(block_ids - assignments.keys()):
        # It competes for no place, so the order of finishing means nothing.
        assignments[block_id] = model.assignments.create(
            block_id=block_id, state=AssignmentState.DONE, finished_by=0
        )
    for slot, answer in answers:
        positions[slot.block_id] = answer.task.position = positions.get(slot.block_id, -1) + 1
        answer.task.assignment = assignments[slot.block_id]
    Task.objects.bulk_create(answer.task for _, answer in answers)
    Answer.objects.bulk_create(answer for _, answer in answers)
