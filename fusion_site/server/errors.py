"""Tell a visitor of a fault, by a page or by `{"error"}` for a script. None of this needs the database."""

import sys
from http import HTTPStatus

from django.core.exceptions import DisallowedHost, ObjectDoesNotExist
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from fusion_site.storage import disk
from grading.views.links import PARTICIPANTS_PATHS, fault_notice

API_PATH = "/api/"


def explain(request: HttpRequest, status: HTTPStatus, title: str, advice: str) -> HttpResponse:
    if request.content_type == "application/json" or request.path.startswith(API_PATH):
        return JsonResponse({"error": f"{title}. {advice}"}, status=status)
    # A bad request at a participant's address is nearly always a server's own address, set wrongly.
    if request.path.startswith(PARTICIPANTS_PATHS) and status != HTTPStatus.BAD_REQUEST:
        return fault_notice(request, status)
    return HttpResponse(render_to_string("error.html", {"title": title, "advice": advice}), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "The request was malformed, or larger than this server accepts."
    if isinstance(exception, DisallowedHost):
        advice = "This server does not know itself by this address. Its administrator must set SERIATIM_URL."
    return explain(request, HTTPStatus.BAD_REQUEST, "That did not work", advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = str(exception) or "You have no access to this page."
    return explain(request, HTTPStatus.FORBIDDEN, "Not allowed", advice)


def forged(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Reload it and try again. This site needs cookies."
    return explain(request, HTTPStatus.FORBIDDEN, "The page has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception.__context__, ObjectDoesNotExist):
        # The same words for both causes, so that a stranger cannot learn what exists.
        advice = "It has been deleted already, unless it is in a collection of which you are not a member."
        return explain(request, HTTPStatus.NOT_FOUND, "This is no longer here", advice)
    advice = "Check that the address is complete."
    return explain(request, HTTPStatus.NOT_FOUND, "There is no such page", advice)


def spent_link(request: HttpRequest) -> HttpResponse:
    advice = "It was used already, has expired, or is incomplete. Ask its sender for a new one."
    return explain(request, HTTPStatus.NOT_FOUND, "This link no longer works", advice)


def unfinished_form(request: HttpRequest) -> HttpResponse:
    advice = "It is slow, or was cut short. Open its page afresh, and see what was done before you repeat it."
    return explain(request, HTTPStatus.CONFLICT, "This form was sent before", advice)


def finished_form(request: HttpRequest) -> HttpResponse:
    advice = "Nothing was done again. Open its page afresh to see what it did the first time."
    return explain(request, HTTPStatus.CONFLICT, "This form was sent before", advice)


def too_large(request: HttpRequest) -> HttpResponse:
    advice = "Only researchers can send this much. If you are one, sign in and send it again."
    return explain(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    """Explain an unexpected error, naming a full disk or a missing database wherever the request met it."""
    error = sys.exception()
    if disk.is_full(error):
        advice = "Nothing more can be saved until its administrator frees some space. Then try again."
        return explain(request, HTTPStatus.INSUFFICIENT_STORAGE, "The server's disk is full", advice)
    if isinstance(error, OperationalError | InterfaceError):
        advice = "Try again in a moment. If this goes on, tell the server's administrator."
        return explain(request, HTTPStatus.SERVICE_UNAVAILABLE, "The database is not available", advice)
    advice = "The fault is ours, and the server's log has the details."
    return explain(request, HTTPStatus.INTERNAL_SERVER_ERROR, "Something went wrong", advice)
