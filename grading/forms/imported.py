"""These forms upload grades that were collected elsewhere, and ask what they mean."""

from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.http import QueryDict

from grading.imports.reading import GradesPreview
from grading.questions.ready import QUESTIONS
from grading.report.load.scales import ALL
from grading.report.load.texts import REPEATED
from ordering.formats.inputs.packing import SentFile
from ordering.formats.judgments.names import GRADE, GRADE_ROLES, GRADE_SETTINGS, stem_and_slot
from ordering.formats.tabular.mapping import matching
from ordering.forms.editing import NameField
from ordering.forms.imports import UploadForm
from ordering.forms.mapping import MappingForm
from ordering.models import KEY_LENGTH

MOST_QUESTIONS_OFFERED = 100
TYPED_ROLES = {
    "questions": "The question's name, where each column is one judge, system or text",
    "systems": "The names of the two systems, where every choice is between the same two",
}
# On a row with several systems, each has its own column in these roles.
BY_SLOT = ("system", "winner", "comment", *QUESTIONS)
ROLES = GRADE_ROLES | {key: f"Answers to {each.label}" for key, each in QUESTIONS.items() if key != GRADE}
del ROLES["loser"]  # a list of choices needs no second name for “worst”


class GradesForm(UploadForm):
    table = forms.FileField(help_text="CSV, TSV, XLSX, JSON Lines or JSON, or an archive of them.")
    name = forms.CharField(
        label="Name of the study",
        max_length=KEY_LENGTH,
        required=False,
        help_text="Leave it empty to use the name of the file.",
    )

    def files_sent(self) -> Iterator[SentFile]:
        yield SentFile(self.cleaned_data["table"].name, self.cleaned_data["table"])

    def arguments(self) -> dict[str, Any]:
        return {"preview": True, "name": self.cleaned_data["name"]}


class MeaningForm(MappingForm):
    """A `MeaningForm` asks for the columns' roles, each scale and direction, and any model judges."""

    template_name = "imports/meaning.html"

    def __init__(self, data: QueryDict | None, preview: GradesPreview, args: Mapping[str, Any]) -> None:
        super().__init__(data, preview.met, preview.mapping, ROLES, GRADE_SETTINGS)
        self.preview = preview
        self.questions = preview.questions[:MOST_QUESTIONS_OFFERED]
        self.scaled = [
            each for each in self.questions if not preview.compares and each["key"] not in preview.unscaled
        ]
        scale, better = args.get("scale", {}), args.get("better", {})
        for question in self.scaled:
            key = question["key"]
            self.fields[f"scale:{key}"] = forms.CharField(
                initial=scale.get(key, scale.get(ALL, "")),
                required=False,
                max_length=40,
                widget=forms.TextInput({"placeholder": question["scale"] or "such as 1 to 5", "size": 12}),
            )
            self.fields[f"better:{key}"] = forms.ChoiceField(
                choices={"": "As usual", "higher": "Higher", "lower": "Lower"},
                initial=better.get(key, better.get(ALL, "")),
                required=False,
            )
        if self.scaled:
            self.fields["kind"] = forms.ChoiceField(
                label="The numbers are",
                choices={"grades": "Grades", "ranks": "Ranks of each set’s systems"},
                initial="ranks" if args.get("ranks") else "grades",
                required=False,
            )
        self.fields["name"] = NameField(
            label="Name of the study", initial=args.get("name", ""), required=False
        )
        self.fields["repeated"] = forms.ChoiceField(
            label="Where a judge answered twice",
            choices={"": "Refuse answers that differ", **REPEATED},
            initial=args.get("repeated", ""),
            required=False,
        )
        # Some roles take names that no column has, and those are typed.
        self.columns = [each.name for each in preview.met]
        for role, label in TYPED_ROLES.items() if self.columns else ():
            stems = [stem_and_slot(each.name)[0] for each in preview.met if each.role == role]
            unmet = [
                name for name in preview.mapping.get(role, ()) if not matching(name, self.columns + stems)
            ]
            self.fields[f"typed:{role}"] = forms.CharField(
                label=label, initial=", ".join(unmet), required=False, max_length=500
            )
        models = args.get("model_judges", [])
        if preview.judges:
            self.fields["models"] = forms.MultipleChoiceField(
                choices=[(name, name) for name in preview.judges],
                initial=[name for name in models if name in preview.judges],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        else:
            self.fields["model"] = NameField(
                label="The model's name, if one gave all these grades",
                initial=", ".join(models),
                required=False,
            )
        if len(self.questions) > 1:
            self.fields["primary"] = forms.ChoiceField(
                label="Rank the systems on",
                choices={each["key"]: each["label"] for each in self.questions},
                initial=self.questions[0]["key"],
                required=False,
            )

    def is_offered(self) -> bool:
        return True

    def typed(self) -> list[forms.BoundField]:
        return [*super().typed(), *(self[name] for name in self.fields if name.startswith("typed:"))]

    def is_typing_shown(self) -> bool:
        """Tell whether the typed fields are unfolded, as they are while the table cannot be read."""
        return super().is_typing_shown() or not self.questions

    def _claim(self, key: str, role: str) -> tuple[str, str, str]:
        is_shared = role in BY_SLOT or stem_and_slot(self.met[key].name)[1]
        return (role, "", key) if is_shared else super()._claim(key, role)

    def scales(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        return [
            (each["label"], self[f"scale:{each['key']}"], self[f"better:{each['key']}"])
            for each in self.scaled
        ]

    def overall(self) -> list[forms.BoundField]:
        return [self[name] for name in ("kind", "primary", "repeated", "name") if name in self.fields]

    def has_changed(self) -> bool:
        """Tell whether anything changed, counting a model's cleared tick, which a browser does not send."""
        return super().has_changed() or "models" in self.changed_data

    def arguments(self) -> dict[str, Any]:
        """Return the arguments for the import's job."""
        data = self.cleaned_data
        by_question = {
            name: {each["key"]: value for each in self.scaled if (value := data[f"{name}:{each['key']}"])}
            for name in ("scale", "better")
        }
        is_reordered = "primary" in self.changed_data and data["primary"]
        primary = {"primary": data["primary"]} if is_reordered else {}
        models = data.get("models") or [*filter(None, [data.get("model")])]
        meaning = {"ranks": data.get("kind") == "ranks", "model_judges": models, **by_question, **primary}
        if not self.questions:  # The table could not be read, so the page did not show what was said of it.
            meaning = {"model_judges": models} if "model" in self.changed_data else {}
        mapping = self.chosen()
        if "questions" in mapping:
            mapping["questions"] = [*map(self._as_called_so_far, mapping["questions"])]
        for role in TYPED_ROLES:
            if names := [name.strip() for name in data.get(f"typed:{role}", "").split(",") if name.strip()]:
                mapping[role] = names
        sent = {name: data[name] for name in ("name", "repeated") if name in self.data}
        return {"mapping": mapping, **meaning, **sent}

    def _as_called_so_far(self, column: str) -> str:
        """Return the name that a column's question has had, since its scale is declared under that name."""
        names = [*self.preview.mapping.get("questions", ()), *(each["key"] for each in self.questions)]
        return next((name for name in names if matching(name, self.columns) == [column]), column)
