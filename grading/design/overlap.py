"""Choose the summaries that get the full panel of judges, and share the work when the rest get one."""

import math
import random
from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple, Self, TypeVar

Key = TypeVar("Key")

LEAST_OVERLAP = 0.01


class Share(NamedTuple):
    """A `Share` has the most blocks of each sort that one judge takes, and how many judges that needs."""

    with_panel: int
    alone: int
    judges: int


class PanelSplit(NamedTuple):
    """A `PanelSplit` says how many blocks get a panel of `panel` judges, and how many get one judge."""

    with_panel: int
    alone: int
    panel: int

    @classmethod
    def of(cls, blocks: int, panel: int, overlap: float) -> Self:
        with_panel = panel_count(blocks, overlap) if panel > 1 else blocks
        return cls(with_panel, blocks - with_panel, panel)

    @property
    def places(self) -> int:
        return self.with_panel * self.panel + self.alone

    @property
    def effective_judges(self) -> float:
        """Return the number of judges on every summary that would leave a system's mean as noisy."""
        if not self.alone:
            return self.panel
        return (self.with_panel + self.alone) / (self.with_panel / self.panel + self.alone)

    def shared_by(self, judges: int) -> Share:
        """Give each of these judges an equal part of both sorts of block."""
        return Share(math.ceil(self.with_panel * self.panel / judges), math.ceil(self.alone / judges), judges)

    def share(self, quota: int | None) -> Share:
        """Share the work among the fewest judges whose equal parts fit the quota."""
        if quota == 1:
            return Share(1, 1, self.places)
        fewest = max(self.panel, math.ceil(self.places / quota) if quota else 1)
        shares = map(self.shared_by, count(fewest))
        return next(share for share in shares if not quota or share.with_panel + share.alone <= quota)


def panel_count(summaries: int, overlap: float) -> int:
    """Count the summaries that get the full panel, rounding up."""
    return math.ceil(round(summaries * overlap, 9))


def drawn_for_panel(summaries: Sequence[Key], wanted: int, chance: random.Random) -> set[Key]:
    """Draw one summary from each of `wanted` equal stretches.

    Taking every nth would fall in step with the Williams square, and give some systems the best positions.
    """
    wanted = min(wanted, len(summaries))
    edges = [step * len(summaries) // wanted for step in range(wanted + 1)] if wanted > 0 else []
    return {summaries[chance.randrange(start, end)] for start, end in pairwise(edges)}
