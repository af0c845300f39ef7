"""Choose sentences one at a time, taking each time the one that adds the most and has its antecedents."""

import math
from collections.abc import Iterator

import numpy as np

from ordering.corpus import InputError
from ordering.formats.inputs.limits import SENTENCES_IN_SUMMARY
from ordering.fusion.choice import Choice
from ordering.fusion.coverage import Coverage, answer_ratings
from ordering.fusion.facts import Difference
from ordering.fusion.options import USUAL_SENTENCES, FusionOptions
from ordering.fusion.pool import Candidate, central_candidates, is_small
from ordering.fusion.repeats import Repeats
from ordering.fusion.rivals import Rival, Rivals
from ordering.output.phrases import counted
from ordering.text.analysis import SetAnalysis
from ordering.text.vectors import Floats

INNER_WORTH = 0.85  # of a sentence that is not its article's lead, unless there is a query
CITED_AGAIN = 0.9  # what is left of an article's worth at each use after its first
RETOLD_FROM = 0.5  # the share of an outdated sentence's terms that its update must have, to go first
MOST_VERSIONS = 3  # of a matter on which the sources disagree


class NothingToFuseError(InputError):
    """A set has no sentence that fusion can use. The message says which condition none of them met."""


def choose(sources: SetAnalysis, options: FusionOptions) -> Choice:
    """Choose the sentences of a set's fused text, within the limits in `options`.

    Sentences that repeat others, or refer to something unsaid, come last, and only if more are needed.
    """
    answers = answer_ratings(sources, options.query)
    pool, similarity = central_candidates(sources, answers)
    if not pool:
        raise NothingToFuseError("Fusion needs documents with whole statements.")
    if options.query.strip() and not any(answers[each.places[0]] for each in pool):
        raise NothingToFuseError("There is no statement with a word of the query. Try other words.")
    choice = _Chooser(sources, options, pool, similarity, answers).choose()
    if not choice.sentences:
        length = f" of at most {counted(options.words, 'word')}" if options.words else ""
        raise NothingToFuseError(f"There is no statement{length} that can open the text and is up to date.")
    return choice


class _Chooser:
    """A `_Chooser` takes candidates from the pool, and knows each by its index there.

    A group is a list of candidates that are taken together or not at all.
    """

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
        # With "all", a text has no less than with no option.
        self.least_sentences = options.count or (0 if options.words else USUAL_SENTENCES)
        self.sentences_left = options.count or SENTENCES_IN_SUMMARY
        self.words_left = options.words or math.inf
        self.is_new, self.is_usable = np.ones((2, len(pool)), dtype=bool)
        self.taken: list[int] = []
        self.documents = np.array([each.document for each in pool])
        self.lengths = np.array([each.length for each in pool])
        self.is_lead = np.array([not each.position for each in pool])
        self.lateness = sources.time_ranks[self.documents] / max(sources.time_ranks[-1], 1)

    @property
    def needs_more(self) -> bool:
        return self.is_small or len(self.taken) < self.least_sentences

    def choose(self) -> Choice:
        while self.sentences_left and (group := next(filter(self._fits, self._groups()), None)):
            for index in group:
                self._take(index)
        return self.choice

    def _fits(self, group: list[int]) -> bool:
        return 0 < len(group) <= self.sentences_left and self.lengths[group].sum() <= self.words_left

    def _groups(self) -> Iterator[list[int]]:
        """Yield the groups that could be taken next, the best first."""
        if self.taken:
            uses = np.bincount(self.documents[self.taken], minlength=self.documents.max() + 1)[self.documents]
            factors = np.where(self.is_lead | self.answers.any(), 1, INNER_WORTH) * CITED_AGAIN ** np.maximum(
                uses - 1, 0
            )
        else:  # The first sentence should be the lead of an early article.
            factors = np.where(self.is_lead, 1, 0.3) / (1 + self.lateness)
        gains = self.coverage.gains() * factors
        order = np.lexsort((-gains, ~self.is_new))
        ranked = order[(self.is_usable & (self.lengths <= self.words_left))[order]].tolist()
        if not self.taken and self.answers.any():
            yield from self._answers(ranked)
            return
        for index in ranked:
            if (self.needs_more or self.is_new[index]) and self.choice.prepares_for(self.pool[index]):
                yield self._with_rivals(index, may_dangle=False)
        if self.needs_more or not self.taken:
            ranked = [index for index in ranked if not self.pool[index].mentions.points_back]
            yield from (self._with_rivals(index, may_dangle=True) for index in ranked)
        if not self.taken:  # There is room for only one side of a disagreement.
            yield from ([index] for index in ranked if not self._updates(index))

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
            if all(self._asks_past(index, each) for each in self._updates(index)):
                yield [index]
            elif index in group:
                yield group[1:]

    def _opens(self, index: int, answer: Candidate) -> bool:
        """Tell whether a candidate can open the text on its own, and prepares for the answer."""
        opening = self.pool[index]
        is_ready = self.choice.prepares_for(opening) and Choice([opening]).prepares_for(answer)
        return is_ready and self._with_rivals(index, may_dangle=False) == [index]

    def _updates(self, index: int) -> list[Rival]:
        """Return the later sentences of which one must be in the text, if the candidate is to be."""
        later = [each for each in self.rivals.of(index) if each.is_later]
        revisions = [each for each in later if each.difference is Difference.REVISION]
        return revisions or [each for each in later if each.index is not None]

    def _answers_better(self, index: int, than: int | None) -> bool:
        return than is not None and bool(self.answers[index] > self.answers[than])

    def _asks_past(self, index: int, update: Rival) -> bool:
        """Tell whether the query is about the candidate's matter, and the later sentence about another."""
        return update.difference is Difference.VARIANT and self._answers_better(index, than=update.index)

    def _with_rivals(self, index: int, *, may_dangle: bool) -> list[int]:
        """Return the candidate, or its update, or both, with any other version that time does not settle."""
        if not (updates := self._updates(index)):
            return self._versions(index)
        if taken := [each for each in updates if each.index in self.taken]:
            return [] if any(each.replaces for each in taken) else [index]
        for rival in updates:
            update = rival.index
            if update is None or not self.is_usable[update] or self._updates(update):
                continue
            goes_first = rival.replaces or (
                self.repeats.share_said(index, by=update) >= RETOLD_FROM
                and not self._answers_better(index, than=update)
            )
            # A rewording is so small an edit that what prepares for the candidate prepares for it too.
            is_ready = may_dangle or (rival.difference is Difference.REWORDING and not self.is_small)
            if goes_first and (is_ready or self.choice.prepares_for(self.pool[update])):
                return self._versions(update)
            if may_dangle or Choice([*self.choice.sentences, self.pool[index]]).prepares_for(
                self.pool[update]
            ):
                return [index, update]
        return []

    def _versions(self, index: int) -> list[int]:
        group = [index]
        for rival in self.rivals.of(index):
            other = rival.index
            if other is None or other in self.taken or self._updates(other) or rival.replaces:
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
        self.is_usable[index] = False
        repeats, copies = self.repeats.of(index)
        for other in np.flatnonzero(repeats & self.is_usable).tolist():
            kind = self.rivals.differ(other, index)
            if kind and any(each.replaces and each.index == index for each in self.rivals.of(other)):
                self.choice.stand_in(new, self.pool[other])
                copies[other] = True
            elif kind:
                repeats[other] = copies[other] = False
            elif self.rivals.adds_a_figure(other, to=index):
                repeats[other], copies[other] = not self.is_small, False
            elif self.is_small:
                self.choice.stand_in(new, self.pool[other])
        self.is_new &= ~repeats
        self.is_usable &= ~copies
        for old in self.taken:
            for rival in self.rivals.of(old):
                if rival.is_later and rival.index is not None and rival.index in self.taken:
                    self.choice.outdated.setdefault(self.pool[old], self.pool[rival.index])
