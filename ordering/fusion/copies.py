"""Tell whether two sentences are near copies, and whether one says all that the other says.

Every word counts here, since the lists of stop words hold "nicht", "sept" and "before". What is known of
figures and negations only lets an update replace a sentence. Where nothing is known, both stay.
"""

import re
from collections import Counter
from dataclasses import dataclass

from ordering.fusion.facts import FIGURE, NEAR_COPY, NEGATION, Span, overlap, span_of
from ordering.text.words import stems, terms, words

COPIED_IN_A_SMALL_SET = 0.65  # the share of the shorter sentence's terms
SMALL_EDIT = 2  # words taken out or put in, such as "ne … plus"
SHORT_PHRASE = 3  # words, such as "has been released" for "was arrested"

_SIGN = re.compile(r"([$£€¥%+<>#]|(?<!\w)[-−](?=\d| #))")
_BETWEEN_CLAUSES = re.compile(r"[,;:]\s|[，；]")
_ARTICLE = re.compile(r"\b(?:an?|the) ")


@dataclass(frozen=True, slots=True)
class Phrasing:
    clauses: list[tuple[str, ...]]  # with "#" for each figure
    figures: list[Span]  # in their order
    stems: Counter[str]  # of all the words but negations
    negations: int
    terms: frozenset[str]  # without figures and negations


def wording(text: str) -> tuple[str, ...]:
    """Return the words, and signs such as "$". Two sentences are the same only if these are."""
    parts = enumerate(_SIGN.split(text))
    return tuple(each for place, part in parts for each in ([part] if place % 2 else words(part)))


def phrasing_of(text: str, language: str) -> Phrasing:
    lower = text.lower()
    masked = FIGURE.sub(" # ", _ARTICLE.sub("", lower) if language == "en" else lower)
    affirmed, negations = NEGATION.subn(" ", masked)
    return Phrasing(
        clauses=[wording(clause) for clause in _BETWEEN_CLAUSES.split(masked)],
        figures=[span_of(figure) for figure in FIGURE.finditer(lower)],
        stems=Counter(stems(affirmed, language) + _SIGN.findall(affirmed)),
        negations=negations,
        terms=frozenset(terms(affirmed, language)),
    )


def are_near_copies(one: Phrasing, other: Phrasing, *, in_a_small_set: bool) -> bool:
    """Tell whether two sentences have nearly the same words.

    In a large set, agencies retell each other at length, so only a small edit counts there.
    """
    lost, added = _count_own_words(one, other), _count_own_words(other, one)
    is_alike = lost + added <= (1 - NEAR_COPY) * (one.stems + other.stems).total()
    if not in_a_small_set:
        swaps_a_term = bool(one.terms - other.terms and other.terms - one.terms)
        return is_alike and (
            lost + added <= SMALL_EDIT or (swaps_a_term and max(lost, added) <= SHORT_PHRASE)
        )
    shared, fewest = len(one.terms & other.terms), min(len(one.terms), len(other.terms))
    is_copied = shared >= max(COPIED_IN_A_SMALL_SET * fewest, 2)
    return is_alike or is_copied or (shared > 0 and max(lost, added) <= SMALL_EDIT)


def _count_own_words(one: Phrasing, other: Phrasing) -> int:
    return (one.stems - other.stems).total() + max(one.negations - other.negations, 0)


def agree(one: Phrasing, other: Phrasing) -> bool:
    """Tell whether two sentences differ only in how they write their figures."""
    pairs = zip(one.figures, other.figures, strict=False)
    return one.clauses == other.clauses and all(overlap([own], [theirs]) for own, theirs in pairs)


def says_all(new: Phrasing, old: Phrasing) -> bool:
    """Tell whether `new` has all the words of `old`, but for one changed figure or a negation.

    With a further word, the change may be about something else, as in "the premium plan costs $20".
    """
    if changed := sum(not overlap([figure], new.figures) for figure in old.figures):
        return changed == 1 and set(old.clauses) <= set(new.clauses)
    if new.negations != old.negations and new.terms != old.terms:
        return False
    lost, added = old.stems - new.stems, new.stems - old.stems
    gave_way_to_a_negation = new.negations > old.negations and lost.total() == 1 and not added
    return not lost or gave_way_to_a_negation
