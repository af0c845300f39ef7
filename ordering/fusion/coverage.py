"""Rate what each candidate would add to the text, and how well it answers a query."""

import itertools
from collections import Counter

import numpy as np

from ordering.fusion.pool import Candidate
from ordering.text.analysis import SetAnalysis
from ordering.text.vectors import Floats, VectorSpace, centralities
from ordering.text.word_classes import WEEKDAYS
from ordering.text.words import QUOTE_MARK, stems, terms

# The log odds that a person's summary has a pair of words, from `python -m benchmarks.fusion --fit`.
WEIGHTS = {
    "constant": 0.15,
    "size of the set": -0.84,
    "uses": 1.31,
    "uses of its terms": 0.14,
    "one stop word": -0.15,
    "reporting": -1.87,
    "earliness": 1.11,
    "centrality": 0.61,
    "quotation": -0.31,
    "length": -0.28,
    "answer": 0.32,
}
SENTENCE_COST = 7  # words, beside its own: short sentences more often lean on their neighbours
BACKGROUND = 2  # how much of its article's and its set's mean rating is added to a sentence's own
# Articles use these far more than their summaries do.
REPORTING = {*map(str.lower, WEEKDAYS), "today", "yesterday", "tomorrow", "said", "told"}


def answer_ratings(sources: SetAnalysis, query: str) -> Floats:
    """Rate each sentence of the set from 0 to 1, by the query's terms that it has. Rare ones count most."""
    asked = sorted(sources.space.columns.keys() & terms(query, sources.language))
    if not asked:
        return np.zeros(len(sources.sentences))
    has = sources.vectors[:, [sources.space.columns[term] for term in asked]] > 0
    ratings = has @ np.log1p(len(sources.sentences) / has.sum(axis=0))
    return np.asarray(ratings / ratings.max())


class Coverage:
    """`Coverage` rates candidates by their pairs of neighbouring words that the text does not have yet.

    A pair is worth its chance of being in a person's summary. `answers` rates each sentence of the set.
    """

    def __init__(self, sources: SetAnalysis, pool: list[Candidate], answers: Floats) -> None:
        pairs = [word_pairs(each.sentence.text, sources.language) for each in pool]
        space = VectorSpace(pairs)
        self._has = space.counts(pairs)
        features = pair_features(sources, space, answers)
        self._worth = 1 / (1 + np.exp(-sum(WEIGHTS[name] * values for name, values in features.items())))
        self._scale = 1 / (SENTENCE_COST + np.array([each.length for each in pool]))
        if answers.any():
            documents = sources.document_of
            in_article = np.bincount(documents, answers)[documents] / np.bincount(documents)[documents]
            relevance = answers + BACKGROUND * (in_article + answers.mean())
            self._scale *= relevance[[each.places[0] for each in pool]]

    def gains(self) -> Floats:
        return np.asarray(self._has @ self._worth * self._scale)

    def add(self, index: int) -> None:
        self._worth[self._has[[index]].indices] = 0


def word_pairs(text: str, language: str) -> list[str]:
    """Return each pair of neighbouring words once, stemmed."""
    return list(dict.fromkeys(map(" ".join, itertools.pairwise(stems(text, language)))))


def pair_features(sources: SetAnalysis, pairs: VectorSpace, answers: Floats) -> dict[str, Floats]:
    """Describe each pair by its words, and by the means of the sentences that use it."""
    texts, known = sources.sentences, pairs.columns.keys()
    has = pairs.counts([list(known & word_pairs(text, sources.language)) for text in texts])
    uses = has.sum(axis=0).clip(1)
    centrality = centralities(sources.vectors)
    of_sentences = {
        "earliness": 1 / np.sqrt(1 + sources.position_of),
        "centrality": centrality / centrality.mean(),
        "quotation": np.array([bool(QUOTE_MARK.search(text)) for text in texts], dtype=float),
        "length": np.log1p([len(own) for own in sources.terms]),
        "answer": answers - answers.mean(),
    }
    term_uses = Counter(term for own in sources.terms for term in set(own))
    own_uses = np.array([[term_uses[word] for word in pair.split()] for pair in known]).reshape(-1, 2)
    term_counts = (own_uses > 0).sum(axis=1)
    return {
        "constant": np.ones(len(uses)),
        "size of the set": np.full(len(uses), np.log(len(texts))),
        "uses": np.log(uses),
        "uses of its terms": np.log(own_uses.clip(1)).sum(axis=1) / term_counts.clip(1),
        "one stop word": term_counts == 1,
        "reporting": np.array([not REPORTING.isdisjoint(pair.split()) for pair in known]),
        **{name: values @ has / uses for name, values in of_sentences.items()},
    }
