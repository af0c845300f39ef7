"""Make documents, summaries and sets that keep to the limits, whichever format they came in."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary
from ordering.formats.dating.dates import DateReader, Moment
from ordering.formats.inputs import limits
from ordering.formats.inputs.problems import OnNote, OnProblem, quoted
from ordering.formats.tabular.account import Account
from ordering.formats.tabular.records import checked_id

PlacedSet = tuple[str, DocumentSet]  # with the place where it starts


@dataclass(frozen=True, slots=True)
class ReadingOptions:
    language: str
    date_order: str | None
    on_problem: OnProblem
    on_note: OnNote
    account: Account

    def date_reader(self, neighbours: Callable[[], Iterable[str]]) -> DateReader:
        return DateReader(self.language, self.date_order, neighbours, self.account.note_once)


@dataclass(frozen=True, slots=True)
class Draft:
    """A `Draft` is a summary that has no id in its set yet. `names` are the possible ids, shortest first."""

    names: tuple[str, ...]
    summary: Summary


def make_document(where: str, key: str, text: str, title: str, moment: Moment, url: str = "") -> Document:
    if not text:
        raise InputError(f"{where}: document {quoted(key)} has no text.")
    limits.check(where, len(title) + len(text), limits.DOCUMENT_CHARACTERS, "characters in a document")
    limits.check(where, len(url), limits.URL_CHARACTERS, "characters in an address")
    return Document(checked_id(where, key), text, title, *moment, url=url)


def make_summary(where: str, key: str, sentences: Sequence[Sentence], *, reference: bool) -> Summary:
    if not sentences:
        raise InputError(f"{where}: summary {quoted(key)} has no sentences.")
    limits.check(where, len(sentences), limits.SENTENCES_IN_SUMMARY, "sentences in a summary")
    for number, sentence in enumerate(sentences, 1):
        if not sentence.text:
            raise InputError(f"{where}: sentence {number} of summary {quoted(key)} is empty.")
        limits.check(where, len(sentence.text), limits.SENTENCE_CHARACTERS, "characters in a sentence")
    return Summary(checked_id(where, key), tuple(sentences), reference)


def make_set(
    where: str, key: str, documents: Sequence[Document], summaries: Sequence[Summary], title: str = ""
) -> DocumentSet:
    if not documents and not summaries:
        raise InputError(f"{where}: set {quoted(key)} has neither documents nor summaries.")
    limits.check(where, len(documents), limits.DOCUMENTS_IN_SET, "documents in a set")
    limits.check(where, len(summaries), limits.SUMMARIES_IN_SET, "summaries in a set")
    _refuse_repeats(f"{where}: set {quoted(key)} has two documents", (each.id for each in documents))
    _refuse_repeats(f"{where}: set {quoted(key)} has two summaries", (each.id for each in summaries))
    known = {None, *(document.id for document in documents)}
    for summary in summaries if documents else ():
        for sentence in summary.sentences:
            if sentence.document not in known:
                raise InputError(
                    f"{where}: summary {quoted(summary.id)} cites document {quoted(sentence.document)}, "
                    f"which is not in set {quoted(key)}."
                )
    return DocumentSet(checked_id(where, key), tuple(documents), tuple(summaries), title)


def _refuse_repeats(complaint: str, ids: Iterable[str]) -> None:
    for key, count in Counter(ids).items():
        if count > 1:
            raise InputError(f"{complaint} with the id {quoted(key)}.")
