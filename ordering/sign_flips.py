"""Run the paired permutation test, which flips the signs of differences, on each row of a matrix."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ordering.intervals import scatters
from ordering.metrics import Floats, Ints

MOST_SETS_FOR_EXACT_TEST = 24
# Matrices of about this size stay in the processor's cache.
CELLS_AT_ONCE = 2**17
# Differences that are smaller than this are errors of rounding.
NEGLIGIBLE = 1e-9


def sign_flip_p(differences: Floats) -> Floats:
    """Return each row's two-sided p, which is exact for few differences, and by Student's t for more."""
    p_values = np.ones(len(differences))
    is_lead = np.abs(differences.sum(axis=1, keepdims=True)) > NEGLIGIBLE
    for rows, (own,) in packed_rows(is_lead & (np.abs(differences) > NEGLIGIBLE), differences):
        if (count := own.shape[1]) > MOST_SETS_FOR_EXACT_TEST:
            p_values[rows] = _student_p(own)
        else:
            for part in row_slices(len(rows), 2 ** (count // 2 + 1)):
                p_values[rows[part]] = _exact_p(own[part])
    return p_values


def row_slices(rows: int, width: int) -> Iterator[slice]:
    step = max(CELLS_AT_ONCE // width, 1)
    return (slice(start, start + step) for start in range(0, rows, step))


def packed_rows(is_kept: NDArray[np.bool_], *matrices: Floats) -> Iterator[tuple[Ints, list[Floats]]]:
    """Yield each group of rows that keep equally many cells, and those cells of each matrix.

    Rows that keep no cell are left out.
    """
    counts = is_kept.sum(axis=1)
    for count in np.unique(counts[counts > 0]):
        rows = np.flatnonzero(counts == count)
        cells = is_kept[rows]
        yield rows, [matrix[rows][cells].reshape(-1, count) for matrix in matrices]


def _student_p(differences: Floats) -> Floats:
    from scipy.special import stdtr

    count = differences.shape[1]
    errors = np.sqrt(scatters(differences) / (count - 1) / count)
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
