"""Make the signature that lets others repeat a score: the version, and hashes of all that went in."""

import hashlib
import json

from ordering.corpus import Document, DocumentSet

HASH_LENGTH = 8


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:HASH_LENGTH]


def program_signature() -> str:
    from importlib.metadata import version

    return f"seriatim:{version('seriatim')}"


class DataDigest:
    """A `DataDigest` hashes sets' ids, documents and references, whatever their files' format or order."""

    def __init__(self) -> None:
        self._hashes: list[str] = []

    def add(self, document_set: DocumentSet) -> None:
        documents = sorted(
            (each.id, str(each.date), str(each.time), each.text)
            for each in map(Document.in_utc, document_set.documents)
        )
        references = [
            (each.id, [(sentence.text, sentence.document) for sentence in each.sentences])
            for each in sorted(document_set.summaries, key=lambda summary: summary.id)
            if each.reference
        ]
        self._hashes.append(short_hash([document_set.id, documents, references]))

    def hash(self) -> str:
        return short_hash(sorted(self._hashes))

    def signature(self) -> str:
        return f"data:{self.hash()}"
