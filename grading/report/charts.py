"""Lay out each kind of chart. Names are wrapped or numbered, so no label shrinks or meets another."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from grading.questions import Scale
from grading.report.drawing import (
    LINE_HEIGHT,
    WIDTH,
    Box,
    Dot,
    Drawing,
    Label,
    Line,
    lines_of,
    scale_paints,
    text_width,
)
from ordering.intervals import Estimate
from ordering.metrics import Floats
from ordering.output.numbers import printed
from ordering.output.tables import Style

ROW = 21
WIDEST_NAME = 150
MOST_DOTS = 600
MOST_TICKS = 5


class Row(NamedTuple):
    """A `Row` is one line of a chart of intervals. A yardstick, such as a control, is drawn in grey."""

    name: str
    estimate: Estimate
    is_yardstick: bool = False


def _names_width(names: Sequence[str]) -> float:
    return 10 + max((text_width(line) for name in names for line in lines_of(name, WIDEST_NAME)), default=0)


def _add_row(drawing: Drawing, name: str, left: float, paint: str = "ink") -> float:
    """Add a row that starts at `left`, with its name before it, and return the y of its middle."""
    lines = lines_of(name, WIDEST_NAME)
    height = ROW + (len(lines) - 1) * LINE_HEIGHT
    for number, line in enumerate(lines):
        drawing.add(Label(left - 8, drawing.height + ROW / 2 + number * LINE_HEIGHT, line, "end", paint))
    drawing.height += height
    return drawing.height - height / 2


def stacked_bars(names: Sequence[str], counts: Floats, levels: Sequence[str]) -> Drawing:
    """Draw a bar for each row of counts, split by level, with the worst level first."""
    left, right = _names_width(names), WIDTH - 2
    # An even scale has no middle level, and so skips the neutral colour.
    places = {4: (0, 0.25, 0.75, 1)}.get(len(levels), np.linspace(0, 1, len(levels)).tolist())
    paints = [scale_paints(place) for place in places]
    drawing = _legend(levels, [fill for fill, _ in paints])
    for name, row in zip(names, counts, strict=True):
        middle, x = _add_row(drawing, name, left), left
        for share, (fill, on_fill) in zip((row / row.sum()).tolist(), paints, strict=True):
            width, text = share * (right - left), f"{share:.0%}"
            drawing.add(Box(x, middle - ROW / 2 + 2, width, ROW - 4, fill))
            if width > text_width(text) + 2:
                drawing.add(Label(x + width / 2, middle, text, "middle", on_fill))
            x += width
    return drawing


def _legend(labels: Sequence[str], fills: Sequence[str]) -> Drawing:
    drawing, x, y = Drawing(0), 2.0, 9.0
    for label, fill in zip(labels, fills, strict=True):
        lines = lines_of(label, WIDTH - 20)
        if x > 2 and x + 15 + text_width(label) > WIDTH:
            x, y = 2, y + LINE_HEIGHT + 2
        drawing.add(Box(x, y - 6, 11, 11, fill))
        drawing.add(*(Label(x + 15, y + number * LINE_HEIGHT, line) for number, line in enumerate(lines)))
        x, y = x + 22 + text_width(label), y + (len(lines) - 1) * LINE_HEIGHT
    drawing.height = y + 13
    return drawing


def intervals(
    rows: Sequence[Row], bounds: tuple[float, float], title: str, style: Style = "number"
) -> Drawing:
    """Draw a dot and its interval for each row."""
    figures = ["" if row.estimate.value is None else printed(row.estimate.value, style) for row in rows]
    left, right = _names_width([row.name for row in rows]) + 6, WIDTH - 12 - max(map(text_width, figures))
    drawing, to_x = Drawing(2), _mapping(bounds, (left, right))
    for (name, estimate, is_yardstick), figure in zip(rows, figures, strict=True):
        y = _add_row(drawing, name, left - 6, "muted" if is_yardstick else "ink")
        paint = "muted" if is_yardstick else "accent"
        if estimate.low is not None and estimate.high is not None:
            drawing.add(Line(to_x(estimate.low), y, to_x(estimate.high), y, paint, 2))
        if estimate.value is not None:
            drawing.add(Dot(to_x(estimate.value), y, 3.5, paint), Label(WIDTH - 2, y, figure, "end"))
    _add_x_axis(drawing, bounds, to_x, title, top=2, is_share=style == "share")
    return drawing


def agreement_map(names: Sequence[str], kappas: Floats) -> Drawing:
    """Draw a square for the κ of each pair of judges. The columns are numbered as the rows are."""
    names = [f"{name} ({number})" for number, name in enumerate(names, 1)]
    drawing, left = Drawing(18), _names_width(names)
    width = min((WIDTH - left) / len(names), 60)
    for row, name in enumerate(names):
        top, y = drawing.height, _add_row(drawing, name, left)
        drawing.add(Label(left + (row + 0.5) * width, 9, str(row + 1), "middle", "muted"))
        for column, kappa in enumerate(kappas[row].tolist()):
            x = left + column * width
            if math.isnan(kappa):
                drawing.add(Dot(x + width / 2, y, 1.5, "grid"))
                continue
            fill, on_fill = scale_paints((kappa + 1) / 2)
            drawing.add(Box(x + 0.5, top + 0.5, width - 1, drawing.height - top - 1, fill))
            if width > text_width("−0.00"):
                drawing.add(Label(x + width / 2, y, printed(kappa), "middle", on_fill))
    y, drawing.height = drawing.height + 14, drawing.height + 24
    drawing.add(Label(90, y, "−1", "end", "muted"), Label(256, y, "+1 (weighted κ)", "start", "muted"))
    drawing.add(*(Box(96 + step * 14, y - 5, 14, 10, scale_paints(step / 10)[0]) for step in range(11)))
    return drawing


def scatter(points: Floats, named: dict[str, tuple[float, float]], scale: Scale, x_title: str) -> Drawing:
    """Draw a faint dot for each (τ, mark) point, and the named points over them."""
    drawing, bounds = Drawing(0), (scale.lowest, scale.highest)
    drawing.write(scale.label, "muted")
    ticks = _ticks(bounds)
    left, right = 10 + max(map(text_width, ticks.values())), WIDTH - _names_width(list(named)) - 10
    top, heights = (
        drawing.height + 10,
        {name: len(lines_of(name, WIDEST_NAME)) * LINE_HEIGHT for name in named},
    )
    bottom = top + max(150, sum(heights.values()))
    to_x, to_y = _mapping((-1, 1), (left, right)), _mapping(bounds, (bottom, top))
    for tick, text in ticks.items():
        drawing.add(
            Line(left, to_y(tick), right, to_y(tick), "grid"),
            Label(left - 7, to_y(tick), text, "end", "muted"),
        )
    sample = points[np.linspace(0, len(points) - 1, min(len(points), MOST_DOTS)).astype(int)]
    drawing.add(*(Dot(to_x(tau), to_y(mark), 2, "muted", 0.25) for tau, mark in sample.tolist()))
    free, needed = top, sum(heights.values())
    for name, (tau, mark) in sorted(named.items(), key=lambda pair: -pair[1][1]):
        x, y = to_x(tau), to_y(mark)
        start = min(max(y - LINE_HEIGHT / 2, free), bottom - needed)
        drawing.add(Line(x, y, right + 12, start + LINE_HEIGHT / 2, "accent", 0.5), Dot(x, y, 3.5, "accent"))
        for number, line in enumerate(lines_of(name, WIDEST_NAME)):
            drawing.add(Label(right + 15, start + (number + 0.5) * LINE_HEIGHT, line))
        free, needed = start + heights[name], needed - heights[name]
    drawing.height = bottom + 4
    _add_x_axis(drawing, (-1, 1), to_x, x_title, top=top)
    return drawing


def _mapping(bounds: tuple[float, float], ends: tuple[float, float]) -> Callable[[float], float]:
    return lambda value: ends[0] + (value - bounds[0]) / (bounds[1] - bounds[0]) * (ends[1] - ends[0])


def _ticks(bounds: tuple[float, float], is_share: bool = False) -> dict[float, str]:
    low, high = bounds
    unit = 10.0 ** math.floor(math.log10((high - low) / MOST_TICKS))
    step = next(unit * size for size in (1, 2, 2.5, 5, 10, 20) if (high - low) / (unit * size) < MOST_TICKS)
    ticks = [
        step * number for number in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]
    return {tick: f"{tick:.0%}" if is_share else f"{tick:zg}".replace("-", "−") for tick in ticks}


def _add_x_axis(
    drawing: Drawing,
    bounds: tuple[float, float],
    to_x: Callable[[float], float],
    title: str,
    *,
    top: float,
    is_share: bool = False,
) -> None:
    """Add grid lines behind what is drawn, and ticks and a title under it."""
    bottom = drawing.height + 2
    ticks = list(_ticks(bounds, is_share).items())
    room = abs(to_x(bounds[1]) - to_x(bounds[0])) / len(ticks)
    for tick, text in ticks[:: math.ceil(max(text_width(text) for _, text in ticks) / room)]:
        drawing.shapes.insert(0, Line(to_x(tick), top, to_x(tick), bottom, "grid"))
        drawing.add(Label(to_x(tick), bottom + 9, text, "middle", "muted"))
    half = text_width(title) / 2
    middle = min(max((to_x(bounds[0]) + to_x(bounds[1])) / 2, half), WIDTH - half)
    drawing.add(Label(middle, bottom + 25, title, "middle", "muted"))
    drawing.height = bottom + 35
