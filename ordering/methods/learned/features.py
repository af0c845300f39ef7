"""Gather all that `learned` knows about a summary, grouped by the part that it plays in the model."""

import numpy as np

from ordering.methods import criteria
from ordering.methods.learned import cues, mentions, topic
from ordering.methods.learned.model import Evidence, Table
from ordering.methods.learned.phrases import phrasing
from ordering.methods.learned.provenance import Provenance
from ordering.methods.learned.timeline import Timeline
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, Floats, cosines_among


def gather_evidence(summary: SummaryAnalysis, fold: int) -> Evidence:
    provenance, timeline, mention = Provenance(summary), Timeline(summary), mentions.SummaryMentions(summary)
    wording = cues.wording(summary)
    sentence = wording | topic.topic_features(summary) | provenance.of_sentences() | timeline.of_sentences()
    sentence = {name: _standardised(value) for name, value in sentence.items()}
    sentence["probe of phrases"] = lateness = phrasing(summary, fold).lateness
    chronology, background = criteria.chronology(summary), criteria.precedence(summary)
    document = summary.alignment.document
    same_document = (document[:, None] == document) & (document >= 0)
    soon_after, introduces = provenance.soon_after(), mention.introductions()
    related = {
        "shared terms": np.sqrt(summary.similarity),
        "same passages": provenance.same_passages(),
        "same documents": provenance.same_documents(),
        "close in time": timeline.closeness(),
    }
    by_sources = {"background": background, "soon after in sources": soon_after}
    by_sources |= provenance.precedence() | timeline.precedence()
    # A story told in the past tense keeps closer to the order of events than a survey does.
    story = wording["past"].mean() - 0.5 if summary.language == "en" else 0
    precedes = by_sources | {f"{name}, in a story": story * value for name, value in by_sources.items()}
    precedes |= introduces
    follows = {
        "background": background,
        "soon after in sources": soon_after,
        "soon before in sources": soon_after.T,
        "same sources": provenance.same_sources(),
        "same words": cosines_among(summary.terms),
        "reported apart": provenance.time_apart(),
    }
    follows |= _succession(summary, same_document) | mention.continuations() | cues.alike(wording)
    return Evidence(
        opens=sentence,
        early=sentence,
        precedes={name: _direction(value) for name, value in precedes.items()} | related,
        follows=follows | related | {"probe of phrases, apart": np.abs(lateness[:, None] - lateness)},
        echoes=related,
        skips={
            "earlier source": chronology > 0.5,
            "earlier in the document": same_document & (chronology > 0.5),
            "previous date": timeline.next_date(),
            "fuller name": introduces["fuller name"] > 0,
        },
    )


def _standardised(values: Floats) -> Floats:
    """Standardise a feature over the summary's sentences, so that one weight suits sets of every kind."""
    return np.asarray((values - values.mean()) / (values.std() + 1e-6))


def _direction(matrix: Floats) -> Floats:
    return np.subtract(matrix, matrix.T, dtype=float)


def _succession(summary: SummaryAnalysis, same_document: Booleans) -> Table:
    """Mark at [a, b] whether b is the very next sentence after a, by chronology or in a's document."""
    alignment = summary.alignment
    # Sentences from the same place share a rank, so that the order they were given in plays no part.
    places = np.stack([alignment.document, alignment.position], axis=1)
    rank = np.unique(places, axis=0, return_inverse=True)[1].ravel()
    is_next = (rank - rank[:, None] == 1) & (alignment.document[:, None] >= 0)
    return {
        "next from the document": is_next & same_document,
        "first from the next document": is_next & ~same_document,
        "next in the document": is_next & same_document & (alignment.source - alignment.source[:, None] <= 1),
    }
