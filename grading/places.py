"""Who holds a block's places.

A place is taken by one conditional UPDATE, so that a cap holds exactly. Every change to an assignment first
locks its participant, which puts their two tabs, the researcher and the clock in one queue.
"""

import datetime as dt

from django.db import transaction
from django.db.models import F, Max
from django.utils import timezone

from grading.models import Answer, Assignment, AssignmentState, Block, Participant, Study
from ordering.models import Ordering


def lock(participant_id: int) -> Participant:
    return Participant.objects.select_for_update(no_key=True).get(id=participant_id)


def lock_study(study: Study) -> Study:
    """The study as it is stored, which nobody else can change until this transaction ends."""
    return Study.including_hidden.select_for_update(no_key=True).get(id=study.id)


def lease(study: Study) -> dt.timedelta:
    return dt.timedelta(minutes=study.idle_minutes)


def take(block_id: int) -> bool:
    return bool(Block.objects.filter(id=block_id, places_left__gt=0).update(places_left=F("places_left") - 1))


def release(assignment: Assignment) -> None:
    if assignment.holds_place:
        Block.objects.filter(id=assignment.block_id).update(places_left=F("places_left") + 1)
        assignment.holds_place = False


def regain(assignment: Assignment) -> None:
    """Take a place again or, if they have all gone, become surplus."""
    if not assignment.holds_place:
        assignment.holds_place = take(assignment.block_id)
        assignment.surplus = not assignment.holds_place


def settle(assignment_id: int, participant: Participant, study: Study) -> Assignment:
    """Bring an assignment's state and place into line with its answers. `participant` must be locked."""
    assignment = Assignment.objects.get(id=assignment_id)
    revisions = assignment.tasks.order_by("answers__revision").values_list("id", "answers__skipped")
    skips = set(dict(revisions).values())
    if skips == {True}:
        assignment.state = AssignmentState.SKIPPED
        release(assignment)
    else:
        assignment.state = AssignmentState.OPEN if None in skips else AssignmentState.DONE
        if not participant.excluded:
            regain(assignment)
    assignment.expires = timezone.now() + lease(study) if assignment.state == AssignmentState.OPEN else None
    assignment.save(update_fields=["state", "holds_place", "surplus", "expires"])
    return assignment


def recount_references(participant: Participant) -> None:
    """Only a participant's current references within the cap count, and none if they are excluded."""
    answers = Answer.objects.filter(task__assignment__participant=participant, reference__isnull=False)
    counting = (answers.none() if participant.excluded else answers.within_cap()).values("reference")
    Ordering.objects.filter(id__in=answers.values("reference"), counts=True).exclude(id__in=counting).update(
        counts=False
    )
    Ordering.objects.filter(id__in=counting, counts=False).update(counts=True)


def reclaim_abandoned(study: Study) -> None:
    """Return to the pool what nobody has touched for the study's idle time.

    Answers do not renew a lease as they come, which keeps them cheap. It is renewed here, when it runs out.
    """
    overdue = Assignment.objects.filter(expires__lt=timezone.now())
    for assignment_id, participant_id, study_id in overdue.values_list("id", "participant", "block__study"):
        # Filtering by study in SQL would tempt the planner to walk the study instead of the few overdue rows.
        if study_id != study.id:
            continue
        with transaction.atomic():
            participant = lock(participant_id)
            if assignment := overdue.filter(id=assignment_id).first():
                _renew_or_abandon(assignment, participant, study)


def _renew_or_abandon(assignment: Assignment, participant: Participant, study: Study) -> None:
    if not assignment.tasks.filter(answers=None).exists():
        settle(assignment.id, participant, study)
        return
    last_answer = Answer.objects.filter(task__assignment=assignment).aggregate(last=Max("created"))["last"]
    if last_answer and last_answer + lease(study) > timezone.now():
        assignment.expires = last_answer + lease(study)
    else:
        assignment.state, assignment.expires = AssignmentState.ABANDONED, None
        release(assignment)
    assignment.save()
