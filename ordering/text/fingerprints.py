"""Make short hashes that identify a text whatever its case, spacing, punctuation or order of sentences."""

import base64
import hashlib
import heapq
import unicodedata
from collections.abc import Iterable

from ordering.corpus import Document

LENGTH = 5  # 30 bits
PASSAGES_OF_DOCUMENT = 2
DOCUMENT_MARK = "#"


def of_sentences(texts: Iterable[str]) -> str:
    """Return a hash for each sentence that has letters or digits, sorted and joined by spaces."""
    return " ".join(sorted(_hashes(texts)))


def of_documents(documents: Iterable[Document]) -> str:
    """Return hashes of each document's longest passages, which another headline or byline leaves alone."""
    # Sentences would not do, since where they are split depends on case and spacing.
    passages = ("".join(each.text.split()).split(".") for each in documents)
    longest = (one for each in passages for one in heapq.nlargest(PASSAGES_OF_DOCUMENT, each, key=len))
    return " ".join(sorted(DOCUMENT_MARK + each for each in _hashes(longest)))


def _hashes(texts: Iterable[str]) -> set[str]:
    letters = ("".join(filter(str.isalnum, unicodedata.normalize("NFKD", each).casefold())) for each in texts)
    digests = (hashlib.sha256(each.encode()).digest() for each in letters if each)
    return {base64.b64encode(digest).decode()[:LENGTH] for digest in digests}
