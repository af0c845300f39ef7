"""These views show a collection and its sets, and let the sets be downloaded."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from ordering.formats.sets.jsonl import dump_set
from ordering.models import EARLIEST_FIRST, Document, DocumentSet, Ordering, Summary
from ordering.shuffling import shuffle_set
from ordering.store.imports.starting import waiting_jobs
from ordering.store.reading import sentences_as_read
from ordering.store.sets import out_of_date
from ordering.views import queries, timeline
from ordering.views.access import get_collection
from ordering.views.downloads import saved_as
from ordering.views.paging import PAGE_SIZE, page_of

SUMMARIES_PER_PAGE = 10
LONGEST_QUERY = 200


def get_set(request: HttpRequest, set_id: int) -> DocumentSet:
    rows = DocumentSet.objects.select_related("collection")
    return get_object_or_404(rows, id=set_id, collection__members=request.user.pk)


def get_document(request: HttpRequest, document_id: int) -> Document:
    rows = Document.objects.select_related("document_set__collection")
    return get_object_or_404(rows, id=document_id, document_set__collection__members=request.user.pk)


def get_summary(request: HttpRequest, summary_id: int) -> Summary:
    rows = Summary.objects.select_related("document_set__collection")
    return get_object_or_404(rows, id=summary_id, document_set__collection__members=request.user.pk)


def in_time_order(document_set: DocumentSet) -> list[Document]:
    return list(document_set.documents.defer("text").order_by(*EARLIEST_FIRST))


def collection_page(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    query = " ".join(request.GET.get("q", "").replace("\0", "").split())[:LONGEST_QUERY]
    sets = queries.search(collection.sets.all(), query) if query else collection.sets.all()
    only = request.GET.get("only", "")
    page = page_of(request, queries.narrow(sets, only).order_by("id"))
    context = {
        "collection": collection,
        "standing": queries.standing(collection),
        "waiting": waiting_jobs([collection]),
        "query": query,
        "only": queries.NARROWINGS.get(only),
        "page": page,
        "rows": queries.describe(list(page), query),
    }
    return render(request, "texts/collection.html", context)


def set_page(request: HttpRequest, set_id: int) -> HttpResponse:
    document_set = get_set(request, set_id)
    documents = in_time_order(document_set)
    listed = Paginator(documents, PAGE_SIZE).get_page(request.GET.get("documents"))
    page = page_of(request, document_set.summaries.order_by("id"), SUMMARIES_PER_PAGE)
    texts = document_set.system_texts.select_related("system").order_by("summary_key", "system")
    context = {
        "collection": document_set.collection,
        "set": document_set,
        "timeline": timeline.draw(documents),
        "documents": listed,
        "openings": queries.with_openings(list(listed)),
        "page": page,
        "summaries": [(summary, sentences_as_read(summary, documents)) for summary in page],
        "texts": Paginator(texts, SUMMARIES_PER_PAGE).get_page(request.GET.get("texts")),
        "out_of_date": out_of_date(Ordering.objects.filter(summary__document_set=document_set)).count(),
    }
    return render(request, "texts/set.html", context)


def download(request: HttpRequest, collection_id: int, *, shuffled: bool) -> StreamingHttpResponse:
    collection = get_collection(request, collection_id)
    sets = queries.all_sets(collection)
    if shuffled:
        sets = (shuffle_set(document_set, seed=0) for document_set in sets)
    return StreamingHttpResponse(
        (f"{dump_set(document_set)}\n" for document_set in sets),
        content_type="application/jsonl; charset=utf-8",
        headers=saved_as(collection.name, "-shuffled.jsonl" if shuffled else ".jsonl"),
    )
