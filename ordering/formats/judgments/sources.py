"""Find the tables in a file, a folder, an archive or a data frame."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ordering.columnar import Columnar, zipped
from ordering.corpus import InputError
from ordering.formats.inputs.files import AnyPath, File, Place, readable
from ordering.formats.inputs.json_values import json_values
from ordering.formats.inputs.pairs import own_name
from ordering.formats.inputs.problems import stop
from ordering.formats.inputs.walking import Walker
from ordering.formats.judgments.names import FILE_COLUMN, GRADE, STATUS_NAMES, STEM_COLUMN, USUAL_NAMES
from ordering.formats.tabular.grids import Grid, Rows, flat_grid, grids_in
from ordering.formats.tabular.layouts import known_names
from ordering.formats.tabular.mapping import last_part
from ordering.formats.tabular.records import plain_name


def name_of(source: AnyPath | Rows) -> str:
    return source.name if isinstance(source, Rows) else File.at(source).name


@contextmanager
def opened(source: AnyPath | Rows, language: str) -> Iterator[list[File] | Rows]:
    """Yield the files at a path. Any archives stay unpacked until the `with` block ends."""
    if isinstance(source, Rows):
        yield source
        return
    with TemporaryDirectory(prefix="seriatim-") as scratch:
        files = sorted(Walker(Path(scratch), stop).files(source), key=lambda file: file.name)
        yield [replace(file, language=language) for file in files]


def grids_of(files: list[File] | Rows, wanted: Collection[str], unread: list[str]) -> list[Grid]:
    """Read each table whole. Where there are several, each gains a column that says which it is.

    A header is known by its usual names, or by `wanted` ones. Of several files, those that are no tables are
    added to `unread`.
    """
    if isinstance(files, Rows):
        return [flat_grid(Place(files.name), files.values())]
    known = known_names([wanted, [GRADE], STATUS_NAMES], USUAL_NAMES.values())
    grids, namesakes = [], Counter(file.base_name for file in files)
    is_crossed = sum(count > 1 for count in namesakes.values()) > 1
    for file in files:
        grid = None
        try:
            for grid in _grids_in(file, known):
                label = (not files[1:] and grid.where.sheet) or own_name(file.name, namesakes)
                labels = {FILE_COLUMN: label} | ({STEM_COLUMN: file.stem} if is_crossed else {})
                grids.append((labels, replace(grid, rows=_as_columns(grid))))
        except InputError:
            if not files[1:] or (grid and _count_known(grid.header, known) > 1) or _is_json(file):
                raise
            unread.append(file.name)
    if len(grids) == 1:
        return [grids[0][1]]
    return [
        Grid(
            grid.where, [*grid.header, *labels], [(at, [*cells, *labels.values()]) for at, cells in grid.rows]
        )
        for labels, grid in grids
    ]


def _as_columns(grid: Grid) -> Iterable[tuple[str, list[str]]]:
    """Read the rows into columns. Each distinct text is kept once, since most cells repeat another."""
    places, all_cells, width = [], list[str](), len(grid.header)
    distinct: list[dict[str, str]] = [{} for _ in grid.header]
    for where, cells in grid.rows:
        places.append(where)
        all_cells += map(dict.setdefault, distinct, cells, cells)
    return zipped(places, Columnar(list, {at: all_cells[at::width] for at in range(width)}))


def _grids_in(file: File, known: Collection[str]) -> Iterator[Grid]:
    first_line = readable(file.head()).partition("\n")[0]
    if _is_json(file):
        yield flat_grid(Place(file.name), json_values(file, stop))
    elif first_line.startswith("<"):
        raise InputError(f"{file.name}: XML is not read. Export the judgements as CSV or JSON.")
    else:
        for grid in grids_in(file, known, stop):
            words = first_line.split() if re.fullmatch(r"[\w.]+( +[\w.]+)+\s*", first_line) else []
            is_spaced = len(grid.header) < len(words) and _count_known(words, known)
            if is_spaced and not _count_known(grid.header, known):
                raise InputError(f"{file.line(1)}: spaces separate these columns. Use commas or tabs.")
            yield grid


def _is_json(file: File) -> bool:
    return readable(file.head())[:1] in ("{", "[", "`") and file.is_json()


def _count_known(names: list[str], known: Collection[str]) -> int:
    return sum(plain_name(last_part(name)) in known for name in names)
