"""Parse dates as people and programs write them."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ordering.corpus import InputError, OfferedChoice
from ordering.formats.dating.zones import doubt_about_zone, without_zone
from ordering.formats.inputs.problems import AmbiguousDateError, quoted
from ordering.formats.tabular.records import is_missing
from ordering.text.word_classes import MONTHS

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
LONGEST_DATE = 80
YEARS = range(1000, 2200)
SPREADSHEET_EPOCH = dt.datetime(1899, 12, 30, tzinfo=dt.UTC)
MONTH_NUMBERS = {name[:size].lower(): number for number, name in enumerate(MONTHS, 1) for size in (3, 4, 9)}
# Tried after the collection's own language. In Syrian Arabic the months have other names.
COMMON_LANGUAGES = (
    "en",
    "fr",
    "de",
    "es",
    "it",
    "pt",
    "nl",
    "el",
    "ar",
    "ar-SY",
    "ru",
    "he",
    "hi",
    "tr",
    "zh",
)

WEEKDAY = re.compile(r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]*", re.I)
NUMERIC = re.compile(r"(?<![\d:])(\d{1,4}) ?([-/. _]) ?(\d{1,2}) ?\2 ?(\d{1,4})(?![\d:])\.?")
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
MONTH = rf"(?P<month>{'|'.join(MONTH_NUMBERS)})"
YEAR = r"'?(?P<year>\d{4}|\d\d)(?![\d:])"
IN_ENGLISH = [
    re.compile(rf"{DAY}(?: of)?[-/., ]*{MONTH}[-/., ]*{YEAR}", re.I),
    re.compile(rf"{MONTH}[-/., ]*{DAY}[-/., ]+{YEAR}", re.I),
    re.compile(rf"(?P<year>\d{{4}})[-/., ]*{MONTH}[-/., ]*{DAY}(?![\d:])", re.I),
]
CLOCK = re.compile(r"(\d{1,2})(?:[:h.](\d\d)(?:[:.](\d\d))?)? ?(?:([ap])\.?m\.?)?", re.I)


class Moment(NamedTuple):
    """A `Moment` is a day and a time on the writer's clock, which is `offset` minutes ahead of UTC."""

    date: dt.date | None = None
    time: dt.time | None = None
    offset: int = 0


def date_order_choice(order: str) -> OfferedChoice:
    label = DATE_ORDERS[order].capitalize()
    return OfferedChoice(label=label, option=f"--date-order {order}", arguments={"date_order": order})


class DateReader:
    """A `DateReader` reads the dates of one file or folder.

    `neighbours` gives all the dates there, which may show how an ambiguous one is meant.
    """

    def __init__(
        self,
        language: str,
        order: str | None,
        neighbours: Callable[[], Iterable[str]],
        on_unclear_zone: Callable[[str, str], None] = lambda zone, note: None,
    ) -> None:
        self.on_unclear_zone = on_unclear_zone
        self.language = language
        self.order = order
        self.neighbours = neighbours

    def read(self, where: str, text: str) -> Moment:
        if is_missing(text):
            return Moment()
        found = readings(text, self.language)
        if not found:
            raise InputError(
                f"{where}: {quoted(text)} cannot be read as a date. "
                "Write it in full, as in 2024-03-02 or 2024-03-02 09:30, or leave it out."
            )
        if self.order and self.order not in found:
            raise InputError(
                f"{where}: {quoted(text)} is no date if read {DATE_ORDERS[self.order]}, as you asked. "
                "Correct it, or choose another order of dates."
            )
        if len(set(found.values())) > 1:
            orders = {self.order} if self.order else self._orders_that_fit_all
            found = {order: moment for order, moment in found.items() if order in orders} or found
        if len(set(found.values())) > 1:
            choices = " or ".join(f"{moment.date} ({order})" for order, moment in found.items())
            raise AmbiguousDateError(
                f"{where}: {quoted(text)} is ambiguous: it may be {choices}. How are the dates written?",
                [date_order_choice(order) for order in found],
            )
        if doubt := doubt_about_zone(text):
            self.on_unclear_zone(doubt, f"{where}: {doubt}")
        return next(iter(found.values()))

    @cached_property
    def _orders_that_fit_all(self) -> set[str]:
        orders = set(DATE_ORDERS)
        for text in self.neighbours():
            orders.intersection_update(readings(text, self.language) or DATE_ORDERS)
        return orders


@lru_cache(maxsize=4096)
def readings(text: str, language: str) -> dict[str, Moment]:
    """Return what the text means under each order of day, month and year that makes it a date."""
    text = " ".join(_plain(text).split())
    if len(text) > LONGEST_DATE:
        return {}
    text, zone = without_zone(text)
    return {order: _in_zone(moment, zone) for order, moment in _readings(text, language).items()}


def _in_zone(moment: Moment, zone: dt.tzinfo | None) -> Moment:
    if zone is None or moment.date is None or moment.time is None:
        return moment
    return _moment(dt.datetime.combine(moment.date, moment.time, zone), has_time=True) or moment


def _readings(text: str, language: str) -> dict[str, Moment]:
    if moment := _from_machine(text):
        return dict.fromkeys(DATE_ORDERS, moment)
    text = WEEKDAY.sub("", text).strip(" ,.()")
    if match := NUMERIC.search(text):
        dates = _numeric_dates(match[1], match[3], match[4])
    elif match := next(filter(None, (pattern.match(text) for pattern in IN_ENGLISH)), None):
        date = date_from(match["year"], MONTH_NUMBERS[match["month"].casefold()], match["day"])
        dates = dict.fromkeys(DATE_ORDERS, date)
    else:
        moment = _from_words(text, language)
        return dict.fromkeys(DATE_ORDERS, moment) if moment else {}
    rest = f"{text[: match.start()]} {text[match.end() :]}".strip(" ,-–|()").removeprefix("at ").lstrip("T")
    moments = {order: _with_clock(date, rest, language) for order, date in dates.items() if date}
    return {order: moment for order, moment in moments.items() if moment}


def date_from(year: str, month: str | int, day: str) -> dt.date | None:
    """Return the date, or None if there is no such day. A two-digit year lies between 1950 and 2049."""
    number = int(year)
    if len(year) == 2:
        number += 1900 if number >= 50 else 2000
    with suppress(ValueError):
        return dt.date(number, int(month), int(day)) if number in YEARS else None
    return None


def _plain(text: str) -> str:
    """Return the text with ASCII digits, dashes and commas, and without invisible marks."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("‐‑–−،İı", "----,Ii"))
    return "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")


def _moment(value: dt.datetime, *, has_time: bool) -> Moment | None:
    if value.year not in YEARS:
        return None
    if not has_time:
        return Moment(value.date())
    offset = (value.utcoffset() or dt.timedelta()) // dt.timedelta(minutes=1)
    return Moment(value.date(), value.time().replace(microsecond=0), offset)


def _from_machine(text: str) -> Moment | None:
    """Parse ISO 8601, a spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if re.fullmatch(r"[1-7]\d{4}([.,]\d+)?", text):
        seconds = round(float(text.replace(",", ".")) * 86_400)
        return _moment(SPREADSHEET_EPOCH + dt.timedelta(seconds=seconds), has_time=seconds % 86_400 > 0)
    if match := re.fullmatch(r"(1[0-8]\d{8})(\d{3})?(\.\d+)?", text):
        return _moment(dt.datetime.fromtimestamp(int(match[1]), dt.UTC), has_time=True)
    if match := re.fullmatch(r"(\d{4}-\d\d-\d\d|\d{8})(?:[T ]?(\d\d:?\d\d.*))?", text, re.I):
        with suppress(ValueError):
            value = dt.datetime.fromisoformat(f"{match[1]}T{match[2] or '00:00'}".upper())
            return _moment(value, has_time=bool(match[2]))
    return None


def _numeric_dates(first: str, second: str, third: str) -> dict[str, dt.date | None]:
    if len(first) == 4:
        return dict.fromkeys(DATE_ORDERS, date_from(first, second, third))
    dates = {"dmy": date_from(third, second, first), "mdy": date_from(third, first, second)}
    if len(first) == len(second) == len(third) == 2:
        dates["ymd"] = date_from(first, second, third)
    return dates


def _with_clock(date: dt.date, rest: str, language: str) -> Moment | None:
    if not rest:
        return Moment(date)
    clock = CLOCK.fullmatch(rest)
    if clock and (clock[2] or clock[4]):
        hour = int(clock[1])
        if clock[4] and hour <= 12:
            hour = hour % 12 + (12 if clock[4] in "pP" else 0)
        rest = f"{hour:02}:{clock[2] or '00'}:{clock[3] or '00'}"
    return _from_machine(f"{date} {rest}") or _from_words(f"{date} {rest}", language)


def is_weekday(word: str, language: str) -> bool:
    if WEEKDAY.fullmatch(word):
        return True
    return word.isalpha() and len(word) > 2 and _parse(word, language, strict=False) is not None


def _from_words(text: str, language: str) -> Moment | None:
    # Without a year in full, dateparser would take the day for the year, or the year from today.
    return _parse(text, language, strict=True) if re.search(r"\d{4}", text) else None


@lru_cache(maxsize=4096)
def _parse(text: str, language: str, *, strict: bool) -> Moment | None:
    for code in dict.fromkeys((language, *COMMON_LANGUAGES)):
        with suppress(ValueError, OverflowError):
            found = _parser(code, strict).get_date_data(text)
            if found.date_obj:
                return _moment(found.date_obj, has_time=found.period == "time")
    return None


@cache
def _parser(language: str, strict: bool) -> "DateDataParser":
    from dateparser.date import DateDataParser  # slow to import, and few files need it

    return DateDataParser(
        locales=[language],
        settings={"PARSERS": ["absolute-time"], "STRICT_PARSING": strict, "RETURN_TIME_AS_PERIOD": True},
    )
