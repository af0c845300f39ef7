"""Mix the judges of a study in which only some summaries get the full panel.

Each judge takes an equal part of the panel's blocks and of the rest. Otherwise the first to arrive would
judge most summaries alone, and the verdict would be that one person's.
"""

import math
from collections.abc import Mapping, Sequence
from typing import TypeVar

from django.db.models import Count

from grading.design.overlap import PanelSplit, Share
from grading.models import Participant, Study

Row = TypeVar("Row")


def share_in(study: Study) -> Share | None:
    """Give one judge's share of the blocks, or None where every block gets the full panel."""
    if study.overlap == 1 or study.judges_per_summary < 2:
        return None
    sizes = dict(study.blocks.filter(kind=study.task).values_list("one_judge").annotate(Count("id")))
    layout = PanelSplit(sizes.get(False, 0), sizes.get(True, 0), study.judges_per_summary)
    return layout.share(study.quota) if layout.alone else None


def limits_of(participant: Participant) -> dict[bool, int]:
    """Give the most blocks that a judge may take, by whether they are for one judge. It may be empty."""
    # A crowd worker's quota was mixed when it was reserved, and they are paid for all of it.
    share = None if participant.hired_for else share_in(participant.study)
    return {False: share.with_panel, True: share.alone} if share else {}


def in_turns(
    free: Mapping[bool | None, Sequence[Row]], had: Mapping[bool, int], limits: Mapping[bool, int]
) -> list[Row]:
    """List the free blocks that fit a judge's limits, with each sort spread evenly over their work."""
    turns = [
        ((had[one_judge] + place) / limit, one_judge, row)
        for one_judge, limit in limits.items()
        for place, row in enumerate(free[one_judge][: max(limit - had[one_judge], 0)])
    ]
    return [row for *_, row in sorted(turns, key=lambda turn: turn[:2])]


def ring_start(study: Study, share: Share, earlier_judges: int) -> int:
    """Give the rank at which a newcomer's part of the panel's blocks begins: where the last one's ends."""
    ranks = (
        study.blocks.filter(kind=study.task, one_judge=False).order_by("rank").values_list("rank", flat=True)
    )
    return ranks[earlier_judges * share.with_panel % ranks.count()]


def mixed_for_worker(study: Study, block_ids: Sequence[int]) -> list[int]:
    """Reorder a crowd worker's candidates, so that their quota has its part of the panel's blocks.

    They come emptiest first, which alone would give the panel's blocks to the first workers.
    """
    if not share_in(study):
        return list(block_ids)
    free = study.blocks.filter(kind=study.task, places_left__gt=0)
    rows = list(free.values_list("id", "one_judge", "places_left"))
    is_alone = {block_id: one_judge for block_id, one_judge, _ in rows}
    panel_places = [left for _, one_judge, left in rows if not one_judge]
    workers_to_come = max([math.ceil(sum(left for *_, left in rows) / (study.quota or 1)), *panel_places, 1])
    judged = [block_id for block_id in block_ids if block_id in is_alone]
    with_panel = [block_id for block_id in judged if not is_alone[block_id]]
    part = math.ceil(sum(panel_places) / workers_to_come)
    in_turn = iter([*with_panel[:part], *filter(is_alone.get, judged), *with_panel[part:]])
    return [next(in_turn) if block_id in is_alone else block_id for block_id in block_ids]
