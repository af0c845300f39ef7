from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from grading.design.wording import wording_of
from grading.models import Participant, Study, StudyState
from grading.people import crowd
from grading.people.tokens import new_token, token_hash
from grading.views.links import admit, notice, with_secret
from ordering.models import KEY_LENGTH

# A browser gets its secret before the button is pressed, and its token follows from that. So a double click
# or a dropped connection, which loses the reply to the button, locks nobody out.
TICKET_COOKIE = "ticket"


class JoinForm(forms.Form):
    # No braces: "{{%PROLIFIC_PID%}}" is the platform's placeholder, left unfilled.
    worker_id = forms.RegexField(r"^[^\s{}]+$", max_length=KEY_LENGTH, strip=True)


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Let a crowd worker in. Only the button takes a place, so a preview of the link takes none."""
    study = Study.objects.filter(crowd_token=token).select_related("collection").first()
    if study is None:
        return notice(request, None, "no_access", status=404)
    given = (
        request.POST
        if request.method == "POST"
        else {"worker_id": request.GET.get(study.crowd_parameter, "")}
    )
    form = JoinForm(given)
    worker_id = form.cleaned_data["worker_id"] if form.is_valid() else ""
    ticket = request.COOKIES.get(TICKET_COOKIE) or new_token()
    if worker_id and (known := crowd.find_worker(study, worker_id)):
        return _to_work(known, ticket)
    if study.state != StudyState.OPEN or not study.crowd_open:
        # Someone who is waiting for a place goes on waiting through a pause.
        waits = request.method == "POST" and study.state in (StudyState.PAUSED, StudyState.OPENING)
        return notice(request, study, "join_not_open", status=403, worker_id=worker_id, retry=waits)
    if request.method != "POST" or not worker_id:
        page = render(request, "crowd/join.html", {"wording": wording_of(study), "worker_id": worker_id})
        return with_secret(page, TICKET_COOKIE, ticket, path=request.path)
    try:
        return _to_work(crowd.join(study, worker_id, _token(ticket, worker_id)), ticket)
    except Study.DoesNotExist:  # It was deleted just now.
        return notice(request, None, "no_access", status=404)
    except crowd.CrowdFullError as full:
        phrase = "join_wait" if full.may_change else "join_full"
        return notice(request, study, phrase, status=403, worker_id=worker_id, retry=full.may_change)


def _token(ticket: str, worker_id: str) -> str:
    return token_hash(f"{ticket} {worker_id}")


def _to_work(worker: Participant, ticket: str) -> HttpResponse:
    token = _token(ticket, worker.worker_id)
    return admit(worker, token) if worker.token_hash == token_hash(token) else redirect("work", worker.key)
