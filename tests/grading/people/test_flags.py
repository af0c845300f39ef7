import numpy as np
import pytest
from django.db.models import F, Value
from django.db.models.functions import JSONObject

from grading.design.studies import open_study
from grading.models import Answer
from grading.people import flags
from grading.people.activity import activity_of
from grading.people.flags import Conduct, flags_of
from grading.questions.ready import DUC
from grading.work.simulation import simulate
from tests.factories import make_participant, make_study, make_writer


def simulated_judge(chance, blocks, *, attentive=True):
    """Five 200-word texts a block: the human control 1.3 grades above the random one, and three systems.

    Judges differ in severity and speed, and err by 0.6 of a grade on each text.
    """
    quality = np.array([3.2, 1.9, 2.3, 2.5, 2.7]) + chance.normal(0, 0.4, (blocks, 5))
    felt = quality + chance.normal(0, 0.35) + chance.normal(0, 0.6, quality.shape)
    grades = felt.round().clip(1, 4) if attentive else chance.integers(1, 5, quality.shape)
    ms = 40_000 * chance.lognormal(0, 0.4) * chance.lognormal(0, 0.5, grades.size)
    rushed = int((ms < 200 * flags.FASTEST_MS_PER_WORD).sum())
    # Shuffling spoils nothing on the further questions, and very little on the last.
    others = chance.normal([0, 0, 0.15], 0.85, (blocks, 3)).round()
    gaps = [
        dict(enumerate([*own, gap])) for own, gap in zip(others, grades[:, 0] - grades[:, 1], strict=True)
    ]
    return Conduct(grades.size, rushed, grades.size, dict.fromkeys(range(4), np.ptp(grades) > 0), gaps)


@pytest.mark.parametrize("blocks", [1, 3, 5, 6, 8, 12, 30])
def test_honest_judges_are_flagged_under_five_percent_of_the_time(blocks):
    chance = np.random.default_rng(blocks)
    flagged = flags_of({judge: simulated_judge(chance, blocks) for judge in range(1000)})
    assert np.mean([bool(found) for found in flagged.values()]) < 0.05


@pytest.mark.parametrize("blocks", [5, 8, 30])
def test_honest_judges_on_a_small_panel_are_flagged_under_five_percent_of_the_time(blocks):
    chance = np.random.default_rng(blocks)
    panels = [flags_of({judge: simulated_judge(chance, blocks) for judge in range(3)}) for _ in range(300)]
    assert np.mean([bool(found) for panel in panels for found in panel.values()]) < 0.05


@pytest.mark.parametrize("asked", [DUC, DUC[:1]], ids=["grammar first", "grammar alone"])
def test_a_question_that_shuffling_does_not_touch_flags_nobody(collection, asked):
    study = make_study(collection, sets=6, questions=[each.as_json() for each in asked])
    for _ in range(3):
        simulate(make_participant(study))
    assert [row.flags for row in activity_of(study)] == [[], [], []]


def test_most_random_clickers_are_flagged():
    chance = np.random.default_rng(0)
    flagged = flags_of({judge: simulated_judge(chance, 12, attentive=judge >= 100) for judge in range(1000)})
    assert np.mean([flags.CONTROLS in flagged[judge] for judge in range(100)]) > 0.6


def test_flags_come_from_the_stored_answers(collection):
    study = make_study(collection, sets=6, judges_per_summary=3)
    _honest, hasty, lazy = judges = [make_participant(study) for _ in range(3)]
    for judge in judges:
        simulate(judge)
    Answer.objects.filter(task__assignment__participant=hasty).update(ms=500)
    Answer.objects.filter(task__assignment__participant=lazy, task__kind="grade").update(
        values=JSONObject(grade=Value(3), q4=Value(4), q5=Value(4), q1=F("id") % 5 + 1)
    )
    assert [row.flags for row in activity_of(study)] == [[], [flags.RUSHES], [flags.CONTROLS, flags.UNIFORM]]


def test_haste_is_measured_against_a_blocks_shortest_text(collection):
    study = make_study(collection, sets=2, opened=False)
    make_writer(collection, "brief", collection.sets.all()).texts.update(text="It is soon told.")
    study.systems.set(collection.systems.all())
    open_study(study)
    simulate(make_participant(study))
    for ms, expected in ((199, [flags.RUSHES]), (200, [])):
        Answer.objects.update(ms=ms)
        assert activity_of(study)[0].flags == expected


def test_each_annotators_agreement_with_the_others(collection):
    study = make_study(collection, sets=1, annotators_per_summary=3)
    annotators = [make_participant(study, annotates=True) for _ in range(3)]
    for annotator in annotators:
        simulate(annotator, noise=0)
    Answer.objects.filter(task__assignment__participant=annotators[2]).update(order=[5, 4, 3, 2, 1, 0])
    assert [row.agreement for row in activity_of(study)] == [0, 0, -1]
