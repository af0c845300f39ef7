"""Summaries as an outside system should get them: in an order that says nothing of the stored one."""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from itertools import count

from ordering.corpus import DocumentSet, Summary


def shuffled_order(set_id: str, summary: Summary, seed: int) -> list[int]:
    """For each place in the shuffled summary, the index of the stored sentence that stands there.

    Sentences are ranked by a hash of their text, not by a permutation of their places, so knowing the
    seed does not undo the shuffle. A draw that reads like the stored order is drawn again.
    """
    texts = summary.texts
    copies: Counter[str] = Counter()
    names = []
    for text in texts:
        copies[text] += 1
        names.append(json.dumps([seed, set_id, summary.id, text, copies[text]]))
    for draw in count():
        ranks = [hashlib.sha256(f"{draw} {name}".encode()).digest() for name in names]
        order = sorted(range(len(texts)), key=ranks.__getitem__)
        if len(copies) < 2 or [texts[index] for index in order] != texts:
            break
    return order


def shuffle_set(document_set: DocumentSet, seed: int) -> DocumentSet:
    """The set with each summary shuffled, and none marked as a reference."""
    summaries = tuple(
        Summary(
            each.id, tuple(each.sentences[index] for index in shuffled_order(document_set.id, each, seed))
        )
        for each in document_set.summaries
    )
    return replace(document_set, summaries=summaries)
