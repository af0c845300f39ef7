"""A researcher's form that is sent twice is acted on once, and gets the same response both times."""

import datetime as dt
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import Any

from django.contrib import messages
from django.contrib.messages.storage.cookie import CookieStorage
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone

from fusion_site.accounts import throttle
from fusion_site.accounts.receipts import Outcome, SentForm, session_of
from fusion_site.models import Receipt
from fusion_site.server import errors
from ordering.jobs.attachments import MOST_UPLOAD_BYTES

LONGEST_WAIT = dt.timedelta(seconds=60)
POLL_SECONDS = 0.05
# Whoever repeats a form later than a double click may have meant it, and is told that nothing was done.
DOUBLE_CLICK = dt.timedelta(seconds=2)
NOTICE = "This form had been sent before, so nothing was done again."


@dataclass
class Turn:
    """A `Turn` records what one request claimed and wrote, and the cookies that it must set."""

    claimed: SentForm | None = None
    has_written: bool = False
    cookies: SimpleCookie = field(default_factory=SimpleCookie)

    def watch(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.claimed and sql.lstrip()[:6].upper() in ("INSERT", "UPDATE", "DELETE"):
            self.has_written = True
        return execute(sql, *rest)


class ActOnce:
    """This middleware replays the first response to a form that is sent again.

    It stands outside the sessions, the CSRF check and the messages, to record the cookies that they set.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.method != "POST" or request.content_type == "application/json":
            return self.get_response(request)
        turn = request.META[__name__] = Turn()
        with connection.execute_wrapper(turn.watch):
            response = self.get_response(request)
        response.cookies.update(turn.cookies)
        if turn.claimed:
            # A refusal may not hold next time, so it is not kept.
            if turn.has_written and response.status_code < HTTPStatus.BAD_REQUEST and not response.streaming:
                turn.claimed.record(Outcome.of(request, response))
            else:
                turn.claimed.release()
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if (turn := request.META.get(__name__)) is None or not _is_researchers_form(request, view):
            return None
        submission = SentForm(request)
        if (receipt := earlier_receipt(submission, lambda: _may_claim(request))) is None:
            turn.claimed = submission if submission.is_claimed else None
            return None
        if not receipt.sealed:
            return errors.unfinished_form(request)
        if (outcome := submission.open(receipt)) is None:
            return errors.finished_form(request)
        if session_of(request) not in outcome.sessions:
            return errors.forged(request)
        return _replay(request, turn, outcome, is_late=timezone.now() - receipt.changed > DOUBLE_CLICK)


def earlier_receipt(submission: SentForm, may_claim: Callable[[], bool] = lambda: True) -> Receipt | None:
    """Claim a new form and return None, or return a repeated form's receipt once it is sealed or overdue."""
    while True:
        receipt = submission.receipt()
        if receipt is None:
            if not may_claim() or submission.claim():
                return None
        elif receipt.sealed or timezone.now() - receipt.changed > LONGEST_WAIT:
            return receipt
        else:
            time.sleep(POLL_SECONDS)


def _is_researchers_form(request: HttpRequest, view: Any) -> bool:
    """Tell whether this request is a researcher's form, which needs a receipt.

    Participants' pages handle repeats themselves, and too large an upload is refused unread.
    """
    length = request.META.get("CONTENT_LENGTH") or ""
    return (
        (getattr(view, "login_required", True) or view.__module__.startswith(__package__))
        and not (length.isdecimal() and int(length) > MOST_UPLOAD_BYTES)
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _may_claim(request: HttpRequest) -> bool:
    """Tell whether this sender may have another receipt. A stranger must not keep the database writing."""
    return request.user.is_authenticated or throttle.FORMS_FROM_ADDRESS.take(throttle.client_address(request))


def _replay(request: HttpRequest, turn: Turn, outcome: Outcome, *, is_late: bool) -> HttpResponse:
    content = outcome.content
    for cookie in outcome.cookies:
        turn.cookies.load(cookie)
    if is_late:
        turn.cookies.pop(CookieStorage.cookie_name, None)
        if "Location" in outcome.headers:
            messages.warning(request, NOTICE)
        notice = f'<p class="notice warning" role="status">{NOTICE} This is what it gave the first time.</p>'
        content = content.replace("<main>", f"<main>{notice}", 1)
    return HttpResponse(content.encode("latin-1"), status=outcome.status, headers=outcome.headers)
