"""Finding the sentences of other documents that tell a candidate's matter differently."""

from dataclasses import dataclass

import numpy as np

from ordering.fusion.candidates import without_dateline
from ordering.fusion.facts import TOLLS, Difference, Facts, difference, facts_of, has_risen
from ordering.fusion.pool import Candidate
from ordering.text.analysis import SetAnalysis

ALIKE = 0.2  # the cosine from which two sentences are compared
ALIKE_TOLLS = 0.05  # "12 were killed" and "the toll rose to 87" share few words
TOLL_DAYS = 14  # for which a toll is taken to be of the same event
MOST_COMPARED = 100  # sentences, the most alike


@dataclass(frozen=True, slots=True)
class Rival:
    index: int | None  # in the pool, if it is there
    difference: Difference
    is_later: bool  # Otherwise time does not settle which is right.


class Rivals:
    """Every sentence of the set can be a rival, but only those that are compared are read for their facts."""

    def __init__(self, sources: SetAnalysis, pool: list[Candidate]) -> None:
        self._sources, self._pool = sources, pool
        self._indices = {place: index for index, each in enumerate(pool) for place in each.places}
        self._facts: dict[int, Facts] = {}
        self._rivals: dict[int, list[Rival]] = {}

    def differ(self, one: int, other: int) -> Difference | None:
        return difference(*(self._facts_at(self._pool[each].places[0]) for each in (one, other)))

    def adds_a_figure(self, index: int, to: int) -> bool:
        new, old = (self._facts_at(self._pool[each].places[0]) for each in (index, to))
        return bool(new.figures) and not old.figures

    def of(self, index: int) -> list[Rival]:
        """Return the rivals that are not earlier than the candidate, the latest first."""
        if index not in self._rivals:
            self._rivals[index] = self._find(index)
        return self._rivals[index]

    def _find(self, index: int) -> list[Rival]:
        sources, place = self._sources, self._pool[index].places[-1]
        facts, own = self._facts_at(self._pool[index].places[0]), sources.document_of[place]
        likeness = sources.vectors @ sources.vectors[[place]].toarray()[0]
        found, has_toll = [], not TOLLS.keys().isdisjoint(facts.figures)
        for other in np.argsort(-likeness, kind="stable")[:MOST_COMPARED]:
            document = sources.document_of[other]
            first, second = sources.documents[own].date, sources.documents[document].date
            steps = sources.time_ranks[document] - sources.time_ranks[own] if first and second else 0
            if document == own or steps < 0 or self._indices.get(other) == index:
                continue
            kind = difference(facts, self._facts_at(other)) if likeness[other] >= ALIKE else None
            is_soon_after = steps and first and second and (second - first).days <= TOLL_DAYS
            if (
                is_soon_after
                and has_toll
                and likeness[other] >= ALIKE_TOLLS
                and has_risen(facts, self._facts_at(other))
            ):
                kind = Difference.REVISION
            if kind:
                found.append((steps, Rival(self._indices.get(other), kind, bool(steps))))
        return [rival for _, rival in sorted(found, key=lambda each: -each[0])]

    def _facts_at(self, place: int) -> Facts:
        if place not in self._facts:
            sources = self._sources
            text, source = sources.sentences[place], sources.documents[sources.document_of[place]]
            self._facts[place] = facts_of(without_dateline(text), source, sources.language)
        return self._facts[place]
