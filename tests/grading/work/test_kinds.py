import json
from collections import Counter
from itertools import combinations

import pytest

from grading.design import creation, studies
from grading.design.study_file import StudyFile
from grading.design.workload import workload_of
from grading.kinds import JUDGING_KINDS
from grading.kinds.pair import pairings
from grading.models import Answer, Item, Task
from grading.people.activity import activity_of
from grading.people.flags import CONTROLS
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.models import DocumentSet
from tests.factories import (
    hand_out,
    make_participant,
    make_study,
    make_summary,
    make_system,
    make_writer,
    question,
)
from tests.grading.work.acting import answer, exported
from tests.grading.work.visitor import Visitor


def opened(collection, **changes):
    study = creation.create(collection, StudyFile(), {"name": "Own texts", "seed": 1, **changes})
    studies.open_study(study)
    return study


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_no_kind_tells_a_judge_who_made_a_text(collection, task):
    make_system(collection, "secret-orderer", [make_summary(collection)])
    make_writer(collection, "secret-writer", collection.sets.all())
    judge = Visitor(make_participant(opened(collection, task=task, judges_see_sources=True)))
    screens = [screen for screen in judge.tasks() if screen["kind"] == task]
    assert "secret" not in judge.client.get(judge.path).text + json.dumps(screens)
    [fields] = {frozenset(screen) for screen in screens}
    assert fields <= {"key", "kind", "sentences", "texts", "question", "sources", "revision", "answer"}
    texts = [text for screen in screens for text in screen.get("texts") or [screen["sentences"]]]
    assert len({tuple(text) for text in texts}) == 4
    assert judge.client.get(screens[0]["sources"][1]["url"]).json()["text"].startswith("Event 1")


def test_own_texts_need_no_summary_and_their_control_is_one_of_them_shuffled(collection):
    sets = [DocumentSet.objects.create(collection=collection, key=key) for key in "xy"]
    for name in ("short", "longer"):
        make_writer(collection, name, sets)
    study = opened(collection)
    simulate(make_participant(study))
    block = study.blocks.first()
    texts = [[each.strip() for each in item.sentences] for item in block.items.filter(random_control=False)]
    control = block.items.get(random_control=True).sentences
    assert control not in texts
    assert sorted(control) in map(sorted, texts)
    assert "length.\n\nA new" in exported(study, "items")[0]["text"]
    assert set(Answer.objects.values_list("task__kind", flat=True)) == {"grade"}
    assert [item.own_text for item in study_data(study).items] == [True, True, False] * 2


def test_a_text_for_a_set_is_judged_once_beside_its_fused_summary(collection):
    make_system(
        collection, "alpha", [make_summary(collection), make_summary(collection, key="F", reference=False)]
    )
    writer = make_writer(collection, "writer", collection.sets.all())
    study = opened(collection)
    make_summary(collection, key="E", reference=False)
    collection.summaries.filter(key="F").update(reference=True)
    studies.add_summaries(study)
    studies.update_work(study)
    assert writer.credits.get().item.block.summary.key == "F"


@pytest.mark.parametrize(
    ("grades", "status"),
    [
        ({"a": 2, "b": 0}, 200),
        ({"a": 1, "b": 37.5}, 200),
        ({"a": 1.5, "b": 5}, 400),
        ({"a": 3, "b": 5}, 400),
        ({"a": 1, "b": 101}, 400),
        ({"a": 1}, 400),
    ],
)
def test_a_grade_must_be_on_its_questions_scale(collection, grades, status):
    asked = [question("a", "A", "A?", ("No", "Yes")), question("b", "B", "B?", range=(0, 100))]
    judge = Visitor(make_participant(make_study(collection, questions=[each.as_json() for each in asked])))
    assert judge.grade(judge.tasks()[0], grades=grades).status_code == status
    assert list(Answer.objects.values_list("values", flat=True)) == [grades] * (status == 200)


def test_a_ranking_is_stored_and_exported_as_it_was_seen(collection):
    asked = [question(key, key, "Which?").as_json() for key in "ab"]
    study = make_study(collection, sets=1, task="rank", questions=asked)
    judge = Visitor(make_participant(study))
    screens, orders = judge.tasks(), {"a": [2, 0, 3, 1], "b": [3, 2, 1, 0]}
    assert judge.post("answer", task=screens[0]["key"], order=[0, 0, 1, 2]).status_code == 400
    for screen in screens:
        reply = judge.post("answer", task=screen["key"], order=orders[screen["question"]]).json()
        assert reply["answer"]["order"] == orders[screen["question"]]
    for key, order in orders.items():
        best_first = sorted(exported(study, "ranks"), key=lambda row: row[key])
        texts = [Item.objects.get(id=row["item"]).sentences for row in best_first]
        assert texts == [screens[0]["texts"][position] for position in order]


def test_a_choice_is_stored_and_exported_as_it_was_seen(collection):
    study = make_study(collection, sets=1, task="pair", controls=False)
    judge = Visitor(make_participant(study))
    [screen] = judge.tasks()
    assert judge.post("answer", task=screen["key"], choices={"overall": 2}).status_code == 400
    judge.post("answer", task=screen["key"], choices={"overall": 1})
    [row] = exported(study, "pairs")
    assert (row["overall"], Item.objects.get(id=row["second_item"]).sentences) == (1, screen["texts"][1])


@pytest.mark.parametrize("size", range(2, 13))
def test_every_pairing_comes_equally_often(size):
    everything = list(combinations(range(size), 2))
    by_block = [pairings(size, rank) for rank in range(len(everything))]
    seen = Counter(tuple(sorted(pair)) for pairs in by_block for pair in pairs)
    assert (sorted(seen), len(set(seen.values()))) == (everything, 1)
    assert all(len(set(map(frozenset, pairs))) == len(pairs) for pairs in by_block)


@pytest.mark.parametrize("size", [11, 20, 22, 33, 100, 102])
def test_a_large_block_shows_ten_pairs_and_every_text_comes_about_as_often(size):
    by_block = [pairings(size, rank) for rank in range(size)]
    assert {len(set(map(frozenset, pairs))) for pairs in by_block} == {10}
    seen = Counter(text for pairs in by_block for pair in pairs for text in pair)
    assert (len(seen), min(seen.values()) >= 16, max(seen.values()) <= 24) == (size, True, True)


@pytest.mark.parametrize("size", [5, 8, 10, 11, 22, 100])
def test_a_block_that_was_begun_with_a_pair_for_every_text_goes_on_with_ten_of_those(size):
    ring = [(one, (one + step) % size) for step in range(1, size // 2 + 1) for one in range(size)]
    shown, total = max(10, size), size * (size - 1) // 2
    for rank in range(2 * size):
        assert set(pairings(size, rank)) <= {ring[(rank * shown + each) % total] for each in range(shown)}


def test_a_blocks_judges_see_each_pair_both_ways_round(collection):
    study = make_study(collection, sets=1, task="pair", systems="abcd", judges_per_summary=2)
    for _ in range(2):
        hand_out(make_participant(study))
    shown = {tuple(task.compared) for task in Task.objects.all()}
    assert shown == {pair[::-1] for pair in shown}
    assert tuple(Item.objects.filter(block__kind="pair", credits=None).values_list("id", flat=True)) in shown


@pytest.mark.parametrize("task", ["rank", "pair"])
def test_a_late_system_is_compared_with_its_rivals(collection, task):
    study = make_study(collection, sets=1, task=task, judges_per_summary=1, controls=False)
    simulate(judge := make_participant(study))
    study.systems.add(make_system(collection, "late", study.summaries.all(), [1, 0, 2, 3, 4, 5]))
    studies.update_work(study)
    assert hand_out(judge).block.items.count() == 3


@pytest.mark.parametrize("task", ["rank", "pair"])
def test_the_workload_is_the_work_that_is_then_done(collection, task):
    study = make_study(collection, sets=2, task=task, judges_per_summary=1, opened=False)
    workload = workload_of(study)
    studies.open_study(study)
    simulate(make_participant(study))
    assert (Answer.objects.count(), workload.repairs) == (workload.judgements, 0)


@pytest.mark.parametrize(
    ("task", "careless"), [("rank", {"order": [0, 1, 2]}), ("pair", {"choices": {"overall": 0}})]
)
def test_a_judge_who_cannot_tell_the_controls_apart_is_flagged_and_their_page_shows_why(
    collection, owner_client, task, careless
):
    study = make_study(collection, sets=6, systems=["alpha"], task=task)
    simulate(make_participant(study))
    lazy = make_participant(study)
    while assignment := hand_out(lazy):
        for screen in assignment.tasks.all():
            answer(screen, **careless)
    assert [CONTROLS in row.flags for row in activity_of(study)] == [False, True]
    page = owner_client.get(f"/participants/{lazy.id}/").text
    assert page.count("Human control") >= 6
    assert ("Place 1 of 3" if task == "rank" else "Neither") in page
