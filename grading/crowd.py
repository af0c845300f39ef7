"""The open link that a crowd platform hands to its workers."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from grading import participants, places
from grading.models import Answer, Assignment, Participant, Study


class CrowdFullError(Exception):
    """The study has all the workers that it wants, or no work left for another."""


def join(study: Study, worker_id: str) -> tuple[Participant, str | None]:
    """The participant, with a token only if they are new: a worker id is no secret, so it opens nothing."""
    places.reclaim_abandoned(study)
    return _join(study, worker_id)


@transaction.atomic
def _join(study: Study, worker_id: str) -> tuple[Participant, str | None]:
    _lock(study)
    if known := study.participants.filter(worker_id=worker_id).first():
        return known, None
    if not (_has_work(study) and _has_room(study)):
        raise CrowdFullError
    [(participant, token)] = participants.invite(
        study, 1, annotates=study.crowd_annotates, judges=study.crowd_judges
    )
    participant.worker_id, participant.holds_crowd_place = worker_id, True
    participant.save(update_fields=["worker_id", "holds_crowd_place"])
    return participant, token


def may_work(participant: Participant) -> bool:
    """False for a worker whose place was freed while they were idle, if there is none to take back."""
    if not participant.worker_id or participant.holds_crowd_place or participant.excluded:
        return True
    with transaction.atomic():
        _lock(participant.study)
        participant.holds_crowd_place = _has_room(participant.study)
        participant.save(update_fields=["holds_crowd_place"])
    return participant.holds_crowd_place


def _lock(study: Study) -> None:
    study.crowd_cap = places.lock_study(study).crowd_cap


def _has_work(study: Study) -> bool:
    roles = Participant(annotates=study.crowd_annotates, judges=study.crowd_judges).roles
    return study.blocks.filter(kind__in=roles, places_left__gt=0).exists()


def _has_room(study: Study) -> bool:
    holders = study.participants.filter(holds_crowd_place=True)
    if holders.count() >= study.crowd_cap:
        since = timezone.now() - places.lease(study)
        holders.filter(
            ~Exists(Assignment.objects.filter(participant=OuterRef("id"), expires__gt=timezone.now())),
            ~Exists(Answer.objects.filter(task__assignment__participant=OuterRef("id"), created__gt=since)),
            created__lt=since,
            finished=False,
        ).update(holds_crowd_place=False)
    return holders.count() < study.crowd_cap
