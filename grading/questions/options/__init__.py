"""This type of question is answered by choosing one or several options, which have no order."""

import json
import random
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from grading.questions.base import DeclarationBox, are_distinct, lines_in, on_one_line
from grading.questions.for_models import AnswerForm, bullets, name_among, one_of
from grading.questions.graded import Graded, Instrument, Trait
from ordering.output.phrases import listed

if TYPE_CHECKING:
    from grading.questions.answered import Answered, OwnFigures

FEWEST_OPTIONS, MOST_OPTIONS = 2, 20


@dataclass(frozen=True, kw_only=True)
class Options(Graded):
    """An `Options` question stores the chosen option or, with `several`, a list in its own order."""

    type = "options"
    declared_by = "options"
    title = "Choosing among options that have no order"
    elicitation = "Output classification or labelling."
    has_number = False
    boxes = (
        DeclarationBox("options", "Options", "lines", f"One a line, {FEWEST_OPTIONS} to {MOST_OPTIONS}."),
        DeclarationBox(
            "several", "Several may be chosen", "tick", "One is needed, so offer an option such as “None”."
        ),
    )

    options: tuple[str, ...]
    several: bool = False

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        return super().declared({**settings, "options": [*map(on_one_line, settings["options"])]})

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        return {"options": lines_in(typed["options"]), "several": typed["several"]}

    def typed(self) -> dict[str, Any]:
        return {"options": "\n".join(self.options), "several": self.several}

    def for_page(self) -> dict[str, Any]:
        return super().for_page() | {"options": self.options, "several": self.several}

    @property
    def phrases(self) -> tuple[str, ...]:
        return *super().phrases, *self.options

    def problem(self) -> str:
        if not FEWEST_OPTIONS <= len(self.options) <= MOST_OPTIONS:
            return f"it needs {FEWEST_OPTIONS} to {MOST_OPTIONS} options, and has {len(self.options)}."
        return "" if are_distinct(self.options) else "each option needs a name of its own."

    def read(self, sent: object) -> str | list[str] | None:
        if not self.several:
            return next((option for option in self.options if option == sent), None)
        chosen = [option for option in self.options if isinstance(sent, list) and option in sent]
        return chosen if isinstance(sent, list) and 0 < len(chosen) == len(sent) else None

    def form_for_model(self) -> AnswerForm:
        if not self.several:
            return AnswerForm(f"Give one of these:{bullets(self.options)}", one_of(self.options))
        schema = {
            "type": "array",
            "items": one_of(self.options),
            "minItems": 1,
            "maxItems": len(self.options),
        }
        return AnswerForm(f"Give a list of all that apply, and at least one:{bullets(self.options)}", schema)

    def sent_by_model(self, given: object, text: str) -> object:
        if isinstance(given, list):
            return [name_among(each, self.options) for each in given]
        return name_among(given, self.options)

    def chosen_in(self, value: Any) -> list[str]:
        return list(value) if self.several else [value]

    @property
    def in_brief(self) -> str:
        options = listed([f"“{each}”" for each in self.options], most=MOST_OPTIONS)
        return f"{'one or more' if self.several else 'one'} of {options}"

    @property
    def how_answered(self) -> str:
        return f"chose {self.in_brief}"

    def instrument(self, *, is_from_here: bool) -> Instrument:
        control = "Check-boxes." if self.several else "Multiple-choice options."
        return Instrument(f"{len(self.options)}.", f"{'; '.join(self.options)}.", control * is_from_here)

    def in_words(self, value: Any) -> str:
        return "; ".join(self.chosen_in(value))

    def simulated(self, merit: float, text: str, chance: random.Random) -> Any:
        option = self.options[0] if chance.random() < merit else chance.choice(self.options)
        return [option] if self.several else option

    def from_cells(self, row: Mapping[str, str]) -> Any:
        cell = row[self.key]
        value = self.read(json.loads(cell) if self.several and cell else cell)
        if cell and value is None:
            raise ValueError
        return value

    def traits(self, value: Any) -> Mapping[Trait, float]:
        return {_chosen(option): 1 for option in self.chosen_in(value)}

    def figures(self, answered: "Answered") -> "OwnFigures":
        from grading.questions.options.figures import figures_of

        return figures_of(
            self.key,
            self.label,
            {option: _chosen(option) for option in self.options},
            [*map(self.chosen_in, answered.values)],
            answered,
            several=self.several,
        )


def _chosen(option: str) -> Trait:
    return Trait(f"Share of “{option}”", "share")
