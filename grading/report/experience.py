"""Measure an earlier study, to help plan the next one."""

from itertools import combinations

from django.db.models import Count, Sum

from grading.design.budget import Experience
from grading.design.counting import count
from grading.design.workload import workload_of
from grading.models import Answer, Study
from grading.questions import Graded
from grading.report.load.study import study_data
from grading.report.ranking import measures_of
from grading.stats.components import deviations_of
from grading.stats.power import ASSUMED_SPAN, Deviations
from grading.terms import ParticipantKind, Status

MS_PER_HOUR = 3_600_000
FEWEST_TIMED = 5
ONLY_HERE = "The figures under “The work” still rest on guesses, so they will differ from these."


def experience_of(earlier: Study, draft: Study) -> tuple[Experience, list[str]]:
    """Measure an earlier study of the same task, and say in sentences what could be taken from it."""
    deviations, on_variances = _deviations(earlier, draft)
    pace, on_times = _pace(earlier)
    return Experience(deviations, pace), [on_variances, on_times] + [ONLY_HERE] * bool(deviations or pace)


def _deviations(earlier: Study, draft: Study) -> tuple[Deviations | None, str]:
    """Measure the earlier study's standard deviations, and say in a sentence where they come from.

    They are those of the question with the label of the draft's primary one, or else of its own first.
    """
    data, label = study_data(earlier), draft.primary.label.casefold()
    measure = max(measures_of(data), key=lambda each: each.question.label.casefold() == label)
    pairs = (measure.margins(*pair) for pair in combinations(range(len(data.systems)), 2))
    is_measured = data.names_judges and measure.question.has_number
    if not is_measured or not (found := deviations_of(pairs, data.summary_sets)):
        return None, (
            f"The variances are guesses: {earlier.name} would need six sets in which two named judges "
            "compared the same systems."
        )
    sentence = f"The variances are those of “{measure.question.label}” in {earlier.name}"
    if any(data.people[judge].simulated for judge in measure.judges):
        sentence += ", where a program made up some of the answers"
    # A plan cannot know how far an open scale will reach, so it goes by the question alone.
    span = (
        measure.question.scale_for().span
        if isinstance(measure.question, Graded) and measure.is_absolute
        else measure.span
    )
    return Deviations(*(each * ASSUMED_SPAN / span for each in found)), f"{sentence}."


def _pace(earlier: Study) -> tuple[float | None, str]:
    """Divide people's time on the blocks that count by the guess for them, and say so in a sentence."""
    counted = count(earlier)
    answers = Answer.objects.of_study(earlier).filter(
        task__assignment__block__kind=earlier.task, task__assignment__participant__kind=ParticipantKind.PERSON
    )
    rows = answers.values_list("task__assignment").annotate(Sum("ms"), Count("ms"), Count("id"))
    times = [
        ms
        for key, ms, timed, given in rows
        if ms and timed == given and key in counted and counted[key].status == Status.COUNTED
    ]
    if earlier.imported or len(times) < FEWEST_TIMED or not (guess := workload_of(earlier).hours_per_place):
        return None, f"The times are guesses: {earlier.name} has too few that were measured on people."
    hours = sum(times) / len(times) / MS_PER_HOUR
    return hours / guess, (
        f"Judges in {earlier.name} took {hours * 60:.1f} minutes a summary, which is {hours / guess:.1f} "
        "times the usual guess for such texts."
    )
