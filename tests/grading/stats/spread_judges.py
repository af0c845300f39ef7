"""Simulated studies in which only some sets get the full panel, for the tests and `benchmarks.overlap`."""

import random
from dataclasses import replace
from itertools import combinations

import numpy as np

from grading.design.overlap import PanelSplit, drawn_for_panel
from grading.measures.answers import Mask
from grading.stats.comparisons import SystemDifference, compare
from grading.stats.contrasts import Scores, contrast
from ordering.metrics import Floats
from tests.grading.stats.simulated import Design


def dealt(sets: int, judges: int, panel: int, overlap: float, chance: random.Random) -> Mask:
    """Say who (a column) judges which set (a row), if each in turn takes all of their share."""
    layout = PanelSplit.of(sets, panel, overlap)
    share, with_panel = layout.shared_by(judges), drawn_for_panel(range(sets), layout.with_panel, chance)
    who = np.zeros((sets, judges), bool)
    places = np.arange(layout.with_panel * panel)
    who[np.tile(sorted(with_panel), panel), places // share.with_panel] = True
    alone = np.flatnonzero(~who.any(axis=1))
    who[alone, np.arange(len(alone)) // max(share.alone, 1)] = True
    return who


def everyones_marks(design: Design, rng: np.random.Generator, leanings: Floats | None = None) -> Floats:
    """Give the marks by set, judge and system, as if all judged everything."""
    who, marks = replace(design, each=design.judges).study(rng, leanings)
    return np.take_along_axis(marks, who.argsort(axis=1), axis=1)


def scores_in(who: Mask, marks: Floats) -> Scores:
    sets, judges = np.nonzero(who)
    return Scores.of(sets, judges, marks[who])


def compared(design: Design, who: Mask, marks: Floats) -> list[SystemDifference]:
    """Test each pair of systems as a report does."""
    sets, found = np.arange(design.sets), []
    for first, second in combinations(np.moveaxis(marks, 2, 0), 2):
        if design.task == "grade":
            found.append(contrast(scores_in(who, first), scores_in(who, second), sets, 1 / 12))
        else:
            margins = np.sign(first - second) if design.task == "pair" else first - second
            found.append(contrast(scores_in(who, margins), None, sets, 1))
    return [compare(pair, design.panel, span=design.systems + 1) for pair in found if pair]
