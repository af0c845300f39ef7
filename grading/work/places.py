"""Take a block's places, keep them, and give them up.

A place is taken by one conditional UPDATE, so that no more people start than are wanted. Every change to an
assignment first locks its participant, which puts their two tabs, the researcher and the clock in one queue.
Locks are taken in one order, so that none waits for ever: a study, a participant, blocks.
"""

import datetime as dt
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from grading.design import counting
from grading.kinds import KINDS, ORDER
from grading.models import IN_HAND, Answer, Assignment, AssignmentState, Block, Participant, Study, Task
from grading.work import stay
from grading.work.prepared import as_rows, execute, prepared, update

FREE_BLOCKS = Block.objects.filter(places_left__gt=0)
# The tasks that keep their assignments from being finished.
AWAITED = Task.objects.filter(
    ~Exists(Answer.objects.filter(task=OuterRef("id"))),
    kind__in=[name for name, kind in KINDS.items() if kind.fills_place],
    repeat=False,
)


class Revision(NamedTuple):
    """A `Revision` is one answer to a task, or a task with no answer, beside its assignment's state."""

    state: str
    finished_by: int | None
    block_kind: str
    id: int
    kind: str
    repeat: bool
    answer_id: int | None
    skipped: bool | None


class Overdue(NamedTuple):
    participant_id: int
    study_id: int


class Standing(NamedTuple):
    excluded: bool
    stage: str
    reason: str


def lock(participant: Participant) -> None:
    """Hold the participant until this transaction ends, and bring their standing up to date."""
    [(participant.excluded, participant.stage, participant.reason)] = _locked_standing(participant.id)


def may_hold(participant: Participant) -> bool:
    return not participant.excluded and not stay.is_over(participant.stage)


def deadline(study: Study) -> dt.datetime:
    """Return the time at which a lease that begins now runs out."""
    return timezone.now() + study.lease


def take(block_id: int) -> bool:
    taking = (
        f"UPDATE {Block._meta.db_table} SET places_left = places_left - 1 WHERE id = %s AND places_left > 0"
    )
    return bool(execute(taking, block_id))


def settle(assignment: Assignment, participant: Participant) -> None:
    """Bring an assignment's state and place into line with its answers. `participant` must be locked."""
    # Its state is read afresh in the same query, since it may have changed before the lock was ours.
    rows = _revisions(assignment.id)
    was_state, was_finished_by, block_kind = rows[0].state, rows[0].finished_by, rows[0].block_kind
    own: dict[int, bool | None] = {}
    others: dict[int, bool | None] = {}
    for row in rows:
        (own if KINDS[row.kind].fills_place and not row.repeat else others)[row.id] = row.skipped
    state = counting.state_of(own.values(), others.values())
    finished_by = None
    if counting.is_finished(own.values()):
        finished_by = was_finished_by or max(row.answer_id or 0 for row in rows)
    if state == AssignmentState.OPEN and was_state not in IN_HAND:
        state = _after_a_lapse(assignment, participant, is_finished=finished_by is not None)
    assignment.state, assignment.finished_by = state, finished_by
    if (state, finished_by) != (was_state, was_finished_by):
        assignment.expires = deadline(participant.study) if state == AssignmentState.OPEN else None
        update(assignment, "state", "finished_by", "expires")
    keeps_its_place = was_state == AssignmentState.OPEN and state != AssignmentState.SKIPPED
    if not keeps_its_place or block_kind == ORDER:
        counting.recount(participant.study, [assignment.block_id])


def _after_a_lapse(assignment: Assignment, participant: Participant, *, is_finished: bool) -> AssignmentState:
    """Return the state of abandoned work that is answered again, and retake its place if that is free."""
    if is_finished:
        return AssignmentState.DONE
    can_go_on = may_hold(participant) and take(assignment.block_id)
    return AssignmentState.OPEN if can_go_on else AssignmentState.ABANDONED


@transaction.atomic
def release(participant: Participant) -> None:
    """Give up all that the participant has in hand. What they have answered stays."""
    lock(participant)
    in_hand = participant.assignments.filter(state__in=IN_HAND)
    block_ids = list(in_hand.values_list("block", flat=True))
    for assignment in in_hand.filter(state=AssignmentState.OPEN, finished_by=None):
        if not AWAITED.filter(assignment=assignment).exists():
            counting.lock_blocks(participant.study, block_ids)
            settle(assignment, participant)
    in_hand.filter(state=AssignmentState.RESERVED).delete()
    in_hand.exclude(finished_by=None).update(state=AssignmentState.DONE, expires=None)
    in_hand.update(state=AssignmentState.ABANDONED, expires=None)
    counting.recount(participant.study, block_ids)


def last_active(participant: Participant) -> dt.datetime:
    answered = Answer.objects.filter(task__assignment__participant=participant).aggregate(at=Max("created"))
    handed = participant.assignments.aggregate(at=Max("created"))
    signs: list[dt.datetime | None] = [participant.created, participant.seen, answered["at"], handed["at"]]
    return max(filter(None, signs))


def release_if_idle(participant_id: int, patience: dt.timedelta) -> bool:
    """Release the work of a participant who has been idle too long, and return whether that was done.

    Answers do not renew a lease as they come, which keeps them cheap. It is renewed here instead.
    """
    with transaction.atomic():
        holders = Participant.objects.select_for_update(no_key=True, of=["self"]).select_related("study")
        if (participant := holders.filter(id=participant_id).first()) is None:
            return False
        since = last_active(participant)
        if since + patience > timezone.now():
            overdue = participant.assignments.filter(expires__lt=Now())
            overdue.update(expires=since + participant.study.lease)
            return False
        release(participant)
        return True


def reclaim_abandoned(study: Study) -> None:
    """Return to the pool what nobody has touched for the study's idle time."""
    # Filtering by study in SQL would tempt the planner to walk the study instead of the few overdue rows.
    for participant_id in {row.participant_id for row in _overdue() if row.study_id == study.id}:
        release_if_idle(participant_id, study.lease)


@prepared
def unanswered(assignment_id: int) -> QuerySet[Task, int]:
    return Task.objects.filter(assignment=assignment_id, answers=None).values_list("id", flat=True)


@prepared
def _locked_standing(participant_id: int) -> QuerySet[Participant, Standing]:
    return as_rows(Participant.objects.select_for_update(no_key=True).filter(id=participant_id), Standing)


@prepared
def _revisions(assignment_id: int) -> QuerySet[Task, Revision]:
    return as_rows(
        Task.objects.filter(assignment=assignment_id).order_by("answers__revision"),
        Revision,
        state="assignment__state",
        finished_by="assignment__finished_by",
        block_kind="assignment__block__kind",
        answer_id="answers__id",
        skipped="answers__skipped",
    )


@prepared
def _overdue() -> QuerySet[Assignment, Overdue]:
    return as_rows(Assignment.objects.filter(expires__lt=Now()), Overdue, study_id="block__study")
