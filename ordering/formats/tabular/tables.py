"""Read any CSV, TSV or spreadsheet as records, for a caller that knows the names of its columns."""

from collections.abc import Iterator, Sequence

from ordering.corpus import InputError
from ordering.formats.inputs.files import File
from ordering.formats.inputs.problems import OnProblem, quoted, stop
from ordering.formats.tabular.grids import grids_in
from ordering.formats.tabular.layouts import known_names
from ordering.formats.tabular.records import Record, plain_name


def read_table(file: File, needs: Sequence[Sequence[str]], on_problem: OnProblem = stop) -> Iterator[Record]:
    """Yield the rows of each sheet whose header has one of the names from each entry of `needs`."""
    refusals, has_read = [], False
    for grid in grids_in(file, known_names(needs), on_problem):
        names = list(map(plain_name, grid.header))
        if lacking := [each for each in needs if {*names}.isdisjoint(map(plain_name, each))]:
            absent = ", and no column ".join(" or ".join(map(quoted, each[:2])) for each in lacking)
            present = quoted(", ".join(grid.header), 200)
            refusals.append(f"{grid.where}: the header has no column {absent}. It has {present}.")
        else:
            yield from (Record(where, dict(zip(names, cells, strict=True))) for where, cells in grid.rows)
            has_read = True
    if not has_read:
        raise InputError(refusals[0] if refusals else f"{file.name}: the table is empty.")
