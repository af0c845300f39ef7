"""The participants' pages as a researcher tries them: real texts, and nothing stored."""

from collections.abc import Iterator

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from grading.design.items import PlannedItem
from grading.design.plans import Plan, Planner
from grading.kinds import KINDS, ORDER, REPAIR
from grading.kinds.base import Sitting, Text
from grading.models import Participant, Study, Task
from grading.views.access import get_designed_study
from grading.views.work import source_text
from grading.work import protocol, sources
from grading.work.screens import question_keys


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
    return source_text(get_object_or_404(study.collection.sets, id=set_id).id, number)


def _plans(study: Study) -> Iterator[Plan]:
    return (plan for batch in Planner(study).plans() for plan in batch)


def _page(request: HttpRequest, visitor: Participant, plan: Plan, items: list[PlannedItem]) -> HttpResponse:
    study, [kind] = visitor.study, visitor.roles
    texts = {
        number: Text(
            number, item.sentences, item.order, item.random_control, item.human_control, bool(item.makers)
        )
        for number, item in enumerate(items, 1)
    }
    sitting = Sitting(question_keys(study), list(texts.values()), rank=0, seat=study.seed, seed=(study.seed,))
    screens = KINDS[kind].screens(sitting)
    if kind != ORDER and study.has_repairs:
        screens += KINDS[REPAIR].screens(sitting)
    set_id = plan.subject.set_id
    articles = sources.articles_of(set_id) if study.shows_sources(kind) else []
    listed = sources.sources_json(articles, reverse("preview_source", args=[study.id, set_id, 0]))
    tasks = [protocol.task_json(study, Task.showing(screen), texts, listed) for screen in screens]
    page = {
        **protocol.page_settings(visitor),
        "roles": [kind],
        "urls": None,
        "csrf": "",
        "storageKey": "",
        "state": protocol.state("work", total=1, tasks=tasks, earlier=[]),
    }
    return render(request, "work/page.html", {"page": page, "wording": page["wording"]})
