"""Check the token, the size and the receipt of every request to the API.

The site has one lazy address for all of the API, so that a server starts without django-ninja.
"""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import cast

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from fusion_site.accounts import throttle, tokens
from fusion_site.accounts.receipts import Outcome, SentForm
from fusion_site.accounts.repeats import earlier_receipt
from fusion_site.api import routes
from fusion_site.server.errors import explain
from ordering.jobs.attachments import MOST_UPLOAD_BYTES


@csrf_exempt  # No cookie counts here.
@login_not_required
@never_cache
def enter(request: HttpRequest, route: str) -> HttpResponseBase:
    if route == "openapi.json":
        return JsonResponse(routes.document())
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    if not token or (researcher := tokens.holder_of(token)) is None:
        return _refuse_stranger(request, token)
    request.user = researcher
    length = request.headers.get("Content-Length", "")
    has_files = request.content_type == "multipart/form-data"
    most = MOST_UPLOAD_BYTES if has_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if length.isdecimal() and int(length) > most:
        advice = f"Such a request has at most {most:,} bytes. Send it in parts."
        return explain(request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "That is too large", advice)
    respond = partial(routes.respond, route=route)
    return _act_once(request, token, respond) if request.method == "POST" else respond(request)


def _refuse_stranger(request: HttpRequest, token: str) -> HttpResponse:
    """Refuse a request without a valid token.

    Only wrong tokens are limited, so none locks out a neighbour.
    """
    if token and not throttle.WRONG_TOKENS_FROM_ADDRESS.take(throttle.client_address(request)):
        return throttle.too_many_tries(request)
    title = (
        "This token is wrong, or was revoked" if token else "Send a token as “Authorization: Bearer TOKEN”"
    )
    response = explain(request, HTTPStatus.UNAUTHORIZED, title, "Your account page makes a new one.")
    response["WWW-Authenticate"] = "Bearer"
    return response


def _act_once(
    request: HttpRequest, token: str, respond: Callable[[HttpRequest], HttpResponse]
) -> HttpResponse:
    """Respond to a POST, or repeat the first response if the same request was sent before.

    The response may hold secret links, so it is sealed with the token, which the database lacks.
    """
    if not (key := request.headers.get(routes.KEY_HEADER)):
        title = f"A POST needs the header {routes.KEY_HEADER}"
        return explain(request, HTTPStatus.BAD_REQUEST, title, routes.KEY_ADVICE)
    body = "" if request.content_type == "multipart/form-data" else request.body.decode("latin-1")
    submission = SentForm(request, token, key, body)
    if receipt := earlier_receipt(submission):
        if outcome := submission.open(receipt):
            return HttpResponse(
                outcome.content.encode("latin-1"), status=outcome.status, headers=outcome.headers
            )
        advice = "It is slow, or was cut short. See what was done before you repeat it with a new key."
        return explain(request, HTTPStatus.CONFLICT, "This request was sent before", advice)
    response = cast(HttpResponse, convert_exception_to_response(respond)(request))
    if response.status_code < HTTPStatus.BAD_REQUEST:
        submission.record(Outcome.of(request, response))
    else:  # A refusal may not hold next time, so it is not kept.
        submission.release()
    return response
