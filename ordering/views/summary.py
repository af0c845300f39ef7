"""Show one summary's orderings side by side, and what lies behind them."""

import itertools
from dataclasses import dataclass
from typing import Any

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ordering.fusion.writers import FORMATS
from ordering.models import Ordering, Source, Summary
from ordering.store.reading import stored_article
from ordering.store.references import references_of
from ordering.store.scores import score_orderings
from ordering.store.sets import out_of_date
from ordering.views import diagrams
from ordering.views.browsing import get_summary
from ordering.views.paging import page_of
from ordering.views.tracing import Traced, trace

# The page is wide enough for this many orderings beside the one being read.
COLUMNS_PER_PAGE = 10


@dataclass(frozen=True)
class BraidColumn:
    key: str
    name: str
    order: list[int]
    is_reference: bool = False
    tau: float | None = None


def summary_page(request: HttpRequest, summary_id: int) -> HttpResponse:
    summary = get_summary(request, summary_id)
    counting = summary.orderings.filter(counts=True).select_related("system").defer("system__weights")
    orderings = list(counting.order_by(F("system").asc(nulls_first=True), "id"))
    columns = _columns(summary, orderings)
    reading = next((column for column in columns if column.key == request.GET.get("read")), columns[0])
    page = page_of(request, [column for column in columns if column is not reading], COLUMNS_PER_PAGE)
    shown = [reading, *page]
    keys = {column.key for column in shown}
    tracing = trace(summary)
    paragraphs = stored_article(summary, reading.order).paragraphs
    context = {
        "collection": summary.document_set.collection,
        "set": summary.document_set,
        "summary": summary,
        "page": page,
        "reading": reading,
        "columns": shown,
        "braid": diagrams.braid([column.order for column in shown]),
        "sentences": [tracing.sentences[index] for index in reading.order],
        "openings": set(itertools.accumulate(map(len, paragraphs), initial=1)),
        "formats": FORMATS,
        "themes": [(diagrams.theme_name(number), theme) for number, theme in enumerate(tracing.themes)],
        "subject_clusters": tracing.subject_clusters,
        "out_of_date": out_of_date(counting).count(),
        "failed": [_name(ordering) for ordering in orderings if ordering.order is None],
        "networks": [
            _network(ordering, tracing.sentences)
            for ordering in orderings
            if str(ordering.id) in keys and "neurons" in ordering.details
        ],
    }
    return render(request, "summary/page.html", context)


def _columns(summary: Summary, orderings: list[Ordering]) -> list[BraidColumn]:
    """Make a column for each ordering. If the author gave none, the stored order comes first."""
    references = references_of(summary.document_set.collection).filter(summary=summary)
    scores = score_orderings(summary.orderings.exclude(system=None), references)
    taus: dict[int | None, float] = {score.system_id: score.values[0] for score in scores}
    columns = [
        BraidColumn(str(each.id), _name(each), each.order, each.system_id is None, taus.get(each.system_id))
        for each in orderings
        if each.order is not None
    ]
    if any(ordering.source == Source.AUTHOR for ordering in orderings):
        return columns
    return [BraidColumn("stored", "As stored", list(range(len(summary.sentences)))), *columns]


def _name(ordering: Ordering) -> str:
    return ordering.system.name if ordering.system else ordering.annotator or ordering.source.capitalize()


def _network(ordering: Ordering, sentences: list[Traced]) -> dict[str, Any]:
    details = ordering.details
    names = {
        min(theme): diagrams.theme_name(row) for row, theme in enumerate(sorted(details["themes"], key=min))
    }
    path = [details["themes"][theme] for theme in details["path"]]
    return {
        "name": _name(ordering),
        "details": details,
        "curve": diagrams.energy_curve(details["energy"]),
        "matrix": diagrams.neuron_matrix(details["neurons"], details["themes"]),
        "path": [(names[min(theme)], [sentences[index] for index in theme]) for theme in path],
    }
