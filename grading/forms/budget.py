"""This form takes a budget for a draft, and proposes a design that fits it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef

from grading.design.budget import Budget, Experience, Proposal, propose
from grading.models import Assignment, Study
from ordering.corpus import InputError
from ordering.output.phrases import plural

GUESSES = "The variances and the times are guesses. An earlier study gives better ones."


class EarlierStudyField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, study: Study) -> str:
        return f"{study.collection.name}: {study.name}"


class BudgetForm(forms.Form):
    amount = forms.FloatField(label="Budget", min_value=0, max_value=10**9)
    unit = forms.ChoiceField(label="Counted in")
    judges = forms.IntegerField(label="Judges you can find", min_value=2, max_value=10**4)
    earlier = EarlierStudyField(
        Study.objects.none(), required=False, label="Take variances and times from", empty_label="Guesses"
    )

    def __init__(self, data: Mapping[str, Any] | None, study: Study, user_id: int, judges: int = 0) -> None:
        super().__init__(data, initial={"judges": max(judges, 2)})
        self.study = study
        self.proposal: Proposal | None = None
        self.basis = [GUESSES]
        fields: dict[str, Any] = self.fields
        screens = plural(study.judging.screen_noun).capitalize()
        fields["unit"].choices = [("hours", "Hours of everyone's work"), ("judgements", screens)]
        has_work = Exists(Assignment.objects.filter(block__study=OuterRef("id"), block__kind=study.task))
        earlier = Study.objects.filter(has_work, collection__members=user_id, task=study.task)
        fields["earlier"].queryset = earlier.select_related("collection").order_by("-id")
        if not fields["earlier"].queryset and not self.data.get("earlier"):
            del fields["earlier"]

    def clean(self) -> None:
        if self.errors:
            return
        data, experience = self.cleaned_data, Experience()
        if data.get("earlier"):
            from grading.report.experience import experience_of  # Slow to import.

            experience, self.basis = experience_of(data["earlier"], self.study)
        try:
            budget = Budget(data["amount"], data["unit"] == "hours", data["judges"])
            self.proposal = propose(self.study, budget, experience)
        except InputError as refusal:
            self.add_error(None, str(refusal))
