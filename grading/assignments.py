"""Choosing what a participant does next."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from grading import places
from grading.models import Assignment, AssignmentState, Block, Kind, Participant, Study, Task
from grading.screens import make_tasks

# How many free blocks are looked at. It bounds the cost of a choice, and how far ahead progress can see.
LOOKAHEAD = 250


class Past(NamedTuple):
    assignment_id: int
    state: str
    set_id: int
    kind: str


class Free(NamedTuple):
    rank: int
    block_id: int
    set_id: int


@dataclass
class Work:
    """`assignment` is None when there is nothing to do. `tasks` is given only if they were just made."""

    assignment: Assignment | None
    done: int
    total: int | None
    tasks: list[Task] | None = None


class PlaceGoneError(Exception):
    """Someone else took the chosen block's last place first."""


def current_work(participant: Participant) -> Work:
    """The participant's open assignment, if they have one. Writes nothing."""
    study = participant.study
    history = _history(participant)
    return _work(study, history, _free_blocks(participant, study, history))


def next_work(participant: Participant) -> Work:
    """The participant's open assignment or else, if any is left for them, a new one."""
    study = participant.study
    places.reclaim_abandoned(study)
    while True:
        try:
            # One block for each transaction: holding one block's lock while trying another could deadlock.
            with transaction.atomic():
                return _hand_out(places.lock(participant.id), study)
        except PlaceGoneError:
            continue


def _hand_out(participant: Participant, study: Study) -> Work:
    history = _history(participant)
    free = _free_blocks(participant, study, history)
    work = _work(study, history, free)
    if participant.excluded:
        return Work(None, work.done, work.done)
    if work.assignment or (study.quota is not None and work.done >= study.quota):
        return work
    if abandoned := _abandoned_with_a_free_place(history):
        work.assignment = places.settle(abandoned.id, participant, study)
        if work.assignment.surplus:
            raise PlaceGoneError
        if work.total is not None and work.total != study.quota:
            work.total += 1
    elif free:
        work.assignment = _assign(participant, study, _choose(participant, study, history, free))
        graded = [past.assignment_id for past in history if (past.kind, past.state) == _GRADED]
        work.tasks = Task.objects.bulk_create(make_tasks(work.assignment, study, graded))
    return work


_GRADED = (Kind.GRADE, AssignmentState.DONE)


def _history(participant: Participant) -> list[Past]:
    rows = Assignment.objects.filter(participant=participant.id).order_by("id")
    return list(map(Past._make, rows.values_list("id", "state", "block__document_set", "block__kind")))


def _work(study: Study, history: list[Past], free: list[Free]) -> Work:
    done = sum(past.state == AssignmentState.DONE for past in history)
    open_ids = [past.assignment_id for past in history if past.state == AssignmentState.OPEN]
    in_sight = done + len(open_ids) + len(free) if len(free) < LOOKAHEAD else None
    total = min((bound for bound in (in_sight, study.quota) if bound is not None), default=None)
    assignment = Assignment.objects.select_related("block__summary").get(id=open_ids[0]) if open_ids else None
    return Work(assignment, done, None if total is None else max(total, done + len(open_ids)))


def _free_blocks(
    participant: Participant, study: Study, history: list[Past], *, unseen_sets_only: bool = False
) -> list[Free]:
    """The first blocks, by rank, that have a place and that the participant may take."""
    own = Assignment.objects.filter(participant=participant.id)
    free: list[Free] = []
    for kind in participant.roles:
        blocks = Block.objects.filter(study=study.id, kind=kind, places_left__gt=0)
        if unseen_sets_only:
            blocks = blocks.exclude(document_set__in=own.values("block__document_set"))
        else:
            blocks = blocks.exclude(id__in=own.values("block"))
            if any(past.kind != kind for past in history):
                # A set's summaries share sentences, so nobody both orders and grades within one.
                blocks = blocks.exclude(
                    document_set__in=own.exclude(block__kind=kind).values("block__document_set")
                )
        free += map(Free._make, blocks.order_by("rank").values_list("rank", "id", "document_set")[:LOOKAHEAD])
    return sorted(free)


def _choose(participant: Participant, study: Study, history: list[Past], free: list[Free]) -> Free:
    """The first block of a set that the participant has not seen or, failing that, the first block."""
    seen = {past.set_id for past in history}
    unseen = [block for block in free if block.set_id not in seen]
    if not unseen and len(free) >= LOOKAHEAD:
        unseen = _free_blocks(participant, study, history, unseen_sets_only=True)
    return (unseen or free)[0]


def _abandoned_with_a_free_place(history: list[Past]) -> Assignment | None:
    ids = [past.assignment_id for past in history if past.state == AssignmentState.ABANDONED]
    return Assignment.objects.filter(id__in=ids, block__places_left__gt=0).first() if ids else None


def _assign(participant: Participant, study: Study, chosen: Free) -> Assignment:
    if not places.take(chosen.block_id):
        raise PlaceGoneError
    block = Block.objects.select_related("summary").get(id=chosen.block_id)
    return Assignment.objects.create(
        participant=participant, block=block, expires=timezone.now() + places.lease(study)
    )
