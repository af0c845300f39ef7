"""Load the automatic scores, and the imported models' answers, that are about a study's texts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from grading.design.joining import summary_keys
from grading.measures.data import Scorer
from grading.models import Credit, Study
from grading.report.load.rows import Roster
from ordering.models import Score
from ordering.naming import TextName, same_texts
from ordering.output.phrases import counted


class PlacedScores(NamedTuple):
    """`PlacedScores` holds the scores of one metric, or of one model on one question."""

    metric: str
    question: str
    better: str
    # By the name of the text in the study, whose summary may be one that it was only judged beside.
    values: dict[TextName, float]
    # How many are for a system and a set of the study, but fit none of its texts.
    unplaced: int


def scores_of(study: Study) -> QuerySet[Score]:
    judged = Credit.objects.filter(item__block__study=study).values("system")
    return Score.objects.filter(system__in=judged, document_set__in=study.blocks.values("document_set"))


def placed_scores(study: Study) -> Iterator[PlacedScores]:
    given: defaultdict[tuple[str, str], dict[TextName, float]] = defaultdict(dict)
    directions: dict[tuple[str, str], str] = {}
    rows = scores_of(study).order_by("metric", "question")
    for metric, question, better, value, *name in rows.values_list(
        "metric", "question", "better", "value", "document_set", "summary_key", "system"
    ):
        given[metric, question][TextName._make(name)] = value
        directions[metric, question] = better or directions.get((metric, question), "")
    judged = _judged_texts(study) if given else {}
    for key, values in given.items():
        # A score may also go by the summary that its text was judged beside.
        placed = {place: values[place] for place in judged.values() if place in values}
        matches = same_texts(judged, values)
        placed |= {judged[name]: values[other] for name, other in matches.items()}
        scored = Counter((name.set_id, name.system_id) for name in placed)
        lacking = {(name.set_id, name.system_id) for name in judged} - scored.keys()
        unplaced = sum((name.set_id, name.system_id) in lacking for name in values)
        yield PlacedScores(*key, directions[key], placed, unplaced)


def scorers_of(study: Study, roster: Roster) -> tuple[list[Scorer], list[str]]:
    """Return the study's scorers, and a note on each that has scores which fit none of its texts."""
    scorers, notes = [], []
    for scores in placed_scores(study):
        values = np.full((len(roster.systems), len(roster.summaries)), np.nan)
        for (set_id, key, system_id), value in scores.values.items():
            if system_id in roster.system_places and (set_id, key) in roster.summary_places:
                values[roster.system_places[system_id], roster.summary_places[set_id, key]] = value
        scorers.append(Scorer(scores.metric, values, scores.better, scores.question))
        if scores.unplaced:
            notes.append(
                f"{scores.metric} has {counted(scores.unplaced, 'score')} for this study's systems and sets "
                "that could not be used: each names another summary than was judged, or none where there "
                "are several."
            )
    return scorers, list(dict.fromkeys(notes))


def _judged_texts(study: Study) -> dict[TextName, TextName]:
    """Map each judged text's own name to its name in the study."""
    credits = list(
        Credit.objects.filter(item__block__study=study).values_list(
            "item__block", "item__block__document_set", "own_text__summary_key", "system"
        )
    )
    keys = summary_keys(study)
    return {
        TextName(set_id, keys[block_id] if own_key is None else own_key, system_id): TextName(
            set_id, keys[block_id], system_id
        )
        for block_id, set_id, own_key, system_id in credits
    }
