"""Several methods share this evidence that sentence a belongs before sentence b, in matrices [a, b]."""

import numpy as np

from ordering.text.analysis import THEME_SIMILARITY, SummaryAnalysis
from ordering.text.subjects import subject_similarities
from ordering.text.vectors import Floats


def chronological_order(summary: SummaryAnalysis, random: np.random.Generator) -> list[int]:
    """Order by publication time, then by position in the document. Documents that tie go in random order."""
    alignment = summary.alignment
    lots = random.permutation(len(summary.sources.documents) + 1)[alignment.document]
    return [int(index) for index in np.lexsort((alignment.position, lots, alignment.time_rank))]


def chronology(summary: SummaryAnalysis) -> Floats:
    """Return 1 where a comes first, 0 where b does, and else ½ (Jawas 2013, eq. 1).

    Within one document the position decides, and otherwise the time of publication.
    """
    alignment = summary.alignment
    same_document = alignment.document[:, None] == alignment.document
    by_position = np.sign(alignment.position - alignment.position[:, None])
    by_time = np.sign(alignment.time_rank - alignment.time_rank[:, None])
    return (1 + np.where(same_document, by_position, by_time)) / 2


def precedence(summary: SummaryAnalysis) -> Floats:
    """Return how much a is like any sentence that comes before b in b's document (Jawas 2013, eq. 9)."""
    alignment, starts = summary.alignment, summary.sources.starts
    spans = zip(starts[alignment.document], alignment.source, strict=True)
    return _best_matches(summary, [slice(start, max(source, 0)) for start, source in spans])


def succession(summary: SummaryAnalysis) -> Floats:
    """Return how much b is like any sentence that comes after a in a's document (Jawas 2013, eq. 10)."""
    alignment, starts = summary.alignment, summary.sources.starts
    spans = zip(alignment.source, starts[alignment.document + 1], strict=True)
    return _best_matches(summary, [slice(source + 1, end if source >= 0 else 0) for source, end in spans]).T


def _best_matches(summary: SummaryAnalysis, spans: list[slice]) -> Floats:
    return np.stack([summary.source_similarity[:, span].max(axis=1, initial=0) for span in spans], axis=1)


def majority(summary: SummaryAnalysis, threshold: float = THEME_SIMILARITY) -> Floats:
    """Count the documents in which a's theme first occurs before b's (Barzilay 2001)."""
    themes, starts = summary.themes(threshold), summary.sources.starts
    counts = np.zeros((len(summary), len(summary)))
    for document in np.flatnonzero(np.diff(starts)):
        members = themes[:, starts[document] : starts[document + 1]]
        present = np.flatnonzero(members.any(axis=1))
        first = members[present].argmax(axis=1)
        counts[np.ix_(present, present)] += first[:, None] < first
    return counts


def subject(summary: SummaryAnalysis) -> Floats:
    """Return the share of words that the subjects of a and b have in common (Jawas 2013, eq. 7)."""
    return subject_similarities(summary.subjects)
