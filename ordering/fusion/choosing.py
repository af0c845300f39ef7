"""Choosing sentences one at a time. Each adds the most that is new, and finds its antecedents chosen."""

import math
from collections.abc import Iterator

import numpy as np

from ordering.formats.inputs.limits import SENTENCES_IN_SUMMARY
from ordering.fusion.choice import Choice
from ordering.fusion.coverage import Coverage, answer_ratings
from ordering.fusion.facts import Difference
from ordering.fusion.options import FusionOptions
from ordering.fusion.pool import Candidate, central_candidates, is_small
from ordering.fusion.repeats import Repeats
from ordering.fusion.rivals import Rivals
from ordering.text.analysis import SetAnalysis
from ordering.text.vectors import Floats

INNER_WORTH = 0.85  # of a sentence that is not its article's lead, unless there is a query
CITED_AGAIN = 0.9  # what is left of an article's worth at each use after its first
REPLACED_FROM = 0.5  # the share of an outdated sentence's terms that its update must have, to replace it
MOST_VERSIONS = 3  # of a matter on which the sources disagree


def choose(sources: SetAnalysis, options: FusionOptions) -> Choice:
    """Take all that neither repeat nor dangle. To make up a number, those that may do so come next."""
    answers = answer_ratings(sources, options.query)
    pool, similarity = central_candidates(sources, answers)
    if not pool or (options.query.strip() and not any(answers[each.places[0]] for each in pool)):
        return Choice()
    return _Chooser(sources, options, pool, similarity, answers).choose()


class _Chooser:
    """Candidates go by their indices in the pool. A group is those that are taken together or not at all."""

    def __init__(
        self,
        sources: SetAnalysis,
        options: FusionOptions,
        pool: list[Candidate],
        similarity: Floats,
        answers: Floats,
    ) -> None:
        self.pool, self.choice = pool, Choice()
        self.answers = answers[[each.places[0] for each in pool]]
        self.coverage, self.rivals = Coverage(sources, pool, answers), Rivals(sources, pool)
        self.is_small = is_small(sources)
        self.repeats = Repeats(pool, similarity, self.is_small)
        self.makes_up = bool(options.count or (options.words and self.is_small))
        self.sentences_left = options.count or SENTENCES_IN_SUMMARY
        self.words_left = options.words or math.inf
        self.is_new, self.is_usable = np.ones((2, len(pool)), dtype=bool)
        self.taken: list[int] = []
        self.documents = np.array([each.document for each in pool])
        self.lengths = np.array([each.length for each in pool])
        self.is_lead = np.array([not each.position for each in pool])
        self.lateness = sources.time_ranks[self.documents] / max(sources.time_ranks[-1], 1)

    def choose(self) -> Choice:
        while self.sentences_left and (group := next(filter(self._fits, self._groups()), None)):
            for index in group:
                self._take(index)
        return self.choice

    def _fits(self, group: list[int]) -> bool:
        return 0 < len(group) <= self.sentences_left and self.lengths[group].sum() <= self.words_left

    def _groups(self) -> Iterator[list[int]]:
        """Yield what could be taken next, the best first."""
        if self.taken:
            uses = np.bincount(self.documents[self.taken], minlength=self.documents.max() + 1)[self.documents]
            factors = np.where(self.is_lead | self.answers.any(), 1, INNER_WORTH) * CITED_AGAIN ** np.maximum(
                uses - 1, 0
            )
        else:  # The first had best open an early article.
            factors = np.where(self.is_lead, 1, 0.3) / (1 + self.lateness)
        gains = self.coverage.gains() * factors
        order = np.lexsort((-gains, ~self.is_new))
        ranked = order[(self.is_usable & (self.lengths <= self.words_left))[order]].tolist()
        if not self.taken and self.answers.any():
            yield from self._answers(ranked)
            return
        for index in ranked:
            if (self.makes_up or self.is_new[index]) and self.choice.prepares_for(self.pool[index]):
                yield self._with_rivals(index, may_dangle=False)
        if self.makes_up or not self.taken:
            ranked = [index for index in ranked if not self.pool[index].mentions.points_back]
            yield from (self._with_rivals(index, may_dangle=True) for index in ranked)
        if not self.taken:  # There is room for only one side of a disagreement.
            yield from ([index] for index in ranked if not self._is_outdated(index))

    def _answers(self, ranked: list[int]) -> Iterator[list[int]]:
        """Yield the best answers to the query, each with a sentence that prepares for it if it needs one."""
        for index in sorted(ranked, key=lambda each: -round(float(self.answers[each]), 1)):
            if not self.answers[index]:
                continue
            answer, group = self.pool[index], self._with_rivals(index, may_dangle=True)
            if index in group and not self.choice.prepares_for(answer):
                yield from (
                    [each, *group] for each in ranked if each not in group and self._opens(each, answer)
                )
            yield group
            if not self._is_outdated(index):
                yield [index]

    def _opens(self, index: int, answer: Candidate) -> bool:
        """Tell whether a candidate can open the text on its own, and prepares for the answer."""
        opening = self.pool[index]
        is_ready = self.choice.prepares_for(opening) and Choice([opening]).prepares_for(answer)
        return is_ready and self._with_rivals(index, may_dangle=False) == [index]

    def _is_outdated(self, index: int) -> bool:
        return any(each.is_later and each.difference is Difference.REVISION for each in self.rivals.of(index))

    def _with_rivals(self, index: int, *, may_dangle: bool) -> list[int]:
        """Return the candidate, or its update, or both, with any other version that time does not settle."""
        later = [each for each in self.rivals.of(index) if each.is_later]
        for rival in sorted(later, key=lambda each: each.index not in self.taken):
            update = rival.index
            if update is None or self._is_outdated(update):
                continue
            is_replaced = self.repeats.share_said(index, by=update) >= REPLACED_FROM
            if update in self.taken:
                return [] if is_replaced and rival.difference is Difference.REVISION else [index]
            if is_replaced and (may_dangle or self.choice.prepares_for(self.pool[update])):
                return self._versions(update)
            if may_dangle or Choice([*self.choice.sentences, self.pool[index]]).prepares_for(
                self.pool[update]
            ):
                return [index, update]
        return [] if self._is_outdated(index) else self._versions(index)

    def _versions(self, index: int) -> list[int]:
        group = [index]
        for rival in self.rivals.of(index):
            other = rival.index
            if rival.is_later or other is None or other in self.taken or self._is_outdated(other):
                continue
            if (
                all(self.rivals.differ(other, each) for each in group)
                and not self.pool[other].mentions.points_back
            ):
                group.append(other)
        return group[:MOST_VERSIONS]

    def _take(self, index: int) -> None:
        new = self.pool[index]
        self.choice.add(new)
        self.coverage.add(index)
        self.taken.append(index)
        self.sentences_left -= 1
        self.words_left -= new.length
        repeats, copies = self.repeats.of(index)
        for other in np.flatnonzero(repeats & self.is_usable).tolist():
            if self.rivals.differ(other, index):
                repeats[other] = copies[other] = False
                if self._replaces(index, other):
                    self.choice.stand_in(new, self.pool[other])
                    self.is_usable[other] = False
            elif self.rivals.adds_a_figure(other, to=index):
                repeats[other], copies[other] = not self.is_small, False
            elif self.is_small and other != index:
                self.choice.stand_in(new, self.pool[other])
        self.is_new &= ~repeats
        self.is_usable &= ~copies
        self.is_usable[index] = False
        for old in self.taken:
            for rival in self.rivals.of(old):
                if rival.is_later and rival.index is not None and rival.index in self.taken:
                    self.choice.outdated.setdefault(self.pool[old], self.pool[rival.index])

    def _replaces(self, update: int, old: int) -> bool:
        revisions = (each for each in self.rivals.of(old) if each.difference is Difference.REVISION)
        is_update = any(each.is_later and each.index == update for each in revisions)
        return is_update and self.repeats.share_said(old, by=update) >= REPLACED_FROM
