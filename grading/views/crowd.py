"""These are the researcher's pages for a crowd: the open link, the platform's list, and payment."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading.design.wording import wording_of
from grading.design.workload import workload_of
from grading.forms.people import CrowdForm, PayForm, StatusListForm
from grading.forms.uploads import on_disk
from grading.models import Participant
from grading.people import returns
from grading.people.activity import amounts_of
from grading.people.crowd import roles_of_workers
from grading.people.payment import bonus_list, bonuses_of, codes_of, owed_to, payment_sheet
from grading.views.access import get_designed_study, get_study
from grading.views.sharing import share_command
from grading.work import reservations
from grading.work.codes import early_code
from ordering.addresses import public_url
from ordering.corpus import InputError
from ordering.forms.stale import sole_editor
from ordering.views.downloads import saved_as
from ordering.views.paging import page_of


def crowd(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_designed_study(request, study_id)
    with sole_editor(request):
        form = CrowdForm(request.POST or None, instance=get_study(request, study_id))
        if form.is_valid() and form.store():
            messages.success(request, "The crowd settings are saved.")
            return redirect("crowd", study.id)
    context = {"study": study, "form": form, "workers": reservations.admitted(study).count()}
    if study.crowd_open:
        link = public_url(reverse("join", args=[study.crowd_token]), request)
        workload, roles = workload_of(study), roles_of_workers(study)
        needed = workload.annotators * roles["annotates"] + workload.judges * roles["judges"]
        context |= {
            "link": link,
            "share_command": share_command(request, link),
            "needed": needed,
            "so_far": reservations.headcount(study),
            "lacking": reservations.workers_lacking(study, Participant(study=study, **roles).roles),
            "early_code": early_code(study),
            "lacks_warning": not wording_of(study)["one_sitting"],
            "lacks_annotators": workload.annotators and not roles["annotates"],
        }
    return render(request, "participants/crowd.html", context)


def pay(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_designed_study(request, study_id)
    with sole_editor(request):
        form = PayForm(request.POST or None, instance=get_study(request, study_id))
        if form.is_valid() and form.store():
            messages.success(request, "The rate is saved.")
            return redirect("pay", study.id)
    everyone, codes = amounts_of(study), codes_of(study)
    rows = [(row, codes[row.participant.id], owed_to(study, row)) for row in everyone]
    context = {
        "study": study,
        "form": form,
        "list_form": StatusListForm(),
        "page": page_of(request, rows),
        "total": sum(owed or 0 for *_, owed in rows),
        "warnings": bonuses_of(study, everyone).warnings,
        "has_workers": any(row.participant.worker_id for row, *_ in rows),
    }
    return render(request, "participants/payment.html", context)


@require_POST
def import_statuses(request: HttpRequest, study_id: int) -> HttpResponse:
    study, form = get_designed_study(request, study_id), StatusListForm(request.POST, request.FILES)
    try:
        if not form.is_valid():
            raise InputError("Choose the platform's list of submissions. An empty file will not do.")
        with on_disk(form.cleaned_data["file"]) as file:
            messages.success(request, returns.import_statuses(study, file))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("pay", study.id)


def payment(request: HttpRequest, study_id: int) -> HttpResponse:
    sheet = payment_sheet(get_study(request, study_id))
    headers = saved_as(f"study {study_id}", "-payment.csv")
    return HttpResponse(sheet, "text/csv; charset=utf-8", headers=headers)


def bonuses(request: HttpRequest, study_id: int) -> HttpResponse:
    lines = bonus_list(get_designed_study(request, study_id))
    headers = saved_as(f"study {study_id}", "-bonuses.txt")
    return HttpResponse(lines, "text/plain; charset=utf-8", headers=headers)
