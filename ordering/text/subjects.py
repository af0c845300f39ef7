"""Find, compare and cluster the subjects of English sentences (Jawas et al. 2013, section 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ordering.text.clusters import clusters
from ordering.text.grammar import AGENT, ANY_CLAUSE, ANY_PHRASE, MAIN_CLAUSE, SPEAKER
from ordering.text.vectors import Floats
from ordering.text.word_classes import classify

LEAST_CLUSTER_SIMILARITY = 0.3

# A subject comes early. The limit keeps the patterns quick on text that is no sentence.
MOST_WORDS = 80


@dataclass(frozen=True, slots=True)
class SubjectPhrase:
    """A `SubjectPhrase` is a sentence's subject, whose fields are all empty if none was found.

    `words` are the phrase's case-folded words, less articles.
    """

    phrase: str = ""
    head: str = ""
    words: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def find_subject(sentence: str) -> SubjectPhrase:
    """Return the main clause's subject or, in the passive, the agent after "by" if there is one."""
    words, classes = classify(sentence)
    start, end = _subject_span(classes[:MOST_WORDS])
    if start == end:
        return SubjectPhrase()
    content = [words[index].casefold() for index in range(start, end) if classes[index] not in "d'&"]
    head = words[end - 1]
    phrase = " ".join(words[start:end]).replace(" '", "'")
    return SubjectPhrase(phrase, head, frozenset(content or [head.casefold()]))


def _subject_span(classes: str) -> tuple[int, int]:
    clause = MAIN_CLAUSE.match(classes) or ANY_CLAUSE.search(classes)
    if not clause:
        phrase = ANY_PHRASE.search(classes)
        return phrase.span() if phrase else (0, 0)
    # In "Prices rose, the minister said", the last clause governs the first.
    if speaker := SPEAKER.search(classes, clause.end()):
        return speaker.span("after" if speaker["after"] else "before")
    agent = AGENT.match(classes, clause.start("verb"))
    return agent.span("agent") if agent else clause.span("subject")


def subject_similarities(subjects: Sequence[SubjectPhrase]) -> Floats:
    """Compare every pair by equation 7: twice the words that match, over the words of both subjects."""
    columns = {word: column for column, word in enumerate({w for subject in subjects for w in subject.words})}
    has_word = np.zeros((len(subjects), len(columns)))
    for row, subject in enumerate(subjects):
        has_word[row, [columns[word] for word in subject.words]] = 1
    sizes = has_word.sum(axis=1)
    similarities: Floats = 2 * (has_word @ has_word.T) / np.maximum(sizes[:, None] + sizes, 1)
    return similarities


def cluster_by_subject(subjects: Sequence[SubjectPhrase]) -> list[list[int]]:
    """Return single-link clusters of indices, as in the paper's figure 4, listed by their first member."""
    return clusters(subject_similarities(subjects), LEAST_CLUSTER_SIMILARITY, "single")
