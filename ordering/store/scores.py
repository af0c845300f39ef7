"""Score stored orderings against the references that count."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from ordering import metrics
from ordering.intervals import Estimate
from ordering.models import Ordering, Summary
from ordering.scoring import against, means_by_set

SHOWN = {name: metrics.METRICS[name] for name in ("tau", "rho", "continuity")}


@dataclass(frozen=True, slots=True)
class OrderingScore:
    """This holds one ordering's values of the SHOWN metrics, each a mean over its summary's references."""

    system_id: int
    summary_id: int
    set_id: int
    values: list[float]


def score_orderings(orderings: QuerySet[Ordering], references: QuerySet[Ordering]) -> list[OrderingScore]:
    """Score those of the systems' orderings that have a reference and two sentences or more."""
    wanted: dict[int, list[Any]] = defaultdict(list)
    for summary_id, order in references.values_list("summary", "order"):
        wanted[summary_id].append(order)
    summaries = Summary.objects.filter(id__in=references.values("summary"))
    set_of, repeating = {}, {}
    for summary in summaries.only("document_set", "sentences").iterator():
        set_of[summary.id] = summary.document_set_id
        if len(set(summary.texts)) < len(summary.texts):
            repeating[summary.id] = summary.texts
    scored, orders, own_references = [], [], []
    for system_id, summary_id, order in orderings.values_list("system", "summary", "order"):
        if order and len(order) > 1 and summary_id in set_of and summary_id in wanted:
            own = wanted[summary_id]
            if summary_id in repeating:
                order, *own = metrics.canonical([order, *own], repeating[summary_id]).tolist()
            scored.append((system_id, summary_id, set_of[summary_id]))
            orders.append(order)
            own_references.append(own)
    values = against(orders, own_references, SHOWN).tolist()
    return [OrderingScore(*ids, row) for ids, row in zip(scored, values, strict=True)]


def means(scores: Sequence[OrderingScore]) -> list[Estimate]:
    return means_by_set([score.values for score in scores], [score.set_id for score in scores], SHOWN)
