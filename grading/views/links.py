"""Recognise participants. A link becomes a cookie for its own path, so two links can share a browser."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from http import HTTPStatus
from typing import TypeVar

from django.conf import settings
from django.db import DatabaseError
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from grading.design.wording import wording_of
from grading.models import Participant, Study
from grading.people.tokens import token_hash

COOKIE = "participant"
COOKIE_SECONDS = 365 * 24 * 60 * 60
PARTICIPANTS_PATHS = ("/p/", "/join/", "/work/")
FAULTS = {
    HTTPStatus.FORBIDDEN: "needs_cookies",
    HTTPStatus.NOT_FOUND: "no_access",
    HTTPStatus.TOO_MANY_REQUESTS: "too_many_tries",
}

Response = TypeVar("Response", bound=HttpResponse)


def presented_hash(request: HttpRequest) -> str:
    return token_hash(request.COOKIES.get(COOKIE, ""))


def find_participant(request: HttpRequest, key: str) -> Participant | None:
    holders = Participant.objects.select_related("study").filter(token_hash=presented_hash(request))
    return next((participant for participant in holders if participant.key == key), None)


def refuses_once_deleted(view: Callable[..., Response]) -> Callable[..., Response]:
    """Wrap a view so that it refuses, and does not fail, if its participant is deleted while it runs."""

    @wraps(view)
    def respond(request: HttpRequest, key: str, **more: object) -> Response:
        try:
            return view(request, key, **more)
        except Exception:
            if find_participant(request, key):
                raise
            return view(request, key, **more)

    return respond


def admit(participant: Participant, token: str) -> HttpResponse:
    path = reverse("work", args=[participant.key])
    return with_secret(redirect(path), COOKIE, token, path=path)


def with_secret(response: HttpResponse, name: str, secret: str, *, path: str) -> HttpResponse:
    """Set a secret cookie on the response. It is Lax, as people arrive from mail or a crowd platform."""
    response.set_cookie(
        name,
        secret,
        max_age=COOKIE_SECONDS,
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def notice(
    request: HttpRequest, study: Study | None, phrase: str, *, status: int, **more: object
) -> HttpResponse:
    """Show a message to someone who has no work page, in the study's words if the study is known."""
    wording = wording_of(study or Study())
    context = {"wording": wording, "message": wording[phrase], "phrase": None if study else phrase, **more}
    return render(request, "crowd/notice.html", context, status=status)


def fault_notice(request: HttpRequest, status: HTTPStatus) -> HttpResponse:
    """Show the error page for a request to one of the participants' addresses."""
    named = request.resolver_match.kwargs if request.resolver_match else {}
    phrase = FAULTS.get(status, "trouble")
    if named and status != HTTPStatus.SERVICE_UNAVAILABLE:
        own = Q(participants__key=named["key"]) if "key" in named else Q(crowd_token=named["token"])
        with suppress(DatabaseError):
            return notice(request, Study.objects.filter(own).first(), phrase, status=status)
    return notice(request, None, phrase, status=status)
