"""Compare many pairs of systems at once, with a row of a matrix for each pair.

The figures are those of `ordering.significance.leads`, which takes one pair at a time.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ordering.intervals import Estimate, bounded_interval
from ordering.metrics import Floats, Ints
from ordering.significance import FEWEST_SETS, MOST_SETS_FOR_EXACT_TEST, Lead, holm

Pair = tuple[str, str]

# Matrices of about this size stay in the processor's cache.
CELLS_AT_ONCE = 2**17
# Differences that are smaller than this are errors of rounding.
NEGLIGIBLE = 1e-9
NO_EFFECT_SIZE = Estimate(undefined="an evaluation reports no effect size")


def leads_of_pairs(
    scores: Mapping[str, Floats], pairs: Sequence[Pair], sets: Ints, *, span: float, weights: Floats
) -> dict[Pair, Lead]:
    """Return the difference in each pair that has a text in common, with Holm's correction.

    `sets` numbers each text's set from 0, and `span` is the width of the scores' range.
    """
    matrix, rows = np.array([*scores.values()]), {name: row for row, name in enumerate(scores)}
    firsts, seconds = (np.array([rows[pair[side]] for pair in pairs], np.intp) for side in (0, 1))
    differences, p_values, texts = [Estimate()] * len(pairs), np.full(len(pairs), np.nan), []
    for part in _slices(len(pairs), len(sets)):
        values = matrix[firsts[part]] - matrix[seconds[part]]
        is_shared = ~np.isnan(values)
        values[~is_shared] = 0
        texts += is_shared.sum(axis=1).tolist()
        ever_differs = (np.abs(values) > NEGLIGIBLE / 2).any(axis=1).tolist()
        sums, sizes = _sums_by_set(values * weights, sets), _sums_by_set(is_shared * weights, sets)
        for alike, (own_sums, own_sizes) in _packed(sizes > 0, sums, sizes):
            for row, mean in zip(alike.tolist(), _means(own_sums, own_sizes, span), strict=True):
                # Two systems that never differ give no variance to go by.
                differences[part.start + row] = mean if ever_differs[row] else Estimate(0)
        is_tested = (sizes > 0).sum(axis=1) >= FEWEST_SETS
        p_values[part][is_tested] = _sign_flip_p(sums[is_tested])
    adjusted = holm(np.where(np.isnan(p_values), np.array(None), p_values).tolist())
    return {
        pair: Lead(difference, p, NO_EFFECT_SIZE, count)
        for pair, difference, p, count in zip(pairs, differences, adjusted, texts, strict=True)
        if count
    }


def _slices(rows: int, width: int) -> Iterator[slice]:
    step = max(CELLS_AT_ONCE // width, 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def _sums_by_set(values: Floats, sets: Ints) -> Floats:
    if np.array_equal(sets, np.arange(len(sets))):
        return values
    width = sets.max() + 1
    cells = np.arange(len(values))[:, np.newaxis] * width + sets
    return np.bincount(cells.ravel(), values.ravel()).astype(np.float64).reshape(-1, width)


def _packed(is_kept: NDArray[np.bool_], *matrices: Floats) -> Iterator[tuple[Ints, list[Floats]]]:
    """Yield each group of rows that keep equally many cells, and those cells of each matrix.

    Rows that keep no cell are left out.
    """
    counts = is_kept.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        cells = is_kept[rows]
        yield rows, [matrix[rows][cells].reshape(-1, count) for matrix in matrices]


def _scatters(values: Floats) -> Floats:
    """Return each row's sum of squared distances from its mean."""
    distances = values - values.mean(axis=1, keepdims=True)
    return np.asarray(np.vecdot(distances, distances))


def _means(sums: Floats, sizes: Floats, span: float) -> list[Estimate]:
    """Return what `mean_of_sums` gives for each row."""
    totals, size, count = sums.sum(axis=1), sizes.sum(axis=1), sums.shape[1]
    means = (totals / size).tolist()
    if count < 2:
        return [*map(Estimate, means)]
    left_out = (totals[:, np.newaxis] - sums) / (size[:, np.newaxis] - sizes)
    variances = (count - 1) * _scatters(left_out) / count
    degrees = np.maximum(size**2 / (sizes**2).sum(axis=1) - 1, 1)
    return [
        bounded_interval(*figures, (-span, span))
        for figures in zip(means, variances.tolist(), degrees.tolist(), strict=True)
    ]


def _sign_flip_p(differences: Floats) -> Floats:
    """Return what `sign_flip_p` gives for each row."""
    p_values = np.ones(len(differences))
    is_lead = np.abs(differences.sum(axis=1, keepdims=True)) > NEGLIGIBLE
    for rows, (own,) in _packed(is_lead & (np.abs(differences) > NEGLIGIBLE), differences):
        if (count := own.shape[1]) > MOST_SETS_FOR_EXACT_TEST:
            p_values[rows] = _student_p(own)
        else:
            for part in _slices(len(rows), 2 ** (count // 2 + 1)):
                p_values[rows[part]] = _exact_p(own[part])
    return p_values


def _student_p(differences: Floats) -> Floats:
    from scipy.special import stdtr

    count = differences.shape[1]
    errors = np.sqrt(_scatters(differences) / (count - 1) / count)
    with np.errstate(divide="ignore"):
        t = np.abs(differences.mean(axis=1)) / errors
    return np.asarray(np.maximum(2 * stdtr(count - 1, -t), np.ldexp(1.0, 1 - count)))


def _exact_p(differences: Floats) -> Floats:
    """Return each row's share of the ways to flip its signs that give as large a total.

    A way is one signed sum from each half of the row. The second half's sum must reach what the first half's
    leaves short, so sorting the sums among the shortfalls counts the ways without trying them.
    """
    first, second = np.array_split(differences, 2, axis=1)
    sums = 2 ** second.shape[1]
    merged = np.empty((len(differences), 2 ** first.shape[1] + sums))
    _fill_with_signed_sums(merged[:, :-sums], np.abs(differences.sum(axis=1)) - NEGLIGIBLE, first)
    _fill_with_signed_sums(merged[:, -sums:], 0, second)
    # A number's last bit, which is far below NEGLIGIBLE, marks it as a sum or a shortfall through the sort.
    bits = merged.view(np.int64)
    bits[:, :-sums] &= ~1
    bits[:, -sums:] |= 1
    merged.sort(axis=1)
    bits &= 1
    # A sum's place counts the shortfalls that it reaches, and also the sums before it.
    as_large = bits @ np.arange(merged.shape[1]) - sums * (sums - 1) // 2
    return np.asarray(2 * as_large / 2 ** differences.shape[1])


def _fill_with_signed_sums(sums: Floats, start: Floats | int, values: Floats) -> None:
    """Fill each row with its `start` plus its values, under every choice of their signs."""
    sums[:, 0] = start - values.sum(axis=1)
    for place, column in enumerate(values.T[..., np.newaxis]):
        np.add(sums[:, : 2**place], 2 * column, out=sums[:, 2**place : 2 ** (place + 1)])
