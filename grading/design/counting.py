"""Decide which assignments count. Everything that reports, pays or refits asks this module.

In each block, the first `cap` finished assignments of people who are not excluded count, in the order of
finishing. Nothing stores that verdict, so it cannot go stale.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import QuerySet

from grading.kinds import ORDER
from grading.models import IN_HAND, Answer, Assignment, AssignmentState, Block, Study
from grading.terms import ParticipantKind, Status
from ordering.models import Ordering


class Counted(NamedTuple):
    """A `Counted` says what has become of one assignment."""

    block_id: int
    kind: str
    participant_id: int
    status: Status
    # An assignment holds a place, and so keeps others out, if it could count and is finished or in hand.
    holds_place: bool


def is_finished(skipped: Collection[bool | None]) -> bool:
    """Tell whether an assignment is finished, with at most half of its tasks skipped.

    `skipped` has an entry for each task that fills the place, which is None until the task is answered. A few
    skips leave the rest usable, or one garbled text would send its block round for ever.
    """
    return None not in skipped and sum(map(bool, skipped)) <= len(skipped) / 2


def count(study: Study, assignments: QuerySet[Assignment] | None = None) -> dict[int, Counted]:
    """Return what has become of each of the study's assignments, by the assignment's id.

    `assignments` narrows the count, and must hold every assignment of each block that it touches.
    """
    if assignments is None:
        assignments = Assignment.objects.filter(participant__study=study)
    rows = assignments.order_by("finished_by", "id").values_list(
        "id",
        "block",
        "block__kind",
        "block__one_judge",
        "participant",
        "state",
        "finished_by",
        "participant__excluded",
        "participant__withdrawn",
        "participant__kind",
    )
    filled: Counter[int] = Counter()
    counted = {}
    for row in rows:
        assignment_id, block_id, kind, one_judge, participant_id = row[:5]
        state, finished_by, excluded, withdrawn, who = row[5:]
        if withdrawn:
            status = Status.WITHDRAWN
        elif finished_by is None:
            status = Status.UNFINISHED if state in IN_HAND else Status(state)
        elif excluded:
            status = Status.EXCLUDED
        elif who == ParticipantKind.MODEL:
            status = Status.MODEL
        else:
            filled[block_id] += 1
            fits = study.imported or filled[block_id] <= study.cap(kind, one_judge=one_judge)
            status = Status.COUNTED if fits else Status.SURPLUS
        could_count = not excluded and who != ParticipantKind.MODEL
        holds_place = could_count and (finished_by is not None or state in IN_HAND)
        counted[assignment_id] = Counted(block_id, kind, participant_id, status, holds_place)
    return counted


def lock_blocks(study: Study, block_ids: Iterable[int]) -> list[Block]:
    """Lock the blocks in one statement and in the order of their ids, so that callers cannot deadlock."""
    return list(study.blocks.filter(id__in=block_ids).select_for_update(no_key=True).order_by("id"))


def recount(study: Study, block_ids: Iterable[int]) -> None:
    """Renew the two stored copies of what counts: a block's `places_left`, and a reference's `counts`.

    Call it in the transaction that changed who holds a place in these blocks, or what counts there.
    """
    if study.imported or not (blocks := lock_blocks(study, block_ids)):
        return
    # Read under the blocks' locks, so that a cap which has just been raised is not undone.
    study.refresh_from_db(fields=["annotators_per_summary", "judges_per_summary"])
    counted = count(study, Assignment.objects.filter(block__in=blocks))
    held = Counter(row.block_id for row in counted.values() if row.holds_place)
    changed: dict[int, list[int]] = {}
    for block in blocks:
        cap = study.cap(block.kind, one_judge=block.one_judge)
        if (left := max(0, cap - held[block.id])) != block.places_left:
            changed.setdefault(left, []).append(block.id)
    for left, ids in changed.items():
        Block.objects.filter(id__in=ids).update(places_left=left)
    if ordered := [block for block in blocks if block.kind == ORDER]:
        _recount_references(ordered, counted)


def _recount_references(blocks: list[Block], counted: dict[int, Counted]) -> None:
    answers = Answer.objects.filter(task__assignment__block__in=blocks).order_by("revision")
    rows = list(answers.values_list("task__assignment", "reference", "reference__counts"))
    latest = {assignment_id: reference_id for assignment_id, reference_id, _ in rows}
    wrong: dict[bool, list[int]] = {}
    for assignment_id, reference_id, counts in rows:
        is_counted = assignment_id in counted and counted[assignment_id].status == Status.COUNTED
        should_count = is_counted and reference_id == latest[assignment_id]
        if reference_id and counts != should_count:
            wrong.setdefault(should_count, []).append(reference_id)
    for should_count, ids in wrong.items():
        Ordering.including_hidden.filter(id__in=ids).update(counts=should_count)


def state_of(own: Collection[bool | None], others: Collection[bool | None]) -> AssignmentState:
    """Work out an assignment's state from which of its tasks were answered or skipped.

    `own` is for the tasks that fill the place, and `others` for the rest. Both are as `is_finished` takes
    them.
    """
    if None in own or None in others:
        return AssignmentState.OPEN
    return AssignmentState.DONE if is_finished(own) else AssignmentState.SKIPPED
