from collections import Counter
from itertools import pairwise

import pytest

from grading.design import studies
from grading.design.workload import workload_of
from grading.kinds.sequences import balanced_sequence
from grading.models import Answer, Item
from grading.work.assignments import next_work
from grading.work.simulation import simulate
from ordering.corpus import InputError
from tests.factories import hand_out, make_participant, make_study, make_summary, make_system, make_writer


def study_of(collection, summary, orders, **design):
    study = make_study(collection, sets=0, systems=[], opened=False, **design)
    study.summaries.add(summary)
    study.systems.set([make_system(collection, name, [summary], order) for name, order in orders.items()])
    studies.open_study(study)
    return study


def credits():
    return sorted(
        sorted(item.credits.values_list("system__name", flat=True))
        for item in Item.objects.filter(block__kind="grade")
    )


@pytest.mark.parametrize("size", range(1, 9))
def test_positions_and_neighbours_are_balanced(size):
    rows = [balanced_sequence(size, row) for row in range(2 * size)]
    assert all(sorted(column) == list(range(size)) for column in zip(*rows[:size], strict=True))
    assert set(Counter(pair for row in rows for pair in pairwise(row)).values()) <= {2}


def test_orderings_that_read_alike_are_one_item(collection):
    summary = make_summary(collection, texts=["Same.", "Same.", "Other."])
    study_of(collection, summary, {"a": [0, 1, 2], "b": [1, 0, 2], "c": [2, 0, 1]}, controls=False)
    assert credits() == [["a", "b"], ["c"]]


@pytest.mark.parametrize("reference", [True, False])
def test_controls_are_a_random_ordering_and_a_human_one_if_there_is_one(collection, reference):
    study_of(collection, make_summary(collection, reference=reference), {"a": [5, 4, 3, 2, 1, 0]})
    assert Item.objects.filter(random_control=True).count() == 1
    assert [item.order for item in Item.objects.filter(human_control=True)] == [list(range(6))] * reference


def test_a_system_added_before_grading_joins_the_block(collection):
    study = make_study(collection, sets=1, controls=False)
    study.systems.add(make_system(collection, "gamma", study.summaries.all()))
    studies.update_work(study)
    assert study.blocks.get(kind="grade").items.count() == 3


def test_a_system_added_later_changes_nothing_that_was_graded(collection):
    summary = make_summary(collection)
    study = study_of(collection, summary, {"a": [5, 4, 3, 2, 1, 0]}, controls=False, repairs=False)
    judge = make_participant(study)
    simulate(judge)
    graded = list(Answer.objects.values_list("task__item__order", "values"))
    study.systems.add(
        make_system(collection, "twin", [summary], [5, 4, 3, 2, 1, 0]),
        make_system(collection, "new", [summary], [1, 0, 2, 3, 4, 5]),
    )
    studies.update_work(study)
    studies.update_work(study)
    assert credits() == [["a", "twin"], ["new"]]
    assert list(Answer.objects.values_list("task__item__order", "values")) == graded
    assert [task.item.order for task in next_work(judge).tasks] == [[1, 0, 2, 3, 4, 5]]


def test_someone_who_had_finished_gets_summaries_added_later(collection):
    study = make_study(collection, sets=1)
    annotator = make_participant(study, annotates=True)
    simulate(annotator)
    added = make_summary(collection, "later")
    studies.add_summaries(study)
    studies.update_work(study)
    assert hand_out(annotator).block.summary == added


def test_a_study_without_work_does_not_open(collection):
    with pytest.raises(InputError, match="no work"):
        study_of(collection, make_summary(collection, texts=["Alone."]), {"a": [0]})
    assert collection.studies.get().state == "draft"


def test_a_sample_of_summaries_spreads_over_the_sets(collection):
    study = make_study(collection, sets=4, summaries_per_set=3, opened=False)
    study.summaries.clear()
    studies.add_summaries(study, 5)
    assert sorted(Counter(study.summaries.values_list("document_set", flat=True)).values()) == [1, 1, 1, 2]


def test_the_workload_is_the_work_that_is_then_done(collection):
    study = make_study(collection, sets=2, opened=False)
    workload = workload_of(study)
    studies.open_study(study)
    for _ in range(workload.judges):
        simulate(make_participant(study))
    for _ in range(workload.annotators):
        simulate(make_participant(study, annotates=True))
    done = Counter(Answer.objects.values_list("task__kind", flat=True))
    assert done == {"grade": workload.judgements, "order": workload.references, "repair": workload.repairs}
    assert not study.blocks.filter(places_left__gt=0).exists()


def test_the_workload_leaves_out_summaries_that_nobody_will_see(collection):
    design = {"systems": [], "annotators_per_summary": 0, "opened": False}
    study = make_study(collection, sets=2, summaries_per_set=3, **design)
    study.systems.add(make_writer(collection, "mine", collection.sets.all()))
    workload = workload_of(study)
    assert (workload.summaries, workload.incomplete_summaries) == (2, 0)


def test_references_made_after_opening_add_nothing_to_the_workload(collection):
    study = study_of(collection, make_summary(collection, reference=False), {"a": [5, 4, 3, 2, 1, 0]})
    simulate(make_participant(study, annotates=True))
    assert workload_of(study).judgements == 2 * study.judges_per_summary


@pytest.mark.parametrize("size", [2, 3])
def test_the_random_control_is_never_the_reference(collection, size):
    sentences = ["First.", "Second.", "Third."][:size]
    summaries = [
        make_summary(collection, f"set{n}", texts=[f"{n} {each}" for each in sentences]) for n in range(20)
    ]
    study = make_study(collection, sets=0, systems=[], opened=False)
    study.summaries.set(summaries)
    study.systems.set([make_system(collection, "ro", summaries)])
    study.systems.update(method="ro")
    studies.open_study(study)
    controls = Item.objects.filter(random_control=True).values_list("order", flat=True)
    assert len(controls) == 20
    assert list(range(size)) not in controls
