"""These classes hold what a type of question makes its own figures from, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordering.intervals import Estimate
from ordering.metrics import Floats, Ints
from ordering.output.tables import Column, Table

# A report's tables name each row's system in this column.
SYSTEM = Column("system", "System", "text")


@dataclass(frozen=True)
class Answered:
    """An `Answered` holds people's answers to one question about the texts under test."""

    # These two have an entry for each answer.
    values: Sequence[Any]
    items: Ints
    # These two have one for each item. A text that is not on record is empty.
    item_sets: Ints
    texts: Sequence[str]
    # For each system, best first, this says which answers are about its texts.
    systems: dict[str, NDArray[np.bool_]]
    # This averages a number for each answer as the report averages grades, over the answers that are given.
    mean: Callable[[NDArray[np.bool_], Floats], Estimate]
    # This ends “Means over …”, as in “sets, with 95% intervals for these 3 judges”.
    basis: str


@dataclass(frozen=True)
class OwnFigures:
    """An `OwnFigures` holds what a report says of one question, beyond its means and tests."""

    by_system: list[Table] = field(default_factory=list)
    on_agreement: list[Table] = field(default_factory=list)
    # The coefficients of agreement, by their names in JSON, and a phrase that gives the main one.
    coefficients: dict[str, Estimate] = field(default_factory=dict)
    agreement: str = ""
