"""Adopt the design that was proposed for a budget."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from grading.design import budget
from grading.forms.budget import BudgetForm
from grading.views.access import get_designed_study
from ordering.corpus import InputError
from ordering.forms.stale import sole_editor

CHANGED = "Nothing was saved: the study or its collection changed after that proposal was made."


@require_POST
def adopt(request: HttpRequest, study_id: int) -> HttpResponse:
    """Save the proposal for the budget in the address, if it still has the outline that was shown."""
    study = get_designed_study(request, study_id)
    page, form = (
        reverse("study_design", args=[study.id]),
        BudgetForm(request.GET, study, request.user.pk or 0),
    )
    if not form.is_valid() or not form.proposal or form.proposal.outline != request.POST.get("outline"):
        messages.error(request, CHANGED)
        return redirect(f"{page}?{request.GET.urlencode()}")
    try:
        with sole_editor(request):
            budget.adopt(study, form.proposal)
    except InputError as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, "The proposed design is saved.")
    return redirect(page)
