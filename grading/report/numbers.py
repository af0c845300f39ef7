"""Numbers as they are printed, in tables and in sentences."""

from grading.report.structure import Style
from ordering.intervals import Estimate


def printed(value: float, style: Style = "number") -> str:
    if style == "count":
        return f"{value:,}"
    if style == "share":
        return f"{value:.0%}"
    if style == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    sign = "+" if style == "signed" and round(value, 2) else ""
    return f"{value:{sign}z.2f}".replace("-", "−")


def interval(estimate: Estimate, style: Style = "number") -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{printed(estimate.low, style)} to {printed(estimate.high, style)}"


def with_interval(estimate: Estimate) -> str:
    if estimate.value is None:
        return f"undefined ({estimate.undefined})"
    span = interval(estimate)
    return printed(estimate.value) + (f" (95% interval {span})" if span else "")
