"""A share of the summaries gets the full panel, and the rest get one judge."""

import io
import random
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from grading.design import plans, rules, studies, study_file
from grading.design.overlap import PanelSplit, drawn_for_panel
from grading.design.workload import workload_of
from grading.models import Assignment, Study
from grading.people import crowd
from grading.people.participants import set_excluded
from grading.work.assignments import current_work
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from tests.factories import hand_out, make_participant, make_study, make_summary, make_system
from tests.grading.work.acting import assert_rules_hold, finish, let_time_pass, standing
from tests.pages import main_form

PLAIN = {"annotators_per_summary": 0, "controls": False, "repairs": False}


def places(study):
    return Counter(study.blocks.filter(kind=study.task).values_list("places_left", flat=True))


def loads(study, *, one_judge):
    done = Assignment.objects.filter(block__study=study, block__one_judge=one_judge)
    return sorted(Counter(done.values_list("participant", flat=True)).values())


def is_complete(study):
    judging = study_progress(study).judging
    return judging.done == judging.wanted == workload_of(study).layout.places


def test_the_share_is_exact_across_batches_and_as_the_study_grows(collection, monkeypatch):
    monkeypatch.setattr(plans, "BATCH_SIZE", 3)
    study = make_study(collection, sets=10, overlap=0.3)
    assert places(study) == {3: 3, 1: 7}
    assert set(study.blocks.filter(kind="order").values_list("places_left", flat=True)) == {2}
    before = set(study.blocks.values_list("id", "one_judge"))
    more = [make_summary(collection, f"later{number}") for number in range(10)]
    studies.add_summaries(study)
    study = rules.save(
        study, {"judges_per_summary": 4}, [*study.systems.all(), make_system(collection, "c", more)]
    )
    studies.update_work(study)
    assert places(study) == {4: 6, 1: 14}
    assert before <= set(study.blocks.values_list("id", "one_judge"))


def test_a_late_system_gets_the_judges_that_its_summary_has(collection):
    study = make_study(collection, sets=4, overlap=0.5, **PLAIN)
    for _ in range(3):
        simulate(make_participant(study))
    late = make_system(collection, "late", study.summaries.all(), [5, 4, 3, 2, 1, 0])
    studies.update_work(rules.save(study, {}, [*study.systems.all(), late]))
    assert study.blocks.filter(late=True).count() == 4
    assert len(set(study.blocks.values_list("summary", "one_judge"))) == 4


def test_the_panels_summaries_do_not_fall_in_step_with_the_order_of_texts():
    drawn = drawn_for_panel(range(1000), 500, random.Random(0))
    assert len(drawn) == 500
    assert 200 < sum(rank % 2 for rank in drawn) < 300


@given(st.integers(1, 300), st.integers(2, 6), st.floats(0.01, 1), st.none() | st.integers(2, 50))
def test_shares_fit_the_quota_and_cover_the_work(blocks, panel, overlap, quota):
    layout = PanelSplit.of(blocks, panel, overlap)
    share = layout.share(quota)
    assert 0 < share.with_panel <= layout.with_panel
    assert share.with_panel + share.alone <= (quota or blocks)
    assert share.judges * share.with_panel >= layout.with_panel * panel
    assert share.judges * share.alone >= layout.alone


def test_the_first_judge_cannot_take_every_summary_and_is_told_their_share(collection):
    study = make_study(collection, sets=12, overlap=0.25, **PLAIN)
    for _ in range(3):
        judge = make_participant(study)
        assert current_work(judge).total == 6
        simulate(judge)
    assert loads(study, one_judge=True) == loads(study, one_judge=False) == [3, 3, 3]
    assert is_complete(study)
    assert workload_of(study).judgements == 36
    set_excluded(judge, True)
    simulate(make_participant(study))
    assert is_complete(study)
    assert_rules_hold(study)


@pytest.mark.parametrize("by_crowd", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_the_people_that_the_draft_names_fill_the_study_in_any_order(collection, seed, by_crowd):
    chance = random.Random(seed)
    design = {"judges_per_summary": chance.randint(2, 3), "overlap": chance.choice([0.2, 0.35, 0.6])}
    study = make_study(
        collection, sets=chance.randint(6, 14), quota=1 + seed % 6, crowd_open=by_crowd, **design, **PLAIN
    )
    people = [
        crowd.join(study, f"w{number}") if by_crowd else make_participant(study)
        for number in range(workload_of(study).judges)
    ]
    while people:
        if assignment := hand_out(judge := chance.choice(people)):
            finish(assignment)
        else:
            people.remove(judge)
    assert is_complete(study)
    assert_rules_hold(study)


def test_every_crowd_worker_has_a_part_of_the_panels_summaries(collection):
    study = make_study(
        collection, sets=12, overlap=0.25, quota=3, judges_per_summary=2, crowd_open=True, **PLAIN
    )
    for number in range(workload_of(study).judges):
        crowd.join(study, f"w{number}")
    assert loads(study, one_judge=False) == [1, 1, 1, 1, 2]


def test_a_second_answer_to_a_summary_for_one_judge_is_surplus(collection):
    study = make_study(collection, sets=2, overlap=0.5, judges_per_summary=2, **PLAIN)
    slow = make_participant(study)
    finish(hand_out(slow))
    left = hand_out(slow)
    let_time_pass()
    simulate(make_participant(study))
    finish(left)
    assert (left.block.one_judge, standing(left)) == (True, "surplus")
    assert_rules_hold(study)


def test_the_file_the_command_and_the_page_set_it_alike(collection, owner_client, tmp_path):
    plain = make_study(collection, opened=False)
    assert "overlap" not in study_file.dump(plain)
    (path := tmp_path / "study.toml").write_text("overlap = 0.25")
    for name, options in {"a": ["--from", path], "b": ["--overlap", "0.25"]}.items():
        call_command("study", "create", "News", name, *options, stdout=io.StringIO(), stderr=io.StringIO())
    new = reverse("new_study", args=[collection.id])
    with path.open("rb") as file:
        main_form(owner_client.get(new)).send(owner_client, name="c", file=file)
    main_form(owner_client.get(new)).send(owner_client, name="d", overlap="0.25")
    main_form(owner_client.get(reverse("study_design", args=[plain.id]))).send(owner_client, overlap="0.25")
    assert ["overlap = 0.25" in study_file.dump(each) for each in Study.objects.all()] == [True] * 5


@pytest.mark.parametrize("share", ["0", "-1", "20", "nan", "true", '"a"'])
def test_anything_but_a_share_is_refused(collection, tmp_path, share):
    (path := tmp_path / "study.toml").write_text(f"overlap = {share}")
    with pytest.raises(CommandError, match="overlap"):
        call_command("study", "create", "News", "Main", "--from", path)


def test_it_is_fixed_once_the_study_has_opened(collection, owner_client):
    study = make_study(collection, overlap=0.5)
    with pytest.raises(ValidationError, match="cannot change"):
        rules.save(study, {"overlap": 1})
    main_form(owner_client.get(reverse("study_design", args=[study.id]))).send(owner_client, name="Again")
    assert Study.objects.values_list("name", "overlap").get() == ("Again", 0.5)
