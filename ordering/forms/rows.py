"""This form holds a preview's choices for systems' texts and for scores."""

from typing import Any

from django import forms
from django.http import QueryDict

from ordering.formats.systems.system_scores import SCORE_ROLES
from ordering.formats.systems.system_texts import TEXT_ROLES
from ordering.forms.editing import NameField
from ordering.forms.mapping import MappingForm
from ordering.models import Job
from ordering.store.imports.rows import RowsPreview

ROLES_BY_KIND = {"import_texts": TEXT_ROLES, "import_scores": SCORE_ROLES}


class RowsForm(MappingForm):
    template_name = "imports/rows_form.html"

    def __init__(self, data: QueryDict | None, preview: RowsPreview, job: Job) -> None:
        super().__init__(data, preview.met, preview.mapping, ROLES_BY_KIND[job.kind])
        self.fields["name"] = NameField(
            label="Name of the system, where the rows name none", initial=job.args["name"], required=False
        )
        if preview.metrics:
            self.fields["lower"] = forms.MultipleChoiceField(
                choices=[(name, name) for name in preview.metrics],
                initial=[name for name in job.args.get("better", {}) if name in preview.metrics],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )

    def is_offered(self) -> bool:
        return True

    def has_changed(self) -> bool:
        """Tell whether the files would be read in another way. A metric's direction does not affect that."""
        return any(name in self.data for name in self.changed_data if name != "lower")

    def directions(self) -> dict[str, Any]:
        """Return the job's argument `better`, or leave it as it is if the page could list no metrics."""
        if "lower" not in self.fields:
            return {}
        return {"better": dict.fromkeys(self.cleaned_data["lower"], "lower")}

    def arguments(self) -> dict[str, Any]:
        name = {"name": self.cleaned_data["name"]} if "name" in self.data else {}
        return {"mapping": self.chosen(), **name, **self.directions()}
