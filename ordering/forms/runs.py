"""These forms start runs, fusion and training. A method's fields come from its parameters."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import fields
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from ordering.corpus import InputError
from ordering.forms.row_ids import RowsField
from ordering.fusion import DEFAULT_METHOD, FusionOptions
from ordering.methods.orderer import Orderer, parse_parameters
from ordering.methods.registry import METHODS
from ordering.models import Collection, DocumentSet
from ordering.store.runs import DEFAULT_METHODS

FITTED = [method_id for method_id, method in METHODS.items() if method.fitted]


class ParametersForm(forms.Form):
    """This form holds one method's parameters. A field left empty takes its default."""

    def __init__(self, method_id: str, data: Mapping[str, Any] | None, is_chosen: bool) -> None:
        super().__init__(data, prefix=method_id)
        self.method_id, self.method, self.is_chosen = method_id, METHODS[method_id], is_chosen
        for name, schema in self.method.parameters.model_json_schema()["properties"].items():
            self.fields[name] = _field(schema)

    def clean(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        try:
            parse_parameters(self.method_id, given)
        except InputError as error:
            self.add_error(None, str(error))
        return given


def _field(schema: dict[str, Any]) -> forms.Field:
    common = {
        "label": schema["title"],
        "help_text": schema.get("description", ""),
        "initial": schema["default"],
        "required": False,
    }
    kind = schema.get("anyOf", [schema])[0]
    if "enum" in kind:
        return forms.ChoiceField(choices=[(value, value.capitalize()) for value in kind["enum"]], **common)
    if kind["type"] == "boolean":
        return forms.BooleanField(**common)
    if kind["type"] == "string":
        return forms.CharField(**common)
    number = forms.IntegerField if kind["type"] == "integer" else forms.FloatField
    return number(min_value=kind.get("minimum"), max_value=kind.get("maximum"), **common)


class SetsForm(forms.Form):
    """This form offers a choice of sets, where choosing none means all.

    `runs/sets.html` draws it, since a widget is slow for thousands of sets.
    """

    sets = RowsField(DocumentSet.objects.none(), required=False)

    def __init__(self, collection: Collection, data: QueryDict | None) -> None:
        super().__init__(data)
        self.all_sets = collection.sets.order_by("id")
        self.fields["sets"].queryset = self.all_sets  # type: ignore[attr-defined]

    def set_choices(self) -> list[tuple[int, str, bool]]:
        ticked = set(self["sets"].value() or ())
        return [(pk, key, str(pk) in ticked) for pk, key in self.all_sets.values_list("id", "key")]

    def chosen_sets(self) -> QuerySet[DocumentSet]:
        chosen: QuerySet[DocumentSet] = self.cleaned_data["sets"]
        return chosen or self.all_sets


class MethodsForm(forms.Form):
    """This form offers a choice of methods, each with its parameters. `runs/methods.html` draws it."""

    parameters: list[ParametersForm]

    def offer(self, method_ids: Iterable[str], *, chosen: Container[str]) -> None:
        # The parameters of a method that is not chosen cannot be wrong.
        self.parameters = [
            ParametersForm(each, self.data if self.is_bound and each in chosen else None, each in chosen)
            for each in method_ids
        ]

    def clean(self) -> None:
        if any(form.errors for form in self.parameters):
            raise forms.ValidationError("Correct the parameters below.")

    def orderers(self) -> list[Orderer]:
        seed = self.cleaned_data.get("seed") or 0
        chosen = [form for form in self.parameters if form.is_chosen]
        return [Orderer(form.method_id, form.cleaned_data, seed=seed) for form in chosen]


class RunForm(SetsForm, MethodsForm):
    methods = forms.MultipleChoiceField(
        choices=[(method_id, method_id) for method_id in METHODS],
        initial=DEFAULT_METHODS,
        error_messages={"required": "Tick at least one method."},
    )
    seed = forms.IntegerField(initial=0, required=False, help_text="The same seed gives the same orderings.")
    afresh = forms.BooleanField(
        label="Start afresh",
        required=False,
        help_text="Orders everything again under new names, and keeps the old orderings to compare.",
    )

    def __init__(self, collection: Collection, data: QueryDict | None) -> None:
        super().__init__(collection, data)
        self.offer(METHODS, chosen=self["methods"].value())


class TrainingForm(MethodsForm):
    methods = forms.ChoiceField(choices=[(each, each) for each in FITTED], initial=DEFAULT_METHOD)

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        self.offer(FITTED, chosen=[self["methods"].value()])


class FusionForm(SetsForm):
    """This form has a field for each of the `FusionOptions`. A field left empty takes its default."""

    def __init__(self, collection: Collection, data: QueryDict | None) -> None:
        super().__init__(collection, data)
        methods = [(method_id, method.title) for method_id, method in METHODS.items()]
        for option in fields(FusionOptions):
            field = forms.ChoiceField(choices=methods) if option.name == "method" else forms.CharField()
            field.required, field.initial = False, option.default
            field.label, field.help_text = option.metadata["label"], option.metadata["help"]
            self.fields[option.name] = field

    def clean(self) -> None:
        self.options = {}
        for option in fields(FusionOptions):
            if typed := self.cleaned_data.get(option.name):
                self.options[option.name] = value = option.metadata["read"](typed)
                try:
                    FusionOptions(**{option.name: value})
                except InputError as error:
                    self.add_error(option.name, str(error))
