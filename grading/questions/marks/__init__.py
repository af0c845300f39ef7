"""This type of question is answered by marking errors in the text, each with a category and a severity."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypedDict

from grading.questions.base import (
    DeclarationBox,
    are_distinct,
    lines_in,
    meanings_in,
    number_in,
    numeral,
    on_one_line,
    plain_number,
)
from grading.questions.for_models import AnswerForm, bullets, name_among, object_with, one_of
from grading.questions.graded import Graded, PartsTable, Passage, Scale, Trait
from grading.questions.marks.quotes import place_of
from grading.questions.marks.score import ErrorScore
from grading.questions.marks.traits import NO_ERRORS, marks_of, score_from
from ordering.corpus import InputError
from ordering.output.phrases import counted, listed

if TYPE_CHECKING:
    from grading.questions.answered import Answered, OwnFigures

MOST_CATEGORIES, MOST_SEVERITIES, MOST_MARKS, HEAVIEST_WEIGHT = 20, 5, 200, 1000
MOST_NAMED_CATEGORIES = 8
USUAL_SEVERITIES = {"minor": 1, "major": 5}
# Plans take a text's score to vary as it would on a scale that ends at so many of the heaviest marks.
PLANNED_MARKS = 3
# An empty output has no words to mark, and would otherwise score best. It weighs so many of the heaviest
# marks, as a non-translation does in MQM.
MARKS_FOR_EMPTY_OUTPUT = 5


class Mark(TypedDict):
    """A `Mark` is one error. Its offsets count code points in the text, and are None for an omission."""

    start: int | None
    end: int | None
    category: str
    severity: str


EMPTY_OUTPUT_MARK = Mark(start=None, end=None, category="(Empty output)", severity="failure")


@dataclass(frozen=True, kw_only=True)
class Marks(Graded):
    """A `Marks` question stores a list of marks, empty for “No errors”, and scores their total weight."""

    type = "marks"
    declared_by = "marks"
    title = "Marking errors in the text"
    elicitation = "Evaluation through post-editing/annotation."
    citation = "freitag2021"
    points_at_text = True
    boxes = (
        DeclarationBox("marks", "Categories of error", "lines", f"One a line, up to {MOST_CATEGORIES}."),
        DeclarationBox(
            "severities", "Severities and their weights", "lines", "Empty for minor = 1 and major = 5."
        ),
        DeclarationBox(
            "mark_meanings", "What each category means", "lines", "A line for each.", is_further=True
        ),
        DeclarationBox(
            "weights", "Other weights", "lines", "Such as Punctuation / minor = 0.1", is_further=True
        ),
    )
    parts_table = PartsTable(
        "marks",
        "Each mark on a text. An answer of “No errors” has no row here, and scores 0 in the table of grades.",
        {
            "start": "Where it starts in the item's column “written”, in Unicode code points from 0. Take "
            "that from items.json, since the CSV file may put a ' before it. It is empty where the mark says "
            "that something is missing.",
            "end": "Where it ends: written[start:end] is the marked text.",
            "marked": "The marked text.",
            "category": "The kind of error.",
            "severity": "How bad it is.",
            "weight": "What it adds to the text's score.",
        },
    )

    marks: tuple[str, ...]
    meanings: tuple[str, ...] = ()
    # These are lists, lightest first, because PostgreSQL does not keep the order of an object's keys.
    severities: tuple[tuple[str, float], ...] = field(metadata={"declared_as": dict[str, float]})
    # Each of these gives a category and a severity another weight.
    weights: tuple[tuple[str, str, float], ...] = field(
        default=(), metadata={"declared_as": dict[str, dict[str, float]]}
    )

    @classmethod
    def declared(cls, settings: Mapping[str, Any]) -> Self:
        marks, meanings = ([*map(on_one_line, settings.get(name, ()))] for name in ("marks", "meanings"))
        given = (settings.get("severities") or USUAL_SEVERITIES).items()
        severities = sorted((plain_number(weight), on_one_line(name)) for name, weight in given)
        weights = [
            (category, severity, plain_number(weight))
            for category, own in sorted(settings.get("weights", {}).items())
            for severity, weight in sorted(own.items())
        ]
        own = {"marks": marks, "meanings": meanings if any(meanings) else [], "weights": weights}
        own |= {"severities": [each[::-1] for each in severities]}
        return super().declared({**settings, **own, "better": "lower"})

    @classmethod
    def settings_in(cls, typed: Mapping[str, Any]) -> dict[str, Any]:
        marks, weights = lines_in(typed["marks"]), dict[str, dict[str, float]]()
        meanings = meanings_in(typed["mark_meanings"], len(marks))
        for name, weight in _weights_in(typed["weights"], "Punctuation / minor = 0.1").items():
            category, _, severity = name.rpartition(" / ")
            if not category:
                raise InputError(
                    "Give another weight by its category and severity, as in “Punctuation / minor = 0.1”."
                )
            weights.setdefault(category, {})[severity] = weight
        severities = _weights_in(typed["severities"], "minor = 1")
        return {"marks": marks, "meanings": meanings, "severities": severities, "weights": weights}

    def typed(self) -> dict[str, Any]:
        return {
            "marks": "\n".join(self.marks),
            "mark_meanings": "\n".join(self.meanings),
            "severities": "\n".join(f"{name} = {numeral(weight)}" for name, weight in self.severities),
            "weights": "\n".join(f"{each[0]} / {each[1]} = {numeral(each[2])}" for each in self.weights),
        }

    def declaration(self) -> dict[str, Any]:
        declared = super().declaration() | {"severities": dict(self.severities)}
        if self.weights:
            declared["weights"] = {category: {} for category, _, _ in self.weights}
            for category, severity, weight in self.weights:
                declared["weights"][category][severity] = weight
        return declared

    def for_page(self) -> dict[str, Any]:
        own = {"categories": self.marks, "meanings": self.meanings, "severities": [*dict(self.severities)]}
        return super().for_page() | own | {"most": MOST_MARKS}

    @property
    def phrases(self) -> tuple[str, ...]:
        return *super().phrases, *self.marks, *self.meanings, *dict(self.severities)

    def problem(self) -> str:
        names = [name for name, _ in self.severities]
        if len(self.marks) > MOST_CATEGORIES or len(names) > MOST_SEVERITIES:
            return f"it can have {MOST_CATEGORIES} categories and {MOST_SEVERITIES} severities at most."
        if not are_distinct([*self.marks, EMPTY_OUTPUT_MARK["category"]]) or not are_distinct(names):
            return "each category and each severity needs a name of its own."
        if self.meanings and len(self.meanings) != len(self.marks):
            return "give a meaning for each category, or for none."
        for category, severity, _ in self.weights:
            if category not in self.marks or severity not in names:
                return f"it has a weight for “{category} / {severity}”, but no such category and severity."
        weights = [*(each[1] for each in self.severities), *(each[2] for each in self.weights)]
        if not all(0 <= each <= HEAVIEST_WEIGHT for each in weights) or not self.severities[-1][1]:
            return (
                f"its weights must be from 0 to {HEAVIEST_WEIGHT:,}, and some severity must weigh more "
                "than 0."
            )
        return ""

    def read(self, sent: object) -> list[Mark] | None:
        if not isinstance(sent, list) or len(sent) > MOST_MARKS or not all(map(self._is_a_mark, sent)):
            return None
        return [
            Mark(
                start=each.get("start"),
                end=each.get("end"),
                category=each["category"],
                severity=each["severity"],
            )
            for each in sent
        ]

    def form_for_model(self) -> AnswerForm:
        severities = [*dict(self.severities)]
        advice = (
            'Give a list with an object for each error, and an empty list for no errors. Its "quote" has the '
            "words exactly as they stand in the text, or is null if something is missing. If they stand "
            'there more than once, "occurrence" says which you mean, from 1, and otherwise it is null. '
            f'Its "category" is one of these:{bullets(self.marks, self.meanings)}\n'
            f'Its "severity" is one of these:{bullets(severities)}'
        )
        place = {"quote": {"type": ["string", "null"]}, "occurrence": {"type": ["integer", "null"]}}
        mark = object_with(place | {"category": one_of(self.marks), "severity": one_of(severities)})
        return AnswerForm(advice, {"type": "array", "items": mark})

    def sent_by_model(self, given: object, text: str) -> list[dict[str, Any]] | None:
        if not isinstance(given, list) or len(given) > MOST_MARKS:
            return None
        if not all(isinstance(mark, dict) for mark in given):
            return None
        names = {"category": self.marks, "severity": [*dict(self.severities)]}
        return [
            place_of(mark, text) | {part: name_among(mark.get(part), names[part]) for part in names}
            for mark in given
        ]

    def _is_a_mark(self, sent: object) -> bool:
        if not isinstance(sent, dict):
            return False
        start, end, category, severity = (sent.get(name) for name in ("start", "end", "category", "severity"))
        has_place = type(start) is int and type(end) is int and 0 <= start < end
        is_named = all(isinstance(name, str) for name in (category, severity))
        return (has_place or start is end is None) and is_named and (category, severity) in self._weights

    @cached_property
    def _weights(self) -> dict[tuple[str, str], float]:
        usual = {(category, name): weight for category in self.marks for name, weight in self.severities}
        usual[EMPTY_OUTPUT_MARK["category"], EMPTY_OUTPUT_MARK["severity"]] = (
            MARKS_FOR_EMPTY_OUTPUT * self.severities[-1][1]
        )
        return {**usual, **{(category, name): weight for category, name, weight in self.weights}}

    def weight_of(self, mark: Mark) -> float:
        return self._weights[mark["category"], mark["severity"]]

    def number(self, value: Sequence[Mark]) -> float:
        return plain_number(round(sum(map(self.weight_of, value)), 9))

    def scale_for(self, numbers: Iterable[float] = ()) -> Scale:
        weights = [weight for _, weight in self.severities if weight]
        highest = max(PLANNED_MARKS * weights[-1], max(numbers, default=0) + weights[0])
        named: dict[str, Any] = {"key": self.key, "label": self.label, "better": self.better}
        return ErrorScore(**named, range=(0, highest), lightest=weights[0], heaviest=weights[-1])

    @property
    def _as_categories(self) -> str:
        categories = listed([f"“{each}”" for each in self.marks], most=len(self.marks))
        return f" as {categories}" * (len(self.marks) > 1)

    @property
    def _weights_in_words(self) -> str:
        weights = [f"{numeral(weight)} if {name}" for name, weight in self.severities]
        others = [f"{numeral(weight)} for {name} “{category}”" for category, name, weight in self.weights]
        return listed(weights) + f", but {listed(others, most=len(others))}" * bool(others)

    @property
    def in_brief(self) -> str:
        return (
            f"errors marked in the text{self._as_categories}; a text's score is the sum of its marks' "
            f"weights, {self._weights_in_words}; lower is better"
        )

    @property
    def how_answered(self) -> str:
        is_long = len(self.marks) > MOST_NAMED_CATEGORIES
        kinds = f" in {len(self.marks)} categories" if is_long else self._as_categories
        return (
            f"marked errors in the text{kinds}, each with a severity. An error weighs "
            f"{self._weights_in_words}. Lower scores are better: a text's score is the sum of its errors' "
            "weights, as in MQM"
        )

    @property
    def definitions(self) -> dict[str, str]:
        return {name: meaning for name, meaning in zip(self.marks, self.meanings, strict=False) if meaning}

    def in_words(self, value: Sequence[Mark]) -> str:
        if EMPTY_OUTPUT_MARK in value:
            return f"{numeral(self.number(value))}, as an empty text"
        return f"{numeral(self.number(value))}, from {counted(len(value), 'mark')}" if value else "No errors"

    def simulated(self, merit: float, text: str, chance: random.Random) -> list[Mark]:
        words = list(re.finditer(r"\S+", text))
        places = chance.sample(words, min(len(words), max(0, round(PLANNED_MARKS * (1 - merit)))))
        kinds = ((chance.choice(self.marks), chance.choice(self.severities)[0]) for _ in places)
        return [
            Mark(start=word.start(), end=word.end(), category=category, severity=severity)
            for word, (category, severity) in zip(places, kinds, strict=True)
        ]

    def placed_on(self, text: str, value: Sequence[Mark]) -> Sequence[Mark]:
        if not text:
            return [EMPTY_OUTPUT_MARK]
        if EMPTY_OUTPUT_MARK in value or any((mark["end"] or 0) > len(text) for mark in value):
            raise InputError("A mark lies outside its text.")
        return value

    @property
    def on_empty_outputs(self) -> str:
        return (
            f"On {self.label}, each scores {numeral(self.weight_of(EMPTY_OUTPUT_MARK))}, since it has no "
            "words to mark."
        )

    def is_for_empty_output(self, value: Sequence[Mark]) -> bool:
        return EMPTY_OUTPUT_MARK in value

    def passages(self, value: Sequence[Mark]) -> list[Passage]:
        return [
            Passage(each["start"], each["end"], f"{each['category']}, {each['severity']}")
            for each in value
            if each != EMPTY_OUTPUT_MARK
        ]

    def parts(self, value: Sequence[Mark], text: str) -> Iterator[dict[str, Any]]:
        for mark in value:
            yield {
                **mark,
                "marked": text[mark["start"] or 0 : mark["end"] or 0],
                "weight": self.weight_of(mark),
            }

    @property
    def further_columns(self) -> dict[str, str]:
        return {f"{self.key}.marks": f"The marks whose weights add up to {self.key}, as JSON."}

    def cells(self, value: Sequence[Mark]) -> dict[str, Any]:
        marks = json.dumps(self.read(value), ensure_ascii=False)
        return {self.key: self.number(value), f"{self.key}.marks": marks}

    def from_cells(self, row: Mapping[str, str]) -> list[Mark] | None:
        if not row[self.key]:
            return None
        marks = self.read(json.loads(row.get(f"{self.key}.marks", "")))
        if marks is None or self.number(marks) != number_in(row[self.key]):
            raise ValueError
        return marks

    def traits(self, value: Sequence[Mark]) -> Mapping[Trait, float]:
        amounts: dict[Trait, float] = defaultdict(float)
        for mark in value:
            amounts[score_from(mark["category"])] += self.weight_of(mark)
            amounts[marks_of(mark["category"], mark["severity"])] += 1
        return amounts or {NO_ERRORS: 1}

    def figures(self, answered: "Answered") -> "OwnFigures":
        from grading.questions.marks.figures import Marking

        has_empty = any(EMPTY_OUTPUT_MARK in value for value in answered.values)
        weights = {
            kind: weight for kind, weight in self._weights.items() if has_empty or kind[0] in self.marks
        }
        return Marking(self.key, self.label, weights, answered, self.is_for_empty_output).figures()


def _weights_in(typed: str, example: str) -> dict[str, float]:
    lines = [line.rpartition("=") for line in lines_in(typed)]
    weights = {name.strip(): number for name, _, text in lines if (number := number_in(text)) is not None}
    if len(weights) < len(lines) or "" in weights:
        raise InputError(f"Give each weight once, on a line of its own, such as “{example}”.")
    return weights
