"""`Question` says what every type of question must be able to do."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple, Self

Better = Literal["higher", "lower"]

LONGEST_PHRASE = 500
FARTHEST_VALUE = 10**6
LINE_BREAK = re.compile(r"(?<!\s)\s*[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]\s*")


class DeclarationBox(NamedTuple):
    """A `DeclarationBox` is a box on the Questions page, for one part of a question's declaration."""

    name: str
    label: str
    holds: Literal["lines", "line", "number", "tick"]
    help: str = ""
    # Few questions need it, so it stays out of sight until it is asked for.
    is_further: bool = False


@dataclass(frozen=True, kw_only=True)
class Question:
    """A plain `Question` is one on which texts are compared. Subclasses add answers of their own."""

    type: ClassVar[str] = "comparison"
    # The setting of a study file that gives a question this type.
    declared_by: ClassVar[str] = ""
    boxes: ClassVar[tuple[DeclarationBox, ...]] = ()
    # Its answers may name someone, so no report or table of results has them.
    is_private: ClassVar[bool] = False
    # Whether its answers count as numbers, on which systems can be compared.
    has_number: ClassVar[bool] = True

    key: str
    label: str
    prompt: str = ""
    better: Better = "higher"
    # Whether it stands for the usual question on the order of sentences. If None, its wording decides.
    about_order: bool | None = None
    # Whether it cannot be answered without the source articles. If None, its wording decides.
    needs_sources: bool | None = None

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> Self:
        """Make the question from those of the settings that this type has."""
        return cls(
            **{
                name: _with_sequences_as(tuple, each)
                for name, each in settings.items()
                if name in cls._field_names()
            }
        )

    @classmethod
    @cache
    def _field_names(cls) -> frozenset[str]:
        return frozenset(each.name for each in fields(cls))

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        """Make the question from a researcher's settings, with the defaults for what they left out."""
        prompt = re.sub(r"\r\n?", "\n", settings.get("prompt", ""))
        return cls.of({**settings, "label": on_one_line(settings["label"]), "prompt": prompt})

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        """Turn what was typed in this type's boxes into settings."""
        return {}

    def typed(self) -> dict[str, Any]:
        """Return what this type's boxes hold when the question is shown for editing."""
        return {}

    def as_json(self) -> dict[str, Any]:
        own = {each.name: getattr(self, each.name) for each in fields(self)} | {"type": self.type}
        return {name: _with_sequences_as(list, value) for name, value in own.items()}

    def declaration(self) -> dict[str, Any]:
        """Return the settings from which `declared` makes this question again."""
        settings = self.as_json().items()
        return {name: value for name, value in settings if (value or value is False) and name != "type"}

    def for_page(self) -> dict[str, Any]:
        """Return what the type's ES module needs. Judges are not told the direction, so it is left out."""
        return {"type": self.type, "key": self.key, "label": self.label, "prompt": self.prompt}

    def for_model(self) -> dict[str, Any]:
        """Return the question as it is passed to a function that acts as a judge."""
        return self.for_page()

    @property
    def phrases(self) -> tuple[str, ...]:
        """Return every phrase of the question that a participant reads."""
        return self.label, self.prompt

    @property
    def direction(self) -> int:
        """Return the sign by which to multiply a value, so that higher is better."""
        return 1 if self.better == "higher" else -1

    def problem(self) -> str:
        """Say why participants could not be asked this, or return an empty string if they could."""
        return ""

    def read(self, sent: object) -> Any:
        """Return the value to store for what a page sent, or None if it does not answer this question."""
        return None

    def as_sent(self, value: Any) -> Any:
        """Return a stored value as the page would have sent it."""
        return value


def primary_of(questions: Iterable[Question]) -> Question:
    """Return the question that a verdict rests on, which is the first whose answers are numbers."""
    return min(questions, key=lambda each: (not each.has_number, each.is_private))


def _with_sequences_as(sequence: Callable[[Iterable[Any]], Any], value: Any) -> Any:
    """Turn every list or tuple within a value into this kind of sequence."""
    return (
        sequence(_with_sequences_as(sequence, each) for each in value)
        if isinstance(value, list | tuple)
        else value
    )


def lines_in(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def meanings_in(typed: str, answers: int) -> list[str]:
    """Read a meaning from each line, and drop the empty lines that follow the last of the `answers`."""
    meanings = [line.strip() for line in typed.split("\n")]
    while len(meanings) > answers and not meanings[-1]:
        meanings.pop()
    return meanings


def are_distinct(names: Sequence[str]) -> bool:
    """Tell whether no name is blank, and no two are the same apart from their case."""
    return len({name.strip().casefold() for name in names} - {""}) == len(names)


def on_one_line(phrase: str) -> str:
    return LINE_BREAK.sub(" ", phrase)


def numeral(value: float) -> str:
    return f"{value:.12g}"


def plain_number(value: float) -> float:
    """Turn a whole number into an `int`, so that it is written without a decimal point."""
    return value if value % 1 else int(value)


def number_in(text: str) -> float | None:
    """Read a number in any script's digits, with a decimal point or comma. Other text gives None."""
    text = text.strip().replace("−", "-").replace("–", "-")
    is_number = re.fullmatch(r"[-+]?\d{1,12}(?:[.,]\d{1,20})?(?:e-\d\d)?", text)
    return plain_number(float(text.replace(",", "."))) if is_number else None
