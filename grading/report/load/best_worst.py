"""Tables from elsewhere in which a row names three systems or more, and the best and the worst of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grading.kinds.best_worst import ENDS, SMALLEST_GROUP, BestWorst
from grading.report.load.exports import JudgedTable
from grading.report.load.scales import LABELS
from ordering.corpus import InputError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import fill_table
from ordering.formats.judgments.names import GRADE
from ordering.formats.tabular.grids import Grid
from ordering.formats.tabular.mapping import Field, Roles, matching

SYSTEM_COLUMN = re.compile(r"(system|model)[ _]?(\d+|[a-e])", re.IGNORECASE)


def read_best_worst(table: JudgedTable, grids: list[Grid], mapping: Roles) -> bool:
    """Fill the table if it is of this sort. Each system gets a column of marks, which is read like grades."""
    header = grids[0].header if grids else []
    usual = {"system": [*filter(SYSTEM_COLUMN.fullmatch, header)], **{end: [end] for end in ENDS}}
    systems, best, worst = (
        [name for wanted in mapping.get(role, names) for name in matching(wanted, header)]
        for role, names in usual.items()
    )
    if len(systems) < SMALLEST_GROUP or len(best) != 1 or len(worst) != 1:
        return False
    ends, marks = [*best, *worst], [f"mark of {name}" for name in systems]
    if odd := [grid for grid in grids if not {*systems, *ends} <= {*grid.header}]:
        raise InputError(f"{odd[0].where}: this table lacks columns that the first one has.")
    marked = [
        Grid(grid.where, [*(name for name in grid.header if name not in ends), *marks], rows)
        for grid in grids
        if (rows := list(_marked(grid, systems, ends)))
    ]
    others = {role: names for role, names in mapping.items() if role not in ENDS}
    try:
        fill_table(table, marked, {**others, "system": systems, GRADE: marks}, LABELS)
    finally:
        table.fields = [each for each in table.fields if each.name not in marks] + [*map(Field, ends, ENDS)]
    table.holds = BestWorst.in_tables
    table.rows = [replace(row, screen=str(row.row)) for row in table.rows]
    return True


def _marked(grid: Grid, systems: Sequence[str], ends: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    for where, cells in grid.rows:
        row = {name: cell.strip() for name, cell in zip(grid.header, cells, strict=True)}
        shown, (best, worst) = [row[name] for name in systems], (row[name] for name in ends)
        named = [name for name in shown if name]
        if (best or worst) and (best == worst or not {best, worst} <= {*named} or len({*named}) < len(named)):
            raise InputError(
                f"{where}: a row names each of its systems once, and two of them as the best and the worst. "
                f"These are {quoted(best)} and {quoted(worst)}."
            )
        marks = [str((name == best) - (name == worst)) if name and best else "" for name in shown]
        yield (
            where,
            [*(cell for name, cell in zip(grid.header, cells, strict=True) if name not in ends), *marks],
        )
