"""Find the order with the highest score: exactly for few items, and by local search for more.

An order scores precedence[a, b] for each a anywhere before b, adjacency[a, b] for each a just before b,
first[a] for the item that opens it and last[a] for the item that closes it.
"""

import functools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

EXACT_UP_TO = 14
LONGEST_MOVED_RUN = 8


def best_order(
    precedence: Floats | None = None,
    adjacency: Floats | None = None,
    first: Floats | None = None,
    last: Floats | None = None,
    *,
    exact_up_to: int = EXACT_UP_TO,
) -> list[int]:
    """Return the best order of the items. Scores left out count as 0. An exact search takes n² 2ⁿ steps."""
    precedence, links = _complete(precedence, adjacency, first, last)
    if len(precedence) <= exact_up_to:
        return _exact(precedence, links)
    found = [_improve(start, precedence, links) for start in _starts(precedence, links)]
    return max(found, key=lambda order: _score(order, precedence, links))


def greedy_order(precedence: Floats) -> list[int]:
    """Order the items by always taking the one with the most outgoing less incoming weight of those left."""
    margin = precedence - precedence.T
    lead = margin.sum(axis=1, dtype=float)
    order = []
    for _ in margin:
        order.append(int(lead.round(9).argmax()))
        lead -= margin[:, order[-1]]
        lead[order[-1]] = -np.inf
    return order


def _complete(
    precedence: Floats | None, adjacency: Floats | None, first: Floats | None, last: Floats | None
) -> tuple[Floats, Floats]:
    """Return precedence, and adjacency with one more item, which stands for both edges of the text."""
    size = next(len(scores) for scores in (precedence, adjacency, first, last) if scores is not None)
    links = np.zeros((size + 1, size + 1))
    links[:size, :size] = 0 if adjacency is None else adjacency
    links[size, :size] = 0 if first is None else first
    links[:size, size] = 0 if last is None else last
    return np.zeros((size, size)) if precedence is None else precedence * (1 - np.eye(size)), links


def _score(order: Sequence[int], precedence: Floats, links: Floats) -> float:
    path = np.array([len(order), *order, len(order)])
    pairs = np.triu(precedence[np.ix_(path[1:-1], path[1:-1])])
    return float(pairs.sum() + links[path[:-1], path[1:]].sum())


@functools.lru_cache(maxsize=EXACT_UP_TO)
def _subsets_by_size(size: int) -> list[Integers]:
    subsets = np.arange(1 << size)
    counts = np.bitwise_count(subsets)
    return [subsets[counts == count] for count in range(1, size)]


def _exact(precedence: Floats, links: Floats) -> list[int]:
    """Search by Held and Karp's method, where best[S, b] scores the best order of subset S that ends in b."""
    size = len(precedence)
    items = np.arange(size)
    bits = 1 << items
    best = np.full((1 << size, size), -np.inf)
    best[bits, items] = links[size, :size]
    for subsets in _subsets_by_size(size):
        members = (subsets[:, None] & bits) > 0
        ending = best[subsets]
        extended = functools.reduce(np.maximum, (ending[:, [a]] + links[a, :size] for a in items))
        extended += members @ precedence
        rows, added = np.nonzero(~members)
        best[subsets[rows] | bits[added], added] = extended[rows, added]
    backwards, subset = [size], (1 << size) - 1
    while subset:
        backwards.append(int((best[subset] + links[:size, backwards[-1]]).argmax()))
        subset ^= 1 << backwards[-1]
    return backwards[:0:-1]


def _starts(precedence: Floats, links: Floats) -> list[list[int]]:
    """Return one order that follows precedence, and one that follows the strongest link from each item."""
    size = len(precedence)
    path, left = [size], list(range(size))
    while left:
        path.append(left.pop(int(links[path[-1], left].argmax())))
    return [greedy_order(precedence), path[1:]]


def _improve(order: list[int], precedence: Floats, links: Floats) -> list[int]:
    """Move runs of items to their best places until no move gains."""
    size = len(order)
    margin = np.pad(precedence - precedence.T, (0, 1))
    path = np.array([size, *order, size])
    improved = True
    while improved:
        improved = False
        for start in range(1, size + 1):
            if (moved := _move_run(path, start, margin, links)) is not None:
                path, improved = moved, True
    return [int(item) for item in path[1:-1]]


def _move_run(path: Integers, start: int, margin: Floats, links: Floats) -> Integers | None:
    """Return the path after the best move of a run that begins at `start`, or None if no move gains."""
    ends = np.arange(start, min(start + LONGEST_MOVED_RUN, len(path) - 1))
    head, tails, before, afters = path[start], path[ends], path[start - 1], path[ends + 1]
    # gain[r, g] is the gain from putting the run that stops at ends[r] into the gap after path[g].
    passed = margin[tails][:, path[:-1]].cumsum(axis=0).cumsum(axis=1)
    gain = passed[:, [start - 1]] - passed
    gain += (links[before, afters] - links[before, head] - links[tails, afters])[:, None]
    gain += links[path[:-1], head] + links[tails][:, path[1:]] - links[path[:-1], path[1:]]
    gaps = np.arange(len(path) - 1)
    gain[(gaps >= start - 1) & (gaps <= ends[:, None])] = 0
    run, gap = divmod(int(gain.argmax()), len(gaps))
    if gain[run, gap] <= 1e-9:
        return None
    stop = ends[run] + 1
    rest = np.delete(path, np.s_[start:stop])
    return np.insert(rest, gap + 1 if gap < start else gap + 1 - (stop - start), path[start:stop])
