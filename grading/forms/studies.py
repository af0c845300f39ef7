"""These forms edit a study's settings. The rules that they must keep are in `grading.design.rules`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from grading.design import creation, rules, studies
from grading.design.study_file import StudyFile
from grading.forms.uploads import KeptFileField, on_disk, read_study_file
from grading.kinds import JUDGING_KINDS
from grading.models import Study, StudyState
from grading.questions.ready import READY_SETS
from ordering.corpus import InputError
from ordering.forms.row_ids import RowsField
from ordering.forms.stale import EditForm
from ordering.methods.registry import METHODS
from ordering.models import System

ONLY_FOR_ORDERINGS = ("annotators_per_summary", "show_sources", "repairs")


class SystemsField(RowsField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, system: System) -> str:
        method = METHODS.get(system.method)
        return f"{system.name}: {method.title}" if method else system.name


def attempt(form: forms.BaseForm, store: Callable[[], Study]) -> Study | None:
    """Call `store` and return its study. If a rule refuses, put the reason on the form and return None."""
    try:
        return store()
    except ValidationError as refusal:
        for field, messages in refusal.message_dict.items():
            form.add_error(field if field in form.fields else None, messages)
    except InputError as refusal:
        form.add_error(None, str(refusal))
    return None


class SettingsForm(EditForm, forms.ModelForm):  # type: ignore[type-arg]
    """A `SettingsForm` edits some of a study's settings, and folds away those that are not `usual`."""

    usual: tuple[str, ...]

    def usual_fields(self) -> Iterator[forms.BoundField]:
        return (field for field in self.visible_fields() if field.name in self.usual)

    def further_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.usual]

    def shows_further_fields(self) -> bool:
        return any(field.errors for field in self.further_fields())


class DesignForm(SettingsForm):
    systems = SystemsField(
        System.objects.none(),
        required=False,
        label="Systems to judge",
        help_text="Each can add one more text that a judge reads for every summary.",
    )

    overlap = forms.FloatField(
        required=False,
        label="Share of the summaries that get all the judges",
        help_text="Such as 0.2. The rest get one judge, so the same work covers more of them. Empty for all.",
    )

    field_order = ["name", "summary_count", "systems"]
    usual: tuple[str, ...] = (
        "name",
        "summary_count",
        "systems",
        "annotators_per_summary",
        "judges_per_summary",
    )

    class Meta:
        model = Study
        fields = [
            "name",
            "annotators_per_summary",
            "judges_per_summary",
            "task",
            "overlap",
            "quota",
            "idle_minutes",
            "show_sources",
            "judges_see_sources",
            "markdown",
            "repairs",
            "controls",
            "practice",
        ]
        labels = {
            "task": "What judges do",
            "show_sources": "Show annotators the source documents",
            "judges_see_sources": "Show judges the source documents",
            "markdown": "Lay out systems' own texts as Markdown, and not as plain text",
            "repairs": "Judges who grade also repair one ordering of each summary",
            "controls": "Add controls: a random ordering, a human one, and hidden repeats",
            "practice": "Begin with a practice round",
        }
        help_texts = {
            "annotators_per_summary": "Each makes a reference order. 0 for judging only.",
            "judges_per_summary": "Each judges all its texts. 0 for ordering only.",
            "quota": "The most summaries for one person. Empty for no limit.",
            "idle_minutes": "Work left unanswered for this long returns to the pool. A late answer is kept.",
        }
        widgets = {"task": forms.RadioSelect}

    def __init__(self, data: Mapping[str, Any] | None, files: Any = None, *, instance: Study) -> None:
        super().__init__(data, files, instance=instance)
        offered = studies.systems_with_output(instance.collection)
        chosen = instance.systems.defer("weights") if instance.id else offered
        self.initial["systems"] = list(chosen)
        field: Any = self.fields["systems"]
        field.queryset = instance.collection.systems.filter(id__in=[each.id for each in (*offered, *chosen)])
        field.queryset = field.queryset.defer("weights").order_by("id")
        if not field.queryset:
            field.help_text = "There are none yet. Run a method, or import orderings or texts, under Systems."
        self.fields["task"].required = False
        self.initial["overlap"] = instance.overlap if instance.overlap < 1 else None
        for name in rules.FIXED_ONCE_OPEN if instance.state != StudyState.DRAFT else ():
            if name in self.fields:
                self.fields[name].disabled = True

    def clean_overlap(self) -> float:
        return 1 if (share := self.cleaned_data["overlap"]) is None else float(share)

    def clean_task(self) -> str:
        return str(self.cleaned_data["task"] or self.initial["task"])

    def store(self) -> Study | None:
        changes = {name: self.cleaned_data[name] for name in self.Meta.fields}
        return attempt(self, lambda: rules.save(self.instance, changes, self.cleaned_data["systems"]))


class NewStudyForm(DesignForm):
    summary_count = forms.IntegerField(
        label="Summaries",
        min_value=0,
        required=False,
        help_text="How many to draw at random, spread over the sets. Empty for all. You can change it next.",
    )
    ready_set = forms.ChoiceField(
        label="Questions, if judges grade",
        required=False,
        choices=[
            (name, ready.title + " (judges see the source documents)" * ready.needs_sources)
            for name, ready in READY_SETS.items()
        ],
        help_text="You can change them next, or write your own.",
    )
    file = KeptFileField(
        label="Or start from a study file",
        required=False,
        help_text="Its settings replace those on this page that you leave as they are.",
        accept=".toml,.txt",
    )

    field_order = [*DesignForm.field_order, "ready_set"]
    usual = (*DesignForm.usual, "ready_set")

    def __init__(self, data: Mapping[str, Any] | None, files: Any = None, *, instance: Study) -> None:
        super().__init__(data, files, instance=instance)
        sets = studies.sets_of_texts(instance.collection)
        if sets.exists() and not instance.collection.summaries.exists():
            for name in ONLY_FOR_ORDERINGS:
                del self.fields[name]
            # The usual questions are about the order of sentences, and SummEval's need the sources.
            self.initial["ready_set"] = "duc" if sets.filter(documents=None).exists() else "summeval"
        else:
            del self.fields["ready_set"]

    def shows_further_fields(self) -> bool:
        """Unfold the further fields if they have errors, or if a study file was kept among them."""
        return super().shows_further_fields() or bool(self["file"].data)

    def clean_file(self) -> StudyFile | None:
        if not (upload := self.cleaned_data["file"]):
            return None
        try:
            with on_disk(upload) as file:
                return read_study_file(file)
        except InputError as error:
            raise ValidationError(str(error)) from error

    def store(self) -> Study | None:
        data, file = self.cleaned_data, self.cleaned_data["file"]
        changes = {name: data[name] for name in self.Meta.fields if name in self.changed_data}
        ready = READY_SETS.get(data.get("ready_set", ""))
        task = changes.get("task") or (file and file.task) or self.initial["task"]
        if ready and JUDGING_KINDS[task].judges_alone and (not file or "ready_set" in self.changed_data):
            changes |= ready.settings
        systems = data["systems"] if not file or "systems" in self.changed_data else None
        collection = self.instance.collection
        return attempt(
            self,
            lambda: creation.create(collection, file or StudyFile(), changes, systems, data["summary_count"]),
        )
