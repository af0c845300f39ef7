"""Choose what a participant does next."""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from grading.kinds.base import Text
from grading.models import IN_HAND, Assignment, AssignmentState, Block, Participant, Task
from grading.work import checks, mixing, places, shares
from grading.work.prepared import as_rows, insert, prepared
from grading.work.screens import make_tasks

# How many free blocks are looked at. It bounds the cost of a choice, and how far ahead progress can see.
LOOKAHEAD = 250


class Past(NamedTuple):
    """A `Past` is one of a participant's assignments, with what matters of its block."""

    id: int
    state: str
    finished_by: int | None
    block_id: int
    set_id: int
    kind: str
    rank: int
    weight: float
    one_judge: bool


class Free(NamedTuple):
    rank: int
    block_id: int
    set_id: int
    kind: str
    late: bool
    one_judge: bool


@dataclass
class Work:
    """`Work` holds a participant's assignments, and how many steps they will have in all.

    `current` is None when there is nothing to do. `tasks` and `texts` are given only if they were just made.
    """

    participant: Participant
    history: list[Past]
    total: int | None
    current: Past | None
    # Something is reserved for them, or free for them to take.
    has_more: bool = False
    tasks: list[Task] = field(default_factory=list)
    texts: dict[int, Text] = field(default_factory=dict)

    @property
    def done(self) -> int:
        begun = [past for past in self.history if past.state in (AssignmentState.DONE, *IN_HAND)]
        in_hand = [past for past in begun if past.state in IN_HAND]
        return _steps(self.participant, begun) - _steps(self.participant, in_hand)

    @property
    def finished(self) -> int:
        """Return the number of steps that are done, or that lack only their repair."""
        return _steps(self.participant, [past for past in self.history if past.finished_by is not None])

    @property
    def earlier(self) -> Past | None:
        """Return the assignment that the participant had before the current one."""
        shown = (past for past in reversed(self.history) if past.state != AssignmentState.RESERVED)
        return next((past for past in shown if not self.current or past.id != self.current.id), None)


class PlaceGoneError(Exception):
    """Someone else took the chosen block's last place first."""


def current_work(participant: Participant) -> Work:
    """Return the participant's work as it stands, without handing out any or writing anything."""
    return _survey(participant)[0]


def work_in_sight(participant: Participant) -> Work:
    """Look for work as `next_work` would, without taking any."""
    work = current_work(participant)
    if not work.current and not work.has_more:
        places.reclaim_abandoned(participant.study)
        work = current_work(participant)
        work.has_more = work.has_more or bool(_resumable(participant, work.history))
    return work


def next_work(participant: Participant) -> Work:
    """Return the participant's work, with a new assignment if they have none and one is left for them."""
    places.reclaim_abandoned(participant.study)
    if participant.study.quota and participant.first_rank is None and not participant.worker_id:
        _give_a_share(participant)
    while True:
        # One block for each transaction: holding one block's lock while trying another could deadlock.
        with suppress(PlaceGoneError), transaction.atomic():
            places.lock(participant)
            work = _hand_out(participant)
            if work.tasks or not work.current or places.unanswered(work.current.id):
                return work
            # Its last two answers came at once, and each found the other still missing.
            places.settle(Assignment.objects.get(id=work.current.id), participant)


def _hand_out(participant: Participant) -> Work:
    work, free = _survey(participant)
    if not places.may_hold(participant):
        return Work(participant, work.history, work.done, None)
    if work.current:
        return work
    if _take_up_again(participant, work.history):
        return _survey(participant)[0]
    deadline = places.deadline(participant.study)
    if reserved := _first(work.history, AssignmentState.RESERVED):
        Assignment.objects.filter(id=reserved.id).update(state=AssignmentState.OPEN, expires=deadline)
        work.current = reserved
    elif free:
        chosen = _choose(participant, work.history, free)
        if not places.take(chosen.block_id):
            raise PlaceGoneError
        row = Assignment(participant=participant, block_id=chosen.block_id, expires=deadline)
        if chosen.late and participant.worker_id:
            weights = shares.late_weights(participant.study, Block.objects.filter(id=row.block_id))
            row.weight = weights[row.block_id]
        insert([row])
        block = (chosen.block_id, chosen.set_id, chosen.kind, chosen.rank)
        work.current = Past(row.id, row.state, None, *block, row.weight, chosen.one_judge)
    else:
        return work
    done = [
        past.id
        for past in work.history
        if (past.kind, past.state) == (work.current.kind, AssignmentState.DONE)
    ]
    tasks, work.texts = make_tasks(work.current.id, participant, work.current.block_id, done)
    work.tasks = insert(tasks)
    checks.hide_in(work.current.id, participant, work.tasks, len(done))
    return work


def _survey(participant: Participant) -> tuple[Work, list[Free]]:
    history = _assignments_of(participant.id)
    had = [past for past in history if past.state in (AssignmentState.DONE, *IN_HAND)]
    steps, used = _steps(participant, had), _quota_used(participant, had)
    total: int | None = steps
    if participant.meets_quota(used):
        free = [] if participant.worker_id else _late_blocks(participant, had)
    else:
        free = _free_blocks(participant, history)
        in_sight = _steps_on_offer(participant, free, had) if len(free) < LOOKAHEAD else None
        allowed = math.ceil(participant.quota - used) if participant.quota else None
        total = min((steps + more for more in (in_sight, allowed) if more is not None), default=None)
    has_more = bool(free or _first(history, AssignmentState.RESERVED))
    return Work(participant, history, total, _first(history, AssignmentState.OPEN), has_more), free


def _steps(participant: Participant, history: list[Past]) -> int:
    """Count as the page does: a worker's share by its blocks, and anyone else's work by its summaries."""
    return len(history) if participant.worker_id else len({past.rank for past in history})


def _quota_used(participant: Participant, history: list[Past]) -> float:
    return sum(past.weight for past in history) if participant.worker_id else _steps(participant, history)


def _late_blocks(participant: Participant, had: list[Past]) -> list[Free]:
    """Return the blocks that late systems added to the participant's summaries, which use no quota."""
    study = participant.study
    ranks = {past.rank for past in had if past.kind == study.task}
    blocks = places.FREE_BLOCKS.filter(study=study, kind=study.task, rank__in=ranks)
    blocks = blocks.exclude(assignments__participant=participant).order_by("rank", "id")
    return list(as_rows(blocks, Free, block_id="id", set_id="document_set"))


def _first(history: list[Past], state: AssignmentState) -> Past | None:
    return next((past for past in history if past.state == state), None)


def _steps_on_offer(participant: Participant, free: list[Free], had: list[Past]) -> int:
    """Count the further steps that one person could take, who has only one role in each set."""
    if not participant.worker_id:
        begun = {past.rank for past in had}
        free = list({(block.rank, block.kind): block for block in free if block.rank not in begun}.values())
    if len(participant.roles) == 1:
        return len(free)
    counts = Counter((block.set_id, block.kind) for block in free)
    most_in_set = {set_id: count for (set_id, _), count in reversed(counts.most_common())}
    return sum(most_in_set.values())


def _resumable(participant: Participant, history: list[Past]) -> list[Assignment]:
    """Return the abandoned assignments that the participant could take up again within their quota."""
    ids = [past.id for past in history if past.state == AssignmentState.ABANDONED]
    done = [past for past in history if past.state == AssignmentState.DONE]
    if not ids or (participant.worker_id and participant.meets_quota(_quota_used(participant, done))):
        return []
    left = Assignment.objects.filter(id__in=ids, block__places_left__gt=0)
    if participant.meets_quota(_quota_used(participant, done)):
        left = left.filter(block__rank__in={past.rank for past in done})
    return list(left)


def _take_up_again(participant: Participant, history: list[Past]) -> bool:
    for assignment in _resumable(participant, history):
        places.settle(assignment, participant)
        if assignment.state == AssignmentState.ABANDONED:
            raise PlaceGoneError
        return assignment.state == AssignmentState.OPEN
    return False


@transaction.atomic
def _give_a_share(participant: Participant) -> None:
    """Fix the block at which a newcomer's quota begins.

    The blocks stand in a ring, and each share begins where the last one ends.
    The fewest people who could fill every place then do so, in whatever order they work.
    """
    study = participant.study.locked()
    participant.refresh_from_db(fields=["first_rank"])
    if participant.first_rank is None and participant.roles:
        peers = study.participants.filter(annotates=participant.annotates, judges=participant.judges)
        ranks = (
            study.blocks.filter(kind__in=participant.roles, late=False)
            .order_by("rank")
            .values_list("rank", flat=True)
        )
        start = peers.exclude(first_rank=None).count() * (study.quota or 0)
        participant.first_rank = ranks[start % blocks] if (blocks := ranks.count()) else 0
        if not participant.annotates and (share := mixing.share_in(study)):
            participant.first_rank = mixing.ring_start(study, share, peers.exclude(first_rank=None).count())
        participant.save(update_fields=["first_rank"])


def _free_blocks(
    participant: Participant, history: list[Past], *, unseen_sets_only: bool = False
) -> list[Free]:
    """Return the first blocks that have a place for the participant, from the start of their share."""
    start = participant.first_rank or 0
    free: list[Free] = []
    for kind in participant.roles:
        has_other_role = any(past.kind != kind for past in history)
        limits = mixing.limits_of(participant) if kind == participant.study.task else {}
        found: dict[bool | None, list[Free]] = {one_judge: [] for one_judge in limits or [None]}
        for one_judge, is_wrapped in product(found, (False, True) if start else (False,)):
            found[one_judge] += _first_free(
                participant.study_id,
                participant.id,
                start,
                kind=kind,
                one_judge=one_judge,
                is_wrapped=is_wrapped,
                has_other_role=has_other_role,
                unseen_sets_only=unseen_sets_only,
                most=LOOKAHEAD,
            )
        held = (
            past for past in history if past.kind == kind and past.state in (AssignmentState.DONE, *IN_HAND)
        )
        free += (
            mixing.in_turns(found, Counter(past.one_judge for past in held), limits)
            if limits
            else found[None]
        )
    return sorted(free, key=lambda block: (block.rank < start, block)) if len(participant.roles) > 1 else free


def _choose(participant: Participant, history: list[Past], free: list[Free]) -> Free:
    """Choose the next block of the participant's share or, if they have no share, one of an unseen set."""
    if participant.first_rank is not None:
        return free[0]
    seen = {past.set_id for past in history}
    unseen = [block for block in free if block.set_id not in seen]
    if not unseen and len(free) >= LOOKAHEAD:
        unseen = _free_blocks(participant, history, unseen_sets_only=True)
    return (unseen or free)[0]


@prepared
def _assignments_of(participant_id: int) -> QuerySet[Assignment, Past]:
    rows = Assignment.objects.filter(participant=participant_id).order_by("id")
    of_block = {name: f"block__{name}" for name in ("kind", "rank", "one_judge")}
    return as_rows(rows, Past, set_id="block__document_set", **of_block)


@prepared
def _first_free(
    study_id: int,
    participant_id: int,
    start: int,
    *,
    kind: str,
    one_judge: bool | None,
    is_wrapped: bool,
    has_other_role: bool,
    unseen_sets_only: bool,
    most: int,
) -> QuerySet[Block, Free]:
    own = Assignment.objects.filter(participant=participant_id)
    blocks = places.FREE_BLOCKS.filter(study=study_id, kind=kind)
    blocks = blocks if one_judge is None else blocks.filter(one_judge=one_judge)
    blocks = blocks.filter(rank__lt=start) if is_wrapped else blocks.filter(rank__gte=start)
    if unseen_sets_only:
        blocks = blocks.exclude(document_set__in=own.values("block__document_set"))
    else:
        blocks = blocks.exclude(id__in=own.values("block"))
        if has_other_role:
            # A set's summaries share sentences, so nobody both orders and judges within one.
            blocks = blocks.exclude(
                document_set__in=own.exclude(block__kind=kind).values("block__document_set")
            )
    return as_rows(blocks.order_by("rank"), Free, block_id="id", set_id="document_set")[:most]
