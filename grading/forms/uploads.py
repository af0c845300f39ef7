"""Handle the small uploads that a form reads at once."""

import base64
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import SuspiciousFileOperation
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils.html import format_html
from django.utils.safestring import SafeString

from grading.design import study_file
from grading.design.study_file import StudyFile
from grading.design.wording import DEFAULTS
from grading.forms.wording import WordingForm
from ordering.corpus import InputError
from ordering.formats.inputs.decoding import storable
from ordering.formats.inputs.files import File

# It must fit, as text, in what Django accepts of a form's fields.
MOST_KEPT_BYTES = 1_000_000


class KeptFileInput(forms.FileInput):
    """A `KeptFileInput` carries a chosen file in a ticked box, since a browser forgets it on a refusal."""

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        if upload := super().value_from_datadict(data, files, name):
            return upload
        content, _, file_name = data.get(f"{name}_kept", "").partition(" ")
        try:
            return SimpleUploadedFile(file_name, base64.b64decode(content)) if file_name else None
        except (ValueError, SuspiciousFileOperation):
            return None

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chooser = super().render(name, value, attrs, renderer)
        if not value or not value.size:
            return chooser
        file_name = storable(value.name)
        if value.size > MOST_KEPT_BYTES:
            return format_html('{}<p class="notice warning">Choose {} again.</p>', chooser, file_name)
        return format_html(
            '{}<p><label><input type="checkbox" name="{}_kept" value="{} {}" checked> '
            "Use <bdi>{}</bdi>, unless you choose another file</label></p>",
            *(chooser, name, base64.b64encode(b"".join(value.chunks())).decode(), file_name, file_name),
        )


class KeptFileField(forms.FileField):
    def __init__(self, *, accept: str, **options: Any) -> None:
        super().__init__(widget=KeptFileInput({"accept": accept}), **options)

    def bound_data(self, data: Any, initial: Any) -> Any:
        return data


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[File]:
    with tempfile.TemporaryDirectory(prefix="seriatim-") as folder:
        path = Path(folder, "upload")
        with path.open("wb") as copy:
            copy.writelines(upload.chunks())
        yield File(storable(upload.name or "The file"), str(path))


def read_study_file(file: File) -> StudyFile:
    return with_checked_wording(study_file.read(file), file.name)


def with_checked_wording(read: StudyFile, name: str) -> StudyFile:
    """Check and tidy a study file's wording as the Wording page would, or raise `InputError`."""
    form = WordingForm(read.wording, DEFAULTS, {})
    for key, errors in form.errors.items():
        raise InputError(f"{name}: wording {key}: {errors[0]}")
    read.wording = form.reworded_phrases()
    return read
