"""How far a study has got."""

import datetime as dt
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from grading.models import Answer, Assignment, AssignmentState, Block, Kind, Study
from ordering.models import Summary

PACE_WINDOW = dt.timedelta(hours=1)

_DONE = Q(state=AssignmentState.DONE)


@dataclass
class Tally:
    """Places: how many the blocks have, how many are filled, and how many are being worked on."""

    wanted: int = 0
    done: int = 0
    open: int = 0


@dataclass
class SummaryProgress:
    summary: Summary
    order: Tally
    grade: Tally


def study_progress(study: Study) -> dict[str, Tally]:
    tallies = {str(kind): Tally() for kind in (Kind.ORDER, Kind.GRADE)}
    for kind, blocks in study.blocks.values_list("kind").annotate(Count("id")):
        tallies[kind].wanted = blocks * study.cap(kind)
    for kind, done, held in _placed(study).values_list("block__kind").annotate(**_counts()):
        tallies[kind].done, tallies[kind].open = done, held - done
    return tallies


def summaries_by_rank(study: Study) -> "QuerySet[Block, tuple[int, int]]":
    return study.blocks.order_by("rank", "summary").values_list("rank", "summary").distinct()


def summary_progress(study: Study, summary_ids: list[int]) -> list[SummaryProgress]:
    summaries = Summary.including_hidden.select_related("document_set").in_bulk(summary_ids)
    rows = {key: SummaryProgress(summaries[key], Tally(), Tally()) for key in summary_ids}
    for summary_id, kind in study.blocks.filter(summary__in=summary_ids).values_list("summary", "kind"):
        getattr(rows[summary_id], kind).wanted += study.cap(kind)
    placed = _placed(study).filter(block__summary__in=summary_ids)
    for summary_id, kind, done, held in placed.values_list("block__summary", "block__kind").annotate(
        **_counts()
    ):
        tally = getattr(rows[summary_id], kind)
        tally.done, tally.open = done, held - done
    return list(rows.values())


def recent_answers(study: Study) -> int:
    return Answer.objects.of_study(study).filter(revision=0, created__gt=timezone.now() - PACE_WINDOW).count()


def comments(study: Study) -> QuerySet[Answer]:
    """Comments, flags and skips, newest first."""
    rows = Answer.objects.of_study(study).exclude(comment="").current().order_by("-id")
    return rows.select_related(
        "task__assignment__participant", "task__assignment__block__summary__document_set"
    )


def _placed(study: Study) -> QuerySet[Assignment]:
    return Assignment.objects.filter(block__study=study, holds_place=True)


def _counts() -> dict[str, Count]:
    return {"done": Count("id", filter=_DONE), "held": Count("id")}
