"""Find "today", "yesterday" and weekdays in languages other than English, by dateparser's vocabulary."""

import datetime as dt
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from ordering.text.word_classes import WEEKDAYS
from ordering.text.words import QUOTATION, UNSPACED

# The tense is not known, so a weekday is placed only if it was at most this many days ago.
LATELY = 1
CAPITAL_WEEKDAYS = {"de", "el", "id", "ms", "sw", "tr", "vi"}
# These also mean "the day", "market", "week", "months" or "environment".
_AMBIGUOUS = {"اليوم", "היום", "pazar", "minggu", "ہفتہ", "luni", "среда", "среду"}
_LOCALES = {"no": "nb"}
# What stands before a habit, or makes another day of "yesterday" or "today".
_NOT_AFTER = re.compile(
    r"(?:\b(?:chaque|tous les|jeden|cada|los|todos os|todas as|ogni|elke|iedere|varje|hver|her|κάθε|кажд\w+"
    r"|każd\w+|každ\w+|كل|כל|हर|antes de|altro|σαν) |[每毎一两]週?)$"
)
_LETTER = rf"[[\w-]--[{UNSPACED}]]"
_NOT_BEFORE = re.compile(r" en día| em dia| السابق|,? (?:de[nmr] |le |dia )?\d|\s*[(（\[]")


@dataclass(frozen=True, slots=True)
class _Vocabulary:
    days_ahead: dict[str, int]
    weekdays: dict[str, int]
    mention: regex.Pattern[str]
    other_week: regex.Pattern[str]  # "next" or "last", whatever its ending


def recent_days(text: str, published: dt.date, language: str) -> Iterator[tuple[int, dt.date]]:
    """Yield where each word for a day ends, and the day that it means."""
    if not (known := _vocabulary(language)):
        return
    for mention in known.mention.finditer(text.replace("’", "'")):
        word, (start, end) = mention[0].lower(), mention.span()
        before = text[max(start - 25, 0) : start]
        # A capital inside a sentence makes a name, as in Santo Domingo. In Greek, its lack makes an ordinal.
        if word in known.weekdays and language in CAPITAL_WEEKDAYS:
            is_another_word = mention[0] == word
        else:
            is_another_word = mention[0] != word and before[-2:-1].isalpha()
        if is_another_word or word in _AMBIGUOUS or is_quoted(text, start):
            continue
        if _NOT_AFTER.search(before.lower()) or _NOT_BEFORE.match(text, end):
            continue
        if word in known.days_ahead:
            yield end, published + dt.timedelta(known.days_ahead[word])
        elif word in known.weekdays and not known.other_week.search(before + text[start : end + 25]):
            ago = (published.weekday() - known.weekdays[word]) % 7
            if ago <= LATELY:
                yield end, published - dt.timedelta(ago)


def is_quoted(text: str, place: int) -> bool:
    return any(each.start() < place < each.end() for each in QUOTATION.finditer(text))


@functools.cache
def _vocabulary(language: str) -> _Vocabulary | None:
    if language == "und":
        return None
    from dateparser.languages.loader import default_loader  # slow to import, and English does without

    info = default_loader.get_locale(_LOCALES.get(language, language)).info
    phrases = {meaning: {each.lower() for each in own} for meaning, own in info["relative-type"].items()}
    # Hindi has one word for yesterday and tomorrow, and "the day before" counts from any day.
    days_ahead = {
        word: ahead
        for meaning, ahead in (("0 day ago", 0), ("1 day ago", -1))
        for word in phrases[meaning] - phrases["in 1 day"]
        if word.count(" ") == min(each.count(" ") for each in phrases[meaning])
    }
    weekdays = {name: number for number, day in enumerate(WEEKDAYS) for name in _in_full(info[day.lower()])}
    # "The day before yesterday" is matched too, so that its last word is not.
    mentions = {*days_ahead, *weekdays, *phrases.get("2 day ago", ())}
    this_week = {word for each in phrases["0 week ago"] for word in each.split()}
    other_weeks = {word for each in phrases["in 1 week"] | phrases["1 week ago"] for word in each.split()}
    starts = {word[:4] for word in other_weeks - this_week}
    return _Vocabulary(
        days_ahead,
        weekdays,
        regex.compile(rf"(?iV1-f)(?<!{_LETTER})\L<words>(?!{_LETTER})", words=mentions),
        regex.compile(rf"(?iV1-f)(?<!{_LETTER})\L<words>", words=starts),
    )


def _in_full(names: list[str]) -> list[str]:
    """Leave out the short forms, which are often other words too."""
    lower = {name.lower() for name in names if "(" not in name}
    whole = (name for name in lower if not any(name != other and name in other for other in lower))
    return [name for name in whole if len(name) > 3 or not name.isascii()]
