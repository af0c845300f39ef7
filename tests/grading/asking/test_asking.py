"""A model judges beside people, and takes nothing from them."""

import threading
from collections import Counter
from functools import partial

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from grading.asking.exchange import RawReply
from grading.asking.run import ask
from grading.design import rules, studies
from grading.kinds import JUDGING_KINDS
from grading.models import Answer, ModelReply, Task
from grading.people import changes
from grading.people.payment import payment_sheet
from grading.report.assemble import assemble_report
from grading.report.load.raw import raw_sheets
from grading.report.load.study import fingerprint, study_data
from grading.work import progress
from grading.work.model_desk import ModelDesk
from grading.work.simulation import simulate
from ordering.corpus import InputError
from ordering.models import Ordering, Source
from tests.factories import make_participant, make_study, make_system
from tests.scripts import connected


def knowing(screen):
    """It prefers the text whose events are in order, as `sorted` finds them."""
    if screen["kind"] == "order":
        return {"order": sorted(screen["sentences"], key=screen["sentences"].get)}
    if screen["kind"] == "grade":
        is_right = screen["text"].startswith("Event 0")
        return {each["key"]: np.int64(each["values"][-1 if is_right else 0]) for each in screen["questions"]}
    best_first = sorted(screen["texts"], key=screen["texts"].get)
    answers = {"pair": best_first[0], "rank": best_first}
    answer = answers.get(screen["kind"], {"best": best_first[0], "worst": best_first[-1]})
    return {each["key"]: answer for each in screen["questions"]}


def asking(study, function=knowing, **options):
    study.refresh_from_db()
    return ask(partial(ModelDesk, study), function, **{"name": "mine", **options})


def with_a_clear_winner(collection, **design):
    study = make_study(collection, systems=(), opened=False, **design)
    orders = {"alpha": [0, 1, 2, 3, 4, 5], "beta": [2, 1, 0, 3, 4, 5], "gamma": [5, 4, 3, 2, 1, 0]}
    study.systems.set([make_system(collection, name, study.summaries.all(), orders[name]) for name in orders])
    return study


def tables_of(study):
    study.refresh_from_db()
    report = assemble_report(study_data(study))
    return report, {table.key: table for table in report.tables}


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_a_model_alone_gets_a_report_that_says_so(collection, owner, task, capsys):
    study, seen = with_a_clear_winner(collection, task=task, overlap=0.4, judges_see_sources=True), []
    remote = connected(owner).collection("News").study("Pilot")
    with pytest.raises(InputError, match="Open it first"):
        remote.ask(knowing, name="mine", dry_run=True)
    asked = remote.ask(lambda screen: seen.append(screen) or knowing(screen), name="mine")
    assert (asked.failed, asked.answered, remote.status()["state"]) == (0, len(seen), "paused")
    assert "was a draft" in capsys.readouterr().err
    assert not any(word in str(seen) for word in ("alpha", "beta", "gamma", "control"))
    assert {len(screen["sources"]) for screen in seen} == {2}
    assert remote.ask(knowing, name="mine").planned == 0
    assert len(remote.table("model_replies")) == len(seen)

    report, tables = tables_of(study)
    assert report.findings[0].claim.startswith("Only models have judged so far: mine (model).")
    assert (report.ranking, report.counts["judges"], report.counts["references"]) == ([], 0, 0)
    means = {row[1]: row[2].value * (-1 if task == "rank" else 1) for row in tables["model_means"].rows}
    assert means["alpha"] > means["gamma"]
    assert [tables["model_orders"].rows[0][1].value, "means" in tables] == [1, False]
    assert not Ordering.objects.filter(source=Source.ANNOTATOR).exists()
    assert "Only models" in str(remote.report())
    assert "No person's judgement counts yet. Models saw " in report.methods
    assert study.primary.prompt in report.methods
    assert [each.title for each in report.sections if each.key == "tracking"] == ["Models and metrics"]


def test_methods_names_the_systems_that_only_a_model_has_judged(collection):
    asking(study := with_a_clear_winner(collection, annotators_per_summary=0))
    Ordering.objects.filter(source=Source.AUTHOR).update(counts=False)
    assert "we evaluated 3 systems: alpha, beta and gamma." in tables_of(study)[0].methods


def test_each_pair_is_stored_both_ways_round(collection):
    asking(with_a_clear_winner(collection, task="pair", annotators_per_summary=0))
    choices = {tuple(each.task.compared): [*each.values.values()] for each in Answer.objects.all()}
    assert len(choices) == Answer.objects.count() > 0
    assert all(choices[pair[::-1]] == [-value for value in values] for pair, values in choices.items())


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_people_get_the_same_work_whether_or_not_a_model_came_first(owner, task):
    def worked(name, *, with_model):
        collection = owner.collections.create(name=name)
        study = make_study(collection, task=task, judges_per_summary=2, quota=3, pay_rate=10)
        if with_model:
            asking(study)
        study.systems.add(make_system(collection, "late", study.summaries.all()))
        studies.update_work(study)
        if with_model:
            assert asking(study).answered > 0
            assert Answer.objects.of_study(study).count() == ModelDesk(study, "mine", {}).standing().answered
        for role in ("annotates", "judges", "judges"):
            simulate(make_participant(study, **{role: True}))
        shown = [
            (each.assignment.participant.pseudonym, each.kind, each.shown, each.repeat, len(each.item_ids))
            for each in Task.objects.filter(
                assignment__participant__in=study.participants.filter(asked=None)
            ).order_by("id")
        ]
        tables = tables_of(study)[1]
        figures = [tables[key].rows for key in ("means", "comparisons")]
        places = list(study.blocks.order_by("id").values_list("places_left", "late"))
        paid = "".join(payment_sheet(study))
        return shown, figures, places, paid, progress.status_of(study).judging, progress.recent_answers(study)

    assert worked("With", with_model=True) == worked("Without", with_model=False)


def test_a_model_fixes_the_questions_until_it_is_erased(collection, owner_client, capsys):
    study = make_study(collection)
    reworded = {"questions": [each | {"prompt": "Well?"} for each in study.questions]}
    desk = ModelDesk(study, "mine", {})
    stale = next(each for each in desk.screens(0, False).screens if each.kind == "grade")
    asking(study)
    assert "fixes the study's questions" in capsys.readouterr().err
    with pytest.raises(ValidationError, match="first erase mine"):
        rules.save(study, reworded)
    model = study.participants.get()
    assert "first erase mine" in owner_client.get(reverse("study_questions", args=[study.id])).text
    assert (
        reverse("participant", args=[model.id])
        in owner_client.get(reverse("participants", args=[study.id])).text
    )
    assert "new link" not in owner_client.get(reverse("participant", args=[model.id])).text
    assert owner_client.get(reverse("study", args=[study.id])).context["participant_count"] == 0
    changes.change(model, "erase")
    assert not ModelReply.objects.exists()
    rules.save(study, reworded)
    assert "has changed" in desk.store([RawReply(stale.block, stale.key, "{}")])[0]


def test_an_excluded_model_s_order_is_still_no_reference(collection):
    study = make_study(collection)
    asking(study)
    changes.change(study.participants.get(), "exclude")
    assert not any(summary.references for summary in study_data(study).summaries)
    assert "model_means" not in tables_of(study)[1]


def test_calls_are_made_at_once_and_none_twice_after_an_interruption(collection):
    study, calls, together = make_study(collection, sets=25), Counter(), threading.Barrier(4, timeout=30)
    lock = threading.Lock()

    def interrupted(screen):
        with lock:
            calls[str(screen)] += 1
            number = calls.total()
        if number <= 4:
            together.wait()
        if number == 30:
            calls[str(screen)] = 0
            calls["interruption"] = 1
            raise KeyboardInterrupt
        return knowing(screen)

    with pytest.raises(KeyboardInterrupt):
        asking(study, interrupted, at_once=4)
    assert 29 <= Answer.objects.count() == calls.total() - 1 < 50
    asking(study, interrupted, at_once=4)
    assert set(calls.values()) == {1}
    assert ModelDesk(study, "mine", {}).standing().waiting == 0


def test_screens_that_always_fail_do_not_keep_a_run_from_the_rest(collection):
    study = make_study(collection, sets=9)

    def failing(screen):
        if any(f"set{number}" in str(screen) for number in failing.sets):
            raise RuntimeError("a secret")
        return knowing(screen)

    failing.sets = [block.document_set.key[3:] for block in study.blocks.order_by("id")[:10]]
    before = fingerprint(study)
    with pytest.raises(InputError, match=r"nearly all(.|\n)*RuntimeError. a secret"):
        asking(study, failing)
    assert asking(study, failing).answered > 0
    assert fingerprint(study) != before
    assert "a secret" not in str([sheet.rows for sheet in raw_sheets(study)])


def test_a_reply_is_stored_once_and_only_in_its_own_study(collection):
    study, other = make_study(collection), make_study(collection, name="Other", systems=("x", "y"))
    screen = next(
        each for each in ModelDesk(study, "mine", {}).screens(0, False).screens if each.kind == "order"
    )
    reply = RawReply(screen.block, screen.key, '{"order": ["A", "B", "C", "D", "E", "F"]}')
    assert ModelDesk(other, "mine", {}).store([reply]) != [""]
    assert [*map(bool, ModelDesk(study, "mine", {}).store([reply, reply]))] == [False, True]
    assert Answer.objects.count() == 1
    with pytest.raises(InputError, match="up to 12"):
        ModelDesk(study, "mine", {}).store([reply] * 13)
