"""These classes hold what a report is made from. Summaries, systems, items and people go by place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from grading.measures.answers import Mask
from grading.questions import Question
from grading.terms import Judgement, ParticipantKind, Status
from ordering.columnar import column, filtered
from ordering.metrics import Floats, Ints

# Always in the form of `metrics.canonical`, so that identical sentences are interchangeable.
Order = list[int]
# An import keeps these fields of `StudyData`, which only its table could tell.
TABLE_FACTS = ("reading", "left_out", "sampled", "names_judges", "warnings", "part_noun")
# A report is given the answers with these statuses. It tells excluded people and models from the rest itself.
USABLE = (Status.COUNTED, Status.REPEAT, Status.EXCLUDED, Status.MODEL)
# What stands in place of a system where no text names one. Scripts look a row up by it.
ALL_ITEMS = "All items"
# Up to these numbers, a study is small enough for one file to hold its texts with its report.
FEW_TEXTS, FEW_ANSWERS = 500, 5000
# This follows a model's name in findings and tables, where people and metrics stand beside it.
MODEL_SUFFIX = f" ({ParticipantKind.MODEL})"


@dataclass(frozen=True, slots=True)
class Person:
    """A `Person` is a judge or an annotator, who may be a model.

    `shown` has what the record says that they were given: "consent", "practice" and "sources".
    """

    name: str
    excluded: bool = False
    kind: ParticipantKind = ParticipantKind.PERSON
    imported: bool = False
    shown: frozenset[str] = frozenset()
    is_worker: bool = False
    # The status in a crowd platform's list, such as “returned”, if that is why they are excluded.
    platform_status: str = ""
    # Their latest answers by status. Only a study counts them, since in a table everyone has answered.
    answers: Counter[Status] | None = field(default=None, compare=False)

    @property
    def has_answered(self) -> bool:
        return self.answers is None or bool(self.answers)

    @property
    def simulated(self) -> bool:
        return self.kind == ParticipantKind.SIMULATED

    @property
    def label(self) -> str:
        return self.name if self.kind == ParticipantKind.PERSON else f"{self.name} ({self.kind})"


class BuiltIn(NamedTuple):
    method: str
    title: str


class Reference(NamedTuple):
    annotator: int
    order: Order


class RepairedOrder(NamedTuple):
    judge: int
    item: int
    order: Order


class StoredAnswer(NamedTuple):
    """A `StoredAnswer` names an answer's row in the database, and the rows of its screen's items."""

    row_id: int
    status: Status
    item_ids: list[int]


@dataclass(slots=True)
class JudgedSummary:
    """A `JudgedSummary` groups the texts of one set that are judged together.

    They are a summary's orderings, or systems' own texts. `orders` has each system that tried to order the
    summary, with None for a failure. `size` counts its sentences, and is 0 if there is nothing to order.
    """

    set: str
    key: str
    size: int = 0
    author: Order | None = None
    references: list[Reference] = field(default_factory=list)
    orders: dict[int, Order | None] = field(default_factory=dict)
    # Models' orders go by the model's place among the people, and are never references.
    model_orders: dict[int, Order] = field(default_factory=dict)
    has_sources: bool = False
    # The design gave it one judge, and not the full panel.
    one_judge: bool = False

    @property
    def stored(self) -> Order:
        return list(range(self.size))

    @property
    def name(self) -> str:
        return f"{self.set} / {self.key}" if self.key else self.set


@dataclass(slots=True)
class JudgedItem:
    """A `JudgedItem` is one distinct text. `order` is empty unless the text is known to be an ordering."""

    summary: int
    systems: list[int] = field(default_factory=list)
    random_control: bool = False
    human_control: bool = False
    order: Order = field(default_factory=list)
    row_id: int | None = None
    own_text: bool = False
    # Judges here were shown that its systems had written nothing.
    is_empty: bool = False
    # It joined after the summary's other items had been handed out, and was judged without them.
    late: bool = False
    # It is loaded only where some answers point into it, or the study is small.
    text: str = ""


@dataclass(frozen=True, slots=True)
class Design:
    """A `Design` says how a study was run here, according to its record.

    The numbers of annotators and judges are the most that could count on one summary.
    """

    annotators_per_summary: int
    judges_per_summary: int
    study_file: str = ""
    # What participants were shown, by heading: instructions, consent, practice and so on.
    wording: dict[str, str] = field(default_factory=dict)
    # Some of that changed between one answer and another.
    reworded: bool = False
    # Some sentences were shown with a date after a word such as “Monday”.
    days_placed: bool = False
    # What judges read in place of an empty text was not the default, which asks for the worst answer.
    own_empty_notice: bool = False
    has_checks: bool = False
    # Sentences on the texts with known answers, and on how people did on them.
    checks: list[str] = field(default_factory=list)
    # Whatever else the record has for the datasheet, by name: language, payment, seed and so on.
    facts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Scorer:
    """A `Scorer` is an automatic metric, or a model whose answers to one question were imported alone."""

    name: str
    # A row for each system and a column for each summary, with NaN for no score.
    values: Floats
    # "higher" or "lower". If nobody said, higher is better for a metric, and a model follows the question.
    better: str = ""
    # The name of the question that a model answered. A metric has none.
    question: str = ""


@dataclass(frozen=True, slots=True)
class ModelRecord:
    """A `ModelRecord` says how a model was asked here. A function has no settings."""

    name: str
    settings: dict[str, Any]
    prompts: list[str]
    # What its server called it.
    versions: list[str]
    calls: int
    # Both count screens. An unanswered screen counts under the reason for its last failure.
    answered: int
    failures: Counter[str]

    @property
    def label(self) -> str:
        return self.name + MODEL_SUFFIX


@dataclass(frozen=True, kw_only=True)
class StudyData:
    """A `StudyData` holds everything that a report is made from, for a study or for a table.

    Excluded people's and models' answers are in here too, and `counts` tells them from the rest. A table's
    summaries, items and judgements are kept as columns, so use `column` to go through all of them quickly.
    """

    name: str
    questions: dict[str, Question]
    summaries: Sequence[JudgedSummary]
    systems: list[str]
    items: Sequence[JudgedItem]
    people: list[Person]
    # The name of its kind of judging.
    task: str
    judgements: Sequence[Judgement]
    # The judges' latest answers, whether or not they count. A table has none.
    stored_answers: list[StoredAnswer] = field(default_factory=list)
    scorers: list[Scorer] = field(default_factory=list)
    asked_models: list[ModelRecord] = field(default_factory=list)
    # Judges came by a crowd link, and were not chosen one by one.
    sampled: bool = False
    # False for a table that does not say who gave each answer. Its “people” only number each text's answers.
    names_judges: bool = True
    # For each question put to participants about themselves, how often each option was chosen.
    questionnaire: dict[str, Counter[str]] = field(default_factory=dict)
    # Answers by kind and status.
    tally: Counter[tuple[str, str]]
    # How many answers each participant who withdrew had given. They are not among the people.
    withdrawn: list[int] = field(default_factory=list)
    repairs: list[RepairedOrder] = field(default_factory=list)
    flagged: int = 0
    # The systems that a method here made, by name.
    built_in: dict[str, BuiltIn] = field(default_factory=dict)
    design: Design | None = None
    interim: bool = False
    # What one of a set's several groups of texts is called.
    part_noun: str = "summary"
    # How a table was read, in a line.
    reading: str = ""
    # The rows that the reader of a table left out, and what else there is to say about the data.
    left_out: str = ""
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def summary_sets(self) -> Ints:
        names = column(self.summaries, "set")
        places = {name: place for place, name in enumerate(sorted(dict.fromkeys(names)))}
        return np.fromiter(map(places.__getitem__, names), np.intp)

    @cached_property
    def annotated(self) -> Sequence[JudgedSummary]:
        """Return the summaries that anyone has ordered as an annotator."""
        return self.summaries_with("references")

    @cached_property
    def item_summaries(self) -> Ints:
        return np.fromiter(column(self.items, "summary"), np.intp)

    @cached_property
    def item_sets(self) -> Ints:
        return self.summary_sets[self.item_summaries]

    @cached_property
    def under_test(self) -> Mask:
        """Mark the items that a system made, or that are no control."""
        return (self.maker_counts > 0) | ~np.logical_or(*self.controls.values())

    @cached_property
    def maker_counts(self) -> Ints:
        """Count for each item the systems that made it."""
        return np.fromiter(map(len, column(self.items, "systems")), np.intp)

    @cached_property
    def makers(self) -> tuple[Ints, Ints]:
        """Pair each item with each system that made it, in order of item and then of system."""
        items = np.repeat(np.arange(len(self.items)), self.maker_counts)
        systems = np.fromiter(chain.from_iterable(column(self.items, "systems")), np.intp)
        return items, systems[np.argsort(items * len(self.systems) + systems, kind="stable")]

    @cached_property
    def credits(self) -> Mask:
        """Mark for each system (a row) the items that it made."""
        made = np.zeros((len(self.systems), len(self.items)), bool)
        made[self.makers[::-1]] = True
        return made

    @cached_property
    def excluded(self) -> Mask:
        return np.array([person.excluded for person in self.people], bool)

    @cached_property
    def models(self) -> Mask:
        return np.array([person.kind == ParticipantKind.MODEL for person in self.people], bool)

    @cached_property
    def counts(self) -> Mask:
        """Mark the people whose answers the results rest on."""
        return ~(self.excluded | self.models)

    @cached_property
    def controls(self) -> dict[str, Mask]:
        return {
            "Human control": np.fromiter(column(self.items, "human_control"), bool),
            "Random control": np.fromiter(column(self.items, "random_control"), bool),
        }

    def control_name(self, control: str) -> str:
        """Return a name for a kind of control that no system has."""
        return control + " (hidden)" * (control in self.systems)

    @property
    def is_small(self) -> bool:
        return len(self.items) <= FEW_TEXTS and len(self.judgements) <= FEW_ANSWERS

    def items_with(self, name: str) -> Sequence[JudgedItem]:
        """Return the items in which the field with this name is true."""
        return filtered(self.items, column(self.items, name))

    def summaries_with(self, name: str) -> Sequence[JudgedSummary]:
        """Return the summaries in which the field with this name is neither empty nor zero."""
        return filtered(self.summaries, column(self.summaries, name))

    def credited(self, items: Ints) -> tuple[Ints, Ints]:
        """Pair these items with the systems that made them. Each item goes by its place in `items`."""
        systems, sizes = self.makers[1], self.maker_counts
        starts, sizes = (sizes.cumsum() - sizes)[items], sizes[items]
        rows = np.repeat(np.arange(len(items)), sizes)
        return rows, systems[np.arange(len(rows)) + (starts - sizes.cumsum() + sizes)[rows]]

    @cached_property
    def text_noun(self) -> str:
        """Return the word for the things that were judged."""
        return "ordering" if self.items and all(item.order for item in self.items) else "text"

    @cached_property
    def summary_noun(self) -> str:
        """Return the word for a group of texts that are judged together."""
        if any(column(self.summaries, "key")) or any(column(self.summaries, "size")):
            return self.part_noun
        return "set" if self.part_noun == "summary" else self.part_noun

    @cached_property
    def set_noun(self) -> str:
        """Return the word for the units of the tests, which a table's segments can serve as."""
        has_parts = any(column(self.summaries, "key"))
        return "document set" if has_parts or self.part_noun == "summary" else self.part_noun

    def title_of(self, system: str) -> str:
        return self.built_in[system].title if system in self.built_in else system

    def key_to(self, names: Iterable[str]) -> str:
        """Spell out the short names of any built-in methods, in a sentence that begins with a space."""
        titles = [
            f"{name}: {title}" for name in names if (title := self.title_of(name)).lower() != name.lower()
        ]
        return f" {'; '.join(titles)}." if titles else ""

    def references_of(self, summary: JudgedSummary) -> list[Order]:
        return [order for annotator, order in summary.references if not self.people[annotator].excluded]
