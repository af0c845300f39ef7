"""These views show fused texts, and let any summary's text be downloaded."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from ordering.forms.row_ids import is_row_id
from ordering.fusion import FusionOptions
from ordering.fusion.article import Article
from ordering.fusion.writers import FORMATS, is_web_address
from ordering.models import Document, DocumentSet, Job, Summary
from ordering.store.reading import cited_by, stored_article
from ordering.views.browsing import get_summary
from ordering.views.downloads import saved_as
from ordering.views.jobs import get_job
from ordering.views.paging import page_of

FUSED_PER_PAGE = 10


def fused(request: HttpRequest, job_id: int) -> HttpResponse:
    """Show the texts that a fusion made."""
    job = _get_fusion(request, job_id)
    page = page_of(request, job.parts.order_by("number").values_list("args", flat=True), FUSED_PER_PAGE)
    sets, summaries = DocumentSet.objects.in_bulk([part["set"] for part in page]), _summaries(page)
    cited = Document.objects.filter(reduce(or_, map(cited_by, summaries.values()), Q(id=None))).defer("text")
    rows = [
        {"set": sets[part["set"]], "was_fused": "summary" in part, "why_nothing": part.get("why_nothing", "")}
        | _shown(summaries.get(part.get("summary")), cited)
        for part in page
        if part["set"] in sets
    ]
    context = {"collection": job.collection, "job": job, "page": page, "rows": rows, "formats": FORMATS}
    return render(request, "runs/fused.html", context | {"options": FusionOptions(**job.args)})


def fused_texts(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _get_fusion(request, job_id)
    summaries = _summaries(job.parts.values_list("args", flat=True)).values()
    in_order = sorted(summaries, key=lambda summary: summary.document_set_id)
    return _download(request, f"{job.collection.name} fused", map(stored_article, in_order))


def summary_text(request: HttpRequest, summary_id: int) -> HttpResponse:
    """Send a summary as a file, in the ordering that the parameter `read` names, or else as stored."""
    summary, read, order = get_summary(request, summary_id), request.GET.get("read", "stored"), None
    if read != "stored":
        if not is_row_id(read):
            raise Http404
        order = get_object_or_404(summary.orderings.filter(order__isnull=False), id=read).order
    return _download(request, f"{summary.document_set.key} {summary.key}", [stored_article(summary, order)])


def _get_fusion(request: HttpRequest, job_id: int) -> Job:
    job = get_job(request, job_id)
    if job.kind != "fuse":
        raise Http404
    return job


def _summaries(parts: Iterable[dict[str, Any]]) -> dict[Any, Summary]:
    rows = Summary.objects.select_related("document_set__collection")
    return rows.in_bulk([part["summary"] for part in parts if "summary" in part])


def _shown(summary: Summary | None, cited: Iterable[Document]) -> dict[str, Any]:
    if not summary:
        return {}
    rows = {row.key: row for row in cited if row.document_set_id == summary.document_set_id}
    article = stored_article(summary, cited=rows.values())
    sources = [
        {"document": rows[source.id], "is_linked": is_web_address(source.url)} for source in article.sources
    ]
    return {"summary": summary, "article": article, "sources": sources}


def _download(request: HttpRequest, title: str, articles: Iterable[Article]) -> HttpResponse:
    if not (written := FORMATS.get(request.GET.get("format", "text"))):
        raise Http404
    parts = (written.part(article, number) for number, article in enumerate(articles, 1))
    return HttpResponse(
        parts, f"{written.media_type}; charset=utf-8", headers=saved_as(title, written.ending)
    )
