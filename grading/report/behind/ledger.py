"""A ledger records every mark that a report counted, and the item that it was given to.

A build keeps its ledger, so that the texts behind a figure add up to it whatever has been answered since. It
holds no text, comment or name of a person.
"""

import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from grading.terms import Status
from ordering.metrics import Ints
from ordering.output.tables import Style

STATUSES = list(Status)


class Mean(TypedDict):
    """A `Mean` says what a mean of marks is called, how it is printed, and which way is better."""

    title: str
    style: Style
    direction: int
    counting: str


class QuestionFacts(TypedDict):
    label: str
    has_number: bool
    mean: Mean
    control_mean: Mean
    # Where texts were compared, the margins between systems are kept, and are no differences of their means.
    is_compared: bool
    # A margin is shown as the first of `shown_as`, plus the margin times the second.
    difference: Mean
    shown_as: list[float]
    # The style of each trait that some answer has, by its title.
    traits: dict[str, Style]


class LedgerFacts(TypedDict):
    # A text's owners are the systems that made it and the controls that it is. They are numbered in turn.
    systems: list[str]
    controls: list[str]
    # Each summary has its set and its name.
    summaries: list[list[str]]
    summary_noun: str
    is_simulated: bool
    # The primary question is first.
    questions: dict[str, QuestionFacts]


@dataclass(frozen=True)
class Ledger:
    """A `Ledger` holds a report's marks in arrays, with the facts that are needed to read them.

    Each array has a row for each of the fields below. The name of a question's array ends in the question's
    place, as in `marks0`.

    items: summary, row id. owned: owner, item. answers: item, answer's row id, place in `STATUSES`.
    marks: owner, item, mark. gaps: item, gap. traits: trait, item, amount.
    margins: first system, second system, summary, mean margin.
    """

    facts: LedgerFacts
    arrays: Mapping[str, NDArray[Any]]

    @classmethod
    def read(cls, content: bytes) -> Self:
        """Open a zip of what `files` gave. An array is unpacked only when it is asked for."""
        arrays = np.load(io.BytesIO(content))
        return cls(json.loads(arrays["facts.json"]), arrays)

    def files(self) -> Iterator[tuple[str, str | bytes]]:
        yield "facts.json", json.dumps(self.facts)
        for name, array in self.arrays.items():
            np.save(file := io.BytesIO(), array)
            yield f"{name}.npy", file.getvalue()

    def array(self, name: str, question: str) -> NDArray[Any]:
        return self.arrays[f"{name}{list(self.facts['questions']).index(question)}"]

    @cached_property
    def owners(self) -> list[str]:
        return self.facts["systems"] + self.facts["controls"]

    @cached_property
    def owned(self) -> Ints:
        return self.arrays["owned"]

    @cached_property
    def item_summaries(self) -> Ints:
        return np.asarray(self.arrays["items"][0])

    @cached_property
    def row_ids(self) -> list[int]:
        return list(self.arrays["items"][1].tolist())

    @cached_property
    def places(self) -> dict[int, int]:
        """Return the place of each item, by its row's id."""
        return {row_id: place for place, row_id in enumerate(self.row_ids)}

    @cached_property
    def _owners_by_item(self) -> tuple[list[int], list[int]]:
        owners, items = self.owned[:, np.argsort(self.owned[1], kind="stable")]
        return owners.tolist(), np.searchsorted(items, np.arange(len(self.item_summaries) + 1)).tolist()

    def made_by(self, item: int) -> str:
        owners, starts = self._owners_by_item
        return ", ".join(self.owners[owner] for owner in owners[starts[item] : starts[item + 1]])
