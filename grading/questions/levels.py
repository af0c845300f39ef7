"""This type of question is answered by choosing one of a few levels, each of which has a value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
from typing import Any, Self

from grading.questions.base import (
    FARTHEST_VALUE,
    DeclarationBox,
    are_distinct,
    lines_in,
    meanings_in,
    number_in,
    numeral,
    on_one_line,
    plain_number,
)
from grading.questions.for_models import AnswerForm, bullets, name_among, one_of
from grading.questions.graded import Instrument, Scale
from ordering.corpus import InputError

FEWEST_LEVELS, MOST_LEVELS = 2, 11
NUMBER = r"[-+−–]?\d+(?:\.\d+|,\d\d?)?"
# Such as “7”, “0 – none” and “Good (4)”, but not “1-2 errors”.
NUMBERED = re.compile(rf"({NUMBER})(?: ?%|\s*[-–—:=(.)]\D*)?|\D*[^\d\s]\s*\(({NUMBER})\)")
# “5 Excellent” may be numbered, but “30 seconds” is not.
PERHAPS_NUMBERED = re.compile(rf"({NUMBER})\s\D*")


@dataclass(frozen=True, kw_only=True)
class Levels(Scale):
    """A `Levels` lists its levels in the order shown. A page sends the chosen level's place, from 1."""

    type = "levels"
    declared_by = "levels"
    title = "Choosing a level"
    measurement = "ordinal"
    unit = "of a grade"
    boxes = (
        DeclarationBox("levels", "Levels", "lines", f"One a line, {FEWEST_LEVELS} to {MOST_LEVELS}."),
        DeclarationBox(
            "meanings", "What each level means", "lines", "A line for each level.", is_further=True
        ),
        DeclarationBox(
            "values",
            "The levels' values",
            "line",
            "Such as 0 1 5. Otherwise a numbered level has its number, and worded levels count from 1.",
            is_further=True,
        ),
    )

    levels: tuple[str, ...]
    meanings: tuple[str, ...] = ()
    values: tuple[float, ...]

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        levels, meanings = ([*map(on_one_line, settings.get(name, ()))] for name in ("levels", "meanings"))
        values = [*map(plain_number, settings.get("values") or implied_values(levels))]
        meanings = meanings if any(meanings) else []
        return super().declared({**settings, "levels": levels, "meanings": meanings, "values": values})

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        levels = lines_in(typed["levels"])
        meanings = meanings_in(typed["meanings"].replace("\r", ""), len(levels))
        values = [number_in(each) for each in re.split(r"[,;]?\s+|;", typed["values"].strip()) if each]
        if None in values:
            raise InputError("Give the levels' values as numbers with spaces between, such as 0 1 5.")
        return {"levels": levels, "meanings": meanings, "values": values}

    def typed(self) -> dict[str, Any]:
        values = " ".join(map(numeral, self.declaration().get("values", ())))
        return {"levels": "\n".join(self.levels), "meanings": "\n".join(self.meanings), "values": values}

    def declaration(self) -> dict[str, Any]:
        """Leave out values that the levels imply, so that they cannot outlive a change of the levels."""
        declared = super().declaration()
        if self.values == implied_values(self.levels):
            del declared["values"]
        return declared

    def for_page(self) -> dict[str, Any]:
        """Add the levels and their keys. A level's key is the number that it shows, whatever its value."""
        keys = [*map(numeral, implied_values(self.levels))]
        return super().for_page() | {"levels": self.levels, "meanings": self.meanings, "keys": keys}

    @property
    def phrases(self) -> tuple[str, ...]:
        return *super().phrases, *self.levels, *self.meanings

    def with_value(self, value: float) -> str:
        if self.is_worded and _numbers_on(self.levels, NUMBERED).get(self.values.index(value)) == value:
            return f"“{self.in_words(value)}”"
        return super().with_value(value)

    def instrument(self, *, is_from_here: bool) -> Instrument:
        named = [*map(self.with_value, self.categories)]
        values = f"{', '.join(named)}; {self.better} is better."
        return Instrument(f"{len(named)}.", values, "Multiple-choice options." * is_from_here)

    def problem(self) -> str:
        count = len(self.levels)
        if not FEWEST_LEVELS <= count <= MOST_LEVELS:
            return f"it needs {FEWEST_LEVELS} to {MOST_LEVELS} levels, and has {count}."
        if not are_distinct(self.levels):
            return "each level needs a name of its own."
        if self.meanings and len(self.meanings) != count:
            return "give a meaning for each level, or for none."
        if numerals_on(self.levels) not in (None, self.values):
            return (
                "levels that are numbers count as those numbers. Give them no other values, "
                "and write each once and plainly, such as 1000 or 0.125."
            )
        if not len(self.values) == len(set(self.values)) == count:
            return "give each level a value of its own."
        if not all(abs(value) <= FARTHEST_VALUE for value in self.values):
            return f"its values must lie within ±{FARTHEST_VALUE:,}."
        return ""

    def read(self, sent: object) -> float | None:
        return self.values[sent - 1] if type(sent) is int and 1 <= sent <= len(self.values) else None

    def as_sent(self, value: float) -> int:
        return self.values.index(value) + 1

    def for_model(self) -> dict[str, Any]:
        return super().for_page() | {"levels": self.levels, "meanings": self.meanings, "values": self.values}

    def form_for_model(self) -> AnswerForm:
        """Ask for a level's name, and list the values, so that a number in the reply is no guess."""
        values = f"\nIn that order, they count as {', '.join(map(numeral, self.values))}." * self.is_worded
        advice = f"Give the name of one of these levels:{bullets(self.levels, self.meanings)}{values}"
        return AnswerForm(advice, one_of(self.levels))

    def sent_by_model(self, given: object, text: str) -> int | None:
        """Take a level's name or its value, but not a value that another level shows as its number."""
        if name := name_among(given, self.levels):
            return self.levels.index(name) + 1
        value = number_in(given) if isinstance(given, str) else given
        if isinstance(value, bool) or not isinstance(value, int | float) or not self.has(value):
            return None
        showing = [place for place, shown in _numbers_on(self.levels, NUMBERED).items() if shown == value]
        return self.as_sent(value) if showing in ([], [self.values.index(value)]) else None

    @property
    def lowest(self) -> float:
        return min(self.values)

    @property
    def highest(self) -> float:
        return max(self.values)

    @property
    def step(self) -> float:
        return min(higher - lower for lower, higher in pairwise(self.categories))

    @cached_property
    def categories(self) -> dict[float, str]:
        return dict(sorted(zip(self.values, self.levels, strict=True)))

    @property
    def explanations(self) -> dict[float, str]:
        return {value: meaning for value, meaning in zip_longest(self.values, self.meanings) if meaning}

    @property
    def bands(self) -> dict[float, str]:
        return self.categories

    @property
    def outline(self) -> str:
        return ", ".join(map(numeral, self.categories))

    @classmethod
    def settings_outlined(cls, outline: str) -> dict[str, Any] | None:
        levels = outline.split(", ")
        return None if None in map(number_in, levels) or not levels[1:] else {"levels": levels}

    def has(self, value: float) -> bool:
        return value in self.values

    def at(self, share: float) -> float:
        last = len(self.values) - 1
        return sorted(self.values)[min(last, max(0, round(share * last)))]


def numerals_on(levels: Sequence[str]) -> tuple[float, ...] | None:
    """Return the levels as numbers, or None unless each is a number and nothing else."""
    numbers = tuple(number for number in map(number_in, levels) if number is not None)
    return numbers if len(numbers) == len(levels) else None


def implied_values(levels: Sequence[str]) -> tuple[float, ...]:
    """Return the numbers that the levels show. If those do not settle every value, count from 1.

    Words may stand in a run of whole steps, as in “Not at all”, “1”, “2”, “Fully”.
    """
    sure = _numbers_on(levels, NUMBERED)
    if len(set(sure.values())) == len(levels):
        return tuple(sure.values())
    shown = _numbers_on(levels, PERHAPS_NUMBERED) | sure
    for step in (1, -1):
        starts = {number - step * place for place, number in shown.items()}
        if len(starts) == 1 and (len(shown) > 2 or len(sure) > 1 or (len(shown) > 1 and step > 0)):
            return tuple(min(starts) + step * place for place in range(len(levels)))
    return tuple(range(1, len(levels) + 1))


def _numbers_on(levels: Sequence[str], form: re.Pattern[str]) -> dict[int, float]:
    """Return the number on each level that matches this pattern, by the level's place."""
    matches = {place: form.fullmatch(level.strip()) for place, level in enumerate(levels)}
    numbers = {place: number_in(match[match.lastindex or 0]) for place, match in matches.items() if match}
    return {place: number for place, number in numbers.items() if number is not None}
