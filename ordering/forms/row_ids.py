"""Check the ids that forms send. In a list, an id too large for SQLite would raise an error."""

from typing import Any

from django import forms

MOST_DIGITS = 18


def is_row_id(text: str) -> bool:
    return text.isdecimal() and len(text) <= MOST_DIGITS


class RowsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def clean(self, value: Any) -> Any:
        for given in map(str, self.prepare_value(value) or ()):
            if not is_row_id(given):
                raise forms.ValidationError(self.error_messages["invalid_pk_value"], params={"pk": given})
        return super().clean(value)
