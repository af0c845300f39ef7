from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from grading import crowd
from grading.models import Study, StudyState
from grading.views.work import NO_ACCESS, admit, notice
from grading.wording import wording_of
from ordering.models import KEY_LENGTH


class JoinForm(forms.Form):
    # No braces: "{{%PROLIFIC_PID%}}" is the platform's placeholder, left unfilled.
    worker_id = forms.RegexField(r"^[^\s{}]+$", max_length=KEY_LENGTH, strip=True)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Only the button takes a place, so a link preview, which just fetches the page, takes none."""
    study = Study.objects.filter(crowd_token=token).select_related("collection").first()
    if study is None:
        return notice(request, NO_ACCESS, status=404)
    wording = wording_of(study)
    given = (
        request.POST
        if request.method == "POST"
        else {"worker_id": request.GET.get(study.crowd_parameter, "")}
    )
    form = JoinForm(given)
    worker_id = form.cleaned_data["worker_id"] if form.is_valid() else ""
    if worker_id and (known := study.participants.filter(worker_id=worker_id).first()):
        return redirect("work", known.key)
    if study.state != StudyState.OPEN:
        return notice(request, wording["join_not_open"], status=403)
    if request.method != "POST" or not worker_id:
        return render(request, "crowd/join.html", {"wording": wording, "worker_id": worker_id})
    try:
        participant, personal_token = crowd.join(study, worker_id)
    except crowd.CrowdFullError:
        return notice(request, wording["join_full"], status=403)
    return admit(participant, personal_token) if personal_token else redirect("work", participant.key)
