"""These views manage a researcher's password and tokens, and let an administrator reset passwords."""

import logging
from typing import cast

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from fusion_site.accounts import invitations, tokens
from fusion_site.accounts.forms import ChangePasswordForm, NewPasswordForm, TokenForm
from fusion_site.models import Researcher
from ordering.addresses import public_url
from ordering.corpus import InputError
from ordering.formats.inputs.decoding import storable
from ordering.views.paging import page_of

logger = logging.getLogger(__name__)


def signed_in(request: HttpRequest) -> Researcher:
    return cast(Researcher, request.user)


def show_link(request: HttpRequest, title: str, path: str, back: str) -> HttpResponse:
    link = public_url(path, request)
    context = {"title": title, "link": link, "back": back, "days": invitations.LINK_LIFETIME.days}
    return render(request, "accounts/link.html", context | {"is_public": bool(settings.PUBLIC_URL)})


def account(request: HttpRequest) -> HttpResponse:
    researcher = signed_in(request)
    # Someone who came by a one-time link may have no password to confirm.
    has_password = researcher.password and researcher.has_usable_password()
    form_class = ChangePasswordForm if has_password else NewPasswordForm
    form = form_class(researcher, request.POST if request.method == "POST" else None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other browsers are signed out.")
        return redirect("account")
    context = {"form": form, "token_form": TokenForm(), "tokens": researcher.tokens.order_by("id")}
    return render(request, "accounts/account.html", context)


@require_POST
@never_cache
def make_token(request: HttpRequest) -> HttpResponse:
    try:
        token = tokens.issue(signed_in(request), storable(request.POST.get("note", "")).strip())
    except InputError as error:
        messages.error(request, str(error))
        return redirect("account")
    return render(request, "accounts/token.html", {"token": token, "address": public_url("", request)})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, id=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")


def researchers(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    page = page_of(request, Researcher.objects.order_by("username"))
    return render(request, "accounts/researchers.html", {"page": page})


@require_POST
@never_cache
def make_reset_link(request: HttpRequest, researcher_id: int) -> HttpResponse:
    _require_administrator(request)
    researcher = get_object_or_404(Researcher, id=researcher_id)
    logger.info("%s made a password reset link for %s.", request.user, researcher)
    title = f"A new password for {researcher.username}"
    return show_link(request, title, invitations.reset_link(researcher), reverse("researchers"))


def _require_administrator(request: HttpRequest) -> None:
    if not signed_in(request).is_superuser:
        raise Http404
