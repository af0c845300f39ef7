"""Gather how much each system has done, and how well, for `runs/standings.html`."""

from collections import defaultdict
from typing import Any

from django.db.models import Count, QuerySet

from ordering.methods.registry import METHODS
from ordering.models import Collection, Ordering, Score, System, SystemText
from ordering.store import systems
from ordering.store.references import references_of
from ordering.store.scores import SHOWN, means, score_orderings
from ordering.store.sets import out_of_date


def standings(collection: Collection, listed: list[System]) -> dict[str, Any]:
    summaries = collection.summaries
    orderings = Ordering.objects.filter(system__in=listed, summary__in=summaries)
    counts = {
        "ordered": _by_system(orderings.filter(order__isnull=False)),
        "failed": _by_system(orderings.filter(order__isnull=True)),
        "out_of_date": _by_system(out_of_date(orderings)),
        "texts": _by_system(SystemText.objects.filter(system__in=listed)),
    }
    automatic = defaultdict(list)
    scored_by = Score.objects.filter(system__in=listed).values_list("system", "metric")
    for system_id, metric in scored_by.order_by("metric").distinct():
        automatic[system_id].append(metric)
    scores = defaultdict(list)
    for score in score_orderings(orderings, references_of(collection)):
        scores[score.system_id].append(score)
    running = systems.running_ids(collection)
    rows = [
        {
            "system": system,
            "method": METHODS.get(system.method),
            "settings": systems.changed_settings(system),
            "is_running": system.id in running,
            "automatic": automatic[system.id],
            "scored": len(scores[system.id]),
            "means": means(scores[system.id]),
            **{name: by_system.get(system.id, 0) for name, by_system in counts.items()},
        }
        for system in listed
    ]
    return {
        "collection": collection,
        "rows": rows,
        "summaries": summaries.count(),
        "metrics": SHOWN.values(),
        "any_out_of_date": bool(counts["out_of_date"]),
    }


def _by_system(rows: QuerySet[Any]) -> dict[int, int]:
    return dict(rows.values_list("system").annotate(Count("id")))
