"""This is the part of the Questions page on which a researcher writes texts with known answers."""

from collections.abc import Mapping
from typing import Any

from django import forms

from grading.design.checks import LONGEST_TEXT, MOST_CHECKS, Check, Use, checks_in, scales_of
from grading.forms.questions import LinesField
from grading.models import Study
from ordering.forms.stale import EditForm

USES = {
    Use.PRACTICE.value: "Practice, with feedback",
    Use.ENTRY.value: "Entry test",
    Use.HIDDEN.value: "Hidden among the work",
}
BETWEEN = " to "


class ChecksForm(EditForm, forms.Form):
    """A `ChecksForm` has the fields of each of a study's checks, and room for one more check."""

    template_name = "studies/checks.html"

    def __init__(self, data: Mapping[str, Any] | None, study: Study) -> None:
        stored = repr((study.pass_mark, [sorted(each.items()) for each in study.checks]))
        super().__init__(data, stored={"The checks": stored}, prefix="check")
        self.study, checks = study, checks_in(study.checks)
        self.scales = scales_of(study.asked) if study.judging.judges_alone else []
        sent = sum(self.add_prefix(f"{number}-text") in (data or {}) for number in range(MOST_CHECKS))
        self.size = min(max(len(checks) + 1, sent), MOST_CHECKS)
        for number in range(self.size):
            check = checks[number] if number < len(checks) else Check(Use.PRACTICE.value, "")
            self.fields |= {f"{number}-{name}": field for name, field in self._fields_of(check).items()}
        self.fields["pass_mark"] = forms.IntegerField(
            label="Pass mark, in percent",
            min_value=1,
            max_value=100,
            initial=round(100 * study.pass_mark),
            help_text="Below it, a judge fails the entry test, or is flagged for the hidden checks.",
        )

    def _fields_of(self, check: Check) -> dict[str, forms.Field]:
        def lines(label: str, initial: str, rows: int) -> LinesField:
            return LinesField(label=label, initial=initial, rows=rows, max_length=LONGEST_TEXT)

        is_graded = self.study.judging.judges_alone
        fields: dict[str, forms.Field] = {
            "use": forms.ChoiceField(label="Use", choices=USES, initial=check.use, required=False),
            "text": lines("Text" if is_graded else "The better text", check.text, 4),
            **({} if is_graded else {"worse": lines("The worse text", check.worse, 4)}),
        }
        for scale in self.scales:
            fields[f"expect-{scale.key}"] = forms.CharField(
                label=f"Right answer: {scale.label}",
                initial=BETWEEN.join(map(str, check.expect.get(scale.key, ()))),
                required=False,
                widget=forms.TextInput({"placeholder": "Any", "dir": "auto"}),
            )
        fields["source"] = lines("Its source, if judges need one", check.source, 2)
        return fields | {"why": lines("Explanation, shown after a practice answer", check.why, 2)}

    def rows(self) -> list[list[forms.BoundField]]:
        return [
            [self[name] for name in self.fields if name.startswith(f"{number}-")]
            for number in range(self.size)
        ]

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return {}
        checks = [self._check(number) for number in range(self.size)]
        # A check with no text is removed, unless it is new and something else was typed for it.
        kept = [
            check.as_json()
            for number, check in enumerate(checks)
            if check.text or (number >= len(self.study.checks) and check != Check(check.use, ""))
        ]
        return {"checks": kept, "pass_mark": self.cleaned_data["pass_mark"] / 100}

    def _check(self, number: int) -> Check:
        def typed(name: str) -> str:
            return str(self.cleaned_data.get(f"{number}-{name}", ""))

        expect = {
            scale.key: [text] if text in scale.categories.values() else text.split(BETWEEN)
            for scale in self.scales
            if (text := typed(f"expect-{scale.key}"))
        }
        texts = {name: typed(name) for name in ("text", "worse", "source", "why")}
        return Check(use=typed("use") or Use.PRACTICE.value, expect=expect, **texts)
