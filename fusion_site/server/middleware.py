"""What every request passes through. An answer's round must gain no query here, nor touch the session."""

import logging
import selectors
import time
from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from rjsmin import jsmin

from fusion_site.server import errors

logger = logging.getLogger(__name__)

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
COMPRESSIBLE = ("text/", "application/json", "image/svg")
PARTICIPANTS_SCRIPTS = "/js/work/"
SLOW_SECONDS = 2
MOST_ANONYMOUS_BYTES = 1024 * 1024


class CompressText(GZipMiddleware):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if isinstance(response, FileResponse) and PARTICIPANTS_SCRIPTS in request.path:
            _drop_comments(response)
        if response.get("Content-Type", "").startswith(COMPRESSIBLE) and "Content-Range" not in response:
            return super().process_response(request, response)
        return response


def _drop_comments(script: FileResponse) -> None:
    """With the indentation, they are a quarter of what a participant's phone would fetch."""
    if script.status_code == HTTPStatus.OK and (source := script.getvalue()):
        shorter = jsmin(source)
        script.streaming_content = [shorter]
        script["Content-Length"] = len(shorter)


class SignInRequired(LoginRequiredMiddleware):
    """Django's own loads the session before it asks whether the view is public."""

    def process_view(self, request: HttpRequest, view_func: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(view_func, "login_required", True):
            return super().process_view(request, view_func, *args, **kwargs)
        return None

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        """After signing in, a form's sender goes back to its page: its address may take only forms."""
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="")
        return redirect_to_login(page.geturl() or "/")


class RequestGuard:
    """Sets the content security policy, limits bodies, and logs slow requests."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        _forget_dropped_connection()
        response = self.get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        if (seconds := time.monotonic() - started) > SLOW_SECONDS:
            logger.warning("%s %r took %.1f s.", request.method, request.path, seconds)
        return response

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        # The CSRF check comes next, and would spool a stranger's upload of any size to disk.
        length = request.META.get("CONTENT_LENGTH") or ""
        if request.path.startswith(errors.API_PATH):  # It has no such check, and reads a token first.
            return None
        if length.isdecimal() and int(length) > MOST_ANONYMOUS_BYTES and not request.user.is_authenticated:
            return errors.too_large(request)
        return None


def _forget_dropped_connection() -> None:
    """An idle PostgreSQL connection is readable only if the server hung up. That saves asking by a query."""
    link = connection.connection
    if connection.vendor == "postgresql" and link and not connection.in_atomic_block:
        with selectors.DefaultSelector() as selector:
            if link.closed or (selector.register(link, selectors.EVENT_READ) and selector.select(0)):
                connection.close()
