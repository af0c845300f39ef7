"""`Graded` says what a question must be able to do if a judge answers it about one text."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeGuard

from grading.questions.base import Question, number_in, numeral
from grading.questions.for_models import AnswerForm
from ordering.output.phrases import listed

if TYPE_CHECKING:
    from grading.questions.answered import Answered, OwnFigures

Measurement = Literal["ordinal", "interval"]


class Passage(NamedTuple):
    """A `Passage` is a part of a text that an answer points at. Something missing has no offsets."""

    start: int | None
    end: int | None
    label: str


class Trait(NamedTuple):
    """A `Trait` is a quantity that each answer has. Counts are added up, and other styles are averaged."""

    title: str
    style: Literal["count", "share", "number"]


class PartsTable(NamedTuple):
    """A `PartsTable` declares a raw table that has a row for each part of an answer, such as a mark."""

    name: str
    description: str
    # This has the meaning of each column that is special to this table.
    columns: dict[str, str]


class Instrument(NamedTuple):
    """An `Instrument` is what a judge picks an answer from, in the Human Evaluation Datasheet's terms."""

    size: str
    values: str
    presentation: str


@dataclass(frozen=True, kw_only=True)
class Graded(Question, ABC):
    # The Questions page offers the type under this title.
    title: ClassVar[str]
    # Whether its answers point into the text. A screen has room for one such question.
    points_at_text: ClassVar[bool] = False
    parts_table: ClassVar[PartsTable | None] = None
    # The datasheet asks how answers were drawn out, and which paper has the method.
    elicitation: ClassVar[str] = "Direct quality estimation."
    citation: ClassVar[str] = ""

    @property
    @abstractmethod
    def in_brief(self) -> str:
        """Describe the answers as a paper would, in brackets after the question."""

    @property
    @abstractmethod
    def how_answered(self) -> str:
        """Say what judges did to answer the question, as a clause that follows “They”."""

    def instrument(self, *, is_from_here: bool) -> Instrument | None:
        """Describe what answers were picked from. What an imported study does not tell is left empty."""
        return None

    @abstractmethod
    def in_words(self, value: Any) -> str:
        """Put a stored value in words, for a researcher to read."""

    @abstractmethod
    def simulated(self, merit: float, text: str, chance: random.Random) -> Any:
        """Make up what a page could send about a text whose merit is from about 0 to 1."""

    @abstractmethod
    def form_for_model(self) -> AnswerForm:
        """Say how a model must answer."""

    def sent_by_model(self, given: object, text: str) -> Any:
        """Turn a model's answer about this text into what a page would send, which `read` then checks."""
        return given

    @property
    def definitions(self) -> dict[str, str]:
        """Return what participants are told that each answer means, by the answer's name."""
        return {}

    def number(self, value: Any) -> float:
        """Return the number that a stored value counts as. Call this only if the question `has_number`."""
        return value  # type: ignore[no-any-return]

    def scale_for(self, numbers: Iterable[float] = ()) -> "Scale":
        """Return the scale that these numbers are on. Call this only if the question `has_number`."""
        raise NotImplementedError

    def figures(self, answered: "Answered") -> "OwnFigures":
        """Make the tables that only this type of question has."""
        from grading.questions.answered import OwnFigures

        return OwnFigures()

    def traits(self, value: Any) -> Mapping[Trait, float]:
        """Return how much a stored value has of each trait that `figures` counts."""
        return {}

    def placed_on(self, text: str, value: Any) -> Any:
        """Return the value to store for an answer about this text. Raise `InputError` if it cannot fit."""
        return value

    @property
    def on_empty_outputs(self) -> str:
        """Say in a sentence what an empty output counts as, if that is not left to the judges."""
        return ""

    def is_for_empty_output(self, value: Any) -> bool:
        """Tell whether this is the value that an empty output gets, whatever its judge thinks."""
        return False

    def passages(self, value: Any) -> list[Passage]:
        """List the parts of the text that a stored value points at."""
        return []

    def parts(self, value: Any, text: str) -> Iterator[dict[str, Any]]:
        """Yield a stored value's rows in `parts_table`."""
        return iter(())

    @property
    def further_columns(self) -> dict[str, str]:
        """Return the columns that exports have beside the question's own, each with its meaning."""
        return {}

    def cells(self, value: Any) -> dict[str, Any]:
        """Return a stored value as the cells of an export, by column."""
        return {self.key: value}

    def from_cells(self, row: Mapping[str, str]) -> Any:
        """Read back the value that `cells` wrote, or None for a blank. Raise `ValueError` otherwise."""
        raise ValueError

    @property
    def outline(self) -> str:
        """Describe the possible answers for an export, so that its table can be read back alone."""
        general = {"key", "label", "prompt", "better", "about_order", "needs_sources", "meanings"}
        own = {name: value for name, value in self.declaration().items() if name not in general}
        return json.dumps(own, ensure_ascii=False)

    @classmethod
    def settings_outlined(cls, outline: str) -> dict[str, Any] | None:
        """Return the settings of the question that has this `outline`, or None if its type is another."""
        settings = json.loads(outline) if outline.startswith("{") else {}
        return settings if settings.get(cls.declared_by) else None


@dataclass(frozen=True, kw_only=True)
class Scale(Graded):
    """A `Scale` is a question whose answer is a number."""

    # Whether only the order of its values means something to Krippendorff's α, or their distances too.
    measurement: ClassVar[Measurement]
    # These words follow the size of a difference, as in “0.4 of a grade” or “3 points”.
    unit: ClassVar[str]
    # Whether there could be answers above `highest`, which then only bounds the intervals.
    is_open: ClassVar[bool] = False

    @property
    @abstractmethod
    def lowest(self) -> float: ...

    @property
    @abstractmethod
    def highest(self) -> float: ...

    @property
    @abstractmethod
    def step(self) -> float:
        """Return the least amount by which two answers usually differ."""

    @property
    @abstractmethod
    def bands(self) -> dict[float, str]:
        """Return the name of each band in which answers are counted, by its least value, lowest first."""

    @abstractmethod
    def has(self, value: float) -> bool:
        """Tell whether this value is on the scale."""

    @abstractmethod
    def at(self, share: float) -> float:
        """Return the answer that lies this far along the scale, from the lowest at 0 to the highest at 1."""

    @property
    def categories(self) -> dict[float, str]:
        """Return each value's name, lowest first, or nothing if the values are too many to list."""
        return {}

    @property
    def explanations(self) -> dict[float, str]:
        """Return what participants are told that each value means."""
        return {}

    @property
    def span(self) -> float:
        return self.highest - self.lowest

    @property
    def is_even(self) -> bool:
        """Tell whether the scale has every number between its ends, or every whole step between them."""
        return not self.categories or (self.step == 1 and len(self.categories) == self.span + 1)

    @property
    def is_worded(self) -> bool:
        """Tell whether the values have names, and not only numbers."""
        return any(number_in(name) != value for value, name in self.categories.items())

    @property
    def in_brief(self) -> str:
        ends = f"{self.lowest:g}{' to ' if self.lowest < 0 else '–'}{self.highest:g}"
        named = f", {self.in_words(self.lowest)} to {self.in_words(self.highest)}" * self.is_worded
        lower = ", lower is better" * (self.better == "lower")
        return f"{ends if self.is_even else f'values {self.outline}'}{named}{lower}"

    @property
    def how_answered(self) -> str:
        values = [self.lowest, self.highest] if self.is_even else [*self.categories]
        named = [*map(self.with_value, values)]
        scale = f"from {' to '.join(named)}" if self.is_even else f"of {listed(named, most=len(named))}"
        return f"used a scale {scale}{', on which lower is better' * (self.better == 'lower')}"

    @property
    def definitions(self) -> dict[str, str]:
        return {self.in_words(value): meaning for value, meaning in self.explanations.items()}

    def in_words(self, value: float) -> str:
        return self.categories.get(value) or numeral(value)

    def with_value(self, value: float) -> str:
        """Give a value together with any name that it has."""
        return numeral(value) + f" ({self.in_words(value)})" * self.is_worded

    def simulated(self, merit: float, text: str, chance: random.Random) -> Any:
        return self.as_sent(self.at(merit if self.direction > 0 else 1 - merit))

    def scale_for(self, numbers: Iterable[float] = ()) -> "Scale":
        return self


def is_unscaled(question: Question | None) -> TypeGuard[Graded]:
    """Tell whether the question is answered about one text, and not by a place on a scale."""
    return isinstance(question, Graded) and not isinstance(question, Scale)


def pointing(questions: Iterable[Question]) -> list[Graded]:
    """List the questions whose answers point into the text."""
    return [each for each in questions if isinstance(each, Graded) and each.points_at_text]


def passages_in(values: Mapping[str, Any], questions: Iterable[Question]) -> list[Passage]:
    """List the parts of the text that one screen's answers point at."""
    asked = (each for each in pointing(questions) if each.key in values)
    return [passage for question in asked for passage in question.passages(values[question.key])]
