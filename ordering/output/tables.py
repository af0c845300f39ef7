"""These classes describe a table of figures, from which every format is written."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ordering.intervals import Estimate

Cell = str | int | float | Estimate | None
Style = Literal["text", "count", "number", "fine", "signed", "fine signed", "share", "p"]


class Column(NamedTuple):
    """A `Column` has a key for programs, a title for people, and a style for its figures.

    A column that is not `in_print` is only in the formats that programs read. In LaTeX, neighbours of one
    `group` stand under its name.
    """

    key: str
    title: str
    style: Style = "number"
    in_print: bool = True
    group: str = ""


@dataclass(frozen=True, slots=True)
class Emphasis:
    """An `Emphasis` lists the cells that a paper sets in bold or marks, and `legend` says what that means."""

    bold: frozenset[tuple[int, str]] = frozenset()  # each a row and a column's key
    # These go by the column's key, and then by the row.
    marks: dict[str, dict[int, str]] = field(default_factory=dict)
    legend: str = ""


class FigureLink(NamedTuple):
    """A `FigureLink` says which texts lie behind a figure. An empty field narrows nothing."""

    system: str = ""
    # A question's key.
    question: str = ""
    # The title of what is counted, such as one level of a scale or one outcome of a comparison.
    only: str = ""
    against: str = ""
    set: str = ""
    sort: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    """A `Table` holds rows of figures.

    `explanation` says in a line what the figures mean. `item_ids` ties each row to a graded item.
    """

    key: str
    title: str
    explanation: str
    columns: list[Column]
    rows: list[list[Cell]]
    item_ids: list[int | None] = field(default_factory=list)
    # Few readers want a table of details, so a page folds it away.
    is_detail: bool = False
    emphasis: Emphasis = field(default_factory=Emphasis)
    # For each row, the links of its cells by their columns' keys.
    links: list[dict[str, FigureLink]] = field(default_factory=list)
