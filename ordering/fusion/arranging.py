"""Follow a method's order, but hold back the sentences that a reader is not yet ready for."""

from collections.abc import Mapping, Sequence

from ordering.fusion.choice import Choice
from ordering.fusion.pool import Candidate
from ordering.text.days import SAME_STORY

Run = list[Candidate]  # a sentence, and those that lean on it in turn


def arrange(preferred: Sequence[Candidate], choice: Choice) -> list[Candidate]:
    """Return the chosen sentences in their final order, which follows `preferred` where it can.

    Each step takes the first waiting run with the fewest faults. From the worst, those are: coming before a
    sentence that it updates, leaving something unexplained, opening the text without being a lead, and
    passing over an earlier event.
    """
    followers = choice.followers
    leaning = set(followers.values())
    waiting = {each: _run_from(each, followers) for each in preferred if each not in leaning}
    led = {each.document for each in preferred if not each.position}
    earlier = {each: {other for other in waiting if _is_earlier(other, each, led)} for each in waiting}
    heads = {each: first for first, run in waiting.items() for each in run}
    outdated = {
        first: {heads[old] for old, new in choice.outdated.items() if new in run} - {first}
        for first, run in waiting.items()
    }
    text: list[Candidate] = []
    names: set[str] = set()
    last_to_say: dict[str, Candidate] = {}

    def faults(first: Candidate) -> tuple[int, int, bool, int]:
        opens_badly = not text and first.position > 0
        return (
            len(outdated[first] & waiting.keys()),
            _unexplained(waiting[first], names, last_to_say),
            opens_badly,
            len(earlier[first] & waiting.keys()),
        )

    while waiting:
        for each in waiting.pop(min(waiting, key=faults)):
            text.append(each)
            names.update(each.mentions.full_names)
            last_to_say.update(dict.fromkeys(each.terms, each))
    return text


def _run_from(first: Candidate, followers: Mapping[Candidate, Candidate]) -> Run:
    run = [first]
    while run[-1] in followers:
        run.append(followers[run[-1]])
    return run


def _unexplained(run: Run, names: set[str], last_to_say: dict[str, Candidate]) -> int:
    """Count the run's short names that are still unknown, and its nouns not last used of the same story."""
    count = 0
    for place, each in enumerate(run):
        before = run[:place]
        count += len(
            (each.mentions.short_names - names).difference(*(one.mentions.full_names for one in before))
        )
        for noun in each.mentions.known_nouns:
            sayer = next((one for one in before if noun in one.terms), last_to_say.get(noun))
            count += not (sayer and sayer.shares_a_story(each))
    return count


def _is_earlier(one: Candidate, other: Candidate, led: set[int]) -> bool:
    """Tell whether `one` after `other` would take a reader back in time.

    `led` holds the documents whose lead is in the text.
    """
    if one.document == other.document:
        return one.position < other.position and bool(other.mentions.implied_nouns or not one.position)
    if one.day and other.day and abs((one.day - other.day).days) > SAME_STORY:
        return one.day < other.day
    if one.shares_a_story(other):
        # A story's leads go by their days, and before the details that come without a lead of their own.
        if one.position or other.position:
            return not one.position and other.document not in led and one.can_precede(other)
    elif not (one.published and other.published):
        return False
    elif not (one.day and other.day):
        is_tied_to_its_time = one.day or other.day or one.mentions.known_nouns or other.mentions.known_nouns
        return bool(is_tied_to_its_time) and (one.day or one.published) < (other.day or other.published)
    return bool(one.day and other.day and one.day < other.day)
