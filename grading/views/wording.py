from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from grading.design import rules
from grading.design.wording import defaults_of
from grading.forms.wording import WordingForm
from grading.models import Study
from grading.views.access import get_designed_study
from ordering.forms.stale import sole_editor


def wording(request: HttpRequest, study_id: int) -> HttpResponse:
    """Edit a study's wording. `?copy=ID` fills the form from that study, and saves nothing yet."""
    with sole_editor(request):
        study = get_designed_study(request, study_id)
        others = Study.objects.filter(collection__members=request.user.pk).exclude(id=study.id)
        sources = others.exclude(wording={}).select_related("collection").order_by("-id")
        copied = next((source for source in sources if str(source.id) == request.GET.get("copy")), None)
        posted = request.POST if request.method == "POST" else None
        defaults = defaults_of(study)
        form = WordingForm(posted, defaults, (copied or study).wording, stored=defaults | study.wording)
        if form.is_valid():
            rules.save(study, {"wording": form.reworded_phrases()})
            messages.success(request, "The wording is saved.")
            return redirect("study_wording", study.id)
    context = {"study": study, "form": form, "sources": sources, "copied": copied}
    return render(request, "work/wording.html", context)
