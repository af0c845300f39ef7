"""Tabulate how often each system's texts got each option, and how far the judges agree on them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from grading.questions.answered import SYSTEM, Answered, OwnFigures
from grading.questions.graded import Trait
from grading.stats.agreement import level_counts
from grading.stats.nominal import alpha_by_set, raw_by_set, terms_of
from ordering.intervals import Estimate
from ordering.metrics import Ints
from ordering.output.numbers import with_interval
from ordering.output.tables import Cell, Column, FigureLink, Table


def figures_of(
    key: str,
    label: str,
    options: Mapping[str, Trait],
    chosen: list[list[str]],
    answered: Answered,
    *,
    several: bool,
) -> OwnFigures:
    ticks = np.array([[option in each for option in options] for each in chosen], bool)
    alpha, raw = _agreement(np.unique(ticks, axis=0, return_inverse=True)[1].ravel(), answered)
    rows: list[list[Cell]] = [["The whole answer", alpha, raw]]
    for option, own in zip(options, ticks.T, strict=True):
        rows.append([f"“{option}”, or not", *_agreement(own.astype(np.intp), answered)])
    on_agreement = Table(
        f"agreement_on_{key}",
        f"{label}: agreement",
        "Krippendorff's nominal α is 1 for full agreement and 0 for chance. Raw agreement is how "
        "often two judges give the very same answer. They cover the texts under test with two "
        "judges or more. Intervals (95%) are by set, for these judges.",
        [Column("on", "On", "text"), Column("alpha", "Nominal α"), Column("raw", "Raw agreement", "share")],
        rows if raw.value is not None else [],
    )
    return OwnFigures(
        [_shares(key, label, options, ticks, answered, several=several)],
        [on_agreement],
        {"krippendorff_alpha_nominal": alpha, "pairwise_percent_agreement": raw},
        f"Krippendorff's nominal α was {with_interval(alpha)}" * (alpha.value is not None),
    )


def _agreement(codes: Ints, answered: Answered) -> tuple[Estimate, Estimate]:
    sets = answered.item_sets
    counts = level_counts(answered.items, codes, item_count=len(sets), level_count=int(codes.max()) + 1)
    return alpha_by_set(terms_of(counts), sets), raw_by_set(counts, sets)


def _shares(
    key: str,
    label: str,
    options: Mapping[str, Trait],
    ticks: NDArray[np.bool_],
    answered: Answered,
    *,
    several: bool,
) -> Table:
    only = {f"option_{number}": trait.title for number, trait in enumerate(options.values(), 1)}
    only |= {"system": "", "answers": ""}
    return Table(
        f"shares_of_{key}",
        f"{label}: shares",
        f"The share of a text's judges who chose each option. Means over {answered.basis}."
        + " Several could be chosen, so a row can add up to more than 100%." * several,
        [
            SYSTEM,
            *(Column(f"option_{number}", option, "share") for number, option in enumerate(options, 1)),
            Column("answers", "Answers", "count"),
        ],
        [
            [name, *(answered.mean(own, each.astype(np.float64)) for each in ticks.T), int(own.sum())]
            for name, own in answered.systems.items()
        ],
        links=[
            {column: FigureLink(name, key, title) for column, title in only.items()}
            for name in answered.systems
        ],
    )
