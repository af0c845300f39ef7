"""These forms bring people into a study, and set their pay."""

import secrets
from collections.abc import Mapping
from typing import Any

from django import forms

from grading.design import rules
from grading.forms.studies import SettingsForm, attempt
from grading.models import Participant, Study
from grading.people import crowd, participants
from grading.people.tokens import new_token
from grading.work.codes import ADDRESS, code_in, early_code
from ordering.corpus import InputError
from ordering.models import KEY_LENGTH

MOST_LINKS = 2000


class InviteForm(forms.Form):
    role = forms.ChoiceField(
        choices=[
            ("judge", "Judges, who judge the systems' texts"),
            ("annotator", "Annotators, who order sentences"),
            ("both", "Both, though never on the same document set"),
        ],
        initial="judge",
        widget=forms.RadioSelect,
    )
    count = forms.IntegerField(label="How many", min_value=1, max_value=MOST_LINKS, initial=3, required=False)
    names = forms.CharField(
        label="Or their names, one a line",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Only researchers see these. Reports use pseudonyms.",
    )

    def __init__(self, data: Mapping[str, Any] | None, study: Study) -> None:
        super().__init__(data, initial={"role": "judge" if study.judges_per_summary else "annotator"})
        self.study = study

    def clean_role(self) -> str:
        role: str = self.cleaned_data["role"]
        if problem := participants.why_idle(self.study, **participants.ROLES[role]):
            raise forms.ValidationError(problem)
        return role

    def clean_names(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MOST_LINKS or any(len(name) > KEY_LENGTH for name in names):
            raise forms.ValidationError(
                f"Give at most {MOST_LINKS} names, of at most {KEY_LENGTH} characters each."
            )
        return names

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["count"] = len(data.get("names", [])) or data.get("count")
        if not data["count"] and not self.errors:
            self.add_error("count", "Give a number, or some names.")
        return data

    def invite(self) -> list[tuple[Participant, str]]:
        """Make the participants that the form asks for, each with the token of their link."""
        if not self.is_valid():
            problems = (f"{field.label}: {error}" for field in self for error in field.errors)
            raise InputError(" ".join(problems))
        data = self.cleaned_data
        roles = participants.ROLES[data["role"]]
        return participants.invite(self.study, data["count"], labels=data["names"], **roles)


class CodeField(forms.CharField):
    """A `CodeField` takes a platform's code, or the address that carries it."""

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        # With `maxlength`, a browser would cut a pasted address short.
        return {}

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        if ADDRESS.search(text) and not (text := code_in(text)):
            raise forms.ValidationError("This address has no code after “cc=”. Give the code alone.")
        return text


class CrowdForm(SettingsForm):
    return_url = forms.URLField(
        label="Return address",
        max_length=500,
        required=False,
        assume_scheme="https",
        help_text="Where the last page sends workers, such as Prolific's completion URL.",
    )
    usual = ("crowd_open", "quota", "completion_code", "return_url", "no_work_code")

    class Meta:
        model = Study
        fields = [
            "crowd_open",
            "quota",
            "completion_code",
            "return_url",
            "no_work_code",
            "crowd_judges",
            "crowd_annotates",
            "crowd_cap",
            "crowd_parameter",
        ]
        field_classes = {"completion_code": CodeField, "no_work_code": CodeField}
        labels = {
            "crowd_open": "Let workers join through an open link",
            "quota": "Summaries for each worker",
            "no_work_code": "Code for workers who could not finish",
            "crowd_judges": "Workers judge the systems' texts",
            "crowd_annotates": "Workers order sentences",
            "crowd_cap": "Most workers",
            "crowd_parameter": "Name of the worker id in the link",
        }
        help_texts = {
            "quota": "This is the study's quota, so it limits personal links too.",
            "completion_code": "The platform's. Left empty, it is taken from the return address, or made up.",
            "no_work_code": "Create it on the platform too. Left empty, it is made up.",
            "crowd_cap": "Empty to let in as many as there is work for.",
        }

    def __init__(self, data: Mapping[str, Any] | None, *, instance: Study) -> None:
        super().__init__(data, instance=instance)
        roles = crowd.roles_of_workers(instance)
        self.initial.update(crowd_annotates=roles["annotates"], crowd_judges=roles["judges"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("crowd_open") and not (data.get("crowd_judges") or data.get("crowd_annotates")):
            self.add_error(None, "Workers must judge, order, or both.")
        # The platform accepts no other code than the one in its completion URL.
        code, in_address = data.get("completion_code"), code_in(data.get("return_url", ""))
        if in_address and code and code != in_address and "completion_code" in self.changed_data:
            self.add_error("completion_code", f"The return address has another code: {in_address}.")
        elif in_address:
            data["completion_code"] = in_address
        second = data.get("no_work_code")
        if second and second == data.get("completion_code") and "no_work_code" in self.changed_data:
            self.add_error("no_work_code", "The completion code says that the work was done. Give another.")
        return data

    def store(self) -> Study | None:
        """Save the settings, and make up any code that an open link lacks.

        The link keeps its address for good, since the platform has it.
        """
        changes = {name: self.cleaned_data[name] for name in self.Meta.fields}
        if changes["crowd_open"]:
            changes["crowd_token"] = self.instance.crowd_token or new_token()
            changes["completion_code"] = changes["completion_code"] or secrets.token_hex(4).upper()
            changes["no_work_code"] = changes["no_work_code"] or early_code(self.instance)
        return attempt(self, lambda: rules.save(self.instance, changes))


class PayForm(SettingsForm):
    usual = ("pay_rate", "pay_unit")

    class Meta:
        model = Study
        fields = ["pay_rate", "pay_unit"]
        labels = {"pay_rate": "Rate", "pay_unit": "For each"}
        help_texts = {"pay_rate": "In your currency, such as 12.00. A skip does not count as a screen."}

    def __init__(self, data: Mapping[str, Any] | None, *, instance: Study) -> None:
        super().__init__(data, instance=instance)
        if instance.pay_rate is not None:
            # In much of the world, "12.000" reads as twelve thousand.
            self.initial["pay_rate"] = f"{instance.pay_rate:.3f}".removesuffix("0")

    def store(self) -> Study | None:
        return attempt(self, lambda: rules.save(self.instance, self.cleaned_data))


class StatusListForm(forms.Form):
    file = forms.FileField(
        label="The platform's list of submissions",
        help_text="Prolific's demographic export, or any table with a worker id and a status.",
    )
