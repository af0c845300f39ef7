"""Gather from a study's answers the facts by which participants are flagged."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Q, QuerySet, TextField
from django.db.models.functions import Cast

from grading.design.checks import Use, meets_pass_mark
from grading.kinds import REPAIR
from grading.models import AnswerQuerySet, CheckAnswer, Item, Study
from grading.people.flags import FASTEST_MS_PER_WORD, Conduct

WHO = "task__assignment__participant"


def conduct_in(study: Study, answers: AnswerQuerySet) -> dict[int, Conduct]:
    """Gather each participant's conduct, by their id.

    Only first answers can count as rushed, and repairs cannot. A revision is rightly quick, as is a repair
    that changes nothing.
    """
    answers = answers.without_models()
    timed = Q(ms__isnull=False) & ~Q(task__kind=REPAIR)
    rushed = timed & Q(ms__lt=F("task__assignment__block__words") * FASTEST_MS_PER_WORD)
    firsts = answers.filter(revision=0, skipped=False)
    conduct: dict[int, Conduct] = defaultdict(Conduct)
    for participant_id, *counts in firsts.values_list(WHO).annotate(
        timed=Count("id", filter=timed),
        rushed=Count("id", filter=rushed),
        judgements=Count("id", filter=Q(task__kind=study.task)),
    ):
        conduct[participant_id] = Conduct(*counts)
    if empty := empty_items(study):
        beside_empty = firsts.filter(timed, task__assignment__block__in=_empty_outputs(study).values("block"))
        for participant_id, item_id, compared, is_rushed in beside_empty.values_list(
            WHO, "task__item", "task__compared", ExpressionWrapper(rushed, BooleanField())
        ):
            if needs_no_reading(compared or [item_id], empty):
                conduct[participant_id].timed_answers -= 1
                conduct[participant_id].rushed_answers -= is_rushed
    for participant_id, keys in _varied_questions(firsts.filter(task__kind=study.task)).items():
        conduct[participant_id].varies = keys
    for (participant_id, _), gaps in control_gaps(study, answers).items():
        conduct[participant_id].control_gaps.append(gaps)
    for participant_id in hidden_check_failers(study):
        conduct[participant_id].fails_hidden_checks = True
    if study.judging.starts_answered and not study.imported:
        for participant_id, chance in _chances_of_unmoved(study, answers).items():
            conduct[participant_id].chance_of_unmoved = chance
    return conduct


def empty_items(study: Study) -> set[int]:
    return set(_empty_outputs(study).values_list("id", flat=True))


def _empty_outputs(study: Study) -> QuerySet[Item]:
    return Item.objects.filter(block__study=study, credits__own_text__text="")


def needs_no_reading(shown: Sequence[int], empty: set[int]) -> bool:
    """Tell whether empty outputs settle a screen: its one text is empty, or all but one of several are."""
    return sum(item_id not in empty for item_id in shown) < min(len(shown), 2)


def hidden_check_failers(study: Study) -> list[int]:
    """List the ids of the judges who are below the pass mark on the hidden checks.

    A skip counts as wrong, or whoever spots the checks could avoid them.
    """
    hidden = [number for number, check in enumerate(study.checks) if check["use"] == Use.HIDDEN]
    marked = CheckAnswer.objects.filter(
        participant__study=study, participant__withdrawn=None, number__in=hidden, answered__isnull=False
    )
    scores = marked.values_list("participant").annotate(
        marked=Count("id"), right=Count("id", filter=Q(passed=True))
    )
    return [who for who, answered, right in scores if not meets_pass_mark(right, answered, study.pass_mark)]


def _chances_of_unmoved(study: Study, answers: AnswerQuerySet) -> dict[int, float]:
    """Return, for each judge who never moved a text, the chance that a careful judge would not have.

    A judge's screens for one block show the same texts, so only one of them counts towards the chance.
    """
    chances: dict[int, dict[int, float]] = defaultdict(dict)
    have_moved = set()
    judged = answers.filter(task__kind=study.task, skipped=False).current()
    for participant_id, assignment_id, values in judged.values_list(WHO, "task__assignment", "values"):
        for chance in map(study.judging.chance_if_untouched, values.values()):
            if chance is None:
                have_moved.add(participant_id)
            else:
                chances[participant_id][assignment_id] = chance
    return {who: math.prod(own.values()) for who, own in chances.items() if who not in have_moved}


def _varied_questions(judgements: AnswerQuerySet) -> dict[int, dict[str, bool]]:
    """Say for each judge, and each question that they answered, whether they ever gave another answer."""
    first_values: dict[tuple[int, str], object] = {}
    parsed, varies = cache(json.loads), defaultdict[int, dict[str, bool]](dict)
    for participant_id, values in judgements.values_list(WHO, Cast("values", TextField())).distinct():
        for key, value in parsed(values).items():
            is_other = first_values.setdefault((participant_id, key), value) != value
            varies[participant_id][key] = is_other or varies[participant_id].get(key, False)
    return varies


def control_gaps(study: Study, answers: AnswerQuerySet) -> dict[tuple[int, int], dict[str, float]]:
    """Say how far each judge put a block's human control above its random one, on each question."""
    kind, questions = study.judging, {question.key: question for question in study.asked}
    controls = Item.objects.filter(block__study=study).exclude(human_control=F("random_control"))
    by_block: dict[int, dict[bool, int]] = defaultdict(dict)
    for block_id, is_human, item_id in controls.values_list("block", "human_control", "id"):
        by_block[block_id][is_human] = item_id
    telling = answers.filter(
        Q(task__item=None) | Q(task__item__in=controls),
        task__kind=study.task,
        task__repeat=False,
        skipped=False,
    )

    # Most answers repeat another's JSON, and parsing each would take most of the time.
    @cache
    def merits_in(values: str) -> dict[str, Iterable[float]]:
        given = json.loads(values).items()
        return {key: kind.merits(value, questions[key]) for key, value in given if questions[key].has_number}

    as_text = (Cast(name, TextField()) for name in ("task__compared", "values"))
    merits: dict[tuple[int, int], dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for participant_id, block_id, item_id, compared, values in telling.current().values_list(
        WHO, "task__assignment__block", "task__item", *as_text
    ):
        shown, both = [item_id] if item_id else json.loads(compared), by_block[block_id].values()
        # Texts that were compared have merits only against those on their own screen.
        if len(both) == 2 and (kind.judges_alone or set(both) <= set(shown)):
            for key, own in merits_in(values).items():
                merits[participant_id, block_id][key].update(zip(shown, own, strict=True))
    gaps = {key: _gaps(by_question, by_block[key[1]]) for key, by_question in merits.items()}
    return {key: own for key, own in gaps.items() if own}


def _gaps(merits: Mapping[str, Mapping[int, float]], controls: Mapping[bool, int]) -> dict[str, float]:
    human, random = controls[True], controls[False]
    return {key: own[human] - own[random] for key, own in merits.items() if human in own and random in own}
