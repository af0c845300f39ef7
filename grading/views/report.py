"""Serve the report page, its downloads, and the page of one graded item.

An address with `?build=` stays with that build. The page waits there for its job, so that answers which come
in meanwhile cannot send it round again; without it, the address means the study as it is now.
"""

import mimetypes
from collections.abc import Iterator

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe

from grading.design.joining import found_texts, shown_texts
from grading.formatted import written
from grading.models import Answer, Item, Study
from grading.people.evidence import in_words, makers_of
from grading.questions.graded import passages_in
from grading.report import builds
from grading.report.builds import Scope
from grading.report.files import RAW_FORMATS
from grading.report.load import raw
from grading.report.load.records import Records
from grading.report.load.statuses import answers_with_status
from grading.report.marked_text import marked_html
from grading.terms import Status
from grading.views.access import get_study
from ordering.forms.row_ids import is_row_id
from ordering.jobs import queue
from ordering.models import Job, JobState
from ordering.output.spreadsheet import csv_chunks
from ordering.views.downloads import saved_as
from ordering.views.paging import page_of


def report(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    named = named_build(request, study, Scope.PAGE)
    build = named or builds.current_build(study, Scope.PAGE)
    is_done = build.state == JobState.DONE
    if not named and not is_done:
        return redirect(f"{request.path}?build={build.id}")
    shown = build if is_done else builds.latest_done(study, Scope.PAGE)
    context = {
        "study": study,
        "job": build,
        "progress": queue.progress(build),
        "shown": shown,
        "body": shown and mark_safe(builds.page_body(shown)),
        "is_stale": named and is_done and not builds.is_current(study, build),
        "raw_tables": raw.raw_tables(study).items(),
    }
    return render(request, "report/page.html", context)


def report_file(request: HttpRequest, study_id: int, name: str) -> HttpResponseBase:
    study, scope = get_study(request, study_id), builds.scope_of(name)
    named = named_build(request, study, scope)
    build = named or builds.current_build(study, scope)
    if build.state != JobState.DONE and not named:
        return redirect(f"{request.path}?build={build.id}&wait=1")
    if build.state != JobState.DONE or "wait" in request.GET:
        context = {"study": study, "job": build, "progress": queue.progress(build), "name": name}
        return render(request, "report/download.html", context)
    if (content := builds.read_file(build, name)) is None:
        raise Http404
    return _download(study, name, content)


def raw_file(request: HttpRequest, study_id: int, name: str, extension: str) -> StreamingHttpResponse:
    study = get_study(request, study_id)
    if name not in raw.raw_tables(study) or extension not in RAW_FORMATS:
        raise Http404
    table = raw.raw_tables(study)[name]
    return _download(
        study, f"{name}.{extension}", RAW_FORMATS[extension](table.header(study), table.rows(Records(study)))
    )


def identities(request: HttpRequest, study_id: int) -> StreamingHttpResponse:
    study = get_study(request, study_id)
    return _download(study, "identities.csv", csv_chunks(*raw.identities(study)))


def item(request: HttpRequest, study_id: int, item_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    items = Item.objects.select_related("block__document_set")
    judged = get_object_or_404(items, id=item_id, block__study=study)
    found = found_texts(study, [judged.block.document_set_id])
    [(_, shown)] = shown_texts(study, Item.objects.filter(id=item_id), found)
    judged.order, judged.sentences = (
        found[item_id].order if item_id in found else judged.order,
        shown.sentences,
    )
    on_its_screens = Q(task__item=judged) | Q(task__item=None, task__assignment__block=judged.block)
    statuses = {
        answer_id: status
        for status, answer_id, compared in answers_with_status(
            study, ["id", "task__compared"], on_its_screens
        )
        if item_id in (compared or [item_id]) and status not in (Status.SUPERSEDED, Status.WITHDRAWN)
    }
    answers = Answer.objects.filter(id__in=statuses).select_related("task__assignment__participant")
    page = page_of(request, answers.order_by("id"))
    marks = [(answer, each) for answer in page for each in passages_in(answer.values, study.asked)]
    makers = makers_of({other for answer in page for other in answer.task.compared})
    judged.formatted = shown.formatted
    text = "" if judged.retracted else written(*shown)
    context = {
        "study": study,
        "item": judged,
        "drawn": (marks or shown.formatted) and marked_html(*shown, [passage for _, passage in marks]),
        "marks": [
            (answer, statuses[answer.id], each, text[each.start or 0 : each.end or 0])
            for answer, each in marks
        ],
        "systems": sorted(judged.credits.values_list("system__name", flat=True)),
        "page": page,
        "is_compared": bool(makers),
        "answers": [
            {
                "answer": answer,
                "status": statuses[answer.id],
                "rivals": [(other, makers[other]) for other in answer.task.compared if other != item_id],
                "levels": in_words(study, answer, item_id),
                "repair": [answer.task.shown.index(index) + 1 for index in answer.order or []],
            }
            for answer in page
        ],
    }
    return render(request, "report/item.html", context)


def named_build(request: HttpRequest, study: Study, scope: Scope) -> Job | None:
    number = request.GET.get("build", "")
    return builds.builds_of(study, scope).filter(id=number).first() if is_row_id(number) else None


def _download(study: Study, name: str, content: Iterator[str] | Iterator[bytes]) -> StreamingHttpResponse:
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(
        content,
        content_type=media_type + "; charset=utf-8" * media_type.startswith("text/"),
        headers=saved_as(study.name, f"-{name.rpartition('/')[2]}"),
    )
