"""Choose the pairs of a summary's sentences that the encoder reads: all, or in a long summary a few each."""

import numpy as np

from ordering.methods.hashing import stable_hash
from ordering.methods.probes import Array
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, cosines_among

ALL_PAIRS_UP_TO = 20
# Each sentence picks this many partners at random, which place it, and as many that are like it, which may
# be its neighbours. A pair is read both ways, so a sentence costs 16 passes.
PARTNERS = 4


def pairs_to_read(summary: SummaryAnalysis) -> Booleans:
    """Mark the pairs to read at [a, b] and [b, a]. The seed plays no part, so that systems share pairs."""
    size = len(summary)
    if size <= ALL_PAIRS_UP_TO:
        return ~np.eye(size, dtype=bool)
    ring = np.argsort([stable_hash(text) >> 1 for text in summary.texts], kind="stable")
    distance = np.abs(np.arange(size) - np.arange(size)[:, None])
    chosen = np.minimum(distance, size - distance) <= PARTNERS
    similarity = cosines_among(summary.terms)[np.ix_(ring, ring)]
    for sentence in range(size):
        others = np.flatnonzero(~chosen[sentence])
        alike = others[np.argsort(-similarity[sentence, others], kind="stable")[:PARTNERS]]
        chosen[sentence, alike] = chosen[alike, sentence] = True
    places = ring.argsort()
    return np.asarray((chosen & (distance > 0))[np.ix_(places, places)])


def read_pairs(summary: SummaryAnalysis) -> tuple[Booleans, Array]:
    """Return the mask of the pairs that were read, and a vector for each such pair, row by row."""
    from ordering.methods.neural.encoder import shared_encoder  # needs the extra

    encoder, is_read = shared_encoder(), pairs_to_read(summary)
    tokens = [encoder.tokens(text) for text in summary.texts]
    return is_read, encoder.read([(tokens[a], tokens[b]) for a, b in np.argwhere(is_read)])
