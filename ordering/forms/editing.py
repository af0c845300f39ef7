"""These forms change a collection's texts."""

import unicodedata
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from ordering import corpus, signals
from ordering.corpus import InputError
from ordering.formats.dating.dates import YEARS, Moment
from ordering.formats.documents.building import make_document, make_summary
from ordering.formats.inputs.decoding import storable
from ordering.forms.stale import EditForm
from ordering.models import KEY_LENGTH, Collection, Document, DocumentSet, System
from ordering.store import roster, sets
from ordering.text.languages import LANGUAGES


class CollectionForm(EditForm, forms.ModelForm):  # type: ignore[type-arg]
    language = forms.ChoiceField(choices=LANGUAGES.items())

    class Meta:
        model = Collection
        fields = ["name", "language"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.instance.systems.exclude(method="").exists():
            self.fields["language"].disabled = True
            self.fields["language"].help_text = "This is fixed, because methods have been run in it."
        elif any(has_begun for _, has_begun in signals.looking_for_begun.send(self.instance)):
            self.fields["language"].disabled = True
            self.fields["language"].help_text = "This is fixed, because a study has been opened in it."


class ChangeForm(EditForm, forms.Form):
    """A `ChangeForm` checks and makes a change, for both a page and the command `edit`."""

    def save(self) -> None:
        raise NotImplementedError

    def saves(self) -> bool:
        """Make the change, and tell whether that worked. If not, the form's errors have the reason."""
        try:
            if self.is_valid():
                self.save()
        except InputError as error:
            self.add_error(None, str(error))
        return self.is_valid()


class NameField(forms.CharField):
    """A `NameField` normalises a typed name as the readers of files would."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=KEY_LENGTH, widget=forms.TextInput({"dir": "auto"}), **options)

    def clean(self, value: Any) -> str:
        return unicodedata.normalize("NFC", storable(super().clean(value)))


class SetForm(ChangeForm):
    key = NameField(label="Id", help_text="Files that you import later must use the new id.")
    title = forms.CharField(required=False, widget=forms.TextInput({"dir": "auto"}))

    def __init__(self, data: Mapping[str, Any] | None, document_set: DocumentSet) -> None:
        super().__init__(data, initial={"key": document_set.key, "title": document_set.title})
        self.document_set = document_set

    def save(self) -> None:
        sets.rename_set(self.document_set, self.cleaned_data["key"], storable(self.cleaned_data["title"]))


class SystemForm(ChangeForm):
    name = NameField(help_text="Reports show the new name, and files that you import later must use it.")

    def __init__(self, data: Mapping[str, Any] | None, system: System) -> None:
        super().__init__(data, initial={"name": system.name})
        self.system = system

    def save(self) -> None:
        roster.rename_system(self.system, self.cleaned_data["name"])


class DocumentForm(ChangeForm):
    """This form adds or edits a document. A field that is not sent keeps its value."""

    key = NameField(label="Name")
    title = forms.CharField(label="Headline", required=False, widget=forms.TextInput({"dir": "auto"}))
    date = forms.DateField(
        required=False,
        input_formats=["%Y-%m-%d"],
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write the date as in 2024-03-31."},
    )
    time = forms.TimeField(
        label="Time, if known", required=False, widget=forms.TimeInput({"type": "time", "step": 1})
    )
    text = forms.CharField(widget=forms.Textarea({"rows": 16, "dir": "auto"}))

    def __init__(
        self, data: Mapping[str, Any] | None, document_set: DocumentSet, document: Document | None
    ) -> None:
        initial = {name: getattr(document, name) for name in self.declared_fields} if document else {}
        whole = QueryDict(mutable=True)
        whole.update(initial | dict(data.items() if data else ()))
        super().__init__(None if data is None else whole, initial=initial)
        self.document_set, self.document = document_set, document
        if document:  # Summaries cite it by its name.
            self.fields["key"].disabled, self.fields["key"].widget = True, forms.HiddenInput()

    def clean(self) -> None:
        date = self.cleaned_data.get("date")
        if date and date.year not in YEARS:
            self.add_error("date", f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        elif not self.errors and not date and self.cleaned_data["time"] is not None:
            self.add_error("date", "A time needs a date.")

    def save(self) -> None:
        data = self.cleaned_data
        offset = self.document.offset if self.document and data["time"] is not None else 0
        text, moment = (
            storable(data["text"]).replace("\r\n", "\n"),
            Moment(data["date"], data["time"], offset),
        )
        url = self.document.url if self.document else ""
        document = make_document("Not saved", data["key"], text, storable(data["title"]), moment, url)
        sets.save_document(self.document_set, document, replacing=self.document)


class SummaryForm(EditForm, forms.Form):
    """This form edits a summary. Each sentence comes as a `text` and a `document`, empty if it was typed."""

    key = NameField(label="Name")
    reference = forms.BooleanField(
        label="This order is a reference",
        required=False,
        help_text="Tick this if it is the order that reads best. Systems are scored against it.",
    )

    def sentences(self) -> list[corpus.Sentence]:
        pairs = zip(self.data.getlist("text"), self.data.getlist("document"), strict=False)  # type: ignore[attr-defined]
        tidied = ((" ".join(storable(text).split()), storable(document)) for text, document in pairs)
        return [corpus.Sentence(text, document or None) for text, document in tidied if text]

    def summary(self, document_set: DocumentSet) -> corpus.Summary:
        known = set(document_set.documents.values_list("key", flat=True))
        sentences = [
            each if not known or each.document in known else corpus.Sentence(each.text)
            for each in self.sentences()
        ]
        data = self.cleaned_data
        return make_summary("Not saved", data["key"], sentences, reference=data["reference"])
