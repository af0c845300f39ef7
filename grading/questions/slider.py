"""A `Slider` question is answered with any number between two ends."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

from grading.questions.base import FARTHEST_VALUE, DeclarationBox, number_in, numeral, plain_number
from grading.questions.for_models import AnswerForm
from grading.questions.graded import Instrument, Scale
from ordering.corpus import InputError

# Where answers must be counted, the range is cut into this many equal bands.
BANDS = 5
STEPS = 100


@dataclass(frozen=True, kw_only=True)
class Slider(Scale):
    type = "slider"
    declared_by = "range"
    title = "Moving a slider"
    measurement = "interval"
    unit = "points"
    boxes = (DeclarationBox("low", "Slider from", "number"), DeclarationBox("high", "to", "number"))

    range: tuple[float, float]

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        return super().declared({**settings, "range": [*map(plain_number, settings["range"])]})

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        ends = [typed[name] for name in ("low", "high") if typed[name] is not None]
        if len(ends) == 1:
            raise InputError("Give both ends of the slider.")
        return {"range": ends}

    def typed(self) -> dict[str, Any]:
        return {"low": self.lowest, "high": self.highest}

    def for_page(self) -> dict[str, Any]:
        return super().for_page() | {"range": self.range, "step": self.notch}

    @property
    def notch(self) -> float:
        """Return the distance between two positions of the slider on the page."""
        return 1 if self.span >= 10 else 0.1 if self.span > 1 else 0.01

    def instrument(self, *, is_from_here: bool) -> Instrument:
        if not is_from_here:
            return Instrument("", f"{self.outline}; {self.better} is better.", "")
        return Instrument(
            f"{int(round(self.span / self.notch, 6)) + 1:,}.",
            f"{self.outline}, in steps of {numeral(self.notch)}; {self.better} is better.",
            "Slider. A number could also be typed, and was then kept even if it lay between two steps.",
        )

    def problem(self) -> str:
        if -FARTHEST_VALUE <= self.lowest < self.highest <= FARTHEST_VALUE and self.span >= 1:
            return ""
        return f"its range must rise by at least 1, and lie within ±{FARTHEST_VALUE:,}."

    def read(self, sent: object) -> float | None:
        if isinstance(sent, bool) or not isinstance(sent, int | float) or not self.has(sent):
            return None
        return plain_number(sent)

    def form_for_model(self) -> AnswerForm:
        schema = {"type": "number", "minimum": self.lowest, "maximum": self.highest}
        return AnswerForm(f"Give a number from {self.outline}.", schema)

    def sent_by_model(self, given: object, text: str) -> object:
        return number_in(given) if isinstance(given, str) else given

    @property
    def lowest(self) -> float:
        return self.range[0]

    @property
    def highest(self) -> float:
        return self.range[1]

    @property
    def step(self) -> float:
        return self.span / STEPS

    @property
    def bands(self) -> dict[float, str]:
        edges = [round(self.lowest + band * self.span / BANDS, 9) for band in range(BANDS + 1)]
        return {low: f"{low:g} to {high:g}" for low, high in pairwise(edges)}

    @property
    def outline(self) -> str:
        return " to ".join(map(numeral, self.range))

    @classmethod
    def settings_outlined(cls, outline: str) -> dict[str, Any] | None:
        ends = [number_in(end) for end in outline.split(" to ")]
        return {"range": ends} if len(ends) == 2 and None not in ends else None

    def has(self, value: float) -> bool:
        return self.lowest <= value <= self.highest

    def at(self, share: float) -> float:
        return min(self.highest, max(self.lowest, round(self.lowest + share * self.span)))
