"""Model how a writer picks the next sentence, as a softmax over those that still wait (Plackett–Luce)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ordering.methods.base import Model
from ordering.text.vectors import Booleans, Floats, Integers

Table: TypeAlias = dict[str, NDArray[Any]]  # features by name

# Evidence from m waiting sentences is divided by m to this power: between their sum and their mean.
POOLING = 0.7
# In training, a choice is compared with a random sample of the others, if more wait. That bounds memory, and
# estimates the same weights.
MOST_RIVALS = 30


@dataclass(frozen=True)
class Evidence:
    """`Evidence` holds the features of a candidate b, grouped by when they count."""

    opens: Table  # [b], for the first sentence only
    early: Table  # [b], at every step
    precedes: Table  # [b, c], pooled over each c that still waits
    follows: Table  # [a, b], where a is the sentence just placed
    echoes: Table  # [a, b], where a is the one before that
    skips: Table  # [a, b], true where a should come first: counts once if any such a still waits

    def names(self) -> list[str]:
        return [f"{group.name}: {name}" for group in fields(self) for name in getattr(self, group.name)]

    def plus(self, more: "Evidence") -> "Evidence":
        return Evidence(*(getattr(self, each.name) | getattr(more, each.name) for each in fields(self)))

    def weighted(self, weights: Model) -> tuple["Evidence", Floats]:
        """Return a few features and their weights that give the same scores, by summing all but `skips`.

        A feature that is newer than the weights counts for nothing.
        """

        def total(group: str) -> Table:
            terms = (
                weights.get(f"{group}: {name}", 0) * value for name, value in getattr(self, group).items()
            )
            return {"total": np.asarray(sum(terms))}

        totals = {group.name: total(group.name) for group in fields(self) if group.name != "skips"}
        skips = [weights.get(f"skips: {name}", 0) for name in self.skips]
        return replace(self, **totals), np.array([1.0] * len(totals) + skips)


def is_of_pairs(name: str) -> bool:
    """Tell whether one of `Evidence.names` is a feature of two sentences."""
    return not name.startswith(("opens: ", "early: "))


class Drafts:
    """`Drafts` are several orders that are written side by side, one sentence at a time."""

    def __init__(self, evidence: Evidence, count: int) -> None:
        opens, early, precedes, follows, echoes, skips = (
            np.stack(list(getattr(evidence, group.name).values()), dtype=np.float32)
            for group in fields(evidence)
        )
        self.size = early.shape[1]
        self.placed: list[Integers] = []
        self.waiting = np.ones((count, self.size), dtype=bool)
        self._opens, self._early, self._follows, self._echoes = opens, early, follows, echoes
        # [feature, c, b]: what c adds to b while it waits; and [feature, draft, b]: the sum of that.
        self._pooled = np.concatenate([precedes.swapaxes(1, 2), skips]) * ~np.eye(self.size, dtype=bool)
        self._sums = np.repeat(self._pooled.sum(axis=1, keepdims=True), count, axis=1)
        self._skips_from = len(precedes)

    def features(self) -> list[NDArray[Any]]:
        """Return this step's features for each group of the evidence, at [feature, draft, candidate]."""
        step = len(self.placed)
        precedes, skipped = np.split(self._sums, [self._skips_from])
        return [
            self._opens[:, None] * (step == 0),
            self._early[:, None],
            precedes / max(self.size - step - 1, 1) ** POOLING,
            self._follows[:, self.placed[-1]] if step > 0 else 0 * self._follows[:, :1],
            self._echoes[:, self.placed[-2]] if step > 1 else 0 * self._echoes[:, :1],
            skipped > 0,
        ]

    def place(self, chosen: Integers) -> None:
        """Append one sentence to each draft."""
        self.placed.append(chosen)
        self.waiting[np.arange(len(chosen)), chosen] = False
        self._sums -= self._pooled[:, chosen]


def sample_orders(
    evidence: Evidence, weights: Model, count: int, random: np.random.Generator, stated: Booleans
) -> Integers:
    """Draw orders from the model, one in each row. Each has a before b wherever `stated[a, b]` says so."""
    awaited = np.tile(stated.sum(axis=0), (count, 1))  # [draft, b]: how many must still come before b
    evidence, factors = evidence.weighted(weights)
    drafts = Drafts(evidence, count)
    for _ in range(drafts.size):
        features = (feature for group in drafts.features() for feature in group)
        scores = sum(np.float32(factor) * feature for factor, feature in zip(factors, features, strict=True))
        # The largest of the scores plus Gumbel noise is a draw from their softmax.
        noise = -np.log(random.standard_exponential(drafts.waiting.shape) + 1e-30)
        chosen = np.where(drafts.waiting & (awaited == 0), scores + noise, -np.inf).argmax(axis=1)
        drafts.place(chosen)
        awaited -= stated[chosen]
    return np.stack(drafts.placed, axis=1)


def choices(evidence: Evidence, order: Sequence[int]) -> list[NDArray[np.float32]]:
    """Return [candidate, feature] for each step of a reference but its last, with the chosen one first."""
    drafts, steps, random = Drafts(evidence, 1), [], np.random.default_rng(0)
    for step, sentence in enumerate(order[:-1], 1):
        rivals = random.permutation(order[step:])[:MOST_RIVALS]
        steps.append(np.concatenate(drafts.features())[:, 0, [sentence, *rivals]].T)
        drafts.place(np.array([sentence]))
    return steps
