"""How far a study has got."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone

from grading.design.counting import Counted, count
from grading.kinds import ORDER
from grading.models import Answer, Block, Study
from grading.terms import Status

PACE_WINDOW = dt.timedelta(hours=1)


@dataclass
class Tally:
    """Places: how many the blocks have, how many are filled, and how many are being worked on."""

    wanted: int = 0
    done: int = 0
    open: int = 0


@dataclass
class Progress:
    order: Tally
    judging: Tally


class StudyProgress:
    def __init__(self, study: Study, counted: Iterable[Counted] | None = None) -> None:
        self.study = study
        self.by_block: defaultdict[int, Tally] = defaultdict(Tally)
        for row in count(study).values() if counted is None else counted:
            self.by_block[row.block_id].done += row.status == Status.COUNTED
            self.by_block[row.block_id].open += row.holds_place and row.status == Status.UNFINISHED

    def of(self, blocks: QuerySet[Block]) -> Progress:
        return self._sum(blocks.values_list("id", "kind"))

    def by_summary(self, ranks: list[int]) -> list[tuple[Block, Progress]]:
        """A summary's blocks share a rank. The first of them stands for it."""
        groups: dict[int, list[Block]] = {rank: [] for rank in ranks}
        for block in self.study.blocks.filter(rank__in=ranks).select_related("document_set"):
            groups[block.rank].append(block)
        return [(blocks[0], self._sum((one.id, one.kind) for one in blocks)) for blocks in groups.values()]

    def _sum(self, blocks: Iterable[tuple[int, str]]) -> Progress:
        progress = Progress(Tally(), Tally())
        for block_id, kind in blocks:
            total, own = progress.order if kind == ORDER else progress.judging, self.by_block[block_id]
            total.wanted += self.study.cap(kind)
            total.done += own.done
            total.open += min(own.open, self.study.cap(kind) - own.done)
        return progress


def study_progress(study: Study) -> Progress:
    return StudyProgress(study).of(study.blocks.all())


def ranks(study: Study) -> "QuerySet[Block, int]":
    return study.blocks.order_by("rank").values_list("rank", flat=True).distinct()


def recent_answers(study: Study) -> int:
    return Answer.objects.of_study(study).filter(revision=0, created__gt=timezone.now() - PACE_WINDOW).count()


def comments(study: Study) -> QuerySet[Answer]:
    """Comments, flags and skips, newest first."""
    rows = Answer.objects.of_study(study).filter(task__assignment__participant__withdrawn=None)
    blocks = ("task__assignment__block", "task__item__block")
    return (
        rows.exclude(comment="")
        .current()
        .order_by("-id")
        .select_related(
            "task__assignment__participant",
            *(f"{block}__document_set" for block in blocks),
        )
    )
