"""Check that an outside ordering has each sentence of its summary once."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from ordering.corpus import InputError
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.records import whole_number

QUOTES = "\"'`´‘’‚‛“”„‟«»‹›′″「」"
LOOSE = str.maketrans("‐‑‒–—−", "------", QUOTES + "\u200b\u200e\u200f\ufeff\u00ad")
NAMED_AT_MOST = 3


class OneBasedError(InputError):
    """The indices would be a permutation if they counted from 1."""


def order_from_indices(
    where: str, values: Sequence[object], texts: Sequence[str], first: int = 0
) -> list[int]:
    """Check indices that count from `first`, and return them as an order that counts from 0."""
    order = []
    for value in values:
        if (index := whole_number(str(value))) is None:
            raise InputError(f"{where}: {quoted(value)} is not a sentence index.")
        order.append(index - first)
    places = range(len(texts))
    if not first and sorted(order) == [place + 1 for place in places]:
        raise OneBasedError(f"{where}: the indices are 1-based (1 to {len(texts)}), but are read as from 0.")
    span = f"{first} to {places[-1] + first}"
    strays = [f"index {index + first} is not in {span}" for index in order if index not in places]
    _check(where, [index for index in order if index in places], texts, strays, first)
    return order


def order_from_texts(where: str, given: Sequence[str], texts: Sequence[str]) -> list[int]:
    """Return the index in `texts` of each given sentence, ignoring spacing, quotes and styles of dash."""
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


def _check(where: str, order: Sequence[int], texts: Sequence[str], strays: list[str], first: int = 0) -> None:
    counts = Counter(order)
    if not strays and len(order) == len(counts) == len(texts):
        return
    named = [f"sentence {index} ({quoted(text)})" for index, text in enumerate(texts, first)]
    repeated = [f"{name} is repeated" for index, name in enumerate(named) if counts[index] > 1]
    missing = [f"{name} is missing" for index, name in enumerate(named) if not counts[index]]
    faults = [fault for kind in (strays, repeated, missing) for fault in kind[:NAMED_AT_MOST]]
    if unnamed := len(strays) + len(repeated) + len(missing) - len(faults):
        faults.append(f"and {unnamed} more")
    raise InputError(f"{where}: this is not a permutation of the summary: {'; '.join(faults)}.")
