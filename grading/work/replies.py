"""Store a participant's replies to the questionnaire."""

from collections.abc import Mapping

from django.db import transaction

from grading.design.questionnaire import checked_replies
from grading.models import Participant, StudyState
from grading.work import consent, places


@transaction.atomic
def record(participant: Participant, sent: Mapping[str, str]) -> bool:
    """Store the replies of someone who has consented and not yet begun, and tell whether they were taken.

    A blank erases no earlier reply, since it may come from a browser that never saw that one.
    """
    places.lock(participant)
    participant.refresh_from_db(fields=["agreed_to", "declined", "withdrawn", "started", "background"])
    is_over = participant.withdrawn or participant.study.state == StudyState.CLOSED
    if is_over or participant.started or consent.is_missing(participant):
        return False
    participant.background |= checked_replies(participant.study, sent)
    participant.save(update_fields=["background"])
    return True
