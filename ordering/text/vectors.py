"""Make TF-IDF vectors, and compute the cosines between them."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.intp]
Booleans: TypeAlias = NDArray[np.bool_]
Vectors: TypeAlias = Any  # a scipy.sparse.csr_array, with a row for each text

CELLS_AT_ONCE = 1_000_000  # of a large matrix, so that the steps towards it take little memory beside it


class VectorSpace:
    """A `VectorSpace` weighs terms by how rare they are among some texts, each given as a list of terms."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        frequencies = Counter(term for text in texts for term in dict.fromkeys(text))
        self.columns = {term: column for column, term in enumerate(frequencies)}
        self._unseen_rarity = np.log(1 + len(texts)) + 1
        self._rarity = self._unseen_rarity - np.log1p(list(frequencies.values()))

    def vectors(self, texts: Sequence[Sequence[str]]) -> Vectors:
        """Return a row of length 1 for each text, in which a term weighs (1 + log count) × rarity."""
        matrix = self.counts(texts)
        rarity = np.append(self._rarity, np.full(matrix.shape[1] - len(self.columns), self._unseen_rarity))
        matrix.data = (1 + np.log(matrix.data)) * rarity[matrix.indices]
        return unit_rows(matrix)

    def counts(self, texts: Sequence[Sequence[str]]) -> Vectors:
        """Count each text's terms. Unseen terms get further columns, which mean nothing elsewhere."""
        from scipy.sparse import csr_array

        known, unseen = self.columns, dict[str, int]()
        found = (
            known[term] if term in known else unseen.setdefault(term, len(known) + len(unseen))
            for text in texts
            for term in text
        )
        starts = np.cumsum([0, *map(len, texts)], dtype=np.int32)
        columns = np.fromiter(found, np.int32, starts[-1])
        counts = csr_array((np.ones(len(columns)), columns, starts), (len(texts), len(known) + len(unseen)))
        counts.sum_duplicates()
        return counts


def unit_rows(vectors: Vectors) -> Vectors:
    """Scale each row to length 1, in place. An empty row stays empty."""
    rows = np.repeat(np.arange(vectors.shape[0]), np.diff(vectors.indptr))
    vectors.data /= np.sqrt(np.bincount(rows, vectors.data**2))[rows]
    return vectors


def pooled(vectors: Vectors, groups: Booleans) -> Vectors:
    """Sum the vectors that each row of `groups` marks, and scale each sum to length 1."""
    from scipy.sparse import csr_array

    return unit_rows(csr_array(groups) @ vectors)


def cosines(left: Vectors, right: Vectors) -> Floats:
    """Return the cosine of each row of `left` with each row of `right`. One side may have unseen terms."""
    width = min(left.shape[1], right.shape[1])
    left, right = (side if side.shape[1] == width else side[:, :width] for side in (left, right))
    result, columns = np.empty((left.shape[0], right.shape[0])), right.T.tocsr()
    rows = max(CELLS_AT_ONCE // max(right.shape[0], 1), 1)
    for start in range(0, len(result), rows):
        block = left if rows >= len(result) else left[start : start + rows]
        (block @ columns).toarray(out=result[start : start + rows])
    # Rounded, so that what is equal on paper ties on every machine.
    return result.round(12, out=result)


def cosines_among(texts: Sequence[Sequence[str]]) -> Floats:
    """Return the cosine of each text with each, weighing terms by their rarity in these texts alone."""
    vectors = VectorSpace(texts).vectors(texts)
    return cosines(vectors, vectors)


def centralities(vectors: Vectors) -> Floats:
    """Return the cosine of each row with the sum of all the rows."""
    return cosines(vectors, pooled(vectors, np.ones((1, vectors.shape[0]), dtype=bool)))[:, 0]
