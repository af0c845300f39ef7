"""Find where in the documents each sentence of a summary comes from."""

import bisect
import itertools
from dataclasses import dataclass

from ordering.text.vectors import Booleans, Floats, Integers
from ordering.text.words import words

UNKNOWN = -1


@dataclass(frozen=True)
class Alignment:
    """An `Alignment` says where each sentence of a summary comes from, in arrays with an entry for each.

    The source of a sentence that shares no term with any document is UNKNOWN (-1).
    """

    source: Integers  # an index into the set's sentences
    document: Integers  # an index into the set's documents
    position: Floats  # in the document, in sentences; a fraction for a part of a sentence
    time_rank: Integers  # of the document; after all others if that is unknown
    verbatim: Booleans


class VerbatimIndex:
    """This index finds a sentence word for word, despite case, punctuation or how the source was split."""

    def __init__(self, sentences_by_document: list[list[str]]) -> None:
        plain = [_plain(sentence) for sentence in itertools.chain(*sentences_by_document)]
        self._text = "".join(plain)
        self._offsets = [0, *itertools.accumulate(map(len, plain))]
        self._whole: dict[str, list[int]] = {}
        for index, sentence in enumerate(plain):
            self._whole.setdefault(sentence, []).append(index)

    def find(self, text: str, among: range) -> float | None:
        """Return the index of the first source sentence in `among` that holds the text, or None.

        If the text starts inside that sentence, the index gains a fraction that says how far.
        """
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
