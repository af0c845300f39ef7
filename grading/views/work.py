"""What participants reach. A link becomes a cookie for their own path, so two links share a browser."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from grading import answers, protocol
from grading.models import Kind, Participant, Study, StudyState, Task
from grading.participants import token_hash
from ordering.corpus import InputError

COOKIE = "participant"
COOKIE_SECONDS = 365 * 24 * 60 * 60
NO_ACCESS = (
    "This link does not open any work. It may have been replaced: please ask the researcher for a new one."
)
WRONG_BROWSER = (
    "This browser has no access to this work. Please open your personal link, or use the browser that you "
    "began in. If neither works, the researcher can send you a new link, and your answers will be there."
)


@login_not_required
@require_safe
@never_cache
def enter(request: HttpRequest, token: str) -> HttpResponse:
    participant = Participant.objects.filter(token_hash=token_hash(token)).first()
    return admit(participant, token) if participant else notice(request, NO_ACCESS, status=404)


@login_not_required
@require_safe
@never_cache
def work(request: HttpRequest, key: str) -> HttpResponse:
    participant = _participant(request, key)
    if participant is None:
        return notice(request, WRONG_BROWSER, status=403)
    page = {
        **protocol.page_settings(participant.study, participant.roles),
        "urls": {"next": reverse("next_work", args=[key]), "answer": reverse("answer", args=[key])},
        "csrf": get_token(request),
        "storageKey": f"seriatim:{key}",
        "started": participant.started is not None,
        "state": protocol.current_state(participant),
    }
    return render(request, "work/page.html", {"page": page, "language": page["language"]})


@login_not_required
@require_POST
def next_work(request: HttpRequest, key: str) -> JsonResponse:
    participant = _participant(request, key)
    if participant is None:
        return JsonResponse({"error": NO_ACCESS}, status=403)
    if participant.started is None and participant.study.state == StudyState.OPEN:
        participant.started = timezone.now()
        participant.save(update_fields=["started"])
    return JsonResponse(protocol.next_state(participant))


@login_not_required
@require_POST
def answer(request: HttpRequest, key: str) -> JsonResponse:
    try:
        submission = answers.Submission.model_validate_json(request.body)
    except ValidationError as error:
        if _participant(request, key) is None:
            return JsonResponse({"error": NO_ACCESS}, status=403)
        problem = error.errors()[0]
        field = ".".join(map(str, problem["loc"])) or "body"
        return JsonResponse({"error": f"This answer cannot be read ({field}: {problem['msg']})."}, status=400)

    try:
        task = Task.objects.select_related("assignment__participant__study").get(key=submission.task)
    except Task.DoesNotExist:
        task = None
    if task is None or not _is_theirs(request, key, task.assignment.participant):
        if _participant(request, key) is None:
            return JsonResponse({"error": NO_ACCESS}, status=403)
        return JsonResponse({"error": "This answer is for a task that is not yours."}, status=400)
    participant = task.assignment.participant
    if participant.study.state == StudyState.CLOSED:
        return JsonResponse({"error": "This study has closed, and takes no more answers."}, status=409)

    try:
        receipt = answers.submit(task, submission)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse(
        {
            "stored": receipt.stored,
            "revision": receipt.answer.revision + 1,
            "answer": answers.as_sent(task, receipt.answer),
            "next": protocol.next_state(participant) if receipt.completes_assignment else None,
        }
    )


@login_not_required
@require_safe
@never_cache
def source(request: HttpRequest, key: str, task_key: str, number: int) -> JsonResponse:
    participant = _participant(request, key)
    if participant is None:
        return JsonResponse({"error": NO_ACCESS}, status=403)
    task = get_object_or_404(Task, key=task_key, kind=Kind.ORDER, assignment__participant=participant)
    return source_text(participant.study, task.assignment.block.document_set_id, number)


def source_text(study: Study, set_id: int, number: int) -> JsonResponse:
    documents = protocol.source_documents(study, set_id)
    if number >= len(documents):
        raise Http404
    return JsonResponse({"text": documents[number].text})


def admit(participant: Participant, token: str) -> HttpResponse:
    path = reverse("work", args=[participant.key])
    response = redirect(path)
    response.set_cookie(
        COOKIE,
        token,
        max_age=COOKIE_SECONDS,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def notice(request: HttpRequest, message: str, *, status: int) -> HttpResponse:
    return render(request, "crowd/notice.html", {"message": message}, status=status)


def _participant(request: HttpRequest, key: str) -> Participant | None:
    holders = Participant.objects.select_related("study").filter(token_hash=_presented_hash(request))
    return next((participant for participant in holders if participant.key == key), None)


def _is_theirs(request: HttpRequest, key: str, participant: Participant) -> bool:
    return (participant.key, participant.token_hash) == (key, _presented_hash(request))


def _presented_hash(request: HttpRequest) -> str:
    return token_hash(request.COOKIES.get(COOKIE, ""))
