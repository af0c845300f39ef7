"""A table of figures, from which every format is written."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ordering.intervals import Estimate

Cell = str | int | float | Estimate | None
Style = Literal["text", "count", "number", "fine", "signed", "fine signed", "share", "p"]


class Column(NamedTuple):
    """One that is not `in_print` is only in the formats that programs read.

    In LaTeX, neighbours of one `group` stand under its name.
    """

    key: str
    title: str
    style: Style = "number"
    in_print: bool = True
    group: str = ""


@dataclass(frozen=True, slots=True)
class Emphasis:
    """This has the cells that a paper sets in bold or marks, by row and column key, and what that means."""

    bold: frozenset[tuple[int, str]] = frozenset()
    marks: dict[tuple[int, str], str] = field(default_factory=dict)
    legend: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """`explanation` says in a line what the figures mean. `item_ids` ties each row to a graded item."""

    key: str
    title: str
    explanation: str
    columns: list[Column]
    rows: list[list[Cell]]
    item_ids: list[int | None] = field(default_factory=list)
    # Few readers want it, so a page folds it away.
    is_detail: bool = False
    emphasis: Emphasis = field(default_factory=Emphasis)
