"""These classes say what every kind of task must be able to do."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from grading.formatted import Formatted, written
from grading.kinds.letters import lettered
from grading.questions import Question
from grading.questions.for_models import AnswerForm
from grading.questions.graded import is_unscaled
from grading.questions.ready import COMPARISON
from grading.terms import EMPTY_OUTPUT, Judgement
from ordering.columnar import column, records_like
from ordering.corpus import InputError

if TYPE_CHECKING:
    from grading.measures.measure import Measure
    from grading.stats.power import Deviations

Json = dict[str, Any]


class Text(NamedTuple):
    """A `Text` holds as much of an item as is needed to hand out work."""

    id: int
    sentences: list[str]
    order: list[int] | None
    random_control: bool
    human_control: bool
    under_test: bool
    formatted: Formatted | None = None

    @property
    def written(self) -> str:
        return written(self.sentences, self.formatted)

    @property
    def is_empty(self) -> bool:
        return self.sentences == EMPTY_OUTPUT


class Screen(NamedTuple):
    """A `Screen` says what a task shows. Its fields are those of the model `Task`, which explains them."""

    kind: str
    item_id: int | None = None
    compared: Sequence[int] = ()
    question: str = ""
    shown: Sequence[int] = ()
    repeat: bool = False


@dataclass(frozen=True)
class Sitting:
    """A `Sitting` is one person's turn at a block."""

    question_keys: Sequence[str]
    texts: list[Text]
    # The block's rank, and how many people were handed it before.
    rank: int
    seat: int
    seed: tuple[object, ...]

    @property
    def row(self) -> int:
        """Return the row of a balanced design. Each further judge of a block, or block, gets the next row."""
        return self.rank + self.seat


@dataclass(frozen=True)
class StudySize:
    """A `StudySize` holds what a study's power depends on."""

    sets: int
    summaries_per_set: float
    judges_per_summary: float
    systems: int
    judges: int
    sampled: bool
    deviations: "Deviations | None" = None


class Export(NamedTuple):
    """An `Export` describes the raw table that holds a kind's judgements.

    In `columns`, the word `questions` stands for the keys of all the questions.
    """

    name: str
    description: str
    columns: str
    # What the names of the columns about each text of a row begin with.
    sides: tuple[str, ...] = ("",)


MEANS = "Average each system's values within each set and summary, and then over the summaries."


class TableCell(NamedTuple):
    """A `TableCell` holds what one judge gave one text. The cells of one `screen` follow each other."""

    judge: int
    item: int
    screen: int
    values: Mapping[str, Any]
    repeat: bool
    comment: str
    where: str


class Simulator(NamedTuple):
    """A `Simulator` is a made-up participant who likes a summary's stored order best, and errs by `noise`."""

    chance: random.Random
    noise: float

    def feels(self, text: Text) -> float:
        """Give the text a quality from about -1 to 1."""
        if text.order:
            pairs = [one < other for place, one in enumerate(text.order) for other in text.order[place + 1 :]]
            quality = 2 * sum(pairs) / len(pairs) - 1
        elif text.is_empty:
            quality = -1
        else:
            quality = 0 if text.random_control else random.Random(text.sentences[0]).uniform(0.3, 1)
        return self.chance.gauss(quality, self.noise)


class TaskKind(ABC):
    name: str
    # What one of its answers is called.
    answer_noun: str
    # Whether an assignment is unfinished without it.
    fills_place = True

    @abstractmethod
    def screens(self, sitting: Sitting) -> list[Screen]:
        """Lay out the screens of a new assignment."""

    @abstractmethod
    def payload(self, screen: Screen, texts: Sequence[Text]) -> Json:
        """Return what the page is sent of the screen's items. Nothing in it may tell who made them."""

    @abstractmethod
    def read(self, screen: Screen, sent: Json, questions: Sequence[Question]) -> Json:
        """Return the fields of the `Answer`. Raise `InputError` unless the screen is answered whole."""

    @abstractmethod
    def as_sent(self, screen: Screen, stored: Json, questions: Sequence[Question]) -> Json:
        """Turn the fields of an `Answer` back into what the page sent. Those of a skip are empty."""

    @abstractmethod
    def simulated(
        self, screen: Screen, texts: Sequence[Text], questions: Sequence[Question], who: Simulator
    ) -> Json:
        """Make up what a page could send."""

    def asked_on(self, screen: Screen, questions: Sequence[Question]) -> list[Question]:
        """List the questions that a screen asks."""
        return [each for each in questions if screen.question in ("", each.key)]

    def screens_for_model(self, sitting: Sitting) -> list[Screen]:
        return self.screens(sitting)

    def material_for_model(self, screen: Screen, texts: Sequence[Text]) -> Json:
        """Return what a model reads of the screen's items. Nothing in it may tell who made them."""
        return {"texts": lettered([text.written for text in texts])}

    @abstractmethod
    def form_for_model(self, screen: Screen, question: Question) -> AnswerForm:
        """Say how a model must answer one of the screen's questions."""

    @abstractmethod
    def sent_by_model(
        self, screen: Screen, given: Json, texts: Sequence[Text], questions: Sequence[Question]
    ) -> Json:
        """Turn a model's answers, by question key, into what a page would send, which `read` then checks."""


class JudgingKind(TaskKind):
    """A `JudgingKind` is a way to judge a block's texts. An answer has a value for each question asked.

    The defaults are those of a kind that compares several texts on a screen.
    """

    # A researcher chooses the kind by this.
    title: str
    # On the Questions page, this completes the sentence “Judges …”.
    lead: str
    # A draft counts its screens by this word.
    screen_noun: str
    export: Export
    # Where a row of `export` is not about one system, this table has the same answers by system.
    by_system: Export | None = None
    # What a table from elsewhere is said to hold, if it is of this kind.
    in_tables: str
    usual_questions: tuple[Question, ...] = (COMPARISON,)
    # Whether each text is judged alone, on its questions' own scales. It can then be repeated or repaired.
    judges_alone = False
    # Whether a screen can be sent just as it was first shown.
    starts_answered = False
    # Whether a table of its answers names the better text, and so has no scale that could run either way.
    is_picked = False
    # Whether the controls get a screen of their own, and so are no part of a block's size.
    keeps_controls_apart = False
    # A sentence for Methods, where a model gets other screens than a person.
    how_models_are_asked = ""

    @abstractmethod
    def measure_class(self) -> "type[Measure]":
        """Import the class that makes figures of one question's answers."""

    @abstractmethod
    def merits(self, value: Any, question: Question) -> Sequence[float]:
        """Turn one value into a merit for each text on its screen. A higher merit is better."""

    @abstractmethod
    def in_words(self, value: Any, question: Question, place: int) -> str:
        """Say what one value means for the text in this place on its screen, for a researcher to read."""

    @abstractmethod
    def screen_count(self, items: int, questions: int) -> int:
        """Count the screens that a judge answers in a block of this size."""

    @abstractmethod
    def readings(self, items: int, questions: int) -> float:
        """Guess how many times a judge reads a text in a block of this size."""

    @abstractmethod
    def detectable(self, primary: Question, size: StudySize, items: int) -> str | None:
        """Put in words the least difference that a study could show.

        Return None if the study is too small.
        """

    @abstractmethod
    def practice_phrases(self, *, suggests_answers: bool) -> list[str]:
        """List the phrases that this kind's practice round shows."""

    @abstractmethod
    def exported(self, answers: Iterable[Json], items: Mapping[int, Json]) -> Iterator[Json]:
        """Turn records of answers into the rows of `export`. `items` has the texts that still stand."""

    @abstractmethod
    def judgements(self, cells: Sequence[TableCell]) -> Sequence[Judgement]:
        """Put a table's cells back together as the answers that judges gave."""

    @abstractmethod
    def outline(self, question: Question) -> str:
        """Say in brief what a question's values in `export` are."""

    def rows_by_system(self, exported: Iterable[Json], keys: Sequence[str]) -> Iterator[Json]:
        """Turn the rows of `export` into those of `by_system`."""
        return iter(())

    def outlined(self, key: str, outline: str) -> Question | None:
        """Make the question that has this `outline`, or return None if it is not of this kind."""
        question = Question(key=key, label=key)
        return question if outline == self.outline(question) else None

    def fitted(self, question: Question) -> Question:
        """Make a question that was written for another kind of task fit for this one."""
        return question

    def problem_with(self, question: Question) -> str:
        """Say why this kind cannot ask the question, or nothing if it can."""
        if is_unscaled(question):
            return (
                f"it is answered by {question.title.lower()}, which needs judges who grade one text at "
                "a time."
            )
        return ""

    def is_about_order(self, primary: Question) -> bool:
        """Tell whether the first question is the one that the instructions and the practice are for."""
        return self.is_worded_as_usual(primary) if primary.about_order is None else primary.about_order

    def is_worded_as_usual(self, primary: Question) -> bool:
        return primary.prompt == self.usual_questions[0].prompt

    def chance_if_untouched(self, value: Any) -> float | None:
        """Return the chance of being right by luck, if `value` is the answer that a screen starts with."""
        return None

    def in_log(self, value: Any, item_ids: Sequence[int]) -> Any:
        """Return a value as the raw table of all answers has it."""
        return value


def sent_order(sent: Json, size: int, noun: str) -> list[int]:
    """Return the positions that a page sent as its `order`, and check that each is there once."""
    order = sent.get("order")
    is_a_list = isinstance(order, list) and all(type(each) is int for each in order)
    if not is_a_list or sorted(order or ()) != list(range(size)):
        raise InputError(f"The order must hold each {noun} once.")
    return list(order or ())


def sent_by_key(sent: Json, name: str) -> Json:
    """Return the answers that a page sends under this name, by their questions' keys."""
    return answers if isinstance(answers := sent.get(name), dict) else {}


def for_each_system(records: Iterable[Json]) -> Iterator[Json]:
    return (record | {"system": system} for record in records for system in record["systems"] or [""])


def judgements_from(cells: Sequence[TableCell], items: Sequence[Sequence[int]]) -> Sequence[Judgement]:
    """Make a judgement of each cell, with the matching entry of `items` as the texts on its screen."""
    alike = {name: column(cells, name) for name in ("judge", "values", "repeat", "comment")}
    return records_like(Judgement(0, (), {}), items=items, **alike)
