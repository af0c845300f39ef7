"""Find where and when the sources say what a sentence says.

A sentence of an abstract draws on several places.
"""

import itertools
from collections.abc import Callable, Iterable

import numpy as np

from ordering.methods.learned.model import Table
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.vectors import CELLS_AT_ONCE, Floats, cosines

REACH = 9  # in sentences: how far "soon after" goes
BLUR_REACH = 6  # in sentences
FULL_REPORT = 0.3  # the cosine from which a document counts as having reported a sentence


def document_times(sources: SetAnalysis) -> Floats:
    """Rate the documents from 0 for the earliest to 1 for the latest. Documents that tie share a value."""
    ranks = sources.time_ranks
    middle = (ranks.searchsorted(ranks, "left") + ranks.searchsorted(ranks, "right") - 1) / 2
    return middle / max(len(ranks) - 1, 1)


class Provenance:
    def __init__(self, summary: SummaryAnalysis) -> None:
        self._summary, self._sources = summary, summary.sources
        self._similarity = summary.source_similarity
        self._squares = np.array([(row**2).sum() for row in self._similarity])[:, None]
        # Runs of whole documents. One at a time, they keep a large set from needing many matrices [i, s].
        starts = self._sources.starts
        firsts = np.unique(starts * len(summary) // CELLS_AT_ONCE, return_index=True)[1]
        self._parts = [slice(*ends) for ends in itertools.pairwise([*starts[firsts], starts[-1]])]
        # [i, d]: how likely sentence i is to come from document d.
        self._document = self._by_document(self._origin, np.add)

    def _origin(self, part: slice) -> Floats:
        """Return at [i, s] how likely sentence i is to come from source sentence s."""
        return np.asarray(self._similarity[:, part] ** 2 / (self._squares + 1e-12))

    def _profiles(self, part: slice) -> Floats:
        return np.asarray(self._similarity[:, part] / (np.sqrt(self._squares) + 1e-6))

    def _summed(self, measure: Callable[[slice], Floats]) -> Floats:
        return np.asarray(sum(map(measure, self._parts)))

    def _by_document(self, values: Callable[[slice], Floats], combine: np.ufunc) -> Floats:
        result = np.zeros((len(self._summary), len(self._sources.documents)))
        for document, ends in enumerate(itertools.pairwise(self._sources.starts)):
            result[:, document] = combine.reduce(values(slice(*ends)), axis=1, initial=0)
        return result

    def of_sentences(self) -> Table:
        position = self._sources.position_of
        return {
            "depth in sources": self._summed(lambda part: self._origin(part) @ np.log1p(position[part])),
            "like the openings": self._similarity @ (position < 3) / max((position < 3).sum(), 1),
            "like the first lead": self._similarity[:, :1].sum(axis=1),
        }

    def precedence(self) -> Table:
        """Return at [a, b] the chance that the sources put a first, in each of three senses."""
        return {
            "reported earlier": self._earlier(self._document),
            "first reported earlier": self._earlier(self._first_report()),
            "higher in a document": self._summed(self._higher),
        }

    def _higher(self, part: slice) -> Floats:
        origin = self._origin(part)
        # [a, s]: the chance that a comes from above s, in the document of s.
        above = origin.cumsum(axis=1) - origin
        above -= above[:, self._sources.starts[self._sources.document_of[part]] - part.start]
        return np.asarray(above @ origin.T)

    def _earlier(self, chances: Floats) -> Floats:
        """Return at [a, b] the chance that a's document came out before b's, from `chances[i, d]`."""
        ranks = self._sources.time_ranks
        so_far = np.pad(chances.cumsum(axis=1), [(0, 0), (1, 0)])
        return so_far[:, ranks.searchsorted(ranks)] @ chances.T

    def _first_report(self) -> Floats:
        """Return at [i, d] the chance that document d is the first with a close match for sentence i."""
        match = self._by_document(lambda part: self._similarity[:, part], np.maximum)
        relative = match / (match.max(axis=1, keepdims=True, initial=0) + 1e-9)
        reports = 0.9 * relative**2 * np.minimum(match / FULL_REPORT, 1)
        not_yet = np.cumprod(1 - reports, axis=1) / (1 - reports)
        return _shares(not_yet * reports)

    def soon_after(self) -> Floats:
        """Rate at [a, b] how closely b's sources follow a's."""
        return np.sqrt(self._summed(self._in_the_wake))

    def _in_the_wake(self, part: slice) -> Floats:
        origin, document = self._origin(part), self._sources.document_of[part]
        wake = origin / 2
        for gap in range(1, REACH + 1):
            wake[:, gap:] += origin[:, :-gap] * (np.exp(-gap / 3) * (document[gap:] == document[:-gap]))
        return wake @ origin.T

    def time_apart(self) -> Floats:
        times = self._document @ document_times(self._sources)
        return np.abs(times - times[:, None])

    def same_sources(self) -> Floats:
        """Rate at [a, b] how far a and b resemble the same source sentences, even if they share no word."""
        return _products(map(self._profiles, self._parts))

    def same_passages(self) -> Floats:
        return _correlations(map(self._passages, self._parts))

    def _passages(self, part: slice) -> Floats:
        start = max(part.start - BLUR_REACH, 0)
        blurred = _blurred(self._profiles(slice(start, part.stop + BLUR_REACH)))
        return blurred[:, part.start - start : part.stop - start]

    def same_documents(self) -> Floats:
        return _correlations([_shares(cosines(self._summary.vectors, self._sources.document_vectors))])


def _blurred(rows: Floats, sigma: float = 1.5, reach: int = BLUR_REACH) -> Floats:
    """Blur each row as `scipy.ndimage.gaussian_filter1d` would, whose import is slower than ordering."""
    if not rows.size:
        return rows
    bell = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    padded = np.pad(rows, [(0, 0), (reach, reach)], mode="symmetric")
    return np.stack([np.convolve(row, bell / bell.sum(), mode="valid") for row in padded])


def _shares(rows: Floats) -> Floats:
    return np.asarray(rows / (rows.sum(axis=1, keepdims=True) + 1e-12))


def _products(parts: Iterable[Floats]) -> Floats:
    """Return the dot product of each row with each row, for a matrix that comes some columns at a time."""
    return np.asarray(sum(part @ part.T for part in parts))


def _correlations(profiles: Iterable[Floats]) -> Floats:
    """Return the cosines of the profiles, once what the whole summary has in common is taken away."""
    products = _products(part - part.mean(axis=0) for part in profiles)
    lengths = np.sqrt(products.diagonal()) + 1e-6
    return np.asarray(products / np.outer(lengths, lengths))
