"""Finding the figures of an English extract that a later article has changed.

These rules are cruder than fusion's own, and share no code with them, so that a gap in those can show here.
"""

import re
from collections.abc import Iterator, Sequence

from ordering.corpus import Sentence
from ordering.text.analysis import SetAnalysis
from ordering.text.words import terms

NUMBER = r"(?<![\w.,$-])(?!(?:19|20)\d\d\b)(\d+(?:,\d{3})*)"
COUNT = re.compile(rf"{NUMBER} ([a-z]{{3,}})")
DEATHS = re.compile(
    rf"(?:kill\w*|toll[^.\d]{{1,50}} (?:to|at))(?: at least| more than| about)? {NUMBER}"
    rf"|{NUMBER}(?: people| were| have| been| had)* (?:killed|dead|died|deaths)"
)
SAME_MATTER = 0.5  # Dice's coefficient of two sentences' terms
SAME_EVENT = 14  # days


def stale_figures(sentences: Sequence[Sentence], sources: SetAnalysis) -> Iterator[tuple[str, str]]:
    """Yield each sentence whose figure has changed, with its update, unless the extract has a newer one."""
    numbers = {each.id: number for number, each in enumerate(sources.documents)}
    whole = " ".join(each.text for each in sentences)
    shown, highest = _counts(whole), _deaths(whole)
    for sentence in sentences:
        own, number = set(terms(sentence.text)), numbers[sentence.document or ""]
        units, deaths = {unit for unit, _ in _counts(sentence.text)}, _deaths(sentence.text)
        published = sources.documents[number].date
        for text, theirs, document in zip(sources.sentences, sources.terms, sources.document_of, strict=True):
            date = sources.documents[document].date
            if not (published and date) or sources.time_ranks[document] <= sources.time_ranks[number]:
                continue
            shared = len(own.intersection(theirs))
            is_like = 2 * shared >= SAME_MATTER * (len(own) + len(set(theirs)))
            counts = {each for each in _counts(text) if each[0] in units} if is_like else set()
            is_soon = shared > 1 and (date - published).days <= SAME_EVENT
            if (counts and counts.isdisjoint(shown)) or (is_soon and 0 < deaths == highest < _deaths(text)):
                yield sentence.text, text
                break


def _counts(text: str) -> set[tuple[str, str]]:
    return {(unit, match[1]) for match in COUNT.finditer(text) for unit in terms(match[2])}


def _deaths(text: str) -> int:
    return max((int("".join(each).replace(",", "")) for each in DEATHS.findall(text)), default=0)
