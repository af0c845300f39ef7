"""Let a researcher try the participants' pages, with real texts and with nothing stored."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from grading.design.items import PlannedItem, as_texts
from grading.design.plans import Plan, Planner
from grading.kinds import KINDS, ORDER, REPAIR
from grading.kinds.base import Sitting
from grading.models import Participant, Study, Task
from grading.views.access import get_designed_study
from grading.work import checks, protocol, sources
from grading.work.prepared import as_rows
from grading.work.screens import question_keys
from ordering.models import EARLIEST_FIRST, Document


def preview_order(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_designed_study(request, study_id)
    plan = next((plan for plan in _plans(study) if plan.stored), None)
    if plan is None:
        messages.error(request, "There is nothing to order yet. Choose summaries of two or more sentences.")
        return redirect("study_summaries", study.id)
    return _page(request, Participant(study=study, annotates=True), plan, [PlannedItem(plan.as_read)])


def preview_grade(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_designed_study(request, study_id)
    plan = next((plan for plan in _plans(study) if plan.items), None)
    if plan is None:
        messages.error(
            request,
            "There is nothing to judge yet. Ask for judges, and choose systems with orderings or texts.",
        )
        return redirect("study_design", study.id)
    return _page(request, Participant(study=study, judges=True), plan, plan.items)


def preview_source(request: HttpRequest, study_id: int, set_id: int, number: int) -> JsonResponse:
    study = get_designed_study(request, study_id)
    texts = _sources(study, get_object_or_404(study.collection.sets, id=set_id).id).values("text")
    if number >= texts.count():
        raise Http404
    return JsonResponse(texts[number])


def _sources(study: Study, set_id: int) -> QuerySet[Any]:
    """Return the study's copies of a set's documents or, until it shows that set, the originals."""
    kinds = study.blocks.filter(document_set=set_id).values_list("kind", flat=True)
    if any(map(study.shows_sources, kinds)):
        return study.sources.filter(document_set=set_id).order_by("number")
    return Document.objects.filter(document_set=set_id).order_by(*EARLIEST_FIRST)


def _plans(study: Study) -> Iterator[Plan]:
    return (plan for batch in Planner(study).plans() for plan in batch)


def _page(request: HttpRequest, visitor: Participant, plan: Plan, items: list[PlannedItem]) -> HttpResponse:
    study, [kind] = visitor.study, visitor.roles
    texts = {text.id: text for text in as_texts(items)}
    sitting = Sitting(question_keys(study), list(texts.values()), rank=0, seat=study.seed, seed=(study.seed,))
    screens = KINDS[kind].screens(sitting)
    if kind != ORDER and study.has_repairs:
        screens += KINDS[REPAIR].screens(sitting)
    set_id = plan.subject.set_id
    articles = (
        list(as_rows(_sources(study, set_id), sources.SourceArticle)) if study.shows_sources(kind) else []
    )
    listed = sources.sources_json(articles, reverse("preview_source", args=[study.id, set_id, 0]))
    tasks = [protocol.task_json(study, Task.showing(screen), texts, listed) for screen in screens]
    if kind != ORDER:
        tasks = [*checks.previewed(visitor), *tasks]
    page = {
        **protocol.page_settings(visitor),
        "roles": [kind],
        "urls": None,
        "csrf": "",
        "storageKey": "",
        "state": protocol.state("work", total=1, tasks=tasks, earlier=[]),
    }
    return render(request, "work/page.html", {"page": page, "wording": page["wording"]})
