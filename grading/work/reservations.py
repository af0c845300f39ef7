"""Reserve a crowd worker's whole quota at the moment that they are let in."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from grading.choices import Entry
from grading.design import counting
from grading.models import IN_HAND, Assignment, AssignmentState, Block, Participant, Study
from grading.work import mixing, places, shares, stay

# A worker's page gives a sign of life every half minute, for as long as they may be reading it.
QUIET_AFTER = dt.timedelta(minutes=2)
PAID_ENDINGS = (stay.Stage.SENT_AWAY, stay.Stage.COMPLETED)


def at_work(study: Study) -> QuerySet[Participant]:
    """Return the workers who have something in hand."""
    in_hand = Assignment.objects.filter(participant=OuterRef("id"), state__in=IN_HAND)
    return study.participants.exclude(worker_id="").filter(Exists(in_hand), excluded=False)


def admitted(study: Study) -> QuerySet[Participant]:
    """Return the workers who count towards the study's limit, as they are at work or left with a code."""
    left = Q(excluded=False, stage__in=PAID_ENDINGS) & ~Q(entry=Entry.FAILED)
    return study.participants.filter(left | Q(id__in=at_work(study).values("id")))


def headcount(study: Study) -> dict[str, int]:
    """Count the workers who have each code, who are at work, who are quiet, and who are not `admitted`."""
    stages = Counter(study.participants.filter(stage__in=PAID_ENDINGS).values_list("stage", flat=True))
    working, since = at_work(study).count(), timezone.now() - QUIET_AFTER
    quiet = sum(places.last_active(each) <= since for each in at_work(study).exclude(seen__gt=since))
    return {
        "completed": stages[stay.Stage.COMPLETED],
        "sent_away": stages[stay.Stage.SENT_AWAY],
        "at_work": working - quiet,
        "quiet": quiet,
        "uncounted": max(0, stages.total() + working - admitted(study).count()),
    }


def workers_lacking(study: Study, kinds: list[str]) -> int:
    """Count the fewest further workers who could fill the places that nobody holds."""
    free = list(places.FREE_BLOCKS.filter(study=study, kind__in=kinds).values_list("places_left", flat=True))
    return max([math.ceil(sum(free) / study.quota) if study.quota else 0, *free])


def room(study: Study, kinds: list[str]) -> float:
    """Return how much of a newcomer's share is free, from 0 to 1. No share is larger than the study."""
    if study.crowd_cap is not None and admitted(study).count() >= study.crowd_cap:
        return 0
    free, share = (
        blocks.filter(study=study, kind__in=kinds).values("rank").distinct()[: study.quota or 1].count()
        for blocks in (places.FREE_BLOCKS, Block.objects)
    )
    return free and free / share


def release_a_quiet_worker(study: Study) -> bool:
    """Release one quiet worker's share, as a platform reopens a place as soon as its worker gives up."""
    quietest_first = at_work(study).order_by("seen").values_list("id", flat=True)
    return any(places.release_if_idle(worker_id, QUIET_AFTER) for worker_id in quietest_first)


def reserve(worker: Participant) -> None:
    """Reserve a worker's quota from the emptiest blocks, which lets the fewest workers fill them all.

    Where too few have a place, full ones make up the quota, so that every worker does the same work for the
    same pay. Work that someone left behind on going quiet is likely to be returned, so it fills nothing here.
    """
    study = worker.study
    gone = (
        study.participants.exclude(worker_id="")
        .exclude(stage__in=PAID_ENDINGS)
        .exclude(id__in=at_work(study).values("id"))
    )
    sound = Assignment.objects.without_models().filter(
        Q(state__in=IN_HAND) | Q(finished_by__isnull=False),
        participant__study=study,
        participant__excluded=False,
    )
    holders = Counter(sound.exclude(participant__in=gone).values_list("block", flat=True))
    blocks = study.blocks.filter(kind__in=worker.roles).order_by("-places_left", "rank")
    candidates = blocks.values_list("id", "document_set", "kind", "one_judge")
    emptiest = sorted(candidates, key=lambda row: holders[row[0]] - study.cap(row[2], one_judge=row[3]))
    role_in_set: dict[int, str] = {}
    allowed = [
        block_id for block_id, set_id, kind, _ in emptiest if role_in_set.setdefault(set_id, kind) == kind
    ]
    chosen = _fill(
        study.quota or 1, mixing.mixed_for_worker(study, allowed), shares.late_weights(study, blocks)
    )
    worker.hired_for = sum(chosen.values()) if study.quota else None
    worker.save(update_fields=["hired_for"])
    counting.lock_blocks(study, chosen)
    state, expires = AssignmentState.RESERVED, places.deadline(study)
    Assignment.objects.bulk_create(
        Assignment(participant=worker, block_id=block_id, state=state, expires=expires, weight=weight)
        for block_id, weight in chosen.items()
    )
    counting.recount(study, chosen)


def _fill(quota: int, block_ids: Iterable[int], weights: dict[int, float]) -> dict[int, float]:
    """Take in turn each block that brings the share's weight nearer to the quota."""
    chosen: dict[int, float] = {}
    room = float(quota)
    for block_id in block_ids:
        weight = weights.get(block_id, 1)
        if not chosen or weight / 2 < room:
            chosen[block_id] = weight
            room -= weight
        if room <= 0:
            break
    return chosen
