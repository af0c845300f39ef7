"""These routes hand out a study's screens for a model, and take its replies. The site calls no model."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from ninja import Router
from pydantic import Field

from fusion_site.api.bodies import Body, Name
from fusion_site.api.jobs import JobStatus
from fusion_site.api.studies import StateChange, designed_study
from grading.asking.exchange import RawReply, ScreenCounts, ScreenPage
from grading.design import studies
from grading.views.access import get_study
from grading.work.model_desk import ModelDesk

router = Router()


class NamedModel(Body):
    name: Name
    settings: dict[str, Any] = Field({}, description="The report publishes these, so they hold no secret.")

    def desk(self, request: HttpRequest, study_id: int) -> ModelDesk:
        return ModelDesk(get_study(request, study_id), self.name, self.settings)


class WantedScreens(NamedModel):
    after: int = Field(0, ge=0, lt=2**63)
    retry: bool = Field(False, description="Also give the screens whose reply was unusable.")


class SentReplies(NamedModel):
    replies: list[RawReply]


@router.put("/studies/{int:study_id}/models/work", response=StateChange)
def prepare_work(request: HttpRequest, study_id: int) -> StateChange:
    """Prepare a draft's work and leave it paused. Any other study stays as it is, and gives no job."""
    study = designed_study(request, study_id)
    with transaction.atomic():
        if not studies.pause_draft(study):
            return StateChange(job=None)
        job = studies.start_updating(study, result_url=reverse("study", args=[study.id]))
        return StateChange(job=JobStatus.of(job))


# These two change nothing. As PUTs they need no receipt, which would keep a copy of the texts.
@router.put("/studies/{int:study_id}/models/standing", response=ScreenCounts)
def count_screens(request: HttpRequest, study_id: int, asked: NamedModel) -> ScreenCounts:
    """Count a model's screens by what has become of them."""
    return asked.desk(request, study_id).standing()


@router.put("/studies/{int:study_id}/models/screens", response=ScreenPage)
def list_screens(request: HttpRequest, study_id: int, asked: WantedScreens) -> ScreenPage:
    """Return the screens of the next blocks that a model has yet to answer."""
    return asked.desk(request, study_id).screens(asked.after, asked.retry)


@router.post("/studies/{int:study_id}/models/replies", response=list[str])
def store_replies(request: HttpRequest, study_id: int, asked: SentReplies) -> list[str]:
    """Store raw replies. For each, return why it is no answer, or an empty string if it is one."""
    return asked.desk(request, study_id).store(asked.replies)
