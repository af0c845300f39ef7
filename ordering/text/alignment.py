"""Finding where in the documents each sentence of a summary comes from."""

import bisect
import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ordering.text.vectors import Booleans, Floats, Integers
from ordering.text.words import words

if TYPE_CHECKING:
    from ordering.text.analysis import SummaryAnalysis

UNKNOWN = -1


@dataclass(frozen=True)
class Alignment:
    """Arrays with an entry for each sentence. One that shares no term with any source is UNKNOWN (-1)."""

    source: Integers  # an index into the set's sentences
    document: Integers  # an index into the set's documents
    position: Floats  # in the document, in sentences; a fraction for a part of a sentence
    time_rank: Integers  # of the document; after all others if that is unknown
    verbatim: Booleans


class VerbatimIndex:
    """Finds a sentence word for word, whatever its case and punctuation, and however the source was split."""

    def __init__(self, sentences_by_document: list[list[str]]) -> None:
        plain = [_plain(sentence) for sentence in itertools.chain(*sentences_by_document)]
        self._text = "".join(plain)
        self._offsets = [0, *itertools.accumulate(map(len, plain))]
        self._whole: dict[str, list[int]] = {}
        for index, sentence in enumerate(plain):
            self._whole.setdefault(sentence, []).append(index)

    def find(self, text: str, among: range) -> float | None:
        """The first source sentence in a range that holds the text, plus how far into it the text starts."""
        plain = _plain(text)
        whole = next((index for index in self._whole.get(plain, ()) if index in among), None)
        if whole is not None or not plain:
            return whole
        offset = self._text.find(plain, self._offsets[among.start], self._offsets[among.stop])
        if offset < 0:
            return None
        index = bisect.bisect_right(self._offsets, offset) - 1
        start, end = self._offsets[index : index + 2]
        return index + (offset - start) / (end - start)


def _plain(text: str) -> str:
    return "".join(f"<{word}>" for word in words(text))


def align(summary: "SummaryAnalysis") -> Alignment:
    """Each sentence's verbatim source, or else its most similar one: in its own document, if it names one."""
    sources = summary.sources
    numbers = {document.id: number for number, document in enumerate(sources.documents)}
    document = np.array([numbers.get(item.document or "", UNKNOWN) for item in summary.sentences], np.intp)
    place = np.full(len(summary), float(UNKNOWN))
    verbatim = np.zeros(len(summary), dtype=bool)
    for index, named in enumerate(document):
        among = range(len(sources.sentences)) if named < 0 else range(*sources.starts[named : named + 2])
        found = sources.verbatim_index.find(summary.texts[index], among)
        verbatim[index] = found is not None
        place[index] = _most_similar(summary, index, among) if found is None else found
    source = place.astype(np.intp)
    known = source >= 0
    document[known] = sources.document_of[source[known]]
    position = np.where(known, place - sources.starts[document], UNKNOWN)
    time_rank = np.append(sources.time_ranks, len(sources.documents))[document]
    return Alignment(source, document, position, time_rank, verbatim)


def _most_similar(summary: "SummaryAnalysis", index: int, among: range) -> int:
    if not among:
        return UNKNOWN
    similarity = summary.source_similarity[index, among.start : among.stop]
    return among[similarity.argmax()] if similarity.any() else UNKNOWN
