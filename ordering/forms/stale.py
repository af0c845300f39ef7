"""Keep a form that was opened before someone else's change from undoing that change unseen."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms
from django.db import connection, transaction
from django.http import HttpRequest, QueryDict
from django.utils.html import format_html
from django.utils.text import Truncator

from ordering.output.phrases import listed
from ordering.store.locking import execute

SEEN = "seen"
# Any number will do, if nothing else in the database locks it.
EDITORS_LOCK = 0x5E71A7

_is_sole_editor = ContextVar("is_sole_editor", default=False)


@contextmanager
def sole_editor(request: HttpRequest | None = None) -> Iterator[None]:
    """Let no other form be saved during this block, which must read the stored values, check and save.

    It is one transaction, so slow work belongs after it. A request that sends no form waits for nobody.
    """
    if request and request.method != "POST":
        yield
        return
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite's transactions begin by taking its one write lock.
            execute(f"SELECT pg_advisory_xact_lock({EDITORS_LOCK})")
        token = _is_sole_editor.set(True)
        try:
            yield
        finally:
            _is_sole_editor.reset(token)


class EditForm(forms.BaseForm):
    """An `EditForm` notices when the stored values have changed since its page was opened.

    The page carries a hash of each value. If any has changed by the time the form is sent, the form is
    invalid, and comes back with the newer values in the fields that its sender left alone. Give `stored`
    where the initial values are not the stored ones.
    """

    def __init__(self, *args: Any, stored: Mapping[str, Any] | None = None, **options: Any) -> None:
        super().__init__(*args, **options)
        self._stored = stored

    def seen_input(self) -> str:
        hashes = {name: _hash(value) for name, value in self._stored_values().items()}
        return format_html(
            '<input type="hidden" name="{}" value="{}">', self.add_prefix(SEEN), urlencode(hashes)
        )

    def full_clean(self) -> None:
        seen = dict(parse_qsl(self.data.get(self.add_prefix(SEEN), "")))
        assert not seen or _is_sole_editor.get(), "Read, check and save within sole_editor()."
        stored = self._stored_values() if seen else {}
        newer = {name: value for name, value in stored.items() if seen.get(name) not in (None, _hash(value))}
        sent = {name: _hash(self[name].data) for name in newer if name in self.fields}
        # If the sender has made the same change, saving undoes nothing.
        newer = {name: value for name, value in newer.items() if sent.get(name) != _hash(value)}
        untouched = [name for name in newer if sent.get(name) == seen[name]]
        if untouched:
            self._fill_in({name: newer[name] for name in untouched})
        super().full_clean()
        if newer:
            self._explain(newer, untouched)

    def _stored_values(self) -> dict[str, Any]:
        if self._stored is not None:
            return dict(self._stored)
        editable = {name: field for name, field in self.fields.items() if not field.disabled}
        return {name: field.prepare_value(self[name].initial) for name, field in editable.items()}

    def _fill_in(self, values: Mapping[str, Any]) -> None:
        assert isinstance(self.data, QueryDict)
        data = self.data.copy()
        for name, value in values.items():
            data.setlist(self.add_prefix(name), _as_sent(value))
        self.data = data

    def _explain(self, newer: Mapping[str, Any], untouched: list[str]) -> None:
        labels = [f"“{self[name].label if name in self.fields else name}”" for name in newer]
        outcome = "The newer changes are now filled in beside yours. Check them, and save again."
        if len(untouched) < len(newer):
            outcome = "Your own changes are still here. Saving again puts them in place of the newer ones."
        self.add_error(
            None,
            f"Nothing was saved, because {listed(labels)} changed after you opened this page, in another "
            f"tab or by a colleague. {outcome}",
        )
        for name, value in newer.items():
            if name in self.fields and name not in untouched:
                self.add_error(name, f"Meanwhile this was saved as {self._in_words(name, value)}.")

    def _in_words(self, name: str, value: Any) -> str:
        labels = {str(key): label for key, label in getattr(self.fields[name], "choices", ())}
        return (
            listed([f"“{Truncator(labels.get(each, each)).chars(300)}”" for each in _as_sent(value)])
            or "empty"
        )


class Guard(EditForm, forms.Form):
    """A `Guard` notices newer changes for a page whose controls are no form's fields.

    `stored` has the values that those controls edit, each under a name to show.
    """

    def __init__(self, data: Mapping[str, Any] | None, stored: Mapping[str, str]) -> None:
        super().__init__(data, stored=stored)


def _as_sent(value: Any) -> list[str]:
    """Turn a value into a list of strings, alike whether it was stored or came from a browser."""
    values = value if isinstance(value, list | tuple | set) else [value]
    texts = (
        str(each).replace("\r\n", "\n").strip() for each in values if each is not None and each is not False
    )
    return [text for text in texts if text]


def _hash(value: Any) -> str:
    return hashlib.sha256(repr(sorted(_as_sent(value))).encode()).hexdigest()[:8]
