"""These pages make a study, design it, and change its state."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading.design import studies, study_file
from grading.design.workload import workload_of
from grading.forms.budget import BudgetForm
from grading.forms.studies import DesignForm, NewStudyForm
from grading.models import Answer, Study, StudyState
from grading.people.removal import delete_study
from grading.views.access import get_designed_study, get_study
from grading.work.reservations import at_work
from ordering.corpus import InputError
from ordering.forms.row_ids import is_row_id
from ordering.forms.stale import Guard, sole_editor
from ordering.models import Ordering
from ordering.store.sets import out_of_date
from ordering.views.access import get_collection
from ordering.views.downloads import saved_as
from ordering.views.paging import page_of

# Blocks for up to this many summaries are built while the researcher waits; a worker builds more.
BUILT_AT_ONCE = 500

REFITTED = " Its questions have been given five levels to be graded on. Check their wording under Questions."
CHOICE_CHANGED = "Nothing was saved: the choice changed after you opened this page. This is how it stands."


def study_list(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    rows = collection.studies.annotate(participant_count=Count("participants")).order_by("-id")
    return render(request, "studies/list.html", {"collection": collection, "page": page_of(request, rows)})


def new_study(request: HttpRequest, collection_id: int) -> HttpResponse:
    collection = get_collection(request, collection_id)
    form = NewStudyForm(request.POST or None, request.FILES or None, instance=Study(collection=collection))
    with sole_editor(request):
        if form.is_valid() and (study := form.store()):
            return redirect("study", study.id)
    context = {"collection": collection, "form": form, "summaries": len(studies.choices_of(collection))}
    return render(request, "studies/new.html", context)


def design(request: HttpRequest, study_id: int) -> HttpResponse:
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        form = DesignForm(request.POST or None, instance=get_study(request, study_id))
        saved = form.store() if form.is_valid() else None
    if saved:
        is_refitted = saved.questions != study.questions and saved.asked != list(
            saved.judging.usual_questions
        )
        messages.success(request, "The design is saved." + REFITTED * is_refitted)
        return _update_work(request, saved, reverse("study_design", args=[study.id]))
    context = {"study": study, "form": form, **plan_of(study)}
    if study.state == StudyState.DRAFT and study.judges_per_summary:
        asked = request.GET if "amount" in request.GET else None
        context["budget"] = BudgetForm(asked, study, request.user.pk or 0, context["workload"].judges)
        context["budget"].is_valid()
    return render(request, "studies/design.html", context)


def plan_of(study: Study) -> dict[str, Any]:
    """Return the context that `studies/plan.html` shows."""
    orderings = Ordering.objects.filter(system__in=study.systems.all(), summary__in=study.summaries.all())
    return {
        "workload": workload_of(study),
        "judgement": study.judging.screen_noun,
        "is_running": studies.is_running(study.collection),
        "out_of_date": out_of_date(orderings).count() if study.state == StudyState.DRAFT else 0,
    }


def download(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_designed_study(request, study_id)
    headers = saved_as(study.name, ".toml")
    return HttpResponse(study_file.dump(study), "application/toml; charset=utf-8", headers=headers)


def summaries(request: HttpRequest, study_id: int) -> HttpResponse:
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        available = study.collection.summaries
        sets = studies.sets_on_offer(study)
        chosen = [sorted(rows.values_list("id", flat=True)) for rows in (study.summaries, study.sets)]
        guard = Guard(request.POST or None, {"The choice of summaries": repr(chosen)})
        if request.method == "POST":
            if "add_all" in request.POST:
                studies.add_summaries(study)
            elif study.state == StudyState.DRAFT and guard.errors:
                messages.error(request, CHOICE_CHANGED)
                return redirect(request.get_full_path())
            else:
                _choose(request, study, study.summaries, available, "summary", "shown")
                _choose(request, study, study.sets, sets, "set", "shown_set")
    if request.method == "POST":
        messages.success(request, "The choice of summaries is saved.")
        return _update_work(request, study, request.get_full_path())
    summary_rows = available.annotate(chosen=Exists(study.summaries.filter(id=OuterRef("id"))))
    set_rows = sets.annotate(chosen=Exists(study.sets.filter(id=OuterRef("id")))).order_by("id")
    summary_ids = available.order_by("document_set", "id").values_list("id", flat=True)
    page = page_of(request, [*summary_ids, *set_rows], 100)
    shown = summary_rows.filter(id__in=[row for row in page if isinstance(row, int)])
    context = {
        "study": study,
        "page": page,
        "summaries": shown.select_related("document_set").order_by("document_set", "id"),
        "sets": [row for row in page if not isinstance(row, int)],
        "chosen": sum(map(len, chosen)),
        "guard": guard,
    }
    return render(request, "studies/summaries.html", context)


@require_POST
def change_state(request: HttpRequest, study_id: int) -> HttpResponse:
    """Change the study's state. If none is sent, only add what its systems have made since it opened."""
    study = get_designed_study(request, study_id)
    state = request.POST.get("state", "")
    is_closing = state == StudyState.CLOSED != study.state
    # The dashboard may be old, so the workers are counted when the button is pressed.
    if is_closing and "confirmed" not in request.POST and (workers := at_work(study).count()):
        return render(request, "studies/close.html", {"study": study, "workers": workers})
    has_people = study.participants.filter(asked=None).exists()
    first_opening = state == StudyState.OPEN and not has_people and not study.crowd_open
    then = reverse("participants" if first_opening else "study", args=[study.id])
    return _update_work(request, study, then, state)


def delete(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    if request.method == "POST":
        delete_study(study)
        messages.success(request, f"{study.name} is deleted.")
        return redirect("studies", study.collection_id)
    context = {"study": study, "answers": Answer.objects.of_study(study).count()}
    return render(request, "studies/delete.html", context)


def _update_work(request: HttpRequest, study: Study, then: str, state: str = "") -> HttpResponse:
    try:
        if state:
            studies.ask_for_state(study, state, request.POST.get("seen", ""))
        if study.state == StudyState.OPENING or (not state and study.state != StudyState.DRAFT):
            if study.summaries.count() + study.sets.count() > BUILT_AT_ONCE:
                return redirect("job", studies.start_updating(study, result_url=then).id)
            studies.update_work(study)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("study", study.id)
    return redirect(then)


def _choose(request: HttpRequest, study: Study, chosen: Any, available: Any, ticked: str, shown: str) -> None:
    on_page = available.filter(id__in=_row_ids(request, shown))
    chosen.add(*on_page.filter(id__in=_row_ids(request, ticked)))
    if study.state == StudyState.DRAFT:
        chosen.remove(*on_page.exclude(id__in=_row_ids(request, ticked)))


def _row_ids(request: HttpRequest, name: str) -> list[int]:
    return [int(value) for value in request.POST.getlist(name) if is_row_id(value)]
