"""Record which consent text each participant agreed to, and when."""

import hashlib
from typing import Any

from django.db import transaction

from grading.models import Consent, Participant, Study
from grading.work import places


def text_of(study: Study) -> str:
    return str(study.wording.get("consent", ""))


def version_of(study: Study) -> str:
    return hashlib.sha256(text_of(study).encode()).hexdigest()[:16]


def is_missing(participant: Participant) -> bool:
    study = participant.study
    return bool(text_of(study)) and (participant.declined or participant.agreed_to != version_of(study))


def is_refused(participant: Participant) -> bool:
    return participant.declined and is_missing(participant)


def as_json(participant: Participant) -> dict[str, Any] | None:
    study = participant.study
    if not text_of(study):
        return None
    agreed = participant.id and not is_missing(participant) and participant.consents.order_by("id").last()
    return {
        "text": text_of(study),
        "version": version_of(study),
        "agreed": agreed.created.isoformat() if agreed else None,
    }


@transaction.atomic
def record(participant: Participant, version: str, *, agrees: bool) -> None:
    """Record a participant's decision, unless it is a second click or the study's text has since changed."""
    study = participant.study
    places.lock(participant)
    participant.refresh_from_db(fields=["agreed_to", "declined"])
    is_repeat = not is_missing(participant) if agrees else participant.declined
    if version != version_of(study) or not text_of(study) or is_repeat:
        return
    Consent.objects.create(participant=participant, text=text_of(study), agreed=agrees)
    participant.declined = not agrees
    participant.agreed_to = version if agrees else ""
    participant.save(update_fields=["agreed_to", "declined"])
    if not agrees:
        places.release(participant)
