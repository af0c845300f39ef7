"""Shuffle summaries for an outside system, into an order that says nothing of the stored one.

A shuffled summary's id ends in a mark, as in `A~s0-3f9c2e`. It holds the seed and a digest of the shuffled
sentences, so an answer that copies the id says what its indices point into, and whether that still exists.
"""

import hashlib
import json
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ordering.corpus import DocumentSet, Summary

DIGEST_LENGTH = 6
MARKED_ID = re.compile(rf"(.+)~s(-?\d{{1,30}})-([0-9a-f]{{{DIGEST_LENGTH}}})", re.DOTALL)


class ShuffleMark(NamedTuple):
    seed: int
    digest: str

    def __str__(self) -> str:
        return f"~s{self.seed}-{self.digest}"


def split_mark(key: str) -> tuple[str, ShuffleMark | None]:
    match = MARKED_ID.fullmatch(key)
    return (match[1], ShuffleMark(int(match[2]), match[3])) if match else (key, None)


def mark_of(set_id: str, summary: Summary, seed: int) -> ShuffleMark:
    """Make a summary's mark from its shuffled sentences alone, so that the mark hides the stored order."""
    shown = [summary.sentences[index].text for index in shuffled_order(set_id, summary, seed)]
    return ShuffleMark(seed, hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:DIGEST_LENGTH])


def shuffled_order(set_id: str, summary: Summary, seed: int) -> list[int]:
    """Return the index of the stored sentence at each place in the shuffled summary.

    Every order is equally likely, the stored one too. Sentences are ranked by a hash of their text, not by
    a permutation of their places, so knowing the seed does not undo the shuffle.
    """
    copies: Counter[str] = Counter()
    names = []
    for text in summary.texts:
        copies[text] += 1
        names.append(json.dumps([seed, set_id, summary.id, text, copies[text]]))
    # Files that are out with systems were shuffled with the "0", so it must stay.
    ranks = [hashlib.sha256(f"0 {name}".encode()).digest() for name in names]
    return sorted(range(len(names)), key=ranks.__getitem__)


def shuffle_set(document_set: DocumentSet, seed: int) -> DocumentSet:
    """Return the set with each summary shuffled, and none marked as a reference."""
    key, given = document_set.id, document_set.summaries
    marks = [mark_of(key, summary, seed) for summary in given]
    summaries = tuple(
        Summary(f"{each.id}{mark}", tuple(each.sentences[index] for index in shuffled_order(key, each, seed)))
        for each, mark in zip(given, marks, strict=True)
    )
    # An answer may leave out the id of a set's only summary, so the set's id must then tell.
    return replace(document_set, id=f"{key}{marks[0]}" if len(marks) == 1 else key, summaries=summaries)
