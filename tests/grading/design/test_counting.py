import random

import pytest

from grading.design import rules, studies
from grading.design.workload import workload_of
from grading.models import Answer, Item, Study
from grading.people import removal
from grading.people.activity import activity_of
from grading.people.participants import set_excluded
from grading.report.load.study import study_data
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from ordering.models import Ordering, Source
from tests.factories import hand_out, make_participant, make_study, make_summary, make_system
from tests.grading.work.acting import (
    answer,
    assert_rules_hold,
    counted_answers,
    exported,
    finish,
    let_time_pass,
    standing,
)


@pytest.fixture
def study(collection):
    """One block of four texts, with one place."""
    return make_study(collection, sets=1, judges_per_summary=1, annotators_per_summary=0)


def test_excluding_including_and_excluding_again_leaves_their_answers_out_and_says_so(study):
    first, second = make_participant(study), make_participant(study)
    simulate(first)
    set_excluded(first, True)
    simulate(second)
    set_excluded(first, False)
    assert [standing(each.assignments.get()) for each in (first, second)] == ["counted", "surplus"]
    set_excluded(first, True)
    data = study_data(study)
    assert (data.tally["grade", "excluded"], data.tally["grade", "counted"]) == (4, 4)
    assert len(data.judgements) == 8


@pytest.mark.parametrize("opening", ["exclusion", "erasure", "a higher cap"])
def test_surplus_work_counts_as_soon_as_there_is_a_place(study, opening):
    slow = hand_out(make_participant(study))
    let_time_pass()
    simulate(quick := make_participant(study))
    finish(slow)
    assert standing(slow) == "surplus"
    if opening == "a higher cap":
        study = rules.save(study, {"judges_per_summary": 2})
    else:
        removal.erase(quick) if opening == "erasure" else set_excluded(quick, True)
    slow.block.study = study
    assert (standing(slow), hand_out(make_participant(study))) == ("counted", None)


@pytest.mark.parametrize("timer_has_run", [False, True])
@pytest.mark.parametrize(("answered", "counted"), [(3, 0), (4, 4)])
def test_whether_work_counts_does_not_depend_on_the_timer(study, timer_has_run, answered, counted):
    for task in hand_out(make_participant(study)).tasks.order_by("position")[:answered]:
        answer(task)
    if timer_has_run:
        let_time_pass()
        hand_out(make_participant(study))
    assert counted_answers(study) == counted


@pytest.mark.parametrize(("skips", "outcome"), [(1, "counted"), (2, "counted"), (3, "skipped")])
def test_a_block_that_is_mostly_skipped_fills_no_place(study, skips, outcome):
    assignment = hand_out(make_participant(study))
    for task in assignment.tasks.order_by("position"):
        answer(task, skipped=task.position < skips, comment="Garbled")
    assert standing(assignment) == outcome
    assert study.blocks.get().places_left == (outcome == "skipped")
    assert activity_of(study)[0].summaries == (outcome == "counted")


def judged_after_annotating(collection, **annotator):
    summary = make_summary(collection, reference=False)
    first = Study.objects.create(collection=collection, name="Ordering", judges_per_summary=0, seed=1)
    second = Study.objects.create(collection=collection, name="Judging", annotators_per_summary=0, seed=1)
    second.systems.add(make_system(collection, "alpha", [summary]))
    first.summaries.add(summary)
    studies.open_study(first)
    simulate(person := make_participant(first, annotates=True, **annotator))
    second.summaries.add(summary)
    studies.open_study(second)
    return person, second


def test_a_simulated_annotators_order_is_no_human_control(collection):
    judged_after_annotating(collection, simulated=True)
    assert not Item.objects.filter(human_control=True).exists()


@pytest.mark.parametrize("leave", [removal.erase, removal.withdraw])
def test_an_annotators_order_leaves_with_them(collection, leave):
    annotator, study = judged_after_annotating(collection)
    order = Ordering.objects.get(source=Source.ANNOTATOR).order
    simulate(make_participant(study))
    midway = hand_out(make_participant(study))
    leave(annotator)
    finish(midway)
    assert order not in Item.objects.filter(block__study=study).values_list("order", flat=True)
    assert hand_out(make_participant(study)).tasks.filter(kind="grade").count() == 2
    data = study_data(study)
    assert (len(data.items), len(data.judgements), data.tally["grade", "retracted"]) == (2, 4, 2)
    assert len(exported(study, "answers")) == Answer.objects.of_study(study).count() == 8


def test_a_late_system_adds_no_repairs_and_no_summaries(collection):
    study = make_study(collection, sets=2, judges_per_summary=1, annotators_per_summary=0)
    simulate(judge := make_participant(study))
    study.systems.add(make_system(collection, "late", study.summaries.all(), [1, 0, 2, 3, 4, 5]))
    studies.update_work(study)
    simulate(judge)
    data, workload = study_data(study), workload_of(study)
    assert (len(data.repairs), len(data.summaries), activity_of(study)[0].summaries) == (2, 2, 2)
    assert (workload.repairs, workload.judgements) == (2, data.tally["grade", "counted"])
    assert {data.systems[item.systems[0]] for item in data.items if item.late} == {"late"}


@pytest.mark.parametrize(("summaries", "cap", "quota"), [(12, 3, 10), (6, 2, 4), (7, 3, 2), (5, 2, 9)])
def test_as_many_judges_as_the_draft_promises_fill_every_place(collection, summaries, cap, quota):
    design = {"judges_per_summary": cap, "quota": quota, "controls": False, "repairs": False}
    study = make_study(collection, sets=summaries, systems="a", annotators_per_summary=0, **design)
    judges = [make_participant(study) for _ in range(workload_of(study).judges)]
    chance = random.Random(summaries)
    while judges:
        # The earlier a judge came, the faster they work.
        [judge] = chance.choices(judges, [4**-place for place in range(len(judges))])
        finish(assignment) if (assignment := hand_out(judge)) else judges.remove(judge)
    assert study_progress(study).judging.done == summaries * cap
    assert_rules_hold(study)
