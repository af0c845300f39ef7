"""Let in the workers who follow the open link from a crowd platform."""

from django.db import transaction
from django.utils import timezone

from grading.kinds import ORDER
from grading.models import Participant, Study, StudyState
from grading.people import participants
from grading.people.tokens import new_token, token_hash
from grading.work import places, reservations


class CrowdFullError(Exception):
    """This error means that another worker has no work. That `may_change` while others are at work."""

    def __init__(self, *, may_change: bool) -> None:
        self.may_change = may_change


def roles_of_workers(study: Study) -> dict[str, bool]:
    """Return the roles chosen for workers that the study has work for, or else all that it has work for."""
    if study.blocks.exists():
        kinds = {"annotates": ORDER, "judges": study.task}
        has = {role: study.blocks.filter(kind=kind).exists() for role, kind in kinds.items()}
    else:
        can_judge = study.judges_per_summary > 0 and study.systems.exists()
        has = {"annotates": study.annotators_per_summary > 0, "judges": can_judge}
    chosen = {
        "annotates": study.crowd_annotates and has["annotates"],
        "judges": study.crowd_judges and has["judges"],
    }
    return chosen if any(chosen.values()) else has


def find_worker(study: Study, worker_id: str) -> Participant | None:
    """Find a worker by their id in any case. An exact match wins, as an old study may have both."""
    if exact := study.participants.filter(worker_id=worker_id).first():
        return exact
    # SQLite folds the case of ASCII letters only.
    known = study.participants.exclude(worker_id="").order_by("id").values_list("id", "worker_id")
    alike = (key for key, other in known if other.casefold() == worker_id.casefold())
    return study.participants.filter(id=next(alike, 0)).first()


def join(study: Study, worker_id: str, token: str | None = None) -> Participant:
    """Return the worker's participant, adding one if there is room, or raise `CrowdFullError`.

    `token` becomes the secret of a new participant only, because anyone may know a worker's id.
    """
    roles = roles_of_workers(study)
    kinds = Participant(study=study, **roles).roles
    places.reclaim_abandoned(study)
    has_made_way = False
    while True:
        with transaction.atomic():
            study = study.locked()
            if known := find_worker(study, worker_id):
                return known
            if study.state == StudyState.CLOSED:
                raise CrowdFullError(may_change=False)
            room = reservations.room(study, kinds)
            # A newcomer replaces one quiet worker at most, unless that frees nothing.
            if room == 1 or (room and has_made_way):
                return _add_worker(study, worker_id, token or new_token(), roles)
        # Outside the transaction: holding one worker's blocks while locking another worker could deadlock.
        if not reservations.release_a_quiet_worker(study) and has_made_way:
            raise CrowdFullError(may_change=reservations.at_work(study).exists())
        has_made_way = True


def _add_worker(study: Study, worker_id: str, token: str, roles: dict[str, bool]) -> Participant:
    [(worker, _)] = participants.invite(study, 1, annotates=roles["annotates"], judges=roles["judges"])
    worker.worker_id, worker.seen, worker.token_hash = worker_id, timezone.now(), token_hash(token)
    worker.has_one_sitting = True
    worker.save(update_fields=["worker_id", "seen", "token_hash", "has_one_sitting"])
    reservations.reserve(worker)
    return worker


def note_sign_of_life(worker: Participant) -> None:
    Participant.objects.filter(id=worker.id).update(seen=timezone.now())
