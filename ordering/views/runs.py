"""These views start a run, a fusion or a refit."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from ordering.corpus import InputError
from ordering.forms.runs import FusionForm, RunForm, TrainingForm
from ordering.models import Job
from ordering.store import runs
from ordering.store.references import references_of
from ordering.views.access import get_collection


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _start_or_show(
    request: HttpRequest, form: forms.Form, start: Callable[[], Job], template: str, **context: Any
) -> HttpResponse:
    if form.is_valid():
        try:
            return redirect("job", start().id)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, template, {"form": form, **context})


def run(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = RunForm(collection, _posted(request))

    def start() -> Job:
        afresh = form.cleaned_data["afresh"]
        return runs.start_run(collection, form.orderers(), sets=form.chosen_sets(), afresh=afresh)

    return _start_or_show(
        request,
        form,
        start,
        "runs/run.html",
        collection=collection,
        has_summaries=collection.summaries.exists(),
    )


def fuse(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = FusionForm(collection, _posted(request))

    def start() -> Job:
        return runs.start_fusion(collection, sets=form.chosen_sets(), **form.options)

    return _start_or_show(request, form, start, "runs/fuse.html", collection=collection)


def train(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = TrainingForm(_posted(request))
    return _start_or_show(
        request,
        form,
        lambda: runs.start_training(collection, *form.orderers()),
        "runs/train.html",
        collection=collection,
        references=references_of(collection).count(),
    )
