"""Find the sentences of other documents that tell a candidate's matter differently."""

from dataclasses import dataclass

import numpy as np

from ordering.fusion.candidates import without_dateline
from ordering.fusion.copies import Phrasing, agree, are_near_copies, phrasing_of, says_all
from ordering.fusion.facts import TOLLS, Difference, Facts, difference, facts_of, has_new_toll
from ordering.fusion.pool import Candidate, is_small
from ordering.text.analysis import SetAnalysis

ALIKE = 0.2  # the cosine from which two sentences are compared, unless the set is small
ALIKE_TOLLS = 0.05  # "12 were killed" and "the toll rose to 87" share few words
TOLL_DAYS = 14  # for which a toll is taken to be of the same event
MOST_COMPARED = 100  # sentences, the most alike


@dataclass(frozen=True, slots=True)
class Rival:
    index: int | None  # in the pool, if it is there
    difference: Difference
    is_later: bool  # Otherwise time does not settle which is right.
    replaces: bool  # It leaves nothing of the candidate unsaid.


class Rivals:
    """`Rivals` looks for a candidate's rivals in the whole set, and reads facts only where it compares."""

    def __init__(self, sources: SetAnalysis, pool: list[Candidate]) -> None:
        self._sources, self._pool = sources, pool
        self._indices = {place: index for index, each in enumerate(pool) for place in each.places}
        self._facts: dict[int, Facts] = {}
        self._phrasings: dict[int, Phrasing] = {}
        self._rivals: dict[int, list[Rival]] = {}

    def differ(self, one: int, other: int) -> Difference | None:
        return self._difference(self._pool[one].places[0], self._pool[other].places[0])

    def adds_a_figure(self, index: int, to: int) -> bool:
        new, old = (self._facts_at(self._pool[each].places[0]) for each in (index, to))
        return bool(new.figures) and not old.figures

    def of(self, index: int) -> list[Rival]:
        """Return the rivals that are not earlier than the candidate, the latest first."""
        if index not in self._rivals:
            self._rivals[index] = self._find(index)
        return self._rivals[index]

    def _find(self, index: int) -> list[Rival]:
        sources, places = self._sources, self._pool[index].places
        place, own = places[0], sources.document_of[places[-1]]
        facts, likeness = self._facts_at(place), sources.vectors @ sources.vectors[[place]].toarray()[0]
        found, has_toll = [], not TOLLS.keys().isdisjoint(facts.figures)
        for other in np.argsort(-likeness, kind="stable")[:MOST_COMPARED]:
            document = sources.document_of[other]
            first, second = sources.documents[own].date, sources.documents[document].date
            steps = sources.time_ranks[document] - sources.time_ranks[own] if first and second else 0
            if document == own or steps < 0 or self._indices.get(other) == index:
                continue
            kind = self._difference(place, other) if likeness[other] >= ALIKE or is_small(sources) else None
            is_soon_after = steps and first and second and (second - first).days <= TOLL_DAYS
            if (
                is_soon_after
                and has_toll
                and likeness[other] >= ALIKE_TOLLS
                and has_new_toll(facts, self._facts_at(other))
            ):
                kind = Difference.REVISION
            if kind:
                old, new = self._phrasing_at(place), self._phrasing_at(other)
                replaces = kind is not Difference.VARIANT and (says_all if steps else agree)(new, old)
                found.append((steps, Rival(self._indices.get(other), kind, bool(steps), replaces)))
        return [rival for _, rival in sorted(found, key=lambda each: -each[0])]

    def _difference(self, one: int, other: int) -> Difference | None:
        if known := difference(self._facts_at(one), self._facts_at(other)):
            return known
        phrasings = self._phrasing_at(one), self._phrasing_at(other)
        is_copy = are_near_copies(*phrasings, in_a_small_set=is_small(self._sources))
        return Difference.REWORDING if is_copy else None

    def _phrasing_at(self, place: int) -> Phrasing:
        if place not in self._phrasings:
            text = without_dateline(self._sources.sentences[place])
            self._phrasings[place] = phrasing_of(text, self._sources.language)
        return self._phrasings[place]

    def _facts_at(self, place: int) -> Facts:
        if place not in self._facts:
            sources = self._sources
            text, source = sources.sentences[place], sources.documents[sources.document_of[place]]
            self._facts[place] = facts_of(without_dateline(text), source, sources.language)
        return self._facts[place]
