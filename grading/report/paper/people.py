"""Write what Methods and the datasheet say of the people who took part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from grading.measures.data import JudgedSummary, Person, StudyData
from grading.report.sections.accounting import excluded_by_status
from grading.terms import Status
from ordering.output.phrases import counted, listed, plural

UNUSED = {
    "given after the planned number of people had answered": [Status.SURPLUS],
    "from unfinished work": [Status.UNFINISHED, Status.ABANDONED],
    "from skipped or mostly skipped work": [Status.SKIPPED],
    "on controls whose annotator had left": [Status.RETRACTED],
}


def reached(sizes: Sequence[int]) -> str:
    """Say how many people really answered on each text or summary, as one number or a range and mean."""
    least, most = min(sizes), max(sizes)
    return str(most) if least == most else f"{least} to {most} (mean {np.mean(sizes):.1f})"


def preparation(people: list[Person], role: str, summaries: Iterable[JudgedSummary]) -> list[str]:
    """Say in sentences which of these people gave consent, had practice and could read the sources."""

    def share(what: str) -> str:
        count = sum(what in person.shown for person in people)
        if count < len(people):
            return f"{count:,} of the {counted(len(people), role)}" if count else ""
        return f"The {role if count == 1 else plural(role)}"

    with_sources, deeds = [summary.has_sources for summary in summaries], defaultdict(list)
    which = "" if all(with_sources) else " of the sets that have any"
    given = {"consent": "agreed to a consent text", "practice": "had a practice round"}
    given |= {"sources": f"could read the source articles{which}"} if any(with_sources) else {}
    for what, deed in given.items():
        # Two shares of one size need not be the same people.
        who = share(what)
        deeds[who, "" if who.startswith("The") else what].append(deed)
    sentences = [f"{who} {listed(done)}." for (who, _), done in deeds.items() if who]
    if any(with_sources) and not share("sources"):
        sentences.append(f"The source articles were not shown to {plural(role)}.")
    return sentences


def exclusions(data: StudyData) -> str:
    """Account for the answers that people gave and that the results do not rest on."""
    sentences = []
    for status, people in excluded_by_status(data.people).items():
        if people := [each for each in people if each.has_answered]:
            why = f", because the crowd platform listed their work as {status}" * bool(status)
            answers = counted(_answers_of(people, data), "answer")
            sentences.append(f"We excluded {counted(len(people), 'participant')}, with {answers}{why}.")
    if data.withdrawn:
        sentences.append(
            f"We did not use the {counted(sum(data.withdrawn), 'answer')} of "
            f"{counted(len(data.withdrawn), 'participant')} who withdrew."
        )
    return " ".join([*sentences, *_unused(data)])


def _answers_of(excluded: list[Person], data: StudyData) -> int:
    if all(each.answers for each in excluded):
        return sum(each.answers.total() for each in excluded if each.answers)
    return sum(count for (_, status), count in data.tally.items() if status == Status.EXCLUDED)


def _unused(data: StudyData) -> list[str]:
    """Say which answers of the people who are not excluded were left out, and who has none left."""
    given = [each.answers for each in compress(data.people, data.counts) if each.answers]
    sizes = {why: sum(own[each] for own in given for each in statuses) for why, statuses in UNUSED.items()}
    if not (parts := [f"{counted(size, 'answer')} {why}" for why, size in sizes.items() if size]):
        return []
    emptied = sum(not own[Status.COUNTED] for own in given)
    rest = f"That left {counted(emptied, 'participant')} with no answer that counts."
    return [f"We left out {listed(parts)}.", *[rest] * bool(emptied)]
