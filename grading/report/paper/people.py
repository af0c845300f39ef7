"""Write what Methods and the datasheet say of the people who took part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from grading.measures.data import JudgedSummary, Person, StudyData
from grading.report.sections.accounting import excluded_by_status
from grading.terms import ParticipantKind, Status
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


def _share(count: int, people: list[Person], role: str) -> str:
    """Name this many of the people as the subject of a sentence, or return nothing if there are none."""
    if not count:
        return ""
    if count < len(people):
        return f"{count:,} of the {counted(len(people), role)}"
    return f"The {role if count == 1 else plural(role)}"


def recruitment(people: list[Person], role: str) -> str:
    """Say how many of these people came by the link for a crowd, if any did."""
    who = _share(sum(person.is_worker for person in people), people, role)
    return who and f"{who} joined through an open link for crowd workers."


def preparation(people: list[Person], role: str, summaries: Iterable[JudgedSummary]) -> list[str]:
    """Say in sentences which of these people gave consent, had practice and could read the sources."""

    def share(what: str) -> str:
        return _share(sum(what in person.shown for person in people), people, role)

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
            who = counted(len(people), "participant")
            sentences.append(f"We excluded {who}{_with_answers(people, data)}{why}.")
    if data.withdrawn:
        sentences.append(
            f"We did not use the {counted(sum(data.withdrawn), 'answer')} of "
            f"{counted(len(data.withdrawn), 'participant')} who withdrew."
        )
    return " ".join([*sentences, *_unused(data)])


def _with_answers(excluded: list[Person], data: StudyData) -> str:
    """Count the answers that have the status `excluded`, as the table of answers by status does."""
    own = [each.answers for each in excluded if each.answers]
    if len(own) < len(excluded):
        size = sum(count for (_, status), count in data.tally.items() if status == Status.EXCLUDED)
        return f", with {counted(size, 'answer')}"
    size = sum(each[Status.EXCLUDED] for each in own)
    has_others = size < sum(each.total() for each in own)
    return f", with {counted(size, 'answer')}{' from finished work' * has_others}" * bool(size)


def _unused(data: StudyData) -> list[str]:
    """Say which answers were left out for reasons other than exclusion, and whom that left with none."""
    people = [each for each in data.people if each.kind != ParticipantKind.MODEL]
    given = [each.answers for each in people if each.answers]
    sizes = {why: sum(own[each] for own in given for each in statuses) for why, statuses in UNUSED.items()}
    if not (parts := [f"{counted(size, 'answer')} {why}" for why, size in sizes.items() if size]):
        return []
    emptied = sum(not each.answers[Status.COUNTED] for each in people if each.answers and not each.excluded)
    rest = f"That left {counted(emptied, 'participant')} with no answer that counts."
    return [f"We left out {listed(parts)}.", *[rest] * bool(emptied)]
