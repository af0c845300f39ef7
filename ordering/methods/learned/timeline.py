"""Work out when the events that sentences tell of took place."""

import datetime as dt
import re

import numpy as np

from ordering.methods.learned.model import Table
from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, Floats
from ordering.text.word_classes import MONTHS, WEEKDAYS

_MONTH_NUMBERS = {form: number for number, name in enumerate(MONTHS, 1) for form in (name, name[:3])}
_MONTH_NUMBERS["Sept"] = 9

_YEAR = r"(?<![\d$£€,.])(?:1[6-9]|20)\d\d(?!\d)"
YEAR = re.compile(_YEAR)
DATE = re.compile(
    rf"(?:\b(?P<day_before>\d\d?) )?\b(?P<month>{'|'.join(_MONTH_NUMBERS)})\b\.?"
    rf"(?: (?P<day>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? (?:of )?(?P<year>{_YEAR}))?|(?P<year_alone>{_YEAR})"
)
WEEKDAY = re.compile("|".join(WEEKDAYS))

# News looks back more than ahead: a month with no year is at most this many days after publication.
FURTHEST_AHEAD = 75


def stated_day(text: str, published: dt.date | None, language: str = "en") -> float:
    """Return the text's first date as an ordinal, or NaN. A month or a year stands for its middle."""
    for match in (DATE if language == "en" else YEAR).finditer(text):
        if match[0].isdigit():
            return dt.date(int(match[0]), 7, 1).toordinal()
        month, day = _MONTH_NUMBERS[match["month"]], int(match["day"] or match["day_before"] or 15)
        if match["year"]:
            return dt.date(int(match["year"]), month, 1).toordinal() + day - 1
        if published:
            years = {max(published.year - 1, dt.MINYEAR), published.year, min(published.year + 1, dt.MAXYEAR)}
            days = [dt.date(year, month, 1).toordinal() + day - 1 for year in years]
            latest = published.toordinal() + FURTHEST_AHEAD
            return max((each for each in days if each <= latest), default=np.nan)
    return np.nan


def event_day(text: str, published: dt.date | None, language: str = "en") -> float:
    """Return the stated day or else a weekday's, taken as the latest such day up to publication."""
    day = stated_day(text, published, language)
    if np.isnan(day) and published and (weekday := WEEKDAY.search(text)):
        return published.toordinal() - (published.weekday() - WEEKDAYS.index(weekday[0])) % 7
    return day


class Timeline:
    """A `Timeline` holds each sentence's day. An unknown day is NaN, and so neither before nor after any."""

    def __init__(self, summary: SummaryAnalysis) -> None:
        sources, language = summary.sources, summary.language
        self._texts = summary.texts
        self._publications = np.array([each.date.toordinal() for each in sources.documents if each.date])
        days = []
        for text, source in zip(summary.texts, summary.alignment.source, strict=True):
            published = sources.documents[sources.document_of[source]].date if source >= 0 else None
            in_source = event_day(sources.sentences[source], published, language) if source >= 0 else np.nan
            stated, own = stated_day(text, published, language), event_day(text, published, language)
            days.append((stated, own, in_source, published.toordinal() if published else np.nan))
        self._stated, self._own, in_source, published_day = np.array(days, dtype=float).T
        self._event = _or_else(self._own, _or_else(in_source, published_day))

    def of_sentences(self) -> Table:
        later = np.sign(self._own[:, None] - self._publications).sum(axis=1) / max(len(self._publications), 1)
        return {
            "date among publications": np.nan_to_num(later),
            "earliest date": self._stated == np.fmin.reduce(self._stated),
            "year": np.array([bool(YEAR.search(text)) for text in self._texts]),
        }

    def precedence(self) -> Table:
        return {
            "stated date": self._stated[:, None] < self._stated,
            "event": self._event[:, None] < self._event,
        }

    def next_date(self) -> Booleans:
        """Mark at [a, b] whether b states the first date after a's."""
        later = np.where(self._stated[:, None] < self._stated, self._stated, np.nan)
        return np.asarray(later == np.fmin.reduce(later, axis=1, keepdims=True))

    def closeness(self) -> Floats:
        """Rate at [a, b] how close in time two events are.

        The rating falls with the logarithm of the days between them, and is 0 at five months or if one is
        unknown.
        """
        return np.nan_to_num(1 - np.log1p(np.abs(self._event - self._event[:, None])) / 5)


def _or_else(days: Floats, others: Floats) -> Floats:
    return np.where(np.isnan(days), others, days)
