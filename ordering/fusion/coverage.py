"""What each candidate would add to the text, and how well it answers a query."""

import itertools

import numpy as np

from ordering.fusion.pool import Candidate
from ordering.text.analysis import SetAnalysis
from ordering.text.vectors import Floats, VectorSpace
from ordering.text.words import stems, terms

# These were tuned on DUC 2002 and the odd-numbered sets of DUC 2006.
PAIR_WORTH = 8  # of two neighbouring words, where one term has 1
COMMON_FROM = 1.5  # uses: what one article alone says, and not in its lead, is worth next to nothing
STEEPNESS = 1.3  # the power of its uses that a concept is worth
SENTENCE_COST = 10  # characters, beside its own: short sentences more often lean on their neighbours
USES_IN_AN_ANSWER = 2  # what a use counts for in a sentence that answers the query, beside its own 1
# A sentence with no word of the query is rated this many times the mean: the narrower the query, the lower.
BACKGROUND = 10


def answer_ratings(sources: SetAnalysis, query: str) -> Floats:
    """Rate each sentence of the set from 0 to 1, by the query's terms that it has. Rare ones count most."""
    asked = sorted(sources.space.columns.keys() & terms(query, sources.language))
    if not asked:
        return np.zeros(len(sources.sentences))
    has = sources.vectors[:, [sources.space.columns[term] for term in asked]] > 0
    ratings = has @ np.log1p(len(sources.sentences) / has.sum(axis=0))
    return np.asarray(ratings / ratings.max())


class Coverage:
    """A concept is worth its uses, until it has been said. Those in leads count more, or else in answers."""

    def __init__(self, sources: SetAnalysis, pool: list[Candidate], answers: Floats) -> None:
        """`answers` rates each sentence of the set."""
        concepts = [_concepts(each.sentence.text, sources.language) for each in pool]
        space = VectorSpace(concepts)
        self._has = (space.counts(concepts) > 0).astype(float)
        articles, sentences, answering = np.zeros((3, len(space.columns)))
        for start, end in itertools.pairwise(sources.starts):
            in_article = set()
            for place in range(start, end):
                known = space.columns.keys() & _concepts(sources.sentences[place], sources.language)
                columns = [space.columns[each] for each in known]
                in_article.update(columns)
                sentences[columns] += 1
                answering[columns] += answers[place]
            articles[list(in_article)] += 1
        uses = np.sqrt(articles * sentences)
        self._scale = np.array(
            [one.centrality**0.5 / (SENTENCE_COST + len(one.sentence.text)) for one in pool]
        )
        if answers.any():
            uses += USES_IN_AN_ANSWER * articles * answering / sentences.clip(1)
            self._scale *= BACKGROUND * answers.mean() + answers[[each.places[0] for each in pool]]
        else:
            uses += np.array([not each.position for each in pool]) @ self._has
        worth = np.maximum(uses - COMMON_FROM, 0.05) ** STEEPNESS
        self._worth = worth * [PAIR_WORTH if " " in each else 1 for each in space.columns]

    def gains(self) -> Floats:
        return np.asarray(self._has @ self._worth * self._scale)

    def add(self, index: int) -> None:
        self._worth[self._has[[index]].indices] = 0


def _concepts(text: str, language: str) -> list[str]:
    """Return the terms, and the pairs of neighbouring words that are not both stop words."""
    own = stems(text, language)
    pairs = (
        f"{term or word} {next_term or next_word}"
        for (word, term), (next_word, next_term) in itertools.pairwise(own)
        if term or next_term
    )
    return [*(term for _, term in own if term), *pairs]
