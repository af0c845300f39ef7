"""Add up what each participant of a study has done, for the dashboard and the payment sheet."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

from django.db.models import Count, Max, Q, Sum

from grading.bulk import without_garbage_collection
from grading.design.counting import Counted, count
from grading.models import Answer, AnswerQuerySet, Assignment, CheckAnswer, Participant, Study, StudyState
from grading.people.conduct import WHO, conduct_in
from grading.people.flags import flags_of
from grading.terms import Status
from grading.work import consent, stay
from ordering import metrics
from ordering.models import Summary

# Each of these statuses says the same as its reason.
SELF_EXPLAINING = {
    "completed": stay.Event.FINISHED,
    "did not consent": stay.Event.REFUSED,
    "withdrawn": stay.Event.WITHDREW,
}


@dataclass
class Activity:
    participant: Participant
    # `summaries` is how many they have finished, and `counted` is how many of those count.
    summaries: int = 0
    counted: int = 0
    items: int = 0
    skips: int = 0
    # This time includes every revision, and the reading that led to a skip.
    ms: int = 0
    last_answer: dt.datetime | None = None
    flags: list[str] = field(default_factory=list)
    # Mean Kendall's tau against the other annotators of the same summaries.
    agreement: float | None = None

    @property
    def status(self) -> str:
        """Say how the participant's stay ended. A rejection goes first, since it decides their pay."""
        participant = self.participant
        if participant.is_rejected:
            return "rejected"
        if participant.withdrawn:
            return "withdrawn"
        if consent.is_refused(participant):
            return "did not consent"
        if ending := participant.platform_status or stay.STAGES[stay.Stage(participant.stage)].label:
            return ending
        is_missed = participant.worker_id and participant.study.state == StudyState.CLOSED
        return "not back since closing" if is_missed else ""

    @property
    def reason(self) -> str:
        """Say why the participant's page last had no work for them."""
        return stay.MOVES[stay.Event(self.participant.reason)].reason

    @property
    def further_reason(self) -> str:
        """Give the reason, unless it only repeats the status."""
        return "" if SELF_EXPLAINING.get(self.status) == self.participant.reason else self.reason

    @property
    def needs_a_look(self) -> bool:
        return bool(self.flags) and not self.participant.excluded

    @property
    def minutes(self) -> float:
        return self.ms / 60_000

    @property
    def seconds_per_item(self) -> float | None:
        return self.ms / 1000 / self.items if self.items and self.ms else None


def amounts_of(study: Study, counted: dict[int, Counted] | None = None) -> list[Activity]:
    """Count how much each participant has done, without the flags and agreement, which are slower.

    Models that were asked here are left out, since they are neither watched nor paid.
    """
    everyone = {row.id: Activity(row) for row in study.participants.filter(asked=None).order_by("id")}
    # Someone who joins between these queries waits for the next look.
    known = defaultdict(lambda: Activity(Participant()), everyone)
    _add_summaries(study, count(study) if counted is None else counted, known)
    _add_totals(Answer.objects.of_study(study), known)
    if study.checks:
        _add_checks(study, known)
    return list(everyone.values())


@without_garbage_collection()
def activity_of(study: Study, counted: dict[int, Counted] | None = None) -> list[Activity]:
    counted = count(study) if counted is None else counted
    answers = Answer.objects.of_study(study).filter(task__assignment__participant__withdrawn=None)
    flags = flags_of(conduct_in(study, answers))
    taus = _agreement(answers, counted) if study.annotators_per_summary else {}
    everyone = amounts_of(study, counted)
    for row in everyone:
        row.flags = flags.get(row.participant.id, [])
        row.agreement = fmean(taus[row.participant.id]) if row.participant.id in taus else None
    return everyone


def _add_summaries(study: Study, counted: dict[int, Counted], everyone: dict[int, Activity]) -> None:
    """Count each participant's finished summaries, once each even if a late system added a block."""
    finished = Assignment.objects.filter(participant__study=study, finished_by__isnull=False)
    counts: dict[tuple[int, int], bool] = defaultdict(bool)
    for assignment_id, participant_id, rank in finished.values_list("id", "participant", "block__rank"):
        row = counted.get(assignment_id)
        counts[participant_id, rank] |= row is not None and row.status == Status.COUNTED
    for (participant_id, _), is_counted in counts.items():
        everyone[participant_id].summaries += 1
        everyone[participant_id].counted += is_counted


def _add_totals(answers: AnswerQuerySet, everyone: dict[int, Activity]) -> None:
    skipped = answers.filter(skipped=True).current()
    for participant_id, skips in skipped.values_list(WHO).annotate(Count("id")):
        everyone[participant_id].skips = skips
    is_answered = ~Q(task__in=skipped.values("task"))
    for participant_id, items, ms, last in answers.values_list(WHO).annotate(
        items=Count("id", filter=is_answered & Q(revision=0)),
        total_ms=Sum("ms", default=0),
        last=Max("created"),
    ):
        activity = everyone[participant_id]
        activity.items, activity.ms, activity.last_answer = items, ms, last


def _add_checks(study: Study, everyone: dict[int, Activity]) -> None:
    """Add each participant's answers to checks, which are work too and are paid like any other."""
    answered = CheckAnswer.objects.filter(participant__study=study).exclude(answered=None)
    for participant_id, items, skips, ms, last in answered.values_list("participant").annotate(
        items=Count("passed"),
        skips=Count("id", filter=Q(skipped=True)),
        total_ms=Sum("ms"),
        last=Max("answered"),
    ):
        activity = everyone[participant_id]
        activity.items, activity.skips = activity.items + items, activity.skips + skips
        activity.ms, activity.last_answer = activity.ms + ms, max(last, activity.last_answer or last)


def _agreement(answers: AnswerQuerySet, counted: dict[int, Counted]) -> dict[int, list[float]]:
    """List each annotator's τ with every other annotator of the same summaries, by participant id.

    An excluded annotator is compared with the others, but nobody is compared with them.
    """
    orders = defaultdict(list)
    references = answers.filter(reference__isnull=False).current()
    for summary_id, assignment_id, order in references.values_list(
        "reference__summary", "task__assignment", "order"
    ):
        row = counted.get(assignment_id)
        if row and row.status in (Status.COUNTED, Status.EXCLUDED):
            orders[summary_id].append((row.participant_id, row.status == Status.COUNTED, order))
    taus: dict[int, list[float]] = defaultdict(list)
    for summary in Summary.objects.in_bulk([key for key in orders if len(orders[key]) > 1]).values():
        ids, counts, given = zip(*orders[summary.id], strict=True)
        canonical = metrics.canonical(given, summary.texts)
        pairs = metrics.kendall_tau(metrics.relative_ranks(canonical[:, None], canonical))
        for own, participant_id in enumerate(ids):
            taus[participant_id] += [
                tau for other, tau in enumerate(pairs[own]) if other != own and counts[other]
            ]
    return {participant_id: values for participant_id, values in taus.items() if values}
