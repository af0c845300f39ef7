"""This is the form on which a researcher rewords or translates the participants' pages."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from django import forms

from grading.design.phrases import SECTIONS
from grading.design.wording import SUGGESTED_GRADE, problem_with
from grading.questions.ready import GRADE_LEVELS
from ordering.forms.stale import EditForm

LONGEST_LINE = 500
LONGEST_TEXT = 20_000
# A phrase whose default is longer than this gets a box of several lines.
LINE_WIDTH = 90
HELP = {
    "language": "The code of this wording's language, such as en, pt-BR or ar. It sets the page's direction.",
    "consent": "If there is a text here, participants must agree to it before they get any work.",
    "practice_order_text": "One sentence a line, in the best order. Annotators get them shuffled.",
    **{f"practice_{number}_text": "One sentence a line, in the order to be graded." for number in (1, 2, 3)},
}


class PhraseSection(NamedTuple):
    title: str
    fields: list[forms.BoundField]
    reworded: int
    has_errors: bool


class PhraseField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class WordingForm(EditForm, forms.Form):
    """A `WordingForm` has a field for each phrase. A phrase that is left empty goes back to its default."""

    def __init__(
        self,
        data: Mapping[str, Any] | None,
        defaults: dict[str, str],
        reworded: dict[str, str],
        **options: Any,
    ) -> None:
        super().__init__(data, initial=defaults | reworded, **options)
        self.defaults, self.reworded = defaults, reworded
        for key, default in defaults.items():
            self.fields[key] = _field(key, default, is_reworded=key in reworded)

    def sections(self) -> list[PhraseSection]:
        return [
            PhraseSection(
                title,
                [self[key] for key in phrases],
                reworded=len(phrases.keys() & self.reworded),
                has_errors=bool(phrases.keys() & self.errors),
            )
            for title, phrases in SECTIONS.items()
        ]

    def reworded_phrases(self) -> dict[str, str]:
        return {key: text for key, text in self.cleaned_data.items() if text and text != self.defaults[key]}


def _field(key: str, default: str, *, is_reworded: bool) -> forms.Field:
    label = key.replace("_", " ").capitalize()
    if SUGGESTED_GRADE.fullmatch(key):
        choices = [(str(level), name) for level, name in enumerate(GRADE_LEVELS, 1)]
        return forms.ChoiceField(label=label, choices=choices, required=False)

    attrs = {"dir": "auto", "placeholder": default}
    is_long = not default or len(default) > LINE_WIDTH
    rows = max(3, len(default) // LINE_WIDTH + default.count("\n") // 2 + 2)
    original = f"Default: {default}" if is_reworded and default else ""
    return PhraseField(
        label=label,
        required=False,
        help_text=HELP.get(key, original),
        max_length=LONGEST_TEXT if is_long else LONGEST_LINE,
        widget=forms.Textarea({**attrs, "rows": rows}) if is_long else forms.TextInput(attrs),
        validators=[partial(_check, key)],
    )


def _check(key: str, text: str) -> None:
    if problem := problem_with(key, text):
        raise forms.ValidationError(problem)
