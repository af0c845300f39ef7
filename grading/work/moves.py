"""Find what has happened to a participant, and move them through the table in `stay`."""

from django.db import transaction

from grading.choices import Entry
from grading.models import Answer, AssignmentState, Participant, StudyState
from grading.work import codes, consent, places, stay
from grading.work.assignments import Work
from grading.work.stay import Effort, Event, Stage


def obstacle(participant: Participant) -> Event | None:
    """Say what keeps someone from work, whether or not there is any."""
    state = participant.study.state
    if participant.withdrawn:
        return Event.WITHDREW
    if stay.is_over(participant.stage):
        return Event(participant.reason)
    if participant.entry == Entry.FAILED:
        return Event.FAILED_TEST
    if state == StudyState.CLOSED:
        return Event.CLOSED
    if consent.is_refused(participant):
        return Event.REFUSED
    if state != StudyState.OPEN:
        return Event.PAUSED
    return Event.EXCLUDED if participant.excluded else None


def why_no_work(participant: Participant, work: Work) -> Event:
    states = [past.state for past in work.history]
    if participant.hired_for:
        # A whole share was reserved, so whatever is missing from it was given up.
        is_whole = participant.meets_quota(sum(past.weight for past in work.history))
        if AssignmentState.ABANDONED in states or not is_whole:
            return Event.SHARE_GONE
        return Event.SKIPPED
    if states[-1:] == [AssignmentState.ABANDONED] or (participant.worker_id and not states):
        return Event.SHARE_GONE
    if work.finished and not (participant.worker_id and participant.quota):
        return Event.FINISHED
    return Event.SKIPPED if AssignmentState.SKIPPED in states else Event.RAN_OUT


def move(participant: Participant, event: Event, work: Work, *, brings_answer: bool = False) -> None:
    """Store where an event leaves someone, with any code that it earns them.

    `brings_answer` says that their page holds an answer which the study no longer takes.
    """
    effort = _effort(participant, event, work, brings_answer)
    if _following(participant, event, effort) == (participant.stage, participant.reason):
        return
    with transaction.atomic():
        places.lock(participant)
        before = participant.stage
        participant.stage, participant.reason = after, _ = _following(participant, event, effort)
        participant.save(update_fields=["stage", "reason"])
        if after != before and (code := stay.STAGES[after].code):
            codes.issue(participant, code)
        if stay.is_over(after):
            places.release(participant)


def has_answered(participant: Participant) -> bool:
    answers = Answer.objects.filter(task__assignment__participant=participant, skipped=False)
    has_checks = bool(participant.study.checks)
    return answers.current().exists() or (
        has_checks and participant.check_answers.exclude(passed=None).exists()
    )


def _following(participant: Participant, event: Event, effort: Effort) -> tuple[Stage, Event]:
    return stay.following(Stage(participant.stage), Event(participant.reason), event, effort)


def _effort(participant: Participant, event: Event, work: Work, brings_answer: bool) -> Effort:
    if not participant.worker_id:
        return Effort.INVITED
    if participant.meets_quota(sum(past.weight for past in work.history if past.finished_by)):
        return Effort.ALL
    # Going on with the work is the usual case, and needs no look at the answers.
    has_some = brings_answer or (event != Event.WORK_FOUND and has_answered(participant))
    return Effort.SOME if has_some else Effort.NOTHING
