"""Write tables as LaTeX, to paste into a paper. They need only the package booktabs.

A table is never scaled, so its type stays at 8 points and its intervals at 7. One that is too wide for a
column spans the page, and one that is too wide for that is split.
"""

import functools
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ordering.output.cells import Printed, PrintedTable, print_table
from ordering.output.latex_text import escaped, stand_ins
from ordering.output.phrases import one_line, wrapped_to
from ordering.output.tables import Emphasis, Table

# In points: the narrowest column and page among the usual styles, and the space between two columns.
COLUMN, PAGE, GAP = 216, 452, 7
# A table that just misses a column gets this smaller space between its columns, and so need not span.
TIGHT_GAP = 4
SIZE, SMALL_SIZE = 8, 7
# The room for a mark after a figure, and how much wider a bold figure is.
MARK, BOLD = 5, 1.06
LINES_PER_FLOAT = 48
# The room that each attempt has, whether intervals stand under their figures, and where text wraps.
ATTEMPTS = [(COLUMN, False, 130), (COLUMN, True, 80), (PAGE, False, 190), (PAGE, True, 130), (PAGE, True, 75)]


class LaidColumn(NamedTuple):
    """A `LaidColumn` holds a column's lines of LaTeX: first for the header, and then for each cell."""

    is_text: bool
    width: float
    cells: list[list[str]]
    group: str


def table_latex(table: Table, stamp: str = "") -> str:
    """Return the table as one LaTeX float, or as several if it is large."""
    printed, floats = print_table(table), list[str]()
    for room, stacked, wrap in ATTEMPTS:
        places = range(len(printed.columns))
        columns = [_laid_column(printed, place, table.emphasis, stacked, wrap) for place in places]
        gap = TIGHT_GAP if room == COLUMN and stacked and _total_width(columns) > room else GAP
        if _total_width(columns, gap) <= room:
            break
    environment = "table" if room == COLUMN else "table*"
    for panel in _panels(columns):
        header, *rows = zip(*(column.cells for column in panel), strict=True)
        for some in _pages(rows):
            notes = [f"{table.title}, continued."] if floats else [f"{table.title}.", table.explanation]
            caption = " ".join(filter(None, [*notes, table.emphasis.legend, *printed.notes, stamp]))
            lines = [
                rf"\caption{{{escaped(caption)}}}",
                *[rf"\label{{tab:{table.key.replace('_', '-')}}}"] * (not floats),
                rf"\smallskip\fontsize{{{SIZE}}}{{{SIZE + 1.5}}}\selectfont",
                rf"\setlength\tabcolsep{{{gap / 2}pt}}",
                rf"\centerline{{\begin{{tabular}}{{@{{}}{''.join(map(_side, panel))}@{{}}}}",
                r"\toprule",
                *_group_headers(panel),
                _row(panel, header, "b"),
                r"\midrule",
                *(_row(panel, row, "t") for row in some),
                r"\bottomrule",
                r"\end{tabular}}",
            ]
            body = "\n".join(lines)
            floats.append(
                f"\\begin{{{environment}}}[htbp]\n{stand_ins(body)}{body}\n\\end{{{environment}}}\n"
            )
    return "\n".join(floats)


def _laid_column(
    table: PrintedTable, place: int, emphasis: Emphasis, stacked: bool, wrap: float
) -> LaidColumn:
    column = table.columns[place]
    has_marks = column.key in emphasis.marks
    intervals = max((_interval(row[place])[1] for row in table.rows), default=0)
    cells = []
    for number, row in enumerate(table.rows):
        mark = emphasis.marks[column.key].get(number, "") if has_marks else None
        lines, width = _figure(row[place], (number, column.key) in emphasis.bold, mark, wrap)
        interval, own = _interval(row[place])
        if interval and stacked:
            lines, width = [*lines, interval], max(width, own)
        elif interval:
            # Every interval gets the room of the widest, so that the figures before them line up.
            lines = [rf"{lines[0]} \makebox[{intervals:.0f}pt][l]{{{interval}}}"]
            width += _width(" ") + intervals
        cells.append((lines, width))
    title = one_line(column.title)
    longest_word = min(max(map(_width, title.split()), default=0), wrap)
    width = max([longest_word, *(width for _, width in cells)])
    header = [escaped(line) for line in _wrapped(title, width)]
    return LaidColumn(column.style == "text", width, [header, *(lines for lines, _ in cells)], column.group)


def _figure(cell: Printed, is_bold: bool, mark: str | None, wrap: float) -> tuple[list[str], float]:
    """Return a cell's lines of LaTeX and their width, without its interval.

    In a column with marks, a cell that has none keeps room for one, so that the digits line up.
    """
    if not cell.interval and not is_bold and mark is None:
        lines = _wrapped(cell.text, wrap)
        return [escaped(line) for line in lines], max(map(_width, lines))
    figure, width = escaped(cell.text), _width(cell.text)
    if is_bold:
        figure, width = rf"\textbf{{{figure}}}", width * BOLD
    if mark is not None:
        figure, width = rf"{figure}\makebox[{MARK}pt][r]{{{escaped(mark)}}}", width + MARK
    return [figure], width


def _interval(cell: Printed) -> tuple[str, float]:
    if not cell.interval:
        return "", 0
    ends = f"[{cell.interval.replace(' to ', ', ')}]"
    latex = rf"{{\fontsize{{{SMALL_SIZE}}}{{{SIZE}}}\selectfont{escaped(ends)}}}"
    return latex, _width(ends) * SMALL_SIZE / SIZE * 1.07


def _group_headers(panel: list[LaidColumn]) -> list[str]:
    """Return the line that names the groups of columns, and the rules under it, if there are groups."""
    if not any(column.group for column in panel):
        return []
    cells, rules, start = [], [], 1
    for name, own in _by_group(panel):
        lines = _wrapped(name, _total_width(own))
        cells.append(rf"\multicolumn{{{len(own)}}}{{c}}{{{_stack([*map(escaped, lines)], 'b', 'c')}}}")
        rules += [rf"\cmidrule(l){{{start}-{start + len(own) - 1}}}"] * bool(name)
        start += len(own)
    return [" & ".join(cells) + r" \\", "".join(rules)]


def _by_group(columns: list[LaidColumn]) -> list[tuple[str, list[LaidColumn]]]:
    return [(name, list(own)) for name, own in groupby(columns, lambda column: column.group)]


def _wrapped(text: str, room: float) -> list[str]:
    return wrapped_to(one_line(text), lambda line: _width(line) <= room)


def _width(text: str) -> float:
    """Estimate the text's width in points in Computer Modern, the widest of the usual fonts."""
    return SIZE * sum(map(_letter_width, text))


@functools.cache
def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 2.2  # It may be transliterated.
    if letter in "mwMW%+−×<" or letter.isupper():
        return 1 if letter in "MW" else 0.84
    return 0.36 if letter in "fijlrt.,:;'![]() -" else 0.55 if letter.isascii() else 0.7


def _total_width(columns: list[LaidColumn], gap: float = GAP) -> float:
    return sum(column.width + gap for column in columns) - gap


def _panels(columns: list[LaidColumn]) -> Iterator[list[LaidColumn]]:
    """Split the columns into panels that fit a page. Each repeats up to three columns that name the rows."""
    naming = min(next((place for place, each in enumerate(columns) if each.group or not each.is_text), 1), 3)
    panel = columns[:naming]
    for name, own in _by_group(columns[naming:]):
        stays_whole = name and _total_width([*columns[:naming], *own]) <= PAGE
        for some in [own] if stays_whole else [[column] for column in own]:
            if len(panel) > naming and _total_width([*panel, *some]) > PAGE:
                yield panel
                panel = columns[:naming]
            panel += some
    yield panel


def _pages(rows: list[tuple[list[str], ...]]) -> list[list[tuple[list[str], ...]]]:
    pages, lines = [list[tuple[list[str], ...]]()], 0
    for row in rows:
        height = max(map(len, row))
        if pages[-1] and lines + height > LINES_PER_FLOAT:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines += height
    return pages


def _side(column: LaidColumn) -> str:
    return "l" if column.is_text else "r"


def _row(columns: list[LaidColumn], cells: tuple[list[str], ...], edge: str) -> str:
    stacks = (_stack(lines, edge, _side(column)) for column, lines in zip(columns, cells, strict=True))
    return " & ".join(stacks) + r" \\" + r" \addlinespace[2pt]" * (edge == "t" and max(map(len, cells)) > 1)


def _stack(lines: list[str], edge: str, side: str) -> str:
    if len(lines) == 1:
        return lines[0]
    return rf"\begin{{tabular}}[{edge}]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"
