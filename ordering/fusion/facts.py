"""Find the figures, dates, names and negations of a sentence, and tell how two sentences differ in them."""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from ordering.corpus import Document
from ordering.methods.learned.timeline import DATE, WEEKDAY, stated_day
from ordering.text.days import placed_days
from ordering.text.word_classes import CLASSES, MONTHS, WEEKDAYS, classify
from ordering.text.words import terms, words

NEAR_COPY = 0.7  # Dice's coefficient of two sentences' terms, names and figures apart
SAME_MATTER = 0.45  # that coefficient, for two figures with the same neighbours to count the same thing
ROUNDING = 0.1  # how far "about 200" may be from a figure that agrees with it
TOLLS = {
    "dead": r"kill(?:s|ed|ing)?|dead|died|drowned|deaths?|death toll|bodies|lives|fatalities",
    "injured": r"injur\w+|wound\w+|hurt",
    "missing": r"missing",
}

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_VALUES = dict(zip(f"{_UNITS} seventeen eighteen nineteen".split(), range(1, 20), strict=True))
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES |= dict(zip(_TENS.split(), range(20, 100, 10), strict=True))
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_NUMBER_WORD = "|".join(_VALUES)
FIGURE = re.compile(
    rf"""(?P<hedge>\b(?:about|some|around|nearly|almost|roughly|over|more\ than|estimated)\ \$?)?
    (?: (?<![\d.,])(?<![a-z])(?P<digits>\d{{1,15}}(?:[.,:]\d{{1,6}}|[\ \u00a0\u202f]\d{{3}}\b){{0,5}})
    | \b(?<!\bno\ )(?P<spelt>(?:{_NUMBER_WORD})(?:-(?:{_NUMBER_WORD}))?)\b(?!\ of\b) )
    (?:\ (?P<scale>{"|".join(_SCALES)})\b)?""",
    re.VERBOSE,
)
_OUTCOME = "|".join(f"(?P<{name}>{pattern})" for name, pattern in TOLLS.items())
_TOLL_BEFORE = re.compile(
    rf"\b(?:{_OUTCOME})(?:(?<=toll)[^.;\d]{{0,60}} (?:to|at|reached|of|is|was))?(?: at least| up to)? $"
)
_TOLL_AFTER = re.compile(rf"(?: (?!and |or |days? |years? |hours? )[a-z]+){{0,4}}? (?:{_OUTCOME})\b")
NEGATION = re.compile(
    r"\b(?:not(?! only)|no|never|cannot|nobody|none|nicht|kein\w*|nie|pas|jamais|aucune?|nunca|non(?!-)|não"
    r"|niet|geen|inte|ikke|не|нет|δεν|لا|لم|لن|לא|नहीं)(?!\w)|\b\w+n['’]t\b|[不没沒未]|ない|ません"
)
_AMOUNT = re.compile(rf"[$£€][\d.,]+|[\d.,]+ ?(?:[%€]|per ?cent|{'|'.join(_SCALES)})")
_TOKEN = re.compile(r"\w+|[^\w\s]")
_DAY_OF_THE_REPORT = re.compile(r"\b(?:said|says|reported|announced) (?:on |late |early )?\w+day\b")

Value = tuple[float, str]  # a number, and its last parts as written where they tell version 3.10 from 3.1
Span = tuple[Value, Value]  # the least and the most that a figure can mean


class Difference(Enum):
    REVISION = "another figure for the same thing, or its denial"
    VARIANT = "the same words about another name, date or thing, which may be another matter"
    REWORDING = "nearly the same words, which may or may not mean the same"


@dataclass(frozen=True, slots=True)
class Facts:
    figures: Mapping[str, list[Span]]  # by the toll that they give, or by their neighbouring terms
    dates: Mapping[str, set[float | str]]  # by how exact they are
    names: Mapping[str, set[str]]  # their terms, by the words on each side
    denied: frozenset[str]  # the terms that follow a negation, or "" where none does
    terms: frozenset[str]  # without names and figures

    @property
    def all_names(self) -> set[str]:
        return set().union(*self.names.values())


def facts_of(text: str, source: Document, language: str) -> Facts:
    names = _names(text, language)
    lower = WEEKDAY.sub(" ", DATE.sub(" ", text)).lower()
    denied = ("".join(terms(lower[each.end() :], language)[:1]) for each in NEGATION.finditer(lower))
    plain = frozenset(terms(FIGURE.sub(" ", NEGATION.sub(" ", lower)), language))
    dates = _dates(_DAY_OF_THE_REPORT.sub("said", text), source, language)
    return Facts(
        _figures(lower, language), dates, names, frozenset(denied), plain.difference(*names.values())
    )


def difference(one: Facts, other: Facts) -> Difference | None:
    """Tell how two sentences differ on one matter. None means that nothing of the kind is known."""
    shared = one.terms & other.terms
    likeness = 2 * len(shared) / max(len(one.terms) + len(other.terms), 1)
    has_other_name = any(
        _lacks_a_name(one, other.names[key]) and _lacks_a_name(other, one.names[key])
        for key in one.names.keys() & other.names.keys()
    )
    if likeness >= NEAR_COPY and (has_other_name or _have_other_dates(one, other)):
        return Difference.VARIANT
    if likeness < SAME_MATTER or has_other_name or _are_two_events(one, other):
        return None
    is_disputed = any(
        not overlap(one.figures[key], _all_figures(other))
        and not overlap(other.figures[key], _all_figures(one))
        for key in one.figures.keys() & other.figures.keys()
    )
    is_denied = bool(one.denied) != bool(other.denied) and one.denied | other.denied <= shared | {""}
    has_other_figures = _lacks_a_figure(one, of=other) and _lacks_a_figure(other, of=one)
    own = len(one.terms - shared), len(other.terms - shared)
    is_about_another_thing = min(own) and (likeness >= NEAR_COPY or max(own) == 1) and not _tolls(one, other)
    if is_about_another_thing and has_other_figures:
        return Difference.VARIANT
    is_revised = is_disputed or (likeness >= NEAR_COPY and (is_denied or has_other_figures))
    return Difference.REVISION if is_revised else None


def has_new_toll(old: Facts, new: Facts) -> bool:
    """Tell whether `new` gives another running toll, or a higher one of what may be the same event."""
    tolls = [(old.figures[toll], new.figures[toll]) for toll in _tolls(old, new)]
    if ("year" in old.dates) != ("year" in new.dates):  # One of them recalls history.
        return False
    if "toll" in new.terms and old.all_names and old.all_names == new.all_names:
        return not all(overlap(*each) for each in tolls)
    is_higher = any(min(later)[0] > max(earlier)[1] for earlier, later in tolls)
    return is_higher and not _are_two_events(old, new) and difference(old, new) is not Difference.VARIANT


def _tolls(one: Facts, other: Facts) -> set[str]:
    return TOLLS.keys() & one.figures.keys() & other.figures.keys()


def _have_other_dates(one: Facts, other: Facts) -> bool:
    return any(one.dates[key].isdisjoint(other.dates[key]) for key in one.dates.keys() & other.dates.keys())


def _are_two_events(one: Facts, other: Facts) -> bool:
    share_no_name = bool(one.names and other.names) and one.all_names.isdisjoint(other.all_names)
    return share_no_name or _have_other_dates(one, other)


def _lacks_a_name(facts: Facts, names: set[str]) -> bool:
    """Tell whether one of the names is absent. "Jamaica" counts for "Jamaicans"."""
    return any(
        not any(name.startswith(own) or own.startswith(name) for own in facts.all_names) for name in names
    )


def _lacks_a_figure(facts: Facts, of: Facts) -> bool:
    return not all(overlap([span], _all_figures(facts)) for span in _all_figures(of))


def _all_figures(facts: Facts) -> list[Span]:
    return [span for spans in facts.figures.values() for span in spans]


def overlap(some: list[Span], others: list[Span]) -> bool:
    return any(low <= top and bottom <= high for low, high in some for bottom, top in others)


def _figures(text: str, language: str) -> dict[str, list[Span]]:
    found = defaultdict(list)
    for figure in FIGURE.finditer(text):
        before, after = text[: figure.start()], text[figure.end() :]
        if toll := _TOLL_BEFORE.search(before) or _TOLL_AFTER.match(after):
            keys = [str(toll.lastgroup)]
        else:
            earlier, later = (terms(FIGURE.sub(" ", part), language) for part in (before, after))
            near = ["^", *earlier][-1:] + [*later, "$"][:2]
            keys = [" ".join(near[:2]), " ".join(near[1:])][: len(near) - 1]
        for key in keys:
            found[key].append(span_of(figure))
    return dict(found)


def span_of(figure: re.Match[str]) -> Span:
    fraction: list[str] = []
    if figure["spelt"]:
        value: float = sum(_VALUES[word] for word in figure["spelt"].split("-"))
    else:
        whole, *fraction = re.split("[.,:]", re.sub(r"\D(?=\d{3}\b)", "", figure["digits"]))
        value = float(f"{whole}.{''.join(fraction)}".replace(" ", ""))
    value, slack = round(value * _SCALES.get(figure["scale"], 1), 6), ROUNDING * bool(figure["hedge"])
    is_amount = _AMOUNT.search(figure.string, max(figure.start() - 1, 0), figure.end() + len(" per cent"))
    parts = re.sub(r"(?:^|\.)0+$", "", ".".join(fraction))
    written = parts if not is_amount and (parts.endswith("0") or "." in parts) else ""
    return (value * (1 - slack), written), (value * (1 + slack), written)


def _dates(text: str, source: Document, language: str) -> dict[str, set[float | str]]:
    found: dict[str, set[float | str]] = defaultdict(set)
    for date in DATE.finditer(text):
        kind = "year" if date["year_alone"] else "day" if date["day"] or date["day_before"] else "month"
        day = stated_day(date[0], source.date)
        found[kind].add(" ".join(sorted(words(date[0]))) if math.isnan(day) else day)
    for placed in placed_days(text, source, language):
        if placed.day:
            found["day"].add(placed.day.toordinal())
    if not source.date and (weekdays := WEEKDAY.findall(text)):
        found["weekday"].update(weekdays)
    return dict(found)


def _names(text: str, language: str) -> dict[str, set[str]]:
    tokens = _TOKEN.findall(text)
    is_name = [word[0].isupper() and word not in (*WEEKDAYS, *MONTHS) for word in tokens]
    # Any word has a capital at the start, so there it takes a second one, or the English lexicon, to tell.
    if tokens and not any(is_name[1:2]):
        is_name[0] = language == "en" and classify(tokens[0])[1] == CLASSES["name"]
    found, start = defaultdict(set), 0
    for is_a_name, run in itertools.groupby(is_name):
        end = start + len(list(run))
        if is_a_name and (own := terms(" ".join(tokens[start:end]), language)):
            found[" ".join(tokens[max(start - 1, 0) : start] + tokens[end : end + 1]).lower()].update(own)
        start = end
    return dict(found)
