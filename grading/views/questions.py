"""Edit what judges are asked about the texts, and what participants are asked about themselves."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from grading.design import rules
from grading.design.wording import judges_order
from grading.forms.checks import ChecksForm
from grading.forms.questions import (
    QuestionnaireForm,
    QuestionsFormSet,
    QuestionsGuard,
    questions_in,
    rearranged,
    showing,
)
from grading.forms.studies import attempt
from grading.models import Study, StudyState
from grading.questions import Question
from grading.questions.ready import READY_SETS
from grading.views.access import get_designed_study
from ordering.forms.stale import sole_editor

NOT_ABOUT_ORDER = (
    " The first is no longer the usual one, so the instructions no longer speak of the order of sentences, "
    "and the practice suggests no answers. If it is only a translation, say so under its “More”."
)


def questions(request: HttpRequest, study_id: int) -> HttpResponse:
    """Edit the questions. Every button but Save changes only the page, so there is always a way back."""
    if request.method != "POST":
        return _page(request, get_designed_study(request, study_id))
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        guard, formset = QuestionsGuard(request.POST, study.questions), QuestionsFormSet(request.POST)
        action = request.POST.get("action", "save")
        if not (guard.is_valid() and formset.is_valid()):
            return _page(request, study, guard=guard, formset=formset, is_unsaved=True)
        asked = questions_in(formset)
        if action in READY_SETS:
            asked = list(READY_SETS[action].questions)
        elif action != "save":
            asked = rearranged(asked, action, study.judging)
        elif saved := attempt(guard, lambda: rules.save(study, _changes(study, asked))):
            has_changed_subject = judges_order(study) and not judges_order(saved)
            messages.success(request, "The questions are saved." + NOT_ABOUT_ORDER * has_changed_subject)
            return redirect("study_questions", study.id)
    return _page(request, study, guard=guard, formset=showing(asked), is_unsaved=True)


@require_POST
def questionnaire(request: HttpRequest, study_id: int) -> HttpResponse:
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        form = QuestionnaireForm(request.POST, study.questionnaire)
        if form.is_valid() and attempt(form, lambda: rules.save(study, form.cleaned_data)):
            messages.success(request, "The questionnaire is saved.")
            return redirect("study_questions", study.id)
    return _page(request, study, questionnaire=form)


@require_POST
def checks(request: HttpRequest, study_id: int) -> HttpResponse:
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        form = ChecksForm(request.POST, study)
        if form.is_valid() and attempt(form, lambda: rules.save(study, form.cleaned_data)):
            messages.success(request, "The checks are saved.")
            return redirect("study_questions", study.id)
    return _page(request, study, checks=form)


def _changes(study: Study, asked: list[Question]) -> dict[str, Any]:
    """Return the changes to save. A draft's new ready set turns the sources on, if it needs them."""
    changes: dict[str, Any] = {"questions": [question.as_json() for question in asked]}
    for ready in READY_SETS.values():
        is_new = set(ready.questions) <= set(asked) and not set(ready.questions) <= set(study.asked)
        if ready.needs_sources and is_new and study.state == StudyState.DRAFT:
            changes["judges_see_sources"] = True
    return changes


def _page(request: HttpRequest, study: Study, **shown: Any) -> HttpResponse:
    context = {
        "study": study,
        "why_fixed": rules.why_questions_are_fixed(study),
        "have_begun": rules.have_judges_begun(study),
        "ready_sets": READY_SETS.items(),
        "guard": QuestionsGuard(None, study.questions),
        "formset": showing(study.asked),
        "questionnaire": QuestionnaireForm(None, study.questionnaire),
        "checks": ChecksForm(None, study),
    }
    return render(request, "studies/questions.html", context | shown)
