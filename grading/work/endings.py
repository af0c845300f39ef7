"""What someone leaves with when there is no work for them. No crowd worker leaves empty-handed."""

import re
from typing import NamedTuple
from urllib.parse import quote_plus

from grading.kinds.base import Json
from grading.models import Answer, Code, Participant, Study
from grading.work import places

# From these there is a way back to work, so a code that is shown in them is not the worker's last word.
NOT_FINAL = ("paused", "declined")


class Ending(NamedTuple):
    status: str
    completion: Json | None = None
    notice: str | None = None


def ending_for(participant: Participant, status: str, finished: int) -> Ending:
    """A worker who leaves with a code gets it on every visit, and no more work: nobody would pay for it."""
    if not participant.worker_id or (status in ("declined", "withdrawn") and not _has_worked(participant)):
        return Ending(status)
    if participant.quota is None:
        has_done_all = finished > 0 and status == "finished" and not participant.earned
    else:
        has_done_all = participant.meets_quota(finished)
    code = Code.COMPLETION if has_done_all or participant.earned == Code.COMPLETION else Code.NO_WORK
    if code == Code.COMPLETION and status != "withdrawn":
        status = "finished"
    if status not in NOT_FINAL and participant.earned != code:
        participant.earned = code
        participant.save(update_fields=["earned"])
        places.release(participant)
    return Ending(
        status, _completion(participant.study, code), "no_work_left" if code == Code.NO_WORK else None
    )


def code_text(study: Study, code: str) -> str:
    return (code == Code.NO_WORK and study.no_work_code) or study.completion_code


def _has_worked(participant: Participant) -> bool:
    return Answer.objects.filter(task__assignment__participant=participant).exists()


def _completion(study: Study, code: str) -> Json | None:
    text, url = code_text(study, code), study.return_url
    if study.completion_code and text != study.completion_code:
        # Prolific's return address carries the code.
        url = re.sub(f"(?<==){re.escape(quote_plus(study.completion_code))}(?![^&#])", quote_plus(text), url)
    return {"code": text, "url": url} if text or url else None
