"""Find each sentence's source, theme and subject, for the summary page."""

import functools
from dataclasses import dataclass

import numpy as np

from ordering.methods.chnno import SAME_THEME
from ordering.models import Document, Summary
from ordering.store.reading import sentences_as_read
from ordering.store.runs import analyse_sources
from ordering.text.analysis import THEME_SIMILARITY, SummaryAnalysis
from ordering.text.clusters import clusters
from ordering.text.subjects import cluster_by_subject, find_subject
from ordering.views.diagrams import colour

MOST_ECHOES = 5
REMEMBERED = 64  # summaries


@dataclass(frozen=True)
class SourcePassage:
    document: Document
    number: int  # of the sentence in its document, from 1; 0 if that is unknown
    text: str


@dataclass(frozen=True)
class Traced:
    """This is one sentence of a summary, with where it came from."""

    number: int
    text: str
    colour: str
    source: SourcePassage | None
    verbatim: bool
    echoes: list[SourcePassage]  # the nearest sentence of each other document in its theme, nearest first
    subject: str


@dataclass(frozen=True)
class Tracing:
    sentences: list[Traced]
    themes: list[list[Traced]]
    subject_clusters: list[list[Traced]]  # none outside English


def trace(summary: Summary) -> Tracing:
    """Trace a summary's sentences. That reads the whole set, so it is remembered until the set changes."""
    document_set = summary.document_set
    collection = document_set.collection
    documents = document_set.documents.order_by("id").values_list("id", "date", "time", "offset")
    basis = (collection.created, collection.language, summary.to_corpus(), document_set.revision, *documents)
    return _cached_tracing(summary, hash(basis))


@functools.lru_cache(maxsize=REMEMBERED)
def _cached_tracing(summary: Summary, _basis: int) -> Tracing:
    document_set = summary.document_set
    language = document_set.collection.language
    analysis = analyse_sources(document_set, language).analyse(summary.to_corpus().sentences)
    by_key = {document.key: document for document in document_set.documents.defer("text")}
    documents = [by_key[document.id] for document in analysis.sources.documents]
    subjects = [find_subject(text) for text in analysis.texts] if language == "en" else []
    sentences = [
        Traced(
            number=index + 1,
            text=shown,
            colour=colour(index, len(analysis)),
            source=_source(analysis, index, documents),
            verbatim=bool(analysis.alignment.verbatim[index]),
            echoes=_echoes(analysis, index, documents),
            subject=subjects[index].phrase if subjects else "",
        )
        for index, shown in enumerate(sentences_as_read(summary))
    ]
    themes, by_subject = (
        [[sentences[index] for index in group] for group in groups]
        for groups in (clusters(analysis.similarity, SAME_THEME, "average"), cluster_by_subject(subjects))
    )
    return Tracing(sentences, themes, by_subject)


def _passage(analysis: SummaryAnalysis, source: int, documents: list[Document]) -> SourcePassage:
    sources = analysis.sources
    document = documents[sources.document_of[source]]
    return SourcePassage(document, int(sources.position_of[source]) + 1, sources.sentences[source])


def _source(analysis: SummaryAnalysis, index: int, documents: list[Document]) -> SourcePassage | None:
    source, document = analysis.alignment.source[index], analysis.alignment.document[index]
    if source >= 0:
        return _passage(analysis, source, documents)
    return SourcePassage(documents[document], 0, "") if document >= 0 else None


def _echoes(analysis: SummaryAnalysis, index: int, documents: list[Document]) -> list[SourcePassage]:
    similarity = analysis.source_similarity[index]
    theme = np.flatnonzero(similarity >= THEME_SIMILARITY)
    nearest: dict[int, int] = {}
    for source in theme[np.argsort(-similarity[theme], kind="stable")]:
        nearest.setdefault(analysis.sources.document_of[source], source)
    nearest.pop(analysis.alignment.document[index], None)
    return [_passage(analysis, source, documents) for source in list(nearest.values())[:MOST_ECHOES]]
