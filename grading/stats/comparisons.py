"""Compute intervals and tests for contrasts. The design says which judges they hold for."""

import math
from dataclasses import dataclass
from enum import Enum

from grading.stats.contrasts import Contrast
from grading.stats.sampling import Spread
from ordering.intervals import Estimate, bounded_interval, t_quantile
from ordering.significance import FEWEST_SETS, two_sided_p

# So few cannot say much about judges at large, so a panel that was chosen is taken for what it is.
LARGEST_FIXED_PANEL = 5


class Panel(Enum):
    """A `Panel` says whom a result holds for: the judges who took part, or judges like them."""

    FIXED = "these judges"
    SAMPLED = "other judges"

    @classmethod
    def of(cls, judges: int, *, sampled: bool = False) -> "Panel":
        return cls.SAMPLED if judges > (1 if sampled else LARGEST_FIXED_PANEL) else cls.FIXED

    def spread(self, by_set: Spread, crossed: Spread) -> Spread:
        """Choose this panel's spread. A figure that rests on one judge can hold only for that judge."""
        return by_set if self == Panel.FIXED or math.isnan(crossed.variance) else crossed


@dataclass(frozen=True, slots=True)
class SystemDifference:
    """A `SystemDifference` holds the outcome of a test. If none could be made, `untested` says why."""

    estimate: Estimate
    spread: Spread
    p: float | None = None
    untested: str | None = None


def mean_estimate(mean: Contrast, panel: Panel, bounds: tuple[float, float]) -> Estimate:
    spread = panel.spread(mean.by_set, mean.crossed)
    if math.isnan(spread.variance):
        return Estimate(mean.value)
    return bounded_interval(mean.value, *spread, bounds)


def interval_around(value: float, spread: Spread, span: float = math.inf) -> Estimate:
    """Put Student's interval around the value, and keep it within `span` of zero."""
    if math.isnan(spread.variance):
        return Estimate(value)
    reach = t_quantile(spread.degrees) * math.sqrt(spread.variance)
    return Estimate(value, max(value - reach, -span), min(value + reach, span))


def compare(difference: Contrast, panel: Panel, span: float) -> SystemDifference:
    """Run a two-sided t test. `span` is the largest difference that there could be."""
    spread = panel.spread(difference.by_set, difference.crossed)
    estimate = interval_around(difference.value, spread, span)
    if difference.sets < FEWEST_SETS:
        return SystemDifference(estimate, spread, untested=f"fewer than {FEWEST_SETS} sets")
    if panel == Panel.SAMPLED and math.isnan(difference.crossed.variance):
        return SystemDifference(estimate, spread, untested="only one judge")
    return SystemDifference(
        estimate, spread, two_sided_p(difference.value / math.sqrt(spread.variance), spread.degrees)
    )
