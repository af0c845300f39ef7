"""Hold every system's scores on every text, and compute their means and differences."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ordering.corpus import DocumentSet, Summary
from ordering.evaluation.measures import MEASURES, PAIR_ACCURACY, PER_TEXT, TAU_WITH_FAILURES
from ordering.intervals import Estimate, mean_by_set
from ordering.metrics import Floats, Ints
from ordering.scoring import Order, against
from ordering.significance import Lead, Pair, leads


def references_in(document_set: DocumentSet) -> list[Summary]:
    return [each for each in document_set.summaries if each.reference and len(each.sentences) > 1]


class ScoredSummary(NamedTuple):
    """A `ScoredSummary` identifies a reference summary on which the systems were scored."""

    corpus: str
    set: str
    summary: str
    sentences: int
    has_sources: bool

    @classmethod
    def of(cls, corpus: str, document_set: DocumentSet, summary: Summary) -> Self:
        return cls(corpus, document_set.id, summary.id, len(summary.sentences), bool(document_set.documents))

    @property
    def cluster(self) -> tuple[str, str]:
        """Return the key that groups this text with the others of its set, for intervals and tests.

        Two corpora may hold summaries of one set's documents, but texts without sources share an id only by
        chance.
        """
        return "" if self.has_sources else self.corpus, self.set


@dataclass(frozen=True)
class SystemMeans:
    """This holds one system's means over the summaries that it ordered, each with a 95% interval by set."""

    ordered: int
    coverage: float
    estimates: dict[str, Estimate]


@dataclass(frozen=True)
class Trial:
    """A `Trial` holds every system's scores on every text.

    `values[system][column]` has a number for each text, which is NaN where the system gave no order.
    """

    texts: list[ScoredSummary]
    values: dict[str, dict[str, Floats]]

    @classmethod
    def of(
        cls,
        texts: list[ScoredSummary],
        orders: Mapping[str, Sequence[Order | None]],
        pair_accuracies: Mapping[str, Sequence[float]],
    ) -> Self:
        references = [[list(range(text.sentences))] for text in texts]
        values = {}
        for system, own in orders.items():
            columns = dict(zip(PER_TEXT, against(own, references, PER_TEXT).T, strict=True))
            # A missing order gets a random one's expected τ, 0, so nobody gains by leaving out hard texts.
            columns[TAU_WITH_FAILURES] = np.nan_to_num(columns["tau"])
            values[system] = columns | {PAIR_ACCURACY: np.array(pair_accuracies[system])}
        return cls(texts, values)

    @cached_property
    def sets(self) -> Ints:
        numbers: dict[tuple[str, str], int] = {}
        return np.array([numbers.setdefault(text.cluster, len(numbers)) for text in self.texts])

    @property
    def set_count(self) -> int:
        return int(self.sets.max()) + 1

    @cached_property
    def sizes(self) -> Ints:
        return np.array([text.sentences for text in self.texts])

    @cached_property
    def by_corpus(self) -> dict[str, "Trial"]:
        """Return a trial for each corpus, or none if there is only one corpus.

        Corpora that are each a single set count as the files of one corpus.
        """
        names = list(dict.fromkeys(text.corpus for text in self.texts))
        if len(names) in (1, len({(text.corpus, text.set) for text in self.texts})):
            return {}
        return {name: self._only(name) for name in names}

    def _only(self, corpus: str) -> "Trial":
        rows = [row for row, text in enumerate(self.texts) if text.corpus == corpus]
        values = {name: {key: each[rows] for key, each in own.items()} for name, own in self.values.items()}
        return Trial([self.texts[row] for row in rows], values)

    @cached_property
    def scores(self) -> dict[str, SystemMeans]:
        return {system: self._scores(columns) for system, columns in self.values.items()}

    def _scores(self, columns: Mapping[str, Floats]) -> SystemMeans:
        estimates = {
            key: mean_by_set(
                columns[each.column], self.sets, bounds=each.bounds, weights=each.weights(self.sizes)
            )
            for key, each in MEASURES.items()
        }
        ordered = int((~np.isnan(columns["tau"])).sum())
        if ordered in (0, len(self.texts)):
            del estimates[TAU_WITH_FAILURES]
        if estimates[PAIR_ACCURACY].value is None:
            del estimates[PAIR_ACCURACY]
        return SystemMeans(ordered, ordered / len(self.texts), estimates)

    def leads(self, key: str, pairs: Sequence[Pair]) -> dict[Pair, Lead]:
        """Test the pairs' differences in one measure, leaving out any system that ordered nothing."""
        measure, taking_part = MEASURES[key], {name for name, own in self.scores.items() if own.ordered}
        return leads(
            {system: columns[measure.column] for system, columns in self.values.items()},
            [pair for pair in pairs if taking_part.issuperset(pair)],
            self.sets,
            span=measure.bounds[1] - measure.bounds[0],
            weights=measure.weights(self.sizes),
        )
