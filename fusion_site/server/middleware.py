"""Every request passes through this middleware. It must add no query to an answer, nor touch the session."""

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
from django.middleware.csrf import CsrfViewMiddleware
from django.middleware.gzip import GZipMiddleware
from django.urls import resolve
from rjsmin import jsmin

from fusion_site.server import errors

logger = logging.getLogger(__name__)

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
COMPRESSIBLE = ("text/", "application/json", "image/svg")
PARTICIPANTS_SCRIPTS = "/js/work/"
WORK_PATH = "/work/"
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
    """Remove a script's comments and indentation, which are a quarter of what a phone would fetch."""
    if script.status_code == HTTPStatus.OK and (source := script.getvalue()):
        shorter = jsmin(source)
        script.streaming_content = [shorter]
        script["Content-Length"] = len(shorter)


class SignInRequired(LoginRequiredMiddleware):
    """This asks for a sign-in, but unlike Django's own it does not load the session for a public view."""

    def process_view(self, request: HttpRequest, view_func: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(view_func, "login_required", True):
            return super().process_view(request, view_func, *args, **kwargs)
        return None

    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> HttpResponseRedirect:
        """Send a visitor to sign in, and then back to the page that they were on."""
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        page = urlsplit(request.headers.get("Referer", ""))._replace(scheme="", netloc="")
        return redirect_to_login(page.geturl() or "/")


class RequestGuard:
    """This sets the content security policy, limits the size of bodies, and logs slow requests."""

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
        if request.path.startswith(errors.API_PATH):  # It has no such check, and reads a token first.
            return None
        if _is_large(request) and not request.user.is_authenticated:
            return errors.too_large(request)
        return None


class StraightToWork:
    """This hands what a work page posts to its view, past the middleware that only researchers' pages need.

    Sessions, messages and the rest would take a fifth of an answer's time. The checks of the host and against
    forgery are kept, and a body that is too large goes the usual way, to be refused there.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self.forgery = CsrfViewMiddleware(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        is_posted_by_page = request.method == "POST" and request.content_type == "application/json"
        if not is_posted_by_page or not request.path_info.startswith(WORK_PATH) or _is_large(request):
            return self.get_response(request)
        request.get_host()
        view, _, named = request.resolver_match = resolve(request.path_info)
        return self.forgery.process_view(request, view, (), named) or view(request, **named)


def _is_large(request: HttpRequest) -> bool:
    length = request.META.get("CONTENT_LENGTH") or ""
    return length.isdecimal() and int(length) > MOST_ANONYMOUS_BYTES


def _forget_dropped_connection() -> None:
    """Close a PostgreSQL connection that the server has dropped, which is when an idle one is readable."""
    link = connection.connection
    if connection.vendor == "postgresql" and link and not connection.in_atomic_block:
        with selectors.DefaultSelector() as selector:
            if link.closed or (selector.register(link, selectors.EVENT_READ) and selector.select(0)):
                connection.close()
