"""Compute the summary page's drawings, in whole pixels. The templates turn them into SVG."""

import itertools
import math
import string
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

# summary.css lays out the headings and the sentences beside the drawing by these two.
COLUMN_WIDTH = 80
ROW_HEIGHT = 36

CURVE_BOX = (48, 12, 408, 212)  # left, top, right, bottom
CELL = 24
MOST_LABELLED_THEMES = 26


def colour(index: int, count: int) -> str:
    """Return a sentence's colour, on an evenly dark scale from blue through red to olive.

    Neighbours get similar colours, so that a shuffled order looks shuffled.
    """
    return f"oklch(0.54 0.13 {round(225 + 250 * index / max(count - 1, 1)) % 360})"


def theme_name(index: int) -> str:
    """Name a theme with letters: A to Z, and then AA, AB and so on."""
    rounds, letter = divmod(index, len(string.ascii_uppercase))
    return (theme_name(rounds - 1) if rounds else "") + string.ascii_uppercase[letter]


@dataclass(frozen=True)
class Thread:
    """A `Thread` is the line that joins one sentence's places in the orderings."""

    number: int
    colour: str
    points: list[tuple[int, int]]

    @property
    def path(self) -> str:
        curves = (
            f"C{(x0 + x1) // 2} {y0} {(x0 + x1) // 2} {y1} {x1} {y1}"
            for (x0, y0), (x1, y1) in itertools.pairwise(self.points)
        )
        return "M{} {}".format(*self.points[0]) + "".join(curves)


def braid(orders: Sequence[Sequence[int]]) -> dict[str, Any]:
    """Lay out a column for each order, and a thread that joins each sentence's places."""
    count = len(orders[0])
    threads = [Thread(index + 1, colour(index, count), []) for index in range(count)]
    for column, order in enumerate(orders):
        for row, index in enumerate(order):
            threads[index].points.append((int((column + 0.5) * COLUMN_WIDTH), int((row + 0.5) * ROW_HEIGHT)))
    return {"width": len(orders) * COLUMN_WIDTH, "height": count * ROW_HEIGHT, "threads": threads}


def energy_curve(samples: Sequence[tuple[int, float]]) -> dict[str, Any]:
    """Lay out the plot of a network's energy against its steps, on an axis that starts at 0."""
    left, top, right, bottom = CURVE_BOX
    last_step, levels = samples[-1][0], _round_levels(max(energy for _, energy in samples))
    highest = levels[-1]
    points = [
        (round(left + (right - left) * step / last_step), round(bottom - (bottom - top) * energy / highest))
        for step, energy in samples
    ]
    return {
        "line": " ".join(f"{x},{y}" for x, y in points),
        "first": points[0],
        "last": points[-1],
        "levels": [(round(bottom - (bottom - top) * level / highest), f"{level:g}") for level in levels],
        "last_step": last_step,
        "final": samples[-1][1],
    }


def _round_levels(highest: float) -> list[float]:
    """Return at most six round numbers, from 0 to one that is not below `highest`."""
    power: float = 10.0 ** math.floor(math.log10(max(highest, 0.01) / 5))
    gap = next(factor * power for factor in (1, 2, 5, 10) if 5 * factor * power >= highest)
    return [count * gap for count in range(max(math.ceil(highest / gap), 1) + 1)]


def neuron_matrix(neurons: Sequence[tuple[int, int, float]], themes: list[list[int]]) -> dict[str, Any]:
    """Lay out the neurons with themes down and positions across, as in Yue et al.'s figure 4.

    `themes` has the indices of each theme's sentences.
    """
    count = sum(map(len, themes))
    top_down = sorted(range(len(themes)), key=lambda theme: min(themes[theme]))
    cells = [
        {
            "x": position * CELL,
            "y": top_down.index(theme) * CELL,
            "output": f"{output:.2f}",
            "colour": colour(min(themes[theme]), count),
            "number": min(themes[theme]) + 1,
            "position": position + 1,
        }
        for theme, position, output in neurons
    ]
    labelled = range(len(themes) if len(themes) <= MOST_LABELLED_THEMES else 0)
    side = len(themes) * CELL
    return {
        "side": side,
        "box": f"{-CELL} {-CELL} {side + CELL + 1} {side + CELL + 1}",
        "grid": "".join(f"M0 {at}H{side}M{at} 0V{side}" for at in range(0, side + 1, CELL)),
        "labels": [(at * CELL + CELL // 2, theme_name(at), at + 1) for at in labelled],
        "cells": cells,
    }
