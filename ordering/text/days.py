"""Find the date that a sentence's "today" or "Monday" means, from its article's date and English tense."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ordering.corpus import Document
from ordering.text.day_words import is_quoted, recent_days
from ordering.text.word_classes import CLASSES, MONTHS, WEEKDAYS, classify

SAME_STORY = 2  # the most days between two articles that can be taken to tell of one event

_DAYS_AHEAD = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_STEPS = {"last": -1, "this": 0, "next": 1}
_PART_OF_DAY = "(?:morning|afternoon|evening|night)"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]}|t?\\.)?" for name in MONTHS)
_MENTION = re.compile(
    rf"""(?<![\w-])(?: (?P<weekday>{"|".join(WEEKDAYS)})
    | (?P<near>(?i:yesterday|today|tonight|tomorrow|last\ night|this\ (?:morning|afternoon|evening)))
    | (?P<step>(?i:last|this|next))\ (?P<unit>month|year) )
    (?:\ {_PART_OF_DAY})?(?:['’]s)?(?![\w-])""",
    re.VERBOSE,
)
# The article's date does not place these: "every Monday", "Good Friday", "a year ago today", "the last year".
_NOT_AFTER = re.compile(
    r"(?:\b(?i:every(?: \w+ and)?|each|one|any|that|on a|ago|weeks? from|following|previous)"
    r"|\bthe day (?:before|after)|\b(?:earlier|later), on"
    r"|\b(?:Good|Black|Bloody|Super|Palm|Easter|Ash|Holy|USA)|\b(?:first|second|third|fourth|the last)) $"
)
_NOT_BEFORE = re.compile(
    rf",? \(?(?:the )?(?:(?:{_MONTH}) \d|\d\d?(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})\b)| \[\w"  # placed
    r"| (?:Times|Telegraph|Mirror|Express|Herald|Mail|Independent|Night|school|mornings|afternoons|nights)\b"
)

# How strongly a weekday that is so many days ahead, in the week's round, is the coming one and not the last.
_NEARNESS = {1: 1.5, 2: 0.5, 3: -0.3, 4: -0.7, 5: -1.2, 6: -2.5}
# From this hour, agencies write for the next day's papers, and tell of that day in the past tense.
_NEXT_EDITION = dt.time(15)
_FORETELLS = re.compile(
    r"will|wo|would|could|may|might|shall|should|scheduled|expect(?:s|ed)?|plan(?:s|ned)|slated|due|upcoming"
    r"|coming|await(?:s|ing)|ahead|forecast|likely|postponed|adjourned"
)
_PRESENT = {"is", "are", "am", "do"}
_VERBS = {CLASSES[name] for name in ("verb", "says", "be", "have", "participle")}
_FUTURE, _PAST, _PRESENT_TENSE, _INFINITIVE = 3.0, -2.0, 1.3, 0.6
_REACH = 300  # characters on each side of a day


@dataclass(frozen=True, slots=True)
class Placed:
    end: int  # of the words in the sentence
    label: str  # "4 March 2024", "March 2024", "2024" or, in other languages, "2024-03-04"
    day: dt.date | None = None  # None for a month or a year


def as_read(text: str, source: Document | None, language: str = "en") -> str:
    """Return the sentence with its days in brackets, as in "on Monday [4 March 2024]"."""
    pieces, start = [], 0
    for placed in placed_days(text, source, language):
        pieces.append(f"{text[start : placed.end]} [{placed.label}]")
        start = placed.end
    return "".join(pieces) + text[start:]


def placed_days(text: str, source: Document | None, language: str = "en") -> Iterator[Placed]:
    if not source or not source.date or not dt.MINYEAR < source.date.year < dt.MAXYEAR:
        return
    if language != "en":
        yield from (Placed(end, str(day), day) for end, day in recent_days(text, source.date, language))
        return
    for mention in _MENTION.finditer(text):
        before = text[max(mention.start() - 25, 0) : mention.start()]
        if _NOT_AFTER.search(before) or _NOT_BEFORE.match(text, mention.end()):
            continue
        if mention["unit"]:
            if not before.lower().endswith(("the ", "his ", "her ", "its ", "their ")):
                yield Placed(mention.end(), _period(source.date, mention["step"], mention["unit"]))
        elif (ahead := _days_ahead(mention, source.date, source.time)) is not None:
            day = source.date + dt.timedelta(ahead)
            yield Placed(mention.end(), written(day), day)


def written(day: dt.date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def _period(published: dt.date, step: str, unit: str) -> str:
    if unit == "year":
        return str(published.year + _STEPS[step.lower()])
    year, month = divmod(12 * published.year + published.month - 1 + _STEPS[step.lower()], 12)
    return f"{MONTHS[month]} {year}"


def _days_ahead(mention: re.Match[str], published: dt.date, time: dt.time | None) -> int | None:
    text, (start, end) = mention.string, mention.span()
    before, after = text[max(start - _REACH, 0) : start], text[end : end + _REACH]
    if near := mention["near"]:
        # A speaker's "today" is the day of speaking, and a capital inside a sentence makes a name.
        is_name = near[0].isupper() and before[-2:-1].isalpha()
        return None if is_quoted(text, start) or is_name else _DAYS_AHEAD.get(near.lower(), 0)
    ahead = (WEEKDAYS.index(mention["weekday"]) - published.weekday()) % 7
    if before.endswith("the ") and after[1:2].isupper() and mention[0] in WEEKDAYS:  # the Sunday Post
        return None
    if after.startswith((" last week", " of last week")):
        return WEEKDAYS.index(mention["weekday"]) - published.weekday() - 7
    if before.lower().endswith(("last ", "past ")):
        return ahead - 7
    if before.lower().endswith("next "):
        return ahead or 7
    if not ahead:
        return 0
    if before.lower().endswith("since "):
        return ahead - 7
    tense = _tense(before, after)
    if mention[0].endswith("s"):  # The verb says little of "Sunday's election".
        tense /= 2
    next_edition = ahead == 1 and time is not None and time >= _NEXT_EDITION
    if _NEARNESS[ahead] + next_edition + tense > 0:
        return ahead
    # Tomorrow's name with a past verb is as often a matter of time zones as it is six days ago.
    return None if ahead == 1 else ahead - 7


def _tense(before: str, after: str) -> float:
    """Return a number above 0 if the last verb before the day, or else the first after it, looks ahead."""
    earlier, later = (list(zip(*classify(part), strict=True)) for part in (before, after))
    backwards = (_tense_of(earlier, place) for place in range(len(earlier))[::-1])
    forwards = (_tense_of(later, place) for place in range(len(later)))
    return next(filter(None, backwards), 0) or 0.8 * next(filter(None, forwards), 0)


def _tense_of(words: list[tuple[str, str]], place: int) -> float:
    word, letter = words[place]
    helpers = [each for each, _ in words[max(place - 3, 0) : place]]
    if _FORETELLS.fullmatch(word):
        return _FUTURE
    if helpers[-1:] == ["to"] and (letter == CLASSES["bare"] or word == "be"):
        is_planned = any(_FORETELLS.fullmatch(each) or each in {*_PRESENT, "set"} for each in helpers)
        return _FUTURE if is_planned else _INFINITIVE
    if letter not in _VERBS or word in ("be", "being"):
        return 0
    if letter == CLASSES["participle"] or word.endswith("ed"):
        if {"be", "being"} & set(helpers):  # "will be held": its helper tells.
            return 0
        return _PRESENT_TENSE if _PRESENT & set(helpers[-2:]) else _PAST
    return (
        _PRESENT_TENSE if word in _PRESENT or (word.endswith("s") and word not in ("was", "has")) else _PAST
    )
