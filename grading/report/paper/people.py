"""Write what Methods and the datasheet say of the people who took part."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from grading.measures.data import JudgedSummary, Person, StudyData
from grading.terms import Status
from ordering.output.phrases import counted, listed, plural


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
    if not (excluded := sum(person.excluded for person in data.people)):
        return ""
    answers = sum(count for (_, status), count in data.tally.items() if status == Status.EXCLUDED)
    return f"We excluded {counted(excluded, 'participant')}, with {counted(answers, 'answer')}."
