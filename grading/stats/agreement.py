"""Measure how far judges agree beyond chance. Levels count from 0, and cover the whole declared scale.

Items are first reduced to small tables that add up. Each coefficient is a function of such tables, with any
leading axes, so leaving each set out in turn costs one subtraction. A 0/0 is NaN here, and never leaves
`agreement_by_set` without its reason. Levels are evenly spaced unless `values` gives the value of each.
"""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from grading.stats.jackknife import coefficient, sums_leaving_out
from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints

Counts = NDArray[np.int32]
Values = Sequence[float] | None
Weighting = Literal["identity", "linear", "quadratic"]
Measurement = Literal["nominal", "ordinal", "interval"]

BATCH_ROWS = 8192
NO_PAIRS = "no text has two ratings"
ONE_VALUE = "only one value among pairable ratings: expected disagreement is zero (0/0)"
# Where texts have unequal numbers of ratings, or distances count, these can fall below -1.
LOWEST = {"pairwise_percent_agreement": 0, "gwet_ac2": -np.inf, "fleiss_kappa_generalised": -np.inf}
COHEN_WEIGHTINGS: dict[str, Weighting] = {
    "cohen_kappa": "identity",
    "cohen_kappa_linear": "linear",
    "cohen_kappa_quadratic": "quadratic",
}


def level_counts(items: Ints, levels: Ints, *, item_count: int, level_count: int) -> Counts:
    """Count how often each item (a row) was given each level (a column)."""
    counts = np.zeros(level_count * item_count, np.int32)  # Level by level: sums along rows are then fast.
    for rows in _batches(len(items)):
        np.add.at(counts, levels[rows] * item_count + items[rows], np.int32(1))
    return counts.reshape(level_count, item_count).T


def coincidences(counts: Counts) -> Floats:
    """Make Krippendorff's table of the pairs of ratings within items, in which each rating weighs 1."""
    table = np.zeros((counts.shape[1], counts.shape[1]))
    for rows in _batches(len(counts)):
        batch = counts[rows].astype(np.float64, order="F")
        weighted = batch.T * _per_partner(batch)
        table += weighted @ batch - np.diag(weighted.sum(axis=1))
    return table


def krippendorff_alpha(table: Floats, measurement: Measurement, values: Values = None) -> Floats:
    """Compute 1 - observed / expected disagreement, from `coincidences` (Krippendorff 2011)."""
    totals, size = table.sum(axis=-1), table.shape[-1]
    places = totals.cumsum(axis=-1) - totals / 2 if measurement == "ordinal" else _places(size, values)
    distance = (places[..., :, np.newaxis] - places[..., np.newaxis, :]) ** 2
    if measurement == "nominal":
        distance = distance > 0
    observed = (table * distance).sum(axis=(-2, -1))
    expected = (_outer(totals, totals) * distance).sum(axis=(-2, -1))
    return 1 - ratio((totals.sum(axis=-1) - 1) * observed, expected)


def cohen_kappa(table: Floats, weighting: Weighting, values: Values = None) -> Floats:
    """Compute two judges' agreement from the table of how often they gave each pair of levels."""
    weights = _weights(table.shape[-1], weighting, values)
    return _beyond_chance(_credit(table, weights), _credit(_outer(table.sum(-1), table.sum(-2)), weights))


def fleiss_kappa(pairs: Floats, shares: Floats, weighting: Weighting) -> Floats:
    """Compute Fleiss' kappa as Gwet generalises it to unequal numbers of ratings. Items weigh the same."""
    weights = _weights(shares.shape[-1], weighting)
    return _beyond_chance(_credit(pairs, weights), _credit(_outer(shares, shares), weights))


def gwet_ac(pairs: Floats, shares: Floats, weighting: Weighting, values: Values = None) -> Floats:
    """Compute AC1 with identity weights, or AC2 with others.

    Unlike kappa, they stay high where one level dominates.
    """
    size = shares.shape[-1]
    weights = _weights(size, weighting, values)
    used = ratio(shares, shares.sum(axis=-1, keepdims=True))
    chance = weights.sum() / (size * (size - 1)) * (used * (1 - used)).sum(axis=-1)
    return _beyond_chance(_credit(pairs, weights), chance)


def raw_agreement(table: Floats) -> Floats:
    """Return the share of a table's pairs that gave the same level."""
    return _credit(table, np.eye(table.shape[-1]))


def item_tables(counts: Floats) -> tuple[Floats, Floats]:
    """Return for each item the shares of its pairs of ratings, and of its ratings, on each level."""
    ratings = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shares = counts / ratings
    partners = counts[:, np.newaxis, :] - np.eye(counts.shape[1])
    return (shares * _per_partner(counts)[:, np.newaxis])[:, :, np.newaxis] * partners, shares


def agreement_by_set(counts: Counts, sets: Ints, values: Values = None) -> dict[str, Estimate]:
    """Compute every coefficient, with its interval by set. `sets` has the set of each row of `counts`."""
    ratings = counts.sum(axis=1)
    counts, sets, ratings = counts[ratings > 0], sets[ratings > 0], ratings[ratings > 0]
    shares, paired = sums_leaving_out(counts / ratings[:, np.newaxis], sets), ratings > 1
    item_pairs, _ = item_tables(counts[paired].astype(np.float64))
    table = sums_leaving_out(item_pairs * ratings[paired, np.newaxis, np.newaxis], sets[paired])
    pairs = sums_leaving_out(item_pairs, sets[paired])
    # Leaving out a set with no pairs, as most are in an arena, leaves the first of those sums as it is.
    has_pairs = np.bincount(sets, paired)[np.bincount(sets) > 0] > 0
    rows = np.r_[0, has_pairs.cumsum() * has_pairs]

    def from_shares(formula: Callable[..., Floats], *settings: object) -> Floats:
        parts = [formula(pairs[rows[some]], shares[some], *settings) for some in _batches(len(rows))]
        return np.concatenate(parts)

    figures = {
        "krippendorff_alpha_ordinal": krippendorff_alpha(table, "ordinal")[rows],
        "krippendorff_alpha_nominal": krippendorff_alpha(table, "nominal")[rows],
        "krippendorff_alpha_interval": krippendorff_alpha(table, "interval", values)[rows],
        "pairwise_percent_agreement": raw_agreement(pairs)[rows],
        "gwet_ac1": from_shares(gwet_ac, "identity"),
        "gwet_ac2": from_shares(gwet_ac, "quadratic", values),
        "fleiss_kappa_generalised": from_shares(fleiss_kappa, "identity"),
    }
    sizes = np.bincount(sets[paired])
    reason = ONE_VALUE if sizes.any() else NO_PAIRS
    estimates = {
        name: coefficient(value, sizes, reason, lowest=LOWEST.get(name, -1))
        for name, value in figures.items()
    }
    uneven = Estimate(undefined="texts have unequal numbers of ratings: see the generalised kappa")
    is_uneven = (ratings != ratings[:1]).any()
    estimates["fleiss_kappa"] = uneven if is_uneven else estimates["fleiss_kappa_generalised"]
    return estimates


def cohen_by_set(
    first: Ints, second: Ints, sets: Ints, *, level_count: int, values: Values = None
) -> dict[str, Estimate]:
    """Compute Cohen's kappa under each weighting, from two judges' levels for the same items."""
    ones = np.eye(level_count)
    tables = sums_leaving_out(_outer(ones[first], ones[second]), sets)
    reason = ONE_VALUE if len(sets) else NO_PAIRS
    return {
        name: coefficient(cohen_kappa(tables, weighting, values), np.bincount(sets), reason)
        for name, weighting in COHEN_WEIGHTINGS.items()
    }


def alphas_by_set(items: Ints, values: Floats, item_sets: Ints) -> dict[str, Estimate]:
    """Compute Krippendorff's α for values that are too many to count by level, such as a slider's.

    Ordinal α is interval α on the values' midranks.
    """
    paired = np.bincount(items)[items] > 1
    rated, items = np.unique(items[paired], return_inverse=True)
    sizes, sets, values = np.bincount(items), item_sets[rated], values[paired]
    estimates = {}
    for measurement, places in (("ordinal", unit_range(midranks(values))), ("interval", unit_range(values))):
        sums, squares = np.bincount(items, places), np.bincount(items, places**2)
        terms = np.column_stack([sizes, sums, squares, (sizes * squares - sums**2) / (sizes - 1)])
        count, total, all_squares, observed = sums_leaving_out(terms, sets).T
        alphas = 1 - ratio((count - 1) * observed, count * all_squares - total**2)
        estimates[f"krippendorff_alpha_{measurement}"] = coefficient(
            alphas, np.bincount(sets), ONE_VALUE if len(rated) else NO_PAIRS
        )
    return estimates


def pair_kappas(items: Ints, judges: Ints, values: Floats, judge_count: int) -> tuple[Floats, Floats]:
    """Count the items that each two judges both rated, and compute Cohen's quadratic κ on those items.

    That κ is a function of sums of the values (it is Lin's concordance), so it needs no levels.
    """
    from scipy.sparse import csr_array

    shape = (items.max(initial=0) + 1, judge_count)
    values = unit_range(values)
    ones, given, squared = (csr_array((values**power, (items, judges)), shape=shape) for power in range(3))
    count, sums, squares = ((each.T @ ones).toarray() for each in (ones, given, squared))
    products = (given.T @ given).toarray()
    return count, ratio(
        2 * (count * products - sums * sums.T), count * (squares + squares.T) - 2 * sums * sums.T
    )


def midranks(values: Floats) -> Floats:
    """Rank the values from 1. Values that are equal but for rounding share the mean of their ranks."""
    _, codes, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    return np.asarray((counts.cumsum() - (counts - 1) / 2)[codes])


def unit_range(values: Floats) -> Floats:
    """Rescale the values from 0 to 1, so that the tolerance for rounding does not depend on their scale."""
    return np.asarray((values - values.min()) / (np.ptp(values) or 1)) if len(values) else values


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Divide, and return NaN where the denominator is zero but for rounding."""
    return np.asarray(np.divide(numerator, np.where(np.abs(denominator) > 1e-9, denominator, np.nan)))


def _batches(size: int) -> list[slice]:
    """Cut the rows into slices that fit the processor's cache. Fresh memory costs more than the sums."""
    return [slice(start, start + BATCH_ROWS) for start in range(0, size, BATCH_ROWS)]


def _per_partner(counts: Floats) -> Floats:
    """Return 1 / (ratings - 1) for each item. A lone rating has no pair, so its weight does not matter."""
    return np.asarray(1 / np.maximum(counts.sum(axis=1) - 1, 1))


def _places(size: int, values: Values) -> Floats:
    return unit_range(np.array(range(size) if values is None else values, np.float64))


def _weights(size: int, weighting: Weighting, values: Values = None) -> Floats:
    gaps = np.abs(np.subtract.outer(places := _places(size, values), places))
    return np.asarray(1 - {"identity": np.ceil(gaps), "linear": gaps, "quadratic": gaps**2}[weighting])


def _outer(rows: Floats, columns: Floats) -> Floats:
    return rows[..., :, np.newaxis] * columns[..., np.newaxis, :]


def _credit(table: Floats, weights: Floats) -> Floats:
    return ratio((table * weights).sum(axis=(-2, -1)), table.sum(axis=(-2, -1)))


def _beyond_chance(observed: Floats, chance: Floats) -> Floats:
    return ratio(observed - chance, 1 - chance)
