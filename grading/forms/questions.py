"""These are the forms on which a researcher writes the judges' questions and the questionnaire."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django import forms
from django.core.signing import BadSignature, Signer
from django.utils.text import slugify
from pydantic import ValidationError

from grading.design import rules
from grading.design.study_file import MOST_QUESTIONNAIRE_LINES, QuestionnaireLine
from grading.forms.wording import PhraseField
from grading.kinds import JudgingKind
from grading.questions import GRADED_TYPES, Question, Scale, declared_question, stored_question
from grading.questions.base import LONGEST_PHRASE, DeclarationBox
from grading.questions.editing import Edit, edited
from ordering.corpus import InputError
from ordering.forms.stale import EditForm, Guard

BOXES = {box.name: box for question_type in GRADED_TYPES for box in question_type.boxes}
EMPTY_QUESTIONNAIRE_LINES = 2
SALT = "grading.forms.questions"


class LinesField(PhraseField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows, "dir": "auto"}), **options)


class MemoField(forms.Field):
    """A `MemoField` carries a value to the page and back. It is signed, so its shape needs no check."""

    def __init__(self) -> None:
        super().__init__(required=False, widget=forms.HiddenInput)

    @staticmethod
    def written(memo: object) -> str:
        return Signer(salt=SALT).sign_object(memo, compress=True)

    def to_python(self, value: Any) -> Any:
        try:
            return Signer(salt=SALT).unsign_object(value or "")
        except BadSignature:
            return None


class TypeChoice(NamedTuple):
    name: str
    title: str
    has_direction: bool
    boxes: list[forms.BoundField]
    further_boxes: list[forms.BoundField]
    shows_further: bool


class QuestionForm(forms.Form):
    """A `QuestionForm` has a box for each part of one question, so no part needs to be escaped."""

    label = forms.CharField(
        label="Short name", required=False, max_length=LONGEST_PHRASE, widget=forms.TextInput({"dir": "auto"})
    )
    prompt = LinesField(label="Question", rows=2, max_length=LONGEST_PHRASE)
    type = forms.CharField(required=False)
    better = forms.ChoiceField(
        label="Better is",
        required=False,
        choices={"higher": "A higher number, or a later word", "lower": "A lower number, or an earlier word"},
    )
    key = forms.CharField(label="Column in exports", required=False, max_length=40)
    about_order = forms.BooleanField(
        label="It translates or rewords the usual question on the order of sentences",
        required=False,
        help_text="As the first question, it then keeps the usual instructions, and the practice's answers.",
    )
    needs_sources = forms.BooleanField(label="Judges need the source documents to answer it", required=False)
    # `shown` is the question before the edit. `warned` has the levels for which each box was refused.
    shown = MemoField()
    warned = MemoField()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields |= {name: _field_for(box) for name, box in BOXES.items()}

    def types(self) -> list[TypeChoice]:
        """List the ways to answer, each with its own boxes. Only those of the chosen one are read."""
        return [
            TypeChoice(
                each.type,
                each.title,
                issubclass(each, Scale),
                [self[box.name] for box in each.boxes if not box.is_further],
                further := [self[box.name] for box in each.boxes if box.is_further],
                any(field.value() or field.errors for field in further),
            )
            for each in GRADED_TYPES
        ]

    def clean(self) -> None:
        if self.errors:
            return
        try:
            edit = self._edit(0)
            declared_question(edit.settings)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        self._warn_once(edit)

    def question(self, number: int) -> Question:
        return declared_question(self._edit(number).settings)

    def _warn_once(self, edit: Edit) -> None:
        """Refuse a doubtful edit once, and accept it if it is sent again with the same levels."""
        levels, warned = edit.settings.get("levels"), self.cleaned_data["warned"] or {}
        for box, doubt in edit.doubts.items():
            if warned.get(box) != levels:
                self.add_error(box, doubt)
        memo = MemoField.written(dict.fromkeys(edit.doubts, levels))
        self.data = dict(self.data.items()) | {self.add_prefix("warned"): memo}

    def _edit(self, number: int) -> Edit:
        data = self.cleaned_data
        key = data["key"] or slugify(data["label"]).replace("-", "_")[:40]
        if not data["key"] and (not rules.KEY.fullmatch(key) or key in rules.TAKEN_KEYS):
            key = f"question_{number}"
        settings = {name: value for name, value in data.items() if name not in BOXES}
        settings |= {"key": key, "better": data["better"] or "higher"}
        settings |= {name: data[name] or None for name in ("about_order", "needs_sources")}
        for chosen in (each for each in GRADED_TYPES if each.type == data["type"]):
            settings |= chosen.settings_in(data)
            if not settings[chosen.declared_by]:
                raise InputError(f"Fill in “{chosen.boxes[0].label}”, or choose another way to answer.")
        return edited(stored_question(data["shown"]), settings) if data["shown"] else Edit(settings, {})


def _field_for(box: DeclarationBox) -> forms.Field:
    named: dict[str, Any] = {"label": box.label, "help_text": box.help}
    if box.holds == "lines":
        return LinesField(rows=5, strip=False, **named)
    if box.holds == "tick":
        return forms.BooleanField(required=False, **named)
    return (forms.FloatField if box.holds == "number" else forms.CharField)(required=False, **named)


QuestionsFormSet = forms.formset_factory(
    QuestionForm, extra=0, max_num=rules.MOST_QUESTIONS + 1, absolute_max=rules.MOST_QUESTIONS + 1
)


class QuestionsGuard(Guard):
    """A `QuestionsGuard` notices a stale Questions page, and holds the errors of the list as a whole."""

    def __init__(self, data: Mapping[str, Any] | None, stored: list[dict[str, Any]]) -> None:
        super().__init__(data, {"The questions": repr([sorted(each.items()) for each in stored])})


def showing(questions: Iterable[Question]) -> Any:
    return QuestionsFormSet(
        initial=[
            {name: value for name, value in question.as_json().items() if name not in BOXES}
            | question.typed()
            | {"shown": MemoField.written(question.as_json())}
            for question in questions
        ]
    )


def questions_in(formset: Any) -> list[Question]:
    return [form.question(number) for number, form in enumerate(formset, 1)]


def rearranged(questions: Sequence[Question], action: str, judging: JudgingKind) -> list[Question]:
    """Do what a button says: `add`, or `remove`, `up` or `down` with a question's place."""
    verb, _, number = action.partition(" ")
    changed = list(questions)
    if verb == "add":
        changed.append(judging.fitted(Question(key="", label="")))
    elif number.isdecimal() and int(number) < len(changed):
        question = changed.pop(int(number))
        if verb != "remove":
            changed.insert(max(0, int(number) + (1 if verb == "down" else -1)), question)
    return changed


class QuestionnaireForm(EditForm, forms.Form):
    """A `QuestionnaireForm` has a prompt and choices for each question, and room for some more."""

    template_name = "studies/questionnaire.html"

    def __init__(self, data: Mapping[str, Any] | None, lines: list[dict[str, Any]]) -> None:
        super().__init__(data, stored={"The questionnaire": repr([sorted(line.items()) for line in lines])})
        sent = sum(f"prompt_{number}" in (data or {}) for number in range(MOST_QUESTIONNAIRE_LINES))
        self.size = min(max(len(lines) + EMPTY_QUESTIONNAIRE_LINES, sent), MOST_QUESTIONNAIRE_LINES)
        for number in range(self.size):
            line = lines[number] if number < len(lines) else {"prompt": "", "options": []}
            self.fields[f"prompt_{number}"] = LinesField(
                label=f"Question {number + 1}", rows=2, initial=line["prompt"]
            )
            self.fields[f"options_{number}"] = LinesField(
                label="Its choices, one a line", rows=2, initial="\n".join(line["options"])
            )

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"prompt_{number}"], self[f"options_{number}"]) for number in range(self.size)]

    def clean(self) -> dict[str, Any]:
        lines: dict[str, dict[str, Any]] = {}
        for prompt, options in (
            [self.cleaned_data.get(each.name, "") for each in row] for row in self.rows()
        ):
            if prompt in lines:
                raise forms.ValidationError(f"Two questions are worded “{prompt}”.")
            if not prompt:
                continue
            try:
                line = QuestionnaireLine(prompt=prompt, options=[*filter(str.strip, options.splitlines())])
            except ValidationError as error:
                raise forms.ValidationError(
                    f"A question cannot be used: {error.errors()[0]['msg']}."
                ) from error
            lines[prompt] = line.model_dump()
        return {"questionnaire": list(lines.values())}
