"""Find the candidates that say the same as another."""

import numpy as np

from ordering.fusion.copies import COPIED_IN_A_SMALL_SET
from ordering.fusion.pool import Candidate
from ordering.text.days import SAME_STORY
from ordering.text.vectors import Booleans, Floats, VectorSpace

REPEATED_TERMS = 0.4  # the share of a sentence's terms that one chosen sentence already has
# The cosine from which a sentence repeats another. Two reports of one event need share few words.
REPEAT, REPEAT_OF_A_STORY, REPEAT_OF_A_DAY = 0.3, 0.24, 0.2
LEAST_SHARED = 4  # terms, for those lower cosines to count
# A near copy is not taken even to make up a number: its cosine, or its share of the shorter one's terms.
COPY, COPIED_TERMS = 0.4, 0.6


class Repeats:
    """`Repeats` compares one candidate with all the others. An unknown date is NaN, and so near no other."""

    def __init__(self, pool: list[Candidate], similarity: Floats, is_small: bool) -> None:
        own = [list(dict.fromkeys(each.terms)) for each in pool]
        self._has, self._sizes = VectorSpace(own).counts(own), np.array([len(each) for each in own])
        self._similarity, self._is_small = similarity, is_small
        self._documents = np.array([each.document for each in pool])
        self._is_lead = np.array([not each.position for each in pool])
        self._days = np.array([each.day.toordinal() if each.day else np.nan for each in pool])
        self._published = np.array([one.published.toordinal() if one.published else np.nan for one in pool])

    def share_said(self, index: int, by: int) -> float:
        """Return the share of one candidate's terms that another has."""
        return float((self._has[[index]] @ self._has[[by]].T).sum() / self._sizes[index])

    def of(self, index: int) -> tuple[Booleans, Booleans]:
        """Mark the candidates that repeat this one, and of those the copies that a large set can spare."""
        shared = (self._has @ self._has[[index]].T).toarray()[:, 0]
        least = np.select(
            [
                (self._documents == self._documents[index]) | (shared < LEAST_SHARED),
                self._days == self._days[index],
                abs(self._published - self._published[index]) <= SAME_STORY,
            ],
            [REPEAT, REPEAT_OF_A_DAY, REPEAT_OF_A_STORY],
            REPEAT,
        )
        cosine, shortest = self._similarity[index], np.minimum(self._sizes, self._sizes[index])
        is_copy = (cosine >= COPY) | (shared >= COPIED_TERMS * shortest)
        alike = is_copy | (cosine >= least) | (shared >= REPEATED_TERMS * self._sizes)
        if self._is_small:  # Among so few, a cosine says little, and little is said twice.
            alike = (shared >= COPIED_IN_A_SMALL_SET * self._sizes) | (alike & (shared >= LEAST_SHARED))
        # "The strike began" and "the strike ended" share most of their words, but not their day.
        has_day, when = ~np.isnan(self._days), np.fmin(self._days, self._published)
        is_news = self._is_lead & self._is_lead[index] & (has_day | has_day[index])
        is_news &= abs(when - when[index]) > SAME_STORY
        repeats = np.where(is_news, alike & (cosine >= COPY), alike)
        return repeats, repeats & is_copy & (not self._is_small)
