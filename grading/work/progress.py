"""Count how far a study has got."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Length
from django.db.models.lookups import GreaterThan
from django.utils import timezone

from grading.design.blocks import left_out
from grading.design.counting import Counted, count
from grading.kinds import ORDER
from grading.models import Answer, Block, Credit, Study, StudyState
from grading.terms import Status

PACE_WINDOW = dt.timedelta(hours=1)


@dataclass
class PlaceCounts:
    """These count the places that some blocks have, those that are filled, and those being worked on."""

    wanted: int = 0
    done: int = 0
    open: int = 0
    # Texts that all their judges skipped, in blocks whose places are filled.
    unjudged: int = 0

    @property
    def is_complete(self) -> bool:
        return self.done == self.wanted


@dataclass
class Progress:
    order: PlaceCounts
    judging: PlaceCounts


@dataclass
class StudyStatus:
    """A `StudyStatus` tells a script how far a study has got.

    `left_out` counts the orderings that its systems have made since it opened, and that it lacks.
    """

    id: int
    name: str
    state: str
    task: str
    complete: bool
    references: PlaceCounts
    judging: PlaceCounts
    left_out: int


class StudyProgress:
    def __init__(self, study: Study, counted: dict[int, Counted] | None = None) -> None:
        self.study = study
        self.by_block: defaultdict[int, PlaceCounts] = defaultdict(PlaceCounts)
        counted = count(study) if counted is None else counted
        for row in counted.values():
            self.by_block[row.block_id].done += row.status == Status.COUNTED
            self.by_block[row.block_id].open += row.holds_place and row.status == Status.UNFINISHED
        for block_id, item_ids in _unjudged(study, counted).items():
            self.by_block[block_id].unjudged = len(item_ids)

    def of(self, blocks: QuerySet[Block]) -> Progress:
        return self._sum(blocks.values_list("id", "kind", "rank", "one_judge"))

    def by_summary(self, ranks: list[int]) -> list[tuple[Block, Progress]]:
        """Return the progress of the summaries with these ranks, each beside its first block."""
        groups: dict[int, list[Block]] = {rank: [] for rank in ranks}
        for block in self.study.blocks.filter(rank__in=ranks).select_related("document_set"):
            groups[block.rank].append(block)
        return [
            (blocks[0], self._sum((one.id, one.kind, one.rank, one.one_judge) for one in blocks))
            for blocks in groups.values()
        ]

    def _sum(self, blocks: Iterable[tuple[int, str, int, bool]]) -> Progress:
        """Add up blocks' progress. A summary counts once, and only as far as its least advanced block."""
        summaries: defaultdict[tuple[str, int], list[PlaceCounts]] = defaultdict(list)
        for block_id, kind, rank, one_judge in blocks:
            cap = self.study.cap(kind, one_judge=one_judge)
            summaries[kind, rank].append(replace(self.by_block[block_id], wanted=cap))
        progress = Progress(PlaceCounts(), PlaceCounts())
        for (kind, _), own in summaries.items():
            total = progress.order if kind == ORDER else progress.judging
            wanted = max(each.wanted for each in own)
            unjudged = sum(each.unjudged for each in own if each.done == each.wanted)
            # A text that everyone skipped leaves its summary one judge short.
            lacking = max(bool(unjudged), *(each.wanted - each.done for each in own))
            total.wanted += wanted
            total.done += wanted - lacking
            total.open += min(max(each.open for each in own), lacking)
            total.unjudged += unjudged
        return progress


def _unjudged(study: Study, counted: dict[int, Counted]) -> dict[int, set[int]]:
    """Give, by block, the texts under test that counted judges skipped and none of them answered."""
    answers = Answer.objects.of_study(study).filter(task__kind=study.task, task__repeat=False)
    # As a subquery, PostgreSQL runs this for every row whenever its statistics say that the tables are empty.
    with_skips = set(answers.filter(skipped=True).values_list("task__assignment__block", flat=True))
    rows = answers.filter(task__assignment__block__in=with_skips).current()
    screens: dict[bool, set[tuple[int, int, str]]] = {True: set(), False: set()}
    for key, skipped, item_id, compared, question in rows.values_list(
        "task__assignment", "skipped", "task__item", "task__compared", "task__question"
    ):
        if key in counted and counted[key].status == Status.COUNTED:
            screens[skipped] |= {(counted[key].block_id, item, question) for item in compared or [item_id]}
    credits = Credit.objects.filter(item__block__in=with_skips)
    under_test = set(credits.values_list("item", flat=True))
    unjudged: dict[int, set[int]] = defaultdict(set)
    for block_id, item_id, _ in screens[True] - screens[False]:
        unjudged[block_id] |= {item_id} & under_test
    return unjudged


def study_progress(study: Study) -> Progress:
    return StudyProgress(study).of(study.blocks.all())


def status_of(study: Study) -> StudyStatus:
    progress, has_work = study_progress(study), study.state != StudyState.DRAFT
    tallies = progress.order, progress.judging
    complete = any(each.wanted for each in tallies) and all(each.is_complete for each in tallies)
    missing = left_out(study) if has_work else 0
    return StudyStatus(study.id, study.name, study.state, study.task, complete, *tallies, missing)


def ranks(study: Study) -> "QuerySet[Block, int]":
    return study.blocks.order_by("rank").values_list("rank", flat=True).distinct()


def recent_answers(study: Study) -> int:
    answers = Answer.objects.of_study(study).without_models()
    return answers.filter(revision=0, created__gt=timezone.now() - PACE_WINDOW).count()


def comments(study: Study) -> QuerySet[Answer]:
    """Give the answers that have a comment, a flag, a skip or a reply in words, newest first."""
    replies = (KeyTextTransform(each.key, "values") for each in study.asked if each.is_private)
    has_words = Q(*(GreaterThan(Length(reply), 0) for reply in replies), ~Q(comment=""), _connector=Q.OR)
    rows = Answer.objects.of_study(study).filter(task__assignment__participant__withdrawn=None)
    blocks = ("task__assignment__block", "task__item__block")
    return (
        rows.filter(has_words)
        .current()
        .order_by("-id")
        .select_related(
            "task__assignment__participant",
            *(f"{block}__document_set" for block in blocks),
        )
    )
