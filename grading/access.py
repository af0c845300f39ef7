"""Who may see what. To anyone but a member of its collection, a study does not exist."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from grading.models import Study


def get_study(request: HttpRequest, study_id: int) -> Study:
    studies = Study.objects.select_related("collection")
    return get_object_or_404(studies, id=study_id, collection__members=request.user.pk)
