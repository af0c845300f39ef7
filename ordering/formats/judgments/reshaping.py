"""Reshape another tool's table so that it has a column for each question, with its codes in words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ordering.formats.tabular.columns import Columns
from ordering.formats.tabular.grids import Grid, flat_grid
from ordering.formats.tabular.layouts import LAYOUTS, Layout
from ordering.formats.tabular.mapping import matching
from ordering.formats.tabular.records import listed

OPTION = re.compile(r"(?P<question>.+?)(?::::|\.(?!.*(?:\.|:::))|(?<=^winner)_)(?i:scale_)?(?P<label>.+)")
TICKS = {"true", "on"}
BLANKS = {"", "false"}


def recognised(grid: Grid) -> tuple[Grid, Layout]:
    """Return the table with a column for each question, and the layout that its header shows."""
    grid = _options_joined(_json_spread(grid))
    layout = Columns(grid.where, dict.fromkeys(grid.header, ()), {}).follow(LAYOUTS["judgements"])
    by_name = {
        name: codes for wanted, codes in layout.codes.items() for name in matching(wanted, grid.header)
    }
    if by_name:
        columns = [by_name.get(name, {}) for name in grid.header]
        rows = [
            (where, [codes.get(cell.strip(), cell) for codes, cell in zip(columns, cells, strict=True)])
            for where, cells in grid.rows
        ]
        grid = Grid(grid.where, grid.header, rows)
    return grid, layout


def _json_spread(grid: Grid) -> Grid:
    columns = (cells for cells in map(grid.column, range(len(grid.header))) if "[" in "".join(cells))
    if not any(cell.startswith('[{"') for cells in columns for cell in cells):
        return grid
    rows = [(at, dict(zip(grid.header, map(_answers_in, cells), strict=True))) for at, cells in grid.rows]
    return flat_grid(grid.where, rows)


def _answers_in(cell: str) -> Any:
    """Unwrap a cell such as Label Studio's `[{"rating": 4}]`, or Mechanical Turk's whole form in JSON."""
    match listed(cell.replace("\xa0", " ")):
        case [dict(answers)]:
            return answers["rating"] if [*answers] == ["rating"] else answers
    return cell


def _options_joined(grid: Grid) -> Grid:
    """Join the columns that each tick one option of a question into one column for that question.

    Potato writes `fluency:::scale_4`, Mechanical Turk `Answer.fluency.4`, and an arena `winner_tie`.
    """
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
    """Return each row's option, or nothing unless the columns are the options of one question."""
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
