"""Check the options that a command or a script gives for an import, and turn them into a job."""

from collections.abc import Callable, Collection
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from grading.report.load.scales import for_each_question
from grading.report.load.table import Meaning
from grading.report.load.texts import REPEATED
from ordering.corpus import InputError
from ordering.formats.dating.dates import DATE_ORDERS
from ordering.formats.inputs.decoding import storable
from ordering.formats.judgments.names import GRADE_ROLES
from ordering.formats.systems.indexing import SHUFFLE_FORMAT, Shuffle
from ordering.formats.systems.system_scores import SCORE_ROLES
from ordering.formats.systems.system_texts import TEXT_ROLES
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.mapping import checked_mapping
from ordering.formats.tabular.records import checked_id
from ordering.store.imports.orderings import READING
from ordering.store.imports.starting import READINGS

# The options that each kind takes. Given with another kind, they would silently do nothing.
OPTIONS_OF = {
    "sets": {"date_order", "mapping"},
    "orderings": {"name", *READING},
    "references": {"name", *READING} - {"record_failures"},
    "texts": {"name", "mapping"},
    "scores": {"name", "better", "mapping"},
    "grades": {"name", "column", *(each.name for each in fields(Meaning))},
}
ROLES_OF: dict[str, Collection[str]] = {
    "sets": SET_ROLES,
    "texts": TEXT_ROLES,
    "scores": SCORE_ROLES,
    "grades": GRADE_ROLES,
}

Text = Annotated[str, AfterValidator(storable)]
Ends = tuple[float, float] | Text


class ImportOptions(BaseModel):
    """These options say what the files hold, and how to read them. An option that is null was not given."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    kind: Literal[*OPTIONS_OF] = "sets"  # type: ignore[valid-type]
    name: Text | None = Field(None, description="Of the system, the annotator or the study of grades.")
    mapping: dict[Text, Text | list[Text]] | None = Field(None, description="The columns of each role.")
    date_order: Literal[*DATE_ORDERS] | None = None  # type: ignore[valid-type]
    questions: Text | list[Text] | None = Field(None, description="Columns of answers, the primary first.")
    column: Text | None = Field(None, description="A column that answers the question under another name.")
    scale: Ends | dict[Text, Ends] | None = Field(None, description="The lowest and the highest grade.")
    better: Text | dict[Text, Text] | None = Field(None, description="“higher” or “lower”.")
    ranks: bool | None = None
    model_judges: Text | list[Text] | None = None
    repeated: Literal["", *REPEATED] | None = None  # type: ignore[valid-type]
    shuffle: Shuffle | None = Field(None, description="The seed of the shuffled file that was ordered.")
    shuffle_format: Literal[SHUFFLE_FORMAT] | None = None  # type: ignore[valid-type]
    one_based: bool | None = None
    record_failures: bool | None = None

    def job(self, spelt: Callable[[str], str] = str) -> tuple[str, dict[str, Any]]:
        """Return the kind of job and its arguments. `spelt` names an option as the user knows it."""
        taken = OPTIONS_OF[self.kind]
        for option in sorted(self.model_dump(exclude_none=True).keys() - {"kind", *taken}):
            kinds = " or ".join(kind for kind, options in OPTIONS_OF.items() if option in options)
            raise InputError(f"{spelt(option)} goes with {spelt('kind')} {kinds}.")
        questions = _listed(self.questions)
        if self.column and len(questions) > 1:
            raise InputError(f"{spelt('column')} goes with one {spelt('questions')}.")
        values = self.model_dump() | {
            "name": checked_id(spelt("name"), self.name or ""),
            "mapping": checked_mapping(self.mapping, ROLES_OF.get(self.kind, ())),
            "questions": questions,
            "scale": for_each_question(self.scale),
            "better": for_each_question(self.better),
            "ranks": bool(self.ranks),
            "model_judges": _listed(self.model_judges),
            "repeated": self.repeated or "",
        }
        job_kind, first_arguments = READINGS[self.kind]
        arguments = first_arguments | {option: values[option] for option in taken}
        arguments.pop("preview", None)
        if "kind" not in self.model_fields_set:
            arguments["kind_option"] = spelt("kind")
        if self.kind == "grades":
            arguments["question"] = questions[0] if len(questions) == 1 else None
        return job_kind, arguments


def _listed(names: str | list[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else names or []
