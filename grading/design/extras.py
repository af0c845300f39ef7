"""Count the screens that only test the judges, and are still paid: repeats, control pairs and checks."""

import math

from django.db.models import Count

from grading.design.checks import Use, spacing
from grading.design.items import as_texts, word_count
from grading.design.plans import Plan
from grading.kinds.base import Sitting
from grading.models import Study

# A judge who has graded this many blocks meets, in the next, an item from their first, second or third.
REPEAT_AFTER = (2, 4, 6)


def hidden_repeats(study: Study, places: int, judges: int) -> int:
    """Count the repeats that so many judges meet, if they share the places evenly."""
    if not (judges and study.controls and study.judging.judges_alone):
        return 0
    return sum(min(judges, max(0, places - judges * after)) for after in REPEAT_AFTER)


def known_answers(study: Study, places: int, judges: int) -> int:
    """Count the checks that so many judges meet, if all of them pass and they share the places evenly."""
    if not judges:
        return 0
    hidden = sum(1 for check in study.checks if check["use"] == Use.HIDDEN)
    met = hidden and min(hidden, math.ceil(places / judges / spacing(hidden, study.quota)))
    return judges * (len(study.checks) - hidden + met)


def words_in_checks(study: Study) -> int:
    """Count the words in all of the study's checks, with their sources."""
    parts = ("text", "worse", "source")
    return word_count([check.get(part, "") for check in study.checks for part in parts])


def control_screens(study: Study, plan: Plan, rank: int) -> int:
    """Count the extra screens that a block needs so that its controls are compared with each other."""
    if not plan.items:
        return 0
    texts = as_texts(plan.items)
    keys = [question["key"] for question in study.questions]
    screens = study.judging.screens(Sitting(keys, texts, rank, seat=0, seed=(study.seed,)))
    return len(screens) - study.judging.screen_count(planned_size(study, plan), len(keys))


def planned_size(study: Study, plan: Plan) -> int:
    """Count the texts on which the number of a block's usual screens depends."""
    return sum(bool(item.makers) or not study.judging.keeps_controls_apart for item in plan.items)


def block_size(study: Study) -> Count:
    """Return a query expression that counts a stored block's texts, as `planned_size` counts a plan's."""
    return Count("items__credits__item" if study.judging.keeps_controls_apart else "items", distinct=True)
