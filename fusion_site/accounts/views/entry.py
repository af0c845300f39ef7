"""These views let a researcher in by a password, a one-time link or an invitation."""

import logging
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, PasswordResetConfirmView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from fusion_site.accounts import invitations, throttle
from fusion_site.accounts.forms import NewAccountForm, NewPasswordForm, SignInForm
from fusion_site.models import Invitation, Researcher
from fusion_site.server import errors

logger = logging.getLogger(__name__)


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm
    extra_context = {"has_accounts": Researcher.objects.exists}

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        address = throttle.client_address(request)
        username = form.fields["username"].to_python(request.POST.get("username")) or ""
        # With the stored password in its subject, a lock ends when the password is reset.
        password = Researcher.objects.filter(username=username).values_list("password", flat=True)
        account = (address, username, "" if "\0" in username else password.first() or "")
        if not (
            throttle.PASSWORDS_FOR_ACCOUNT.take(*account) and throttle.PASSWORDS_FROM_ADDRESS.take(address)
        ):
            return throttle.too_many_tries(request)
        if not form.is_valid():
            logger.warning("A sign-in from %s failed.", address)
            return self.form_invalid(form)
        throttle.PASSWORDS_FOR_ACCOUNT.give_back(*account)
        throttle.PASSWORDS_FROM_ADDRESS.give_back(address)
        logger.info("%s signed in from %s.", username, address)
        return self.form_valid(form)


class ResetPassword(PasswordResetConfirmView):
    template_name = "form_page.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("collections")
    title = "Choose a new password"
    extra_context = {"submit": "Save and sign in"}

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not self.validlink:
            return errors.spent_link(self.request)
        return super().render_to_response(context, **kwargs)


@login_not_required
@never_cache
@require_GET
def sign_in_once(request: HttpRequest, researcher_id: int, token: str) -> HttpResponse:
    researcher = Researcher.objects.filter(id=researcher_id, is_active=True).first()
    if researcher and invitations.SignInTokens().check_token(researcher, token):
        auth.login(request, researcher)
    elif request.user != researcher:
        return errors.spent_link(request)
    return redirect("collections")


@login_not_required
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    if not (found := invitations.find_invitation(token)):
        return errors.spent_link(request)
    if found.collection and found.collection.members.filter(id=request.user.pk or 0).exists():
        messages.info(request, "You are a member already, so this invitation is still there for a colleague.")
        return redirect("members", found.collection.id)
    form = NewAccountForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and isinstance(request.user, Researcher):
        return _accept(request, found, request.user)
    if form.is_valid():
        return _accept(request, found, form.save(commit=False))
    return render(request, "accounts/invitation.html", {"invitation": found, "form": form})


def _accept(request: HttpRequest, invitation: Invitation, researcher: Researcher) -> HttpResponse:
    if not invitations.accept(invitation, researcher):
        return errors.spent_link(request)
    auth.login(request, researcher)
    logger.info("%s accepted an invitation.", researcher.username)
    return (
        redirect("collection", invitation.collection_id) if invitation.collection else redirect("collections")
    )
