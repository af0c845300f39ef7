"""These views show a collection's systems and their scores, and download, complete or delete one."""

import json
from collections.abc import Iterator

from django.contrib import messages
from django.db.models.fields.json import KT
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from ordering import corpus
from ordering.corpus import InputError
from ordering.formats.sets.jsonl import dump_ordering
from ordering.models import System
from ordering.store import runs, systems
from ordering.store.references import references_of
from ordering.store.scores import SHOWN, score_orderings
from ordering.views.access import get_collection
from ordering.views.downloads import saved_as
from ordering.views.paging import page_of
from ordering.views.standings import standings

ROWS_PER_READ = 2000


def get_system(request: HttpRequest, system_id: int) -> System:
    rows = System.objects.select_related("collection")
    return get_object_or_404(rows, id=system_id, collection__members=request.user.pk)


def overview(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    page = page_of(request, collection.systems.defer("weights").order_by("id"))
    offer_neural = collection.language == "en" and all(system.method != "neural" for system in page)
    context = {"page": page, "offer_neural": offer_neural, **standings(collection, list(page))}
    return render(request, "runs/systems.html", context)


def detail(request: HttpRequest, system_id: int) -> HttpResponse:
    system = get_system(request, system_id)
    context = {
        **standings(system.collection, [system]),
        "system": system,
        "is_runnable": systems.is_runnable(system),
        "why_kept": systems.why_kept(system),
    }
    if system.texts.exists():
        texts = system.texts.select_related("document_set").order_by("document_set", "summary_key")
        return render(request, "runs/system.html", {**context, "page": page_of(request, texts)})
    orderings = system.orderings.select_related("summary__document_set")
    page = page_of(
        request,
        orderings.annotate(failure=KT("details__failure"))
        .defer("details")
        .order_by("summary__document_set", "summary"),
    )
    summary_ids = [ordering.summary_id for ordering in page]
    references = references_of(system.collection).filter(summary__in=summary_ids)
    scores = score_orderings(orderings.filter(summary__in=summary_ids), references)
    values = {score.summary_id: score.values for score in scores}
    context |= {
        "page": page,
        "orderings": [(ordering, values.get(ordering.summary_id, [None] * len(SHOWN))) for ordering in page],
    }
    return render(request, "runs/system.html", context)


@require_POST
def fill(request: HttpRequest, system_id: int) -> HttpResponse:
    system = get_system(request, system_id)
    try:
        return redirect(
            "job", runs.start_systems(system.collection, [system], system.collection.sets.all()).id
        )
    except InputError as error:
        messages.error(request, str(error))
        return redirect("system", system.id)


@require_POST
def delete(request: HttpRequest, system_id: int) -> HttpResponse:
    system = get_system(request, system_id)
    try:
        systems.delete_system(system)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("system", system.id)
    messages.success(request, f"Deleted {system.name}.")
    return redirect("systems", system.collection_id)


def download_all(request: HttpRequest, collection_id: int) -> StreamingHttpResponse:
    collection = get_collection(request, collection_id)
    return _orderings_file(collection.name, list(collection.systems.defer("weights").order_by("id")))


def download(request: HttpRequest, system_id: int) -> StreamingHttpResponse:
    system = get_system(request, system_id)
    return _orderings_file(system.name, [system])


def _orderings_file(name: str, listed: list[System]) -> StreamingHttpResponse:
    chunks = (chunk for system in listed for chunk in _lines(system))
    return StreamingHttpResponse(chunks, "application/jsonl", headers=saved_as(name, "-orderings.jsonl"))


def _lines(system: System) -> Iterator[str]:
    rows = system.orderings.order_by("summary")
    columns = rows.values_list("summary", "summary__document_set__key", "summary__key", "order")
    last = 0
    while batch := list(columns.filter(summary__gt=last)[:ROWS_PER_READ]):
        last = batch[-1][0]
        yield "".join(
            dump_ordering(corpus.Ordering(set_key, key, system.name, order)) + "\n"
            for _, set_key, key, order in batch
        )


def weights(request: HttpRequest, system_id: int) -> HttpResponse:
    system = get_system(request, system_id)
    if not system.weights:
        raise Http404
    text = json.dumps(system.weights, indent=1) + "\n"
    return HttpResponse(text, "application/json", headers=saved_as(system.name, "-weights.json"))
