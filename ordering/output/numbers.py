"""Format numbers for print, in tables and in sentences."""

from typing import Any

from ordering.intervals import Estimate
from ordering.output.tables import Style


def printed(value: float, style: Style = "number") -> str:
    if style == "count":
        return f"{value:,}"
    if style == "share":
        return f"{value:.0%}"
    if style == "p":
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    decimals = 3 if "fine" in style else 2
    sign = "+" if "signed" in style and round(value, decimals) else ""
    return f"{value:{sign}z.{decimals}f}".replace("-", "−")


def interval(estimate: Estimate, style: Style = "number") -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{printed(estimate.low, style)} to {printed(estimate.high, style)}"


def with_interval(estimate: Estimate, style: Style = "number") -> str:
    if estimate.value is None:
        return f"undefined ({estimate.undefined})"
    span = interval(estimate, style)
    return printed(estimate.value, style) + (f" (95% interval {span})" if span else "")


def rounded(value: Any) -> Any:
    """Round a float to ten significant digits, since later ones depend on the order of summing."""
    if not isinstance(value, float):
        return value
    return 0.0 + (float(f"{value:.10g}") if abs(value) > 1e-12 else 0)
