"""Fetch what a researcher may see. To anyone but a member of its collection, a study does not exist."""

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from grading.models import Participant, Study


def get_study(request: HttpRequest, study_id: int) -> Study:
    studies = Study.objects.select_related("collection")
    return get_object_or_404(studies, id=study_id, collection__members=request.user.pk)


def get_designed_study(request: HttpRequest, study_id: int) -> Study:
    """Fetch a study that runs here. An imported one is not found, as it has no design, links or state."""
    study = get_study(request, study_id)
    if study.imported:
        raise Http404
    return study


def get_participant(request: HttpRequest, participant_id: int) -> Participant:
    participants = Participant.objects.select_related("study__collection")
    return get_object_or_404(participants, id=participant_id, study__collection__members=request.user.pk)
