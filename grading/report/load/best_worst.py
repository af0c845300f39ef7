"""Read tables in which a row names three systems or more, and the best and the worst of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grading.kinds.best_worst import ENDS, SMALLEST_GROUP, BestWorst
from grading.report.load.exports import JudgedTable
from grading.report.load.scales import LABELS
from ordering.corpus import InputError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.choices import places_in
from ordering.formats.judgments.grades import fill_table
from ordering.formats.judgments.names import GRADE
from ordering.formats.tabular.fields import is_prose
from ordering.formats.tabular.grids import Grid
from ordering.formats.tabular.mapping import Field, MappingError, Roles, assign, last_part, named, role_of

SYSTEM_COLUMNS = [
    re.compile(rf"(?:{words})[ _]?(?:\d+|[a-h])", re.IGNORECASE)
    for words in ("system|model", "option|choice|candidate")
]


def read_best_worst(table: JudgedTable, grids: list[Grid], mapping: Roles) -> bool:
    """Fill the table if it holds best and worst picks, and tell whether it did.

    Each system gets a column of marks, which is then read like grades.
    """
    header = grids[0].header if grids else []
    found = ([name for name in header if form.fullmatch(last_part(name))] for form in SYSTEM_COLUMNS)
    usual = {"system": next(filter(None, found), []), **{end: [end] for end in ENDS}}
    roles = assign(header, {}, mapping)
    free = [name for name in header if not role_of(name, roles)]
    roles |= assign(free, {}, {role: names for role, names in usual.items() if role not in mapping})
    systems, best, worst = (roles.get(role, []) for role in usual)
    if len(systems) < SMALLEST_GROUP or len(best) != 1 or len(worst) != 1:
        return False
    ends, marks = [*best, *worst], [f"mark of {name}" for name in systems]
    table.fields = [Field(name, role_of(name, roles)) for name in header if name]
    if odd := [grid for grid in grids if not {*systems, *ends} <= {*grid.header}]:
        raise InputError(f"{odd[0].where}: this table lacks columns that the first one has.")
    marked = [
        Grid(grid.where, [*(name for name in grid.header if name not in ends), *marks], rows)
        for grid in grids
        if (rows := list(_marked(grid, systems, ends, mapping.get("sides", ()))))
    ]
    others = {role: names for role, names in mapping.items() if role not in ENDS}
    try:
        fill_table(table, marked, {**others, "system": systems, GRADE: marks}, LABELS)
    except MappingError as error:
        if not error.proposal:
            raise
        # The user's table has no columns of marks.
        added = {role: names for role, names in error.proposal.items() if role not in ("system", GRADE)}
        raise MappingError(error.question, {**mapping, **added}) from None
    finally:
        table.fields = [each for each in table.fields if each.name not in (*marks, *ends)]
        table.fields += map(Field, ends, ENDS)
    table.holds = BestWorst.in_tables
    table.rows = [replace(row, screen=str(row.row)) for row in table.rows]
    return True


def _marked(
    grid: Grid, systems: Sequence[str], ends: Sequence[str], sides: Sequence[str]
) -> Iterator[tuple[str, list[str]]]:
    rows = [(where, row, [row[name].strip() for name in systems]) for where, row in grid.named_rows()]
    if rows and all(map(is_prose, rows[0][2])):
        raise InputError(
            f"{grid.where}: {named(systems)} hold texts. Give the role “system” to columns that name the "
            "systems which wrote them."
        )
    picks = [(where, text, shown) for where, row, shown in rows for end in ends if (text := row[end].strip())]
    places = iter(places_in(picks, systems, sides))
    for (where, row, shown), (_, cells) in zip(rows, grid.rows, strict=True):
        # A tie picks the empty name after the last.
        best, worst = ([*shown, ""][next(places)] if row[end].strip() else "" for end in ends)
        names, written = [name for name in shown if name], [row[end].strip() for end in ends]
        if any(written) and (best == worst or not (best and worst) or len({*names}) < len(names)):
            raise InputError(
                f"{where}: a row names each of its systems once, and two of them as the best and the worst. "
                f"These are {quoted(written[0])} and {quoted(written[1])}."
            )
        marks = [str((name == best) - (name == worst)) if name and best else "" for name in shown]
        yield (
            where,
            [*(cell for name, cell in zip(grid.header, cells, strict=True) if name not in ends), *marks],
        )
