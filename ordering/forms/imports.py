"""These forms take uploaded files."""

import io
import json
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.handlers.wsgi import LimitedStream

from ordering.corpus import InputError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.packing import SentFile
from ordering.forms.editing import NameField
from ordering.jobs.attachments import MOST_UPLOAD_BYTES
from ordering.models import KEY_LENGTH
from ordering.text.languages import LANGUAGES

# Django refuses a form of over 2.5 MB with a bare error, so the page checks first.
MOST_PASTED_BYTES = 2 * 1024**2


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        """Empty files pass: real corpora have them, and the readers know what to make of one."""
        self.validate(data or None)
        return list(data or [])


class UploadForm(forms.Form):
    def files_sent(self) -> Iterator[SentFile]:
        return (SentFile(file.name, file) for file in self.cleaned_data["uploads"])

    def arguments(self) -> dict[str, Any]:
        """Return the arguments of the job that imports the files."""
        raise NotImplementedError


class TextsForm(UploadForm):
    """This form takes document sets, as files, a folder or pasted text.

    Django drops folder names from uploads, so upload.js sends one `bundle` and a `listing` of it.
    """

    template_name = "imports/texts_form.html"
    most_bytes = MOST_UPLOAD_BYTES
    most_pasted_bytes = MOST_PASTED_BYTES

    uploads = FilesField(
        label="Files",
        required=False,
        help_text="JSON Lines, JSON, CSV, TSV, XLSX, DOCX, text, web pages, DUC or TAC files, or an archive.",
    )
    bundle = forms.FileField(required=False, allow_empty_file=True)
    listing = forms.FileField(required=False, allow_empty_file=True)
    set_id = forms.CharField(label="Name of the set", required=False, max_length=KEY_LENGTH, initial="pasted")
    documents = forms.CharField(
        label="Documents",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="Each with its date on a line near the top, and a line of --- between them.",
    )
    summary = forms.CharField(
        label="Summary",
        required=False,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="The sentences to order, one on each line or as running text. Optional.",
    )
    reference = forms.BooleanField(label="The summary is in a person's order", required=False)

    def has_files(self) -> bool:
        return bool(self.cleaned_data["uploads"] or self.cleaned_data["listing"])

    def is_pasted(self) -> bool:
        return bool(self.cleaned_data["documents"].strip() or self.cleaned_data["summary"])

    def may_be_empty(self) -> bool:
        return False

    def clean(self) -> None:
        if self.errors:
            return
        if self.has_files() and self.is_pasted():
            raise forms.ValidationError("Send either files or pasted text. You can add the other afterwards.")
        if not (self.has_files() or self.is_pasted() or self.may_be_empty()):
            raise forms.ValidationError("Choose files or a folder, or paste some text.")

    def files_sent(self) -> Iterator[SentFile]:
        data = self.cleaned_data
        yield from super().files_sent()
        if data["listing"]:
            yield from _unbundle(data["listing"], data["bundle"])
        if self.is_pasted():
            pasted = {name: data[name] for name in ("documents", "summary", "reference")}
            pasted["set_id"] = data["set_id"] or "pasted"
            yield SentFile("pasted text", io.BytesIO(json.dumps(pasted).encode()))

    def arguments(self) -> dict[str, Any]:
        return {"preview": True, "date_order": None, "pasted": self.is_pasted()}


def _unbundle(listing: UploadedFile, bundle: UploadedFile | None) -> Iterator[SentFile]:
    damaged = InputError("The upload arrived damaged. Choose the files again.")
    try:
        entries = [(storable(str(name)), int(size)) for name, size in json.load(listing)]
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise damaged from error
    if (
        bundle is None
        or any(size < 0 for _, size in entries)
        or sum(size for _, size in entries) != bundle.size
    ):
        raise damaged
    for name, size in entries:
        yield SentFile(name, LimitedStream(bundle, size))  # type: ignore[arg-type]


class NewCollectionForm(TextsForm):
    name = forms.CharField(
        max_length=KEY_LENGTH, required=False, help_text="Leave it empty to use the name of the file."
    )
    language = forms.ChoiceField(choices=LANGUAGES.items(), initial="en")

    def may_be_empty(self) -> bool:
        return bool(self.cleaned_data["name"])

    def arguments(self) -> dict[str, Any]:
        return super().arguments() | {"collection_name": self.cleaned_data["name"]}

    def name_for(self, first_file: str) -> str:
        return self.cleaned_data["name"] or PurePosixPath(first_file).stem[:KEY_LENGTH]


class NamedUploadForm(UploadForm):
    """This form takes files of a system's or an annotator's rows.

    Its other fields are the job's arguments.
    """

    fixed_arguments: dict[str, Any] = {}

    uploads = FilesField(label="Files", help_text="JSON Lines, CSV, TSV or XLSX.")
    name = NameField(
        label="Name of the system",
        required=False,
        help_text="Leave it empty to use the names in the rows, or else the name of the file.",
    )

    def arguments(self) -> dict[str, Any]:
        typed = {name: value for name, value in self.cleaned_data.items() if name != "uploads"}
        return typed | self.fixed_arguments


class PreviewedRowsForm(NamedUploadForm):
    fixed_arguments = {"preview": True}


class ReferencesForm(NamedUploadForm):
    fixed_arguments = {"references": True}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["name"].label = "Annotator"


class OrderingsForm(NamedUploadForm):
    fixed_arguments = {"references": False}

    record_failures = forms.BooleanField(
        label="Record bad rows as the system's failures",
        required=False,
        help_text="Otherwise one row that drops, repeats or rewrites a sentence stops the import.",
    )
