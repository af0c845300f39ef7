from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms

from fusion_site.accounts.tokens import LONGEST_NOTE
from fusion_site.models import Researcher

PASSWORD_HELP = "At least 10 characters, and not a common password."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. An administrator can reset a password.",
    }


class NewAccountForm(auth_forms.UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = Researcher
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}
        help_texts = {"username": "Letters, digits and @ . + - _"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _word_plainly(self, "password")


class NewPasswordForm(auth_forms.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _word_plainly(self, "new_password")


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class InvitationForm(forms.Form):
    note = forms.CharField(
        label="Who is it for?", help_text="Only a reminder for the members.", max_length=100, required=False
    )


class TokenForm(forms.Form):
    note = forms.CharField(label="What is it for?", max_length=LONGEST_NOTE, required=False)


def _word_plainly(form: forms.BaseForm, name: str) -> None:
    first, second = form.fields[f"{name}1"], form.fields[f"{name}2"]
    first.help_text, second.help_text = PASSWORD_HELP, ""
    second.label = f"{first.label} again"
