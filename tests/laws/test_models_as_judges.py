"""The laws hold where a model has answered too, for every kind of task and type of question."""

import json
from functools import partial

import pytest

from grading.asking.run import ask
from grading.kinds import JUDGING_KINDS
from grading.models import Answer
from grading.report.assemble import assemble_report
from grading.report.load.raw import raw_sheets
from grading.report.load.study import study_data
from grading.work.model_desk import ModelDesk
from seriatim import ChatModel
from tests.chat_server import chat_server
from tests.laws.generated import UNSCALED, World
from tests.scripts import connected

# What a report gains from a model.
ABOUT_MODELS = ("models", "tracking", "accounting")


def opinion(world, screen):
    """Answers as a further judge of the world would, in the values that a judge sees."""
    merit = partial(world.merit, judge="model")
    if screen["kind"] == "grade":
        text = screen["text"]
        answers = {key: of(world.names, text, merit(text, question=0)) for key, (_, of) in UNSCALED.items()}
        answers["marks"] = [{"start": None, "end": None} | mark for mark in answers["marks"]]
        for place, (key, asked) in enumerate(zip(world.keys, world.questions, strict=True)):
            answers[key] = asked.answer_at(merit(text, question=place))
        return answers
    answers = {}
    for key in (each["key"] for each in screen["questions"]):
        merits = {name: merit(text, question=world.keys.index(key)) for name, text in screen["texts"].items()}
        order = sorted(merits, key=merits.get, reverse=True)
        by_kind = {"rank": order, "pair": order[0], "best-worst": {"best": order[0], "worst": order[-1]}}
        answers[key] = by_kind[screen["kind"]]
    return answers


def with_a_model(desk, world, task, name="mine"):
    study = desk.study(world, task)
    study.refresh_from_db()
    before = assemble_report(study_data(study))
    asked = ask(partial(ModelDesk, study), partial(opinion, world), name=name)
    assert (asked.failed, asked.answered > 0) == (0, True), asked
    return study, before, assemble_report(study_data(study))


def tracked(report):
    return [row[1:] for table in report.tables if table.key == "tracking_automatic" for row in table.rows]


@pytest.mark.parametrize(("seed", "task"), list(enumerate(JUDGING_KINDS, 4)))
def test_a_model_changes_no_figure_of_a_closed_study_and_its_zip_reads_back(desk, seed, task):
    study, before, after = with_a_model(desk, World.drawn(seed), task)
    assert (before.sections[0], before.counts, before.warnings) == (
        after.sections[0],
        after.counts,
        after.warnings,
    )
    peoples = [[each for each in one.sections if each.key not in ABOUT_MODELS] for one in (before, after)]
    assert repr(peoples[0]) == repr(peoples[1])
    assert all(each in after.methods_paragraphs for each in before.methods_paragraphs)
    assert before.protocol["study.toml"] == after.protocol["study.toml"]

    desk.run("report", study.id, "--output", path := desk.path(".zip"))
    own, read = desk.report(study), desk.agreement(path)
    assert tracked(after)
    for key in ("means", "tracking_automatic"):
        assert own["tables"][key] == read["tables"][key]


@pytest.mark.parametrize(("seed", "task"), [(1, "grade"), (2, "pair")])
def test_names_and_mirrors_change_nothing_that_a_model_is_found_to_say(desk, seed, task):
    world = World.drawn(seed)
    found = tracked(with_a_model(desk, world, task)[2])
    for other in [world.renamed()] + [world.mirrored()] * (task == "grade"):
        again = tracked(with_a_model(desk, other, task, name="NA")[2])
        assert [row[0].value for row in again] == pytest.approx([row[0].value for row in found])


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_the_command_and_python_ask_and_store_the_same(desk, owner, task):
    world = World(2, World.drawn(2).questions, sets=("a", "b"))
    study = desk.study(world, task)
    study.collection.members.add(owner)
    remote = connected(owner).collection(study.collection.name).study("Study")
    with chat_server() as first, chat_server() as second:
        desk.run("study", "ask", study.id, "--model=tiny", f"--url={first.url}", "--name=one", "--set=seed=1")
        assert remote.ask(ChatModel("tiny", url=second.url, seed=1), name="two").failed == 0
    assert sorted(map(json.dumps, first.requests)) == sorted(map(json.dumps, second.requests))
    one, two = (
        sorted(repr((each.task.item_ids, each.values)) for each in Answer.objects.filter(**who))
        for who in ({"task__assignment__participant__pseudonym": name} for name in ("one", "two"))
    )
    assert one == two != []
    assert "model_replies" in [sheet.name for sheet in raw_sheets(study)]
