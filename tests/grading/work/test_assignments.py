from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from grading.design import studies
from grading.models import Answer, Assignment, Task
from grading.people import participants, removal
from grading.work import assignments
from grading.work.assignments import next_work
from grading.work.simulation import simulate
from ordering.models import Ordering, Source
from ordering.store.references import references_of
from tests.factories import hand_out, make_participant, make_study
from tests.grading.work.acting import (
    answer,
    assert_rules_hold,
    counted_answers,
    finish,
    let_time_pass,
    standing,
)


def test_summaries_fill_to_their_cap_in_a_seeded_order(collection):
    study = make_study(collection, sets=6, judges_per_summary=2)
    blocks = [hand_out(make_participant(study)).block for _ in range(12)]
    assert [block.rank for block in blocks] == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert [block.summary_id for block in blocks] != sorted(block.summary_id for block in blocks)
    assert hand_out(make_participant(study)) is None


@pytest.mark.parametrize("lookahead", [2, 250])
def test_unseen_sets_come_first(collection, monkeypatch, lookahead):
    monkeypatch.setattr(assignments, "LOOKAHEAD", lookahead)
    judge = make_participant(make_study(collection, sets=3, summaries_per_set=3))
    simulate(judge)
    sets = list(judge.assignments.order_by("id").values_list("block__document_set", flat=True))
    assert (len(set(sets[:3])), len(sets)) == (3, 9)


def test_asking_again_gives_the_same_work(collection):
    judge = make_participant(make_study(collection))
    assert hand_out(judge) == hand_out(judge)


def test_the_quota_ends_the_work(collection):
    judge = make_participant(make_study(collection, sets=4, quota=2))
    assert next_work(judge).total == 2
    simulate(judge)
    assert judge.assignments.count() == 2


def test_positions_are_balanced_across_judges_and_summaries(collection):
    study = make_study(collection, sets=4, systems="wxyz", judges_per_summary=4, controls=False)
    for _ in range(4):
        simulate(make_participant(study))
    tasks = Task.objects.filter(kind="grade")
    for within in ("assignment__participant", "assignment__block"):
        seen = Counter(tasks.values_list(within, "item__credits__system", "position"))
        assert (len(seen), set(seen.values())) == (4 * 4 * 4, {1})


def test_each_annotator_has_their_own_recorded_shuffle(collection):
    study = make_study(collection, sets=1, annotators_per_summary=3)
    shuffles = [next_work(make_participant(study, annotates=True)).tasks[0].shown for _ in range(3)]
    assert len({tuple(shuffle) for shuffle in shuffles}) == 3
    assert shuffles == [task.shown for task in Task.objects.order_by("id")]


def test_hidden_repeats_come_from_earlier_blocks(collection):
    judge = make_participant(make_study(collection, sets=8))
    simulate(judge)
    repeats = Task.objects.filter(repeat=True)
    assert len(repeats) == 3
    for repeat in repeats:
        original = Task.objects.get(item=repeat.item, kind="grade", repeat=False)
        assert original.assignment_id < repeat.assignment_id
        assert original.shown == repeat.shown


def test_abandoned_work_returns_and_a_late_answer_is_kept_as_surplus(collection):
    study = make_study(collection, sets=1, judges_per_summary=1)
    late = hand_out(make_participant(study))
    let_time_pass()
    replacement = hand_out(make_participant(study))
    assert replacement.block == late.block
    finish(replacement)
    finish(late)
    assert standing(late) == "surplus"
    assert Answer.objects.count() == 2 * counted_answers(study)


def test_a_late_answer_counts_if_its_place_is_still_free(collection):
    study = make_study(collection, sets=1, judges_per_summary=2)
    late = hand_out(make_participant(study))
    let_time_pass()
    next_work(make_participant(study))
    finish(late)
    assert counted_answers(study) == late.tasks.count()


def test_someone_who_comes_back_gets_their_unfinished_block(collection):
    judge = make_participant(make_study(collection))
    before = next_work(judge)
    answer(before.tasks[0])
    let_time_pass()
    after = next_work(judge)
    assert (after.current.id, after.total) == (before.current.id, before.total)
    assert counted_answers(judge.study) == 0


def test_a_slow_judge_who_keeps_answering_keeps_their_place(collection):
    study = make_study(collection, sets=1, judges_per_summary=1)
    work = next_work(make_participant(study))
    let_time_pass()
    answer(work.tasks[0])
    assert hand_out(make_participant(study)) is None


def test_a_skipped_summary_goes_to_someone_else(collection):
    study = make_study(collection, sets=1, annotators_per_summary=1)
    annotator = make_participant(study, annotates=True)
    answer(next_work(annotator).tasks[0], skipped=True, comment="Garbled")
    assert hand_out(annotator) is None
    assert hand_out(make_participant(study, annotates=True)) is not None


def test_exclusion_reopens_work_and_can_be_undone(collection):
    study = make_study(collection, sets=2, annotators_per_summary=1)
    first, second = make_participant(study, annotates=True), make_participant(study, annotates=True)
    simulate(first)
    participants.set_excluded(first, True)
    simulate(second, assignments=1)
    participants.set_excluded(first, False)
    assert [standing(each) for each in Assignment.objects.order_by("id")] == ["counted", "counted", "surplus"]
    assert_rules_hold(study)


def test_erasing_leaves_nothing_of_a_participant(collection):
    study = make_study(collection, annotators_per_summary=1)
    annotator = make_participant(study, annotates=True)
    simulate(annotator)
    removal.erase(annotator)
    assert not Answer.objects.exists()
    assert not Ordering.objects.filter(source=Source.ANNOTATOR).exists()
    assert make_participant(study).pseudonym == "P002"
    assert_rules_hold(study)


@pytest.mark.django_db(transaction=True)
def test_caps_hold_exactly_under_concurrent_clients(collection):
    study = make_study(collection, sets=4, annotators_per_summary=2, judges_per_summary=3, repairs=False)
    people = [make_participant(study, annotates=number < 3, judges=number >= 3) for number in range(8)]

    def work(participant):
        try:
            simulate(participant)
        finally:
            connection.close()

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(work, people * 2))  # Each of them has two tabs open.
    assert [block.assignments.count() for block in study.blocks.order_by("kind")] == [3] * 4 + [2] * 4
    assert Answer.objects.count() == Task.objects.count()
    assert_rules_hold(study)


def test_a_block_whose_own_texts_are_all_skipped_goes_to_someone_else(collection):
    study = make_study(collection, judges_per_summary=1)
    judge = make_participant(study)
    simulate(judge, assignments=2)
    work = next_work(judge)
    assert any(task.repeat for task in work.tasks)
    for task in work.tasks:
        answer(task, skipped=task.kind == "grade" and not task.repeat, comment="Garbled")
    assert hand_out(make_participant(study)).block == Assignment.objects.get(id=work.current.id).block


def test_nobody_is_held_in_a_block_that_they_have_answered(collection):
    judge = make_participant(make_study(collection, repairs=False))
    work = next_work(judge)
    # On PostgreSQL, when the last two answers arrive together, each finds the other still missing.
    Answer.objects.bulk_create(Answer(task=task, values={"grade": 1}) for task in work.tasks)
    following = next_work(judge)
    assert (following.done, following.current.id == work.current.id) == (1, False)


def test_a_pause_abandons_nobodys_work(collection):
    study = make_study(collection, sets=1, judges_per_summary=1)
    next_work(make_participant(study))
    studies.change_state(study, "paused")
    let_time_pass()
    studies.change_state(study, "open")
    assert hand_out(make_participant(study)) is None


def test_progress_counts_one_role_in_each_set(collection):
    participant = make_participant(make_study(collection, sets=3), annotates=True, judges=True)
    total = next_work(participant).total
    simulate(participant)
    assert total == participant.assignments.count() == 3


def test_grades_count_although_the_judge_left_before_the_repair(collection):
    study = make_study(collection, sets=1, judges_per_summary=1)
    *grades, _repair = next_work(make_participant(study)).tasks
    for task in grades:
        answer(task)
    let_time_pass()
    assert hand_out(make_participant(study)) is None
    assert counted_answers(study) == len(grades)


def test_no_method_is_scored_against_or_fitted_on_simulated_references(collection):
    study = make_study(collection, sets=1)
    simulate(make_participant(study, annotates=True, simulated=True))
    simulate(make_participant(study, annotates=True))
    assert sorted(references_of(collection).values_list("annotator", flat=True)) == ["", "P002"]
