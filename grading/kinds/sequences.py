"""Choose the sequences in which sentences and texts are shown."""

import random
from collections.abc import Iterable, Sequence


def shuffled(size: int, *seed: object) -> list[int]:
    return random.Random(repr(seed)).sample(range(size), size)


def in_order(texts: Sequence[str], order: Iterable[int]) -> list[str]:
    return [texts[index] for index in order]


def balanced_sequence(size: int, row: int) -> list[int]:
    """Return a row of a Williams square: over `size` consecutive rows, each item takes each position once.

    Each item also follows every other equally often, over `size` rows if that is even, else twice as many.
    """
    zigzag = [(step + 1) // 2 if step % 2 else -(step // 2) for step in range(size)]
    sequence = [(offset + row) % size for offset in zigzag]
    return sequence[::-1] if size % 2 and row // size % 2 else sequence
