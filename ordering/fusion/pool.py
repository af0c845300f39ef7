"""Gather the sentences near a set's centre, from which fusion chooses, with what each needs and tells."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np

from ordering.corpus import Sentence
from ordering.fusion.candidates import (
    WORD_COUNTS_IN_A_SMALL_SET,
    candidates,
    lead_position,
    points_back,
    stands_alone,
    statements,
)
from ordering.fusion.copies import wording
from ordering.fusion.mentions import MentionFinder, Mentions
from ordering.methods.learned.timeline import DATE, stated_day
from ordering.text.analysis import THEME_SIMILARITY, SetAnalysis
from ordering.text.clusters import clusters
from ordering.text.days import SAME_STORY, as_read, placed_days
from ordering.text.vectors import Booleans, Floats, Integers, centralities, cosines
from ordering.text.words import terms, word_count

SMALL_SET = 40  # sentences
GOOD_ANSWER = 0.5  # as a share of the best: it is kept, however far from the centre
LIKE_AN_ANSWER = 0.5  # the cosine with a good answer from which a sentence is kept too: it may be its update
MOST_CLUSTERED = 2000  # candidates, the most central: clustering is quadratic
FAR_FROM_CENTRE = 0.25  # as a share of the nearness of the nearest sentence
OPENING_BONUS = 3  # so an article's first sentence is four times as central as a very late one


@dataclass(frozen=True, eq=False, slots=True)
class Candidate:
    sentence: Sentence
    document: int
    position: int  # 0 for the lead
    places: list[int]  # among the set's sentences, wherever it is used
    published: dt.date | None
    day: dt.date | None  # of its event, if it names one; never after publication
    length: int  # in words, with its days placed
    terms: list[str]
    mentions: Mentions

    def shares_a_story(self, other: "Candidate") -> bool:
        """Tell whether "the attack" in this sentence can be trusted to be the attack in the other."""
        if self.published and other.published:
            return abs((self.published - other.published).days) <= SAME_STORY
        return self.document == other.document

    def can_precede(self, other: "Candidate") -> bool:
        if self.document == other.document:
            return self.position < other.position
        return not (self.published and other.published) or self.published <= other.published


@dataclass(frozen=True, slots=True)
class _Wording:
    """A `_Wording` is a sentence at its first use, with all its `places`, so a stock phrase counts once."""

    document: int
    position: int
    text: str
    places: list[int]


def is_small(sources: SetAnalysis) -> bool:
    """Tell whether the set has too few sentences to spare any, or to show by its words what is central."""
    return len(sources.sentences) <= SMALL_SET


def central_candidates(sources: SetAnalysis, answers: Floats) -> tuple[list[Candidate], Floats]:
    """Return the candidates, and the cosine of each with each. `answers` rates each sentence of the set."""
    if not (found := _distinct_wordings(sources)):
        return [], np.zeros((0, 0))
    own = [terms(each.text, sources.language) for each in found]
    vectors = sources.space.vectors(own)
    positions = np.array([each.position for each in found])
    answers = answers[[each.places[0] for each in found]]
    promise = answers + centralities(vectors) * (1 + OPENING_BONUS / np.sqrt(1 + positions))
    best = np.argsort(-promise, kind="stable")[:MOST_CLUSTERED]
    similarity = cosines(vectors[best], vectors[best])
    is_asked_for = (similarity[answers[best] >= GOOD_ANSWER] >= LIKE_AN_ANSWER).any(axis=0)
    is_kept, finder = _in_central_themes(similarity) | is_asked_for, MentionFinder(sources)
    if is_small(sources):
        documents = np.array([found[index].document for index in best])
        is_kept = np.isin(documents, documents[is_kept]) | _shares_with_another(similarity, documents)

    def described(index: int) -> Candidate:
        number, position, text = found[index].document, found[index].position, found[index].text
        source, mentions = sources.documents[number], finder.mentions(text, number, position)
        if position and is_small(sources) and not stands_alone(text, sources.language):
            mentions = replace(
                mentions, leans=True, leans_on="", points_back=points_back(text, sources.language)
            )
        day = next((each.day for each in placed_days(text, source, sources.language) if each.day), None)
        day = day or (day_recalled(text, source.date) if position else None)
        return Candidate(
            sentence=Sentence(text, source.id),
            document=number,
            position=position,
            places=found[index].places,
            published=source.date,
            day=day and min(day, source.date or day),
            length=word_count(as_read(text, source, sources.language)),
            terms=own[index],
            mentions=mentions,
        )

    return [described(index) for index in best[is_kept]], similarity[np.ix_(is_kept, is_kept)]


def day_recalled(text: str, published: dt.date | None) -> dt.date | None:
    """Return the day of an "on March 11", by which an article retells an event that others reported."""
    for date in DATE.finditer(text):
        if (date["day"] or date["day_before"]) and text[: date.start()].lower().endswith("on "):
            ordinal = stated_day(date[0], published)
            return dt.date.fromordinal(int(ordinal)) if 0 < ordinal <= dt.date.max.toordinal() else None
    return None


def _distinct_wordings(sources: SetAnalysis) -> list[_Wording]:
    found: dict[tuple[str, ...], _Wording] = {}
    language = sources.language
    for number, sentences in enumerate(sources.sentences_by_document):
        lead, usable = lead_position(sentences), candidates(sentences, language)
        if is_small(sources):
            usable = statements(sentences, language, WORD_COUNTS_IN_A_SMALL_SET)
            usable = (each for each in usable if each[0] > lead or not points_back(each[1], language))
        for position, text in usable:
            if terms(text, language):
                first = _Wording(number, max(position - lead, 0), text, [])
                found.setdefault(wording(text), first).places.append(sources.starts[number] + position)
    return list(found.values())


def _shares_with_another(similarity: Floats, documents: Integers) -> Booleans:
    """Mark the sentences of each document that has a term in common with another."""
    is_linked = ((similarity > 0) & (documents[:, None] != documents)).any(axis=1)
    return np.isin(documents, documents[is_linked] if is_linked.any() else documents)


def _in_central_themes(similarity: Floats) -> Booleans:
    # A sentence is left out of the centre that it is compared with: among few, it would be near itself.
    nearness = similarity.sum(axis=1) - similarity.diagonal()
    themes = clusters(similarity, THEME_SIMILARITY, "average")
    least = FAR_FROM_CENTRE * nearness.max()
    central = [index for theme in themes if nearness[theme].max() >= least for index in theme]
    return np.isin(np.arange(len(similarity)), central)
