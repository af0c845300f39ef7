"""The layouts that other tools write, each known by the names of its columns."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ordering.formats.judgments.names import SIDE_COLUMNS
from ordering.formats.tabular.grids import Grid, flat_grid
from ordering.formats.tabular.mapping import matching

OPTION = re.compile(r"(?P<question>.+?)(?::::|\.(?!.*(?:\.|:::))|(?<=^winner)_)(?i:scale_)?(?P<label>.+)")
# As an export with numeric values has them.
QUALTRICS_STATUSES = {"1": "preview", "2": "preview", "17": "preview", "8": "spam", "9": "spam", "12": "spam"}
TICKS = {"true", "on"}
BLANKS = {"", "false"}


@dataclass(frozen=True)
class Layout:
    """A table that has all the columns in `needs`, or in `roles`, is read in this way."""

    title: str
    roles: Mapping[str, Sequence[str]] = field(default_factory=dict)
    needs: Sequence[str] = ()
    reshape: Callable[[Grid], Grid] = lambda grid: grid
    ranks: bool = False

    def fits(self, header: Sequence[str]) -> bool:
        names = [*self.needs, *(name for names in self.roles.values() for name in names)]
        return all(matching(name, header) for name in names)


def recognised(grid: Grid) -> tuple[Grid, Layout | None]:
    """Give the table with a column for each question, and its layout if that is one of those listed here."""
    grid = _options_joined(_json_spread(grid))
    layout = next((layout for layout in LAYOUTS if layout.fits(grid.header)), None)
    return (layout.reshape(grid) if layout else grid), layout


def _unranked_left_blank(grid: Grid) -> Grid:
    ranks = {place for place, name in enumerate(grid.header) if name.lower().endswith("rank")}
    rows = [
        (where, ["" if place in ranks and cell.strip() == "-1" else cell for place, cell in enumerate(cells)])
        for where, cells in grid.rows
    ]
    return Grid(grid.where, grid.header, rows)


def _statuses_in_words(grid: Grid) -> Grid:
    at = grid.header.index(matching("Status", grid.header)[0])
    rows = [
        (where, [*cells[:at], QUALTRICS_STATUSES.get(cells[at], cells[at]), *cells[at + 1 :]])
        for where, cells in grid.rows
    ]
    return Grid(grid.where, grid.header, rows)


def _json_spread(grid: Grid) -> Grid:
    if not any(cell.startswith('[{"') for _, cells in grid.rows for cell in cells):
        return grid
    rows = [(at, dict(zip(grid.header, map(_answers_in, cells), strict=True))) for at, cells in grid.rows]
    return flat_grid(grid.where, rows)


def _answers_in(cell: str) -> Any:
    """Label Studio writes `[{"rating": 4}]`, and Mechanical Turk a whole form in that way."""
    if cell.startswith('[{"'):
        with suppress(ValueError, RecursionError):
            (answers,) = json.loads(cell.replace("\xa0", " "))
            return answers["rating"] if [*answers] == ["rating"] else answers
    return cell


def _options_joined(grid: Grid) -> Grid:
    """Potato writes `fluency:::scale_4`, Mechanical Turk `Answer.fluency.4`, and an arena `winner_tie`."""
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for place, name in enumerate(grid.header):
        if (match := OPTION.fullmatch(name)) and match["question"] not in grid.header:
            groups[match["question"]][place] = match["label"]
    chosen = {
        question: labels
        for question, options in groups.items()
        if (len(options) > 1 or ":::" in grid.header[min(options)])
        and (labels := _chosen(grid, question, options))
    }
    if not chosen:
        return grid
    kept = sorted({*range(len(grid.header))} - {place for question in chosen for place in groups[question]})
    rows = [
        (at, [*(cells[place] for place in kept), *labels])
        for (at, cells), labels in zip(grid.rows, zip(*chosen.values(), strict=True), strict=True)
    ]
    return Grid(grid.where, [*(grid.header[place] for place in kept), *chosen], rows)


def _chosen(grid: Grid, question: str, options: dict[int, str]) -> Sequence[str]:
    """Give each row's option, or nothing unless the columns are the options of one question."""
    labels = []
    ticks, blanks = (TICKS | {"1"}, BLANKS | {"0"}) if question == "winner" else (TICKS, BLANKS)
    for _, cells in grid.rows:
        marked = [place for place in options if cells[place].strip().lower() not in blanks]
        if len(marked) > 1:
            return []
        label, mark = (
            (options[marked[0]], cells[marked[0]].strip().removesuffix(".0")) if marked else ("", "")
        )
        if mark.lower() not in ticks and not (label.endswith(mark) or mark.endswith(label)):
            return []
        labels.append(label)
    return labels if any(labels) else []


OUTCOMES = [{"winner": ["winner"]}, {"best": ["best"], "worst": ["worst"]}, {"winner": ["preference"]}]
LAYOUTS = [
    Layout("a Qualtrics survey", needs=["StartDate", "Status", "ResponseId"], reshape=_statuses_in_words),
    *(
        Layout(
            "WMT's rankings", {"set": [key]}, ["system1Id", "system1rank"], _unranked_left_blank, ranks=True
        )
        for key in ("srcIndex", "segmentId")
    ),
    *(
        Layout("choices between two", {"system": sides, **outcome})
        for outcome in OUTCOMES
        for sides in SIDE_COLUMNS
    ),
]
