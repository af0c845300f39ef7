"""Find a text among those that a model was fitted on, by its fingerprints and those of its documents."""

import functools
import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from ordering.corpus import DocumentSet
from ordering.methods.hashing import fold_of
from ordering.methods.probes import SHIPPED
from ordering.text import fingerprints
from ordering.text.analysis import SummaryAnalysis

SHIPPED_TEXTS = SHIPPED / "seen.json.gz"
# A stock sentence leads to no more texts than this, or the time would grow with the square of a corpus.
MOST_WITH_ONE_SENTENCE = 100

Label = TypeVar("Label")


class Overlap(NamedTuple):
    """An `Overlap` says how far two texts, or two sets' documents, are the same. The greater is closer."""

    is_most: bool  # of the shorter of the two
    is_of_sentences: bool
    share: float


class Catalogue(Generic[Label]):
    """A `Catalogue` looks up the labels of texts and of sets' documents by their fingerprints."""

    def __init__(self, rows: Iterable[tuple[str, Label]]) -> None:
        self._rows = list(dict.fromkeys(rows))
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, (prints, _) in enumerate(self._rows):
            for key in _keys(prints):
                self._numbers[key].append(number)

    def find(self, *wanted: str) -> list[tuple[Overlap, Label]]:
        """Return the rows that have something in common with any of these fingerprints, closest first."""
        found = []
        for prints in filter(None, wanted):
            alike = (self._numbers.get(key, [])[:MOST_WITH_ONE_SENTENCE] for key in _keys(prints))
            rows = [self._rows[number] for number in sorted(set().union(*alike))]
            found += [(_overlap(prints, other), label) for other, label in rows]
        return sorted(found, key=lambda each: each[0], reverse=True)

    def find_summary(self, summary: SummaryAnalysis) -> list[tuple[Overlap, Label]]:
        return self.find(summary.fingerprints, summary.sources.fingerprints)

    def copies(self, *wanted: str) -> list[Label]:
        """Return the labels of the rows that are mostly the same as any of these fingerprints."""
        return [label for overlap, label in self.find(*wanted) if overlap.is_most]


def _keys(prints: str) -> set[str]:
    return {prints, *prints.split()}


def _overlap(one: str, other: str) -> Overlap:
    first, second = set(one.split()), set(other.split())
    shared = len(first & second)
    is_most = first == second or shared > max(min(len(first), len(second)) / 2, 1)
    return Overlap(is_most, not one.startswith(fingerprints.DOCUMENT_MARK), shared / len(first | second))


def fingerprints_in(document_set: DocumentSet) -> list[str]:
    """Return the fingerprints of the set's documents, and of each of its references."""
    texts = (fingerprints.of_sentences(each.texts) for each in document_set.summaries if each.reference)
    return list(filter(None, [fingerprints.of_documents(document_set.documents), *texts]))


def families(sets: Sequence[Sequence[str]]) -> list[int]:
    """Number sets, given as their fingerprints, with one number for those that share a text or documents.

    The numbers run from 0, in an order that looks random and that only the texts decide.
    """
    from scipy.cluster.hierarchy import DisjointSet

    catalogue = Catalogue((prints, prints) for each in sets for prints in each)
    distinct = {prints for each in sets for prints in each}
    linked = DisjointSet(distinct)
    for prints in distinct:
        for copy in catalogue.copies(prints):
            linked.merge(prints, copy)
    for first, *others in sets:
        for other in others:
            linked.merge(first, other)
    in_order = sorted(linked.subsets(), key=min)
    numbers = {prints: number for number, family in enumerate(in_order) for prints in family}
    return [numbers[each[0]] for each in sets]


@functools.cache
def shipped_texts() -> Catalogue[str]:
    """Return what the shipped weights and probes were fitted on, labelled by the ids that drew the folds."""
    return Catalogue(map(tuple, json.loads(gzip.decompress(SHIPPED_TEXTS.read_bytes()))))


def shipped_id(summary: SummaryAnalysis, otherwise: str = "") -> str:
    """Return the id that the summary's set had when the shipped weights and probes were fitted."""
    return next((set_id for _, set_id in shipped_texts().find_summary(summary)), otherwise)


def probe_fold(summary: SummaryAnalysis) -> int:
    """Return the fold whose probes did not see this summary or its documents."""
    return fold_of(shipped_id(summary))
