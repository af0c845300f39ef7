"""These routes make a study, change its state, and invite people to it."""

import reprlib
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from ninja import Router, Schema
from pydantic import BaseModel, Field, StrictInt, field_validator
from pydantic_core import PydanticCustomError

from fusion_site.api.bodies import Body, Name
from fusion_site.api.jobs import JobStatus
from grading.design import creation, studies, study_file
from grading.forms.people import MOST_LINKS, InviteForm
from grading.forms.uploads import with_checked_wording
from grading.models import Study, StudyState
from grading.people import participants
from grading.views.access import get_study
from grading.work.progress import StudyStatus, status_of
from ordering.addresses import public_url
from ordering.corpus import InputError
from ordering.models import KEY_LENGTH
from ordering.store.finding import find_named
from ordering.views.access import get_collection

router = Router()


class ListedStudy(Schema):
    id: int
    name: str
    state: StudyState
    task: str
    imported: bool


class NewStudy(Body):
    name: Name
    design: dict[str, Any] | str = Field({}, description="A study file's settings, or its text in TOML.")


class NewState(Body):
    state: Literal["open", "paused", "closed"]


class StateChange(BaseModel):
    job: JobStatus | None = Field(description="A study opens once this job has prepared its work.")


class Invitee(Body):
    name: Name


class Invitees(Body):
    """This says for each role how many people to invite, or their names, which only researchers see."""

    judges: StrictInt | list[Name] = 0
    annotators: StrictInt | list[Name] = 0
    both: StrictInt | list[Name] = 0

    @field_validator("*", mode="before")
    @classmethod
    def name_the_mistake(cls, who: Any) -> Any:
        """Say what is wrong, where pydantic would only say that a list of names is no number."""
        if not isinstance(who, list):
            if type(who) is not int or not 0 <= who <= MOST_LINKS:
                raise _mistake(f'Give a whole number from 0 to {MOST_LINKS}, or a list such as ["Ann"]', who)
            return who
        for name in who:
            try:
                Invitee(name=name)
            except ValueError:
                raise _mistake(f"Give each name as one line of 1 to {KEY_LENGTH} characters", name) from None
        return who


def _mistake(advice: str, given: Any) -> PydanticCustomError:
    return PydanticCustomError("people", "{message}", {"message": f"{advice}, not {reprlib.repr(given)}"})


class PersonalLink(BaseModel):
    participant: str
    note: str
    role: str
    link: str


def designed_study(request: HttpRequest, study_id: int) -> Study:
    study = get_study(request, study_id)
    studies.check_designed(study)
    return study


@router.get("/collections/{int:collection_id}/studies", response=list[ListedStudy])
def list_studies(request: HttpRequest, collection_id: int, name: Name | None = None) -> list[Study]:
    """List the studies. With `name`, list only the one with that name or number, or give an error."""
    rows = Study.objects.filter(collection=get_collection(request, collection_id)).order_by("id")
    return list(rows) if name is None else [find_named(rows, name, "study")]


@router.post("/collections/{int:collection_id}/studies", response=ListedStudy)
def create_study(request: HttpRequest, collection_id: int, asked: NewStudy) -> Study:
    """Make a study, as a draft."""
    collection, where = get_collection(request, collection_id), "The design"
    design = with_checked_wording(study_file.declared(asked.design, where), where)
    try:
        return creation.create(collection, design, {"name": asked.name})
    except ValidationError as refusal:
        raise InputError(study_file.refusal_in_words(refusal.message_dict)) from refusal


@router.get("/studies/{int:study_id}/status", response=StudyStatus)
def study_status(request: HttpRequest, study_id: int) -> StudyStatus:
    return status_of(designed_study(request, study_id))


@router.put("/studies/{int:study_id}/state", response=StateChange)
def change_state(request: HttpRequest, study_id: int, asked: NewState) -> StateChange:
    """Open, pause or close a study. Opening also brings in what its systems have made since."""
    study = designed_study(request, study_id)
    with transaction.atomic():
        studies.ask_for_state(study, asked.state)
        if StudyState(asked.state) != StudyState.OPEN:
            return StateChange(job=None)
        job = studies.start_updating(study, result_url=reverse("study", args=[study.id]))
        return StateChange(job=JobStatus.of(job))


@router.post("/studies/{int:study_id}/invitations", response=list[PersonalLink])
def invite(request: HttpRequest, study_id: int, asked: Invitees) -> list[PersonalLink]:
    """Make personal links. They are not shown again."""
    study = designed_study(request, study_id)
    roles = {"judge": asked.judges, "annotator": asked.annotators, "both": asked.both}
    forms = [_form_for(study, role, who) for role, who in roles.items() if who]
    if not forms:
        raise InputError("Give a number, or some names, as judges, annotators or both.")
    with transaction.atomic():
        return [
            PersonalLink(
                participant=person.pseudonym,
                note=person.label,
                role=person.role_names,
                link=public_url(participants.link(token), request),
            )
            for form in forms
            for person, token in form.invite()
        ]


def _form_for(study: Study, role: str, who: int | list[str]) -> InviteForm:
    if isinstance(who, int):
        return InviteForm({"role": role, "count": who}, study)
    return InviteForm({"role": role, "names": "\n".join(who)}, study)
