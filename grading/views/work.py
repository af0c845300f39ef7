"""These views serve a participant's page, and all that it posts."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, StrictBool, ValidationError

from grading.choices import Entry
from grading.kinds.base import Json
from grading.models import Participant, Study, StudyState, Task
from grading.people import crowd, removal
from grading.people.tokens import token_hash
from grading.views.links import COOKIE, admit, find_participant, notice, presented_hash, refuses_once_deleted
from grading.work import answers, checks, consent, protocol, replies, sources
from ordering.corpus import InputError

ACTIONS = {
    "next": "next_work",
    "answer": "answer",
    "check": "answer_check",
    "consent": "consent",
    "here": "here",
    "replies": "replies",
    "leave": "leave",
    "withdraw": "withdraw",
}
NO_ACCESS = "This link does not open any work."

Body = TypeVar("Body", bound=BaseModel)


class Beginning(BaseModel):
    # By prompt. A page that lists them by place is refused, and sends them by prompt once it is reloaded.
    background: dict[str, str] | tuple[()] = {}
    practised: StrictBool = False


class Decision(BaseModel):
    version: str
    agree: StrictBool


def action(view: Callable[[HttpRequest, Participant], Json]) -> Callable[[HttpRequest, str], JsonResponse]:
    """Make the view for something that a participant's page posts, which only that participant may call."""

    @login_not_required
    @require_POST
    @refuses_once_deleted
    @wraps(view)
    def respond(request: HttpRequest, key: str) -> JsonResponse:
        if (participant := find_participant(request, key)) is None:
            return _refusal(NO_ACCESS, 403)
        try:
            return JsonResponse(view(request, participant))
        except ValidationError:
            return _refusal("This request cannot be read.", 400)
        except InputError as error:
            return _refusal(str(error), 400)

    return respond


@login_not_required
@require_safe
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    if participant := Participant.objects.filter(token_hash=token_hash(token)).first():
        return admit(participant, token)
    study = Study.objects.filter(participants__former_token_hash=token_hash(token)).first()
    return notice(request, study, "no_access", status=404)


@login_not_required
@require_safe
@never_cache
@refuses_once_deleted
def work(request: HttpRequest, key: str) -> HttpResponse:
    participant = find_participant(request, key)
    if participant is None:
        study = Study.objects.filter(participants__key=key).first()
        # An open page tells the two apart: without the cookie, their link may well be good.
        if COOKIE in request.COOKIES:
            return notice(request, study, "no_access", status=404)
        is_worker = study and study.participants.filter(key=key).exclude(worker_id="").exists()
        return notice(request, study, "worker_wrong_browser" if is_worker else "wrong_browser", status=403)
    page = {
        **protocol.page_settings(participant),
        "urls": {name: reverse(route, args=[key]) for name, route in ACTIONS.items()},
        "csrf": get_token(request),
        "storageKey": f"seriatim:{key}",
        "state": protocol.current_state(participant),
    }
    return render(request, "work/page.html", {"page": page, "wording": page["wording"]})


@action
def next_work(request: HttpRequest, participant: Participant) -> Json:
    study = participant.study
    may_work = study.state == StudyState.OPEN and not participant.withdrawn
    if participant.started is None and may_work and not consent.is_missing(participant):
        sent = _read(request, Beginning)
        replies.record(participant, dict(sent.background))
        participant.started, participant.practised = timezone.now(), sent.practised and study.practice
        participant.save(update_fields=["started", "practised"])
    return protocol.next_state(participant, with_earlier=True)


@action
def give_consent(request: HttpRequest, participant: Participant) -> Json:
    decision = _read(request, Decision)
    consent.record(participant, decision.version, agrees=decision.agree)
    state = protocol.current_state(participant) if participant.declined else None
    return {"consent": consent.as_json(participant), "state": state}


@action
def give_replies(request: HttpRequest, participant: Participant) -> Json:
    return {"stored": replies.record(participant, dict(_read(request, Beginning).background))}


@action
def answer_check(request: HttpRequest, participant: Participant) -> Json:
    """Take the answer to a check. One that is not taken is not refused, as the page next asks what is due."""
    is_over = participant.withdrawn or participant.study.state == StudyState.CLOSED
    if is_over or consent.is_missing(participant):
        return {"feedback": None}
    feedback = checks.answer_due(participant, answers.read_submission(request.body))
    if participant.entry == Entry.FAILED:  # Their places go back now, even if their page never asks again.
        protocol.current_state(participant)
    return {"feedback": feedback}


@action
def here(request: HttpRequest, participant: Participant) -> Json:
    crowd.note_sign_of_life(participant)
    return {}


@action
def leave(request: HttpRequest, participant: Participant) -> Json:
    return protocol.leave(participant)


@action
def withdraw(request: HttpRequest, participant: Participant) -> Json:
    removal.withdraw(participant)
    return protocol.next_state(participant)


@login_not_required
@require_POST
@refuses_once_deleted
def answer(request: HttpRequest, key: str) -> JsonResponse:
    try:
        submission = answers.read_submission(request.body)
        task = _own_task(request, key, submission.task) or _restored_task(request, key, submission.task)
        participant = task.assignment.participant if task else find_participant(request, key)
        if participant is None or not (task or checks.is_hidden(participant, submission.task)):
            return _refused(request, key, "This answer is for a task that is not yours.", gone=True)
        if participant.study.state == StudyState.CLOSED or participant.withdrawn:
            state = protocol.next_state(participant, brings_answer=not submission.skipped)
            return _refusal("This study takes no more answers.", 409, state=state)
        if task is None:
            return JsonResponse(checks.answer_hidden(participant, submission))
        receipt = answers.submit(task, submission)
    except InputError as error:
        return _refused(request, key, str(error))
    is_last = receipt.is_complete and not submission.revision
    return JsonResponse(
        {
            "stored": receipt.stored,
            "revision": receipt.answer.revision + 1,
            "answer": answers.as_sent(task, receipt.answer, participant.study.asked),
            "next": protocol.next_state(participant) if is_last else None,
            # A skip that is answered after all can finish an assignment.
            "progress": protocol.progress(participant) if submission.revision else None,
        }
    )


@login_not_required
@require_safe
@never_cache
@refuses_once_deleted
def source(request: HttpRequest, key: str, task_key: str, number: int) -> JsonResponse:
    participant = find_participant(request, key)
    if participant is None:
        return _refusal(NO_ACCESS, 403)
    if text := checks.source_of(participant, task_key):
        return JsonResponse({"text": text})
    task = get_object_or_404(Task, key=task_key, assignment__participant=participant)
    if not participant.study.shows_sources(task.kind):
        raise Http404
    copies = participant.study.sources.filter(document_set=sources.set_shown_by(task))
    return JsonResponse({"text": get_object_or_404(copies, number=number).text})


def _read(request: HttpRequest, shape: type[Body]) -> Body:
    return shape.model_validate_json(request.body if request.content_type == "application/json" else b"{}")


def _refusal(message: str, status: int, **more: Any) -> JsonResponse:
    return JsonResponse({"error": message, **more}, status=status)


def _refused(request: HttpRequest, key: str, message: str, **more: Any) -> JsonResponse:
    return _refusal(message, 400, **more) if find_participant(request, key) else _refusal(NO_ACCESS, 403)


def _own_task(request: HttpRequest, key: str, task_key: str) -> Task | None:
    """Return the task with this key if it belongs to the request's participant, in one query."""
    for task in answers.tasks_with_key(task_key):
        owner = task.assignment.participant
        if (owner.key, owner.token_hash) == (key, presented_hash(request)):
            return task
    return None


def _restored_task(request: HttpRequest, key: str, task_key: str) -> Task | None:
    """Hand out work again and look for the task in it, as a page may hold work that a restore has lost."""
    if participant := find_participant(request, key):
        protocol.next_state(participant)
    return _own_task(request, key, task_key)
