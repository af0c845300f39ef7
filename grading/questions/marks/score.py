"""The sums of marks' weights lie on this scale, which has no upper end."""

from dataclasses import dataclass
from math import ulp

from grading.questions.base import numeral
from grading.questions.slider import Slider


@dataclass(frozen=True, kw_only=True)
class ErrorScore(Slider):
    """An `ErrorScore` is a scale from 0 upwards.

    `lightest` and `heaviest` are the least and the greatest weight among the severities that weigh anything.
    """

    is_open = True

    lightest: float
    heaviest: float

    @property
    def step(self) -> float:
        return self.lightest

    @property
    def bands(self) -> dict[float, str]:
        once, twice = numeral(self.heaviest), numeral(2 * self.heaviest)
        return {
            0: "0",
            ulp(0): f"Under {once}",
            self.heaviest: f"{once} to under {twice}",
            2 * self.heaviest: f"{twice} or more",
        }

    @property
    def outline(self) -> str:
        return "0 or more"

    def has(self, value: float) -> bool:
        return value >= 0
