"""Checking that an outside ordering has each sentence of its summary once."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from ordering.corpus import InputError
from ordering.formats.problems import quoted
from ordering.formats.records import whole_number

QUOTES = "\"'`´‘’‚‛“”„‟«»‹›′″「」"
LOOSE = str.maketrans("‐‑‒–—−", "------", QUOTES + "\u200b\u200e\u200f\ufeff\u00ad")
NAMED_AT_MOST = 3


def order_from_indices(where: str, values: Sequence[object], texts: Sequence[str]) -> list[int]:
    order = []
    for value in values:
        index = whole_number(str(value))
        if index is None:
            raise InputError(f"{where}: {quoted(value)} is not a sentence index.")
        order.append(index)
    if sorted(order) == list(range(1, len(texts) + 1)):
        raise InputError(
            f"{where}: the indices are 1-based (1 to {len(texts)}). Subtract 1: they must be 0-based."
        )
    strays = [
        f"index {index} is not in 0 to {len(texts) - 1}" for index in order if not 0 <= index < len(texts)
    ]
    _check(where, [index for index in order if 0 <= index < len(texts)], texts, strays)
    return order


def order_from_texts(where: str, given: Sequence[str], texts: Sequence[str]) -> list[int]:
    """Texts match in spite of spacing and of the style of quotes and dashes."""
    places = defaultdict(list)
    for index, text in enumerate(texts):
        places[_loose(text)].append(index)
    order: list[int] = []
    used: set[int] = set()
    strays = []
    for text in given:
        if matches := places.get(_loose(text)):
            order.append(min(matches, key=lambda index: (index in used, texts[index] != text)))
            used.add(order[-1])
        else:
            strays.append(f"{quoted(text)} is not in the summary")
    _check(where, order, texts, strays)
    return order


def _loose(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text.translate(LOOSE)).split()).replace("--", "-")


def _check(where: str, order: Sequence[int], texts: Sequence[str], strays: list[str]) -> None:
    counts = Counter(order)
    named = [f"sentence {index} ({quoted(text)})" for index, text in enumerate(texts)]
    repeated = [f"{name} is repeated" for index, name in enumerate(named) if counts[index] > 1]
    missing = [f"{name} is missing" for index, name in enumerate(named) if not counts[index]]
    faults = [fault for kind in (strays, repeated, missing) for fault in kind[:NAMED_AT_MOST]]
    if unnamed := len(strays) + len(repeated) + len(missing) - len(faults):
        faults.append(f"and {unnamed} more")
    if faults:
        raise InputError(f"{where}: this is not a permutation of the summary: {'; '.join(faults)}.")
