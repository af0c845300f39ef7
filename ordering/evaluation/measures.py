"""Declare what an evaluation can report: each metric, and how its values for single texts are averaged."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ordering import metrics
from ordering.corpus import InputError
from ordering.metrics import METRICS, Floats, Ints, Metric

PAIR_ACCURACY = "pair_accuracy"
TAU_WITH_FAILURES = "tau_with_failures"

PER_TEXT = METRICS | {
    "rouge_s": Metric("Rouge-S", metrics.rouge_s),
    "first": Metric("First sentence", metrics.first_match),
    "last": Metric("Last sentence", metrics.last_match),
}


@dataclass(frozen=True, slots=True)
class OrderMeasure:
    """An `OrderMeasure` is one figure that an evaluation reports for each system.

    `column` names the value that each text has, and `unit` says what counts once in the mean.
    """

    title: str
    meaning: str
    column: str
    unit: Literal["text", "sentence", "pair"] = "text"
    bounds: tuple[float, float] = (0, 1)

    def weights(self, sizes: Ints) -> Floats:
        counts = {"text": np.ones_like(sizes), "sentence": sizes, "pair": sizes * (sizes - 1) // 2}
        return counts[self.unit].astype(np.float64)


# PMR, Acc and LCS are pooled as in the code of Prabhumoye et al. 2020, which later papers reuse. Its Rouge-S
# counts the edges of its classifier, which an order does not have, so ours counts the pairs of the order.
MEASURES = {
    "tau": OrderMeasure("Kendall's τ", "", "tau", bounds=(-1, 1)),
    "rho": OrderMeasure("Spearman's ρ", "", "rho", bounds=(-1, 1)),
    "continuity": OrderMeasure(
        "Continuity", "how well runs of up to four sentences stay together", "continuity"
    ),
    "exact": OrderMeasure("PMR", "the share of summaries that are wholly right", "exact"),
    "accuracy": OrderMeasure(
        "Acc", "the share of all sentences that are in their place", "position", "sentence"
    ),
    "rouge_s": OrderMeasure("Rouge-S", "the share of all pairs that are in order", "rouge_s", "pair"),
    "lcs_pooled": OrderMeasure("LCS", "the share of all sentences that need not move", "lcs", "sentence"),
    "first": OrderMeasure("First", "the share of summaries with the right first sentence", "first"),
    "last": OrderMeasure("Last", "the share of summaries with the right last sentence", "last"),
    "position": OrderMeasure("Acc by summary", "a summary's share of sentences in their place", "position"),
    "lcs": OrderMeasure("LCS by summary", "a summary's share of sentences that need not move", "lcs"),
    TAU_WITH_FAILURES: OrderMeasure(
        "τ of all", "τ with each missing order counted as a random one", TAU_WITH_FAILURES, bounds=(-1, 1)
    ),
    PAIR_ACCURACY: OrderMeasure("Pair accuracy", "the classifier's, before an order is made", PAIR_ACCURACY),
}
# These are reported wherever they apply, without being asked for.
ADDED = (TAU_WITH_FAILURES, PAIR_ACCURACY)
# Papers report these on summaries of several documents, and on texts that have no sources.
USUAL_WITH_SOURCES = ("tau", "rho", "continuity")
USUAL_WITHOUT_SOURCES = ("tau", "exact", "accuracy", "rouge_s", "lcs_pooled")
PAPERS_NAMES = {"pmr": "exact", "acc": "accuracy"}


def chosen_measures(names: Sequence[str]) -> list[str]:
    """Turn measures' keys, or the names that papers use, into keys. One string may list several."""
    given = (names if isinstance(names, str) else ",".join(names)).lower().replace("-", "_")
    keys = [PAPERS_NAMES.get(name, name) for name in given.replace(",", " ").split()]
    if keys == ["all"]:
        return [key for key in MEASURES if key not in ADDED]
    if unknown := [key for key in keys if key not in MEASURES]:
        raise InputError(f"There is no measure {unknown[0]!r}. The measures are {', '.join(MEASURES)}.")
    return list(dict.fromkeys(keys))
