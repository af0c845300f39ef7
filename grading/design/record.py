"""Find the settings under which a study's answers were really given."""

from typing import Any

from grading.design.study_file import settings_of
from grading.models import Answer, Study


def settings_in_force(study: Study) -> list[dict[str, Any]]:
    """List the settings of each edition during which a person answered, earliest first.

    If nobody has answered, the list has the study's present settings.
    """
    answers = Answer.objects.of_study(study).without_models()
    used = []
    for edition in study.editions.order_by("id"):
        if answers.filter(created__lte=edition.until).exists():
            used.append(edition.settings)
        answers = answers.filter(created__gt=edition.until)
    return used if used and not answers.exists() else [*used, settings_of(study)]
