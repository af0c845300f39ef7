"""Work out what the methods know about a document set and a summary. Each part is made once, on first use."""

import datetime as dt
import itertools
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ordering.corpus import Document, DocumentSet, Sentence
from ordering.text import fingerprints
from ordering.text.alignment import UNKNOWN, Alignment, VerbatimIndex
from ordering.text.languages import language_code
from ordering.text.sentences import split_sentences
from ordering.text.subjects import SubjectPhrase, find_subject
from ordering.text.vectors import Booleans, Floats, Integers, Vectors, VectorSpace, cosines
from ordering.text.word_classes import classify
from ordering.text.words import terms

THEME_SIMILARITY = 0.3


class SetAnalysis:
    """A `SetAnalysis` has a set's documents, earliest first, and their sentences, but no summary of it."""

    def __init__(self, document_set: DocumentSet, language: str = "en") -> None:
        self.id = document_set.id
        self.language = language_code(language)
        moments = _moments(document_set.documents)
        self.documents = sorted(document_set.documents, key=lambda item: (moments[item], item.id))
        ranks = {moment: rank for rank, moment in enumerate(sorted(set(moments.values())))}
        # Equal for documents that tie; the undated share the last rank.
        self.time_ranks: Integers = np.array([ranks[moments[item]] for item in self.documents], dtype=np.intp)
        self._latest_summary: SummaryAnalysis | None = None

    def analyse(self, sentences: Iterable[Sentence]) -> "SummaryAnalysis":
        """Return the analysis of some sentences, which methods that order them one after another share."""
        sentences = tuple(sentences)
        if self._latest_summary is None or self._latest_summary.sentences != sentences:
            self._latest_summary = SummaryAnalysis(self, sentences)
        return self._latest_summary

    @cached_property
    def fingerprints(self) -> str:
        return fingerprints.of_documents(self.documents)

    @cached_property
    def sentences_by_document(self) -> list[list[str]]:
        return [split_sentences(document.text, self.language) for document in self.documents]

    @cached_property
    def sentences(self) -> list[str]:
        return list(itertools.chain.from_iterable(self.sentences_by_document))

    @cached_property
    def starts(self) -> Integers:
        """Return where documents start: document d has the sentences from starts[d] up to starts[d + 1]."""
        return np.cumsum([0, *map(len, self.sentences_by_document)])

    @cached_property
    def document_of(self) -> Integers:
        return np.repeat(np.arange(len(self.documents)), np.diff(self.starts))

    @cached_property
    def position_of(self) -> Integers:
        return np.arange(len(self.sentences)) - self.starts[self.document_of]

    @cached_property
    def terms(self) -> list[list[str]]:
        return [terms(sentence, self.language) for sentence in self.sentences]

    @cached_property
    def space(self) -> VectorSpace:
        return VectorSpace(self.terms)

    @cached_property
    def vectors(self) -> Vectors:
        return self.space.vectors(self.terms)

    @cached_property
    def document_terms(self) -> list[list[str]]:
        spans = itertools.pairwise(self.starts)
        return [list(itertools.chain(*self.terms[start:end])) for start, end in spans]

    @cached_property
    def document_vectors(self) -> Vectors:
        return self.space.vectors(self.document_terms)

    @cached_property
    def verbatim_index(self) -> VerbatimIndex:
        return VerbatimIndex(self.sentences_by_document)


def _moments(documents: tuple[Document, ...]) -> dict[Document, dt.datetime]:
    """Return when each document was published. If any document of a day lacks a time, that whole day ties."""
    untimed_days = {document.date for document in documents if document.time is None}
    # Such a day starts at the latest of the writers' midnights, and so after everyone's evening before.
    midnight = -dt.timedelta(minutes=min((document.offset for document in documents), default=0))

    def moment(document: Document) -> dt.datetime:
        if document.date is None:
            return dt.datetime.combine(dt.date.max, dt.time.min)
        if document.time is None or document.date in untimed_days:
            return dt.datetime.combine(document.date, dt.time.min) + midnight
        return dt.datetime.combine(document.date, document.time) - dt.timedelta(minutes=document.offset)

    return {document: moment(document) for document in documents}


class SummaryAnalysis:
    """A `SummaryAnalysis` relates the sentences to be ordered to each other and to their sources."""

    def __init__(self, sources: SetAnalysis, sentences: tuple[Sentence, ...]) -> None:
        self.sources = sources
        self.sentences = sentences
        self.texts = [sentence.text for sentence in sentences]
        self.language = sources.language

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def fingerprints(self) -> str:
        return fingerprints.of_sentences(self.texts)

    @cached_property
    def terms(self) -> list[list[str]]:
        return [terms(text, self.language) for text in self.texts]

    @cached_property
    def vectors(self) -> Vectors:
        return self.sources.space.vectors(self.terms)

    @cached_property
    def similarity(self) -> Floats:
        """Return the cosine of sentences i and j at [i, j]."""
        return cosines(self.vectors, self.vectors)

    @cached_property
    def source_similarity(self) -> Floats:
        """Return the cosine of sentence i and source sentence s at [i, s]."""
        return cosines(self.vectors, self.sources.vectors)

    @cached_property
    def alignment(self) -> Alignment:
        """Find each sentence's verbatim or else most similar source, within its document if it names one."""
        sources = self.sources
        numbers = {document.id: number for number, document in enumerate(sources.documents)}
        document = np.array([numbers.get(each.document or "", UNKNOWN) for each in self.sentences], np.intp)
        place = np.full(len(self), float(UNKNOWN))
        verbatim = np.zeros(len(self), dtype=bool)
        for index, named in enumerate(document):
            among = range(len(sources.sentences)) if named < 0 else range(*sources.starts[named : named + 2])
            found = sources.verbatim_index.find(self.texts[index], among)
            verbatim[index] = found is not None
            place[index] = self._most_similar(index, among) if found is None else found
        source = place.astype(np.intp)
        known = source >= 0
        document[known] = sources.document_of[source[known]]
        position = np.where(known, place - sources.starts[document], UNKNOWN)
        time_rank = np.append(sources.time_ranks, len(sources.documents))[document]
        return Alignment(source, document, position, time_rank, verbatim)

    def _most_similar(self, index: int, among: range) -> int:
        if not among:
            return UNKNOWN
        similarity = self.source_similarity[index, among.start : among.stop]
        return among[similarity.argmax()] if similarity.any() else UNKNOWN

    @cached_property
    def subjects(self) -> list[SubjectPhrase]:
        """Return each sentence's subject, which is empty in any language but English."""
        return [find_subject(text) if self.language == "en" else SubjectPhrase() for text in self.texts]

    @cached_property
    def word_classes(self) -> list[tuple[list[str], str]]:
        """Return each sentence's words and a letter for each word's class. Both are empty outside English."""
        return [classify(text) if self.language == "en" else ([], "") for text in self.texts]

    def themes(self, threshold: float = THEME_SIMILARITY) -> Booleans:
        """Mark at [i, s] whether source sentence s is in sentence i's theme: its source, or similar to it."""
        members = self.source_similarity >= threshold
        aligned = np.flatnonzero(self.alignment.source >= 0)
        members[aligned, self.alignment.source[aligned]] = True
        return members
