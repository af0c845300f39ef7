"""Word what a report must say when some summaries had a panel of judges, and the rest had one."""

import numpy as np

from grading.measures.measure import Measure
from grading.stats.comparisons import Panel
from ordering.output.phrases import counted, plural

# A judge outweighs the others who has this many times an equal part of the results.
HEAVY = 1.4


def is_by_design(measure: Measure) -> bool:
    """Tell whether the study gave some of its summaries one judge and others more."""
    design = measure.data.design
    has_panel = design is not None and design.judges_per_summary > 1
    return has_panel and any(summary.one_judge for summary in measure.data.summaries)


def is_mostly_alone(measure: Measure) -> bool:
    """Tell whether two judges met on some of what was judged, but on less than half of it."""
    sizes = measure.units().sizes
    return bool(0 < (sizes > 1).sum() < (sizes == 1).sum())


def has_partial_agreement(measure: Measure) -> bool:
    """Tell whether agreement rests on so small a part of the answers that a reader must be told."""
    return is_mostly_alone(measure) or (is_by_design(measure) and measure.units().shared > 0)


def agreement_basis(measure: Measure) -> str:
    """Name what agreement was measured on, as in “the 40 of 200 items under test that …”."""
    units = measure.units()
    judged = int(np.count_nonzero(units.sizes)) // units.copies
    sets = counted(len(np.unique(units.sets[units.sizes > 1])), "document set")
    shared = f"{units.shared:,} of {judged:,} {measure.unit}s under test"
    return f"the {shared} that had two judges or more (from {sets})"


def design_sentence(measure: Measure) -> str:
    """Say how judges were to be spread over the summaries, or nothing if all were to have the panel."""
    data = measure.data
    if not data.design or not is_by_design(measure):
        return ""
    judged = [data.summaries[place] for place in np.unique(data.item_summaries)]
    with_panel = sum(not summary.one_judge for summary in judged)
    everything = counted(len(judged), data.summary_noun)
    return (
        f"By design, a seeded sample of {with_panel:,} of the study's {everything} "
        f"was to have {data.design.judges_per_summary} judges each, and the rest one; each "
        f"{data.summary_noun} weighs the same in a system's mean."
    )


def heavy_judge_warnings(measure: Measure) -> list[str]:
    """Warn where a result for “these judges” is to an undue degree one judge's."""
    if not is_by_design(measure) or measure.panel != Panel.FIXED or len(measure.judges) < 2:
        return []
    data, marks = measure.data, measure.marks
    weights = np.bincount(marks.judges, 1 / np.bincount(marks.items)[marks.items], len(data.people))
    if weights.max() <= HEAVY * weights.sum() / len(measure.judges):
        return []
    return [
        f"The judges do not weigh the same: {data.people[weights.argmax()].name} makes up "
        f"{weights.max() / weights.sum():.0%} of the means, having judged more {plural(data.summary_noun)} "
        "alone. A difference may be that judge's taste: go by the p for other judges."
    ]
