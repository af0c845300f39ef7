"""An empty output is imported, judged as a failure and counted."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from grading.design import creation, studies
from grading.design.study_file import StudyFile
from grading.kinds import JUDGING_KINDS
from grading.models import Answer, Item, Study, Task
from grading.people.conduct import conduct_in
from grading.people.evidence import assignment_rows
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.corpus import InputError
from ordering.models import SystemText
from tests.factories import make_participant, question
from tests.grading.report.reading import by_name
from tests.grading.work.acting import answer
from tests.laws.generated import Desk

TEXTS = [
    {"set": f"s{number}", "system": system, "text": f"Story {number} begins. It is by {system}."}
    | ({"text": ["", None, " \n", []][number]} if system == "mute" and number < 4 else {})
    for number in range(6)
    for system in ("mute", "steady", "wordy")
]


@pytest.fixture
def desk(db, tmp_path):
    return Desk(tmp_path)


def opened(desk, task, **settings):
    assert "Found 4 empty texts" in desk.bring("News", "texts", desk.lines(TEXTS))
    collection = SystemText.objects.first().system.collection
    study = creation.create(collection, StudyFile(), {"name": "Main", "task": task, "seed": 1})
    Study.objects.filter(id=study.id).update(**settings)
    study.refresh_from_db()
    studies.open_study(study)
    return study


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_it_cannot_be_skipped_and_counts_against_its_system(desk, task):
    study = opened(desk, task)
    simulate(make_participant(study), noise=0.05)
    empty = set(Item.objects.filter(credits__own_text__text="").values_list("id", flat=True))
    for shown in Task.objects.all():
        if empty.intersection(shown.item_ids):
            with pytest.raises(InputError, match="cannot be skipped"):
                answer(shown, skipped=True, comment="There is no text.")

    report = desk.report(study)
    assert report["ranking"][-1] == "mute"
    assert {row["summaries"] for row in report["tables"]["means"] if row["system"] == "mute"} == {6}
    counts = [(row["system"], row["empty"], row["outputs"]) for row in report["tables"]["empty_outputs"]]
    assert counts == [("mute", 4, 6), ("steady", 0, 6), ("wordy", 0, 6)]
    assert "Some texts were empty: 4 of 6 from mute." in report["methods"]
    assert "Judges were told to judge each as badly as they could" in report["methods"]
    assert "A random control was one of the systems' texts, drawn at random for each set" in report["methods"]
    assert not any(words in str(report) for words in ("random orderings", "Order metrics"))
    assert "flatters mute on “Overall" not in " ".join(report["warnings"])


def test_a_reworded_notice_is_not_taken_to_ask_for_the_worst_answer(desk):
    study = opened(desk, "grade", wording={"empty_output": "Nothing was written."})
    simulate(make_participant(study))
    report = assemble_report(study_data(study))
    assert "as badly" not in report.methods
    assert "> Nothing was written." in report.protocol["protocol.md"]


def test_a_score_that_no_judge_chose_is_in_the_means_and_in_no_agreement(desk):
    study = opened(desk, "grade", questions=[question("errors", "Errors", "Mark.", marks=["Fact"]).as_json()])
    for _ in range(3):
        simulate(judge := make_participant(study))
    judge.kind = "model"
    judge.save()
    report, texts = desk.report(study), len(TEXTS) - 4
    tables = report["tables"]
    assert by_name(tables["means"])["mute"]["summaries"] == 6
    assert tables["agreement"][0]["items"] == tables["agreement_on_words"][0]["items"] == texts
    assert [row["orderings"] for row in tables["tracking_automatic"]] == [texts, texts]
    assert f"Out of {texts} texts" in desk.run("report", study.id, "--all")
    for said in (report["methods"], " ".join(report["warnings"])):
        assert "That counts in the means, but not in agreement." in said
        assert "in agreement too" not in said


def test_the_report_warns_if_judges_reward_it(desk):
    study = opened(desk, "grade")
    simulate(make_participant(study))
    for given in Answer.objects.all():
        given.values["q1"] = 5 if given.task.item.sentences == [""] else 3
        given.save()
    assert "flatters mute on “Q1 Grammaticality”." in " ".join(desk.report(study)["warnings"])


def test_its_page_says_what_it_is(desk, owner, owner_client):
    study = opened(desk, "grade")
    study.collection.members.add(owner)
    item = Item.objects.filter(credits__own_text__text="").first()
    assert "This text is empty" in owner_client.get(reverse("report_item", args=[study.id, item.id])).text


def stored():
    rows = SystemText.objects.order_by("system__name", "document_set__key")
    return list(rows.values_list("text", flat=True))


def test_empty_lines_are_empty_outputs_at_either_end_of_a_file_too(desk):
    (folder := desk.folder / "outputs").mkdir()
    (folder / "a.txt").write_bytes(b"\r\nTwo.\r\n\r\n")
    (folder / "b.txt").write_text("One.\n \nThree.\n\n\n")
    desk.bring("News", "texts", folder)
    assert stored() == ["", "Two.", "", "One.", "", "Three."]


def test_an_empty_cell_is_an_empty_output(desk):
    desk.bring("News", "texts", desk.table([TEXTS[0], TEXTS[1]]))
    assert stored() == ["", TEXTS[1]["text"]]


def test_empty_lines_that_end_every_file_name_no_set(desk):
    (path := desk.path(".txt")).write_text("One.\nTwo.\n\n")
    assert "empty lines after line 2" in desk.bring("News", "texts", path)
    assert stored() == ["One.", "Two."]


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        (".txt", "One.\n\nTwo.\n\nThree.\n", "every second line is empty"),
        (".jsonl", '{"set": "a", "text": "One."}\n{"set": "b", "txt": "Two."}', "“text” is missing"),
        (".csv", "set,text\na,\nb,\n", "and so is every other"),
    ],
)
def test_a_slip_in_a_file_is_not_taken_for_a_systems_failure(desk, suffix, content, cause):
    (path := desk.path(suffix)).write_text(content)
    with pytest.raises(CommandError, match=cause):
        desk.bring("News", "texts", path)


@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_it_hides_no_haste_and_is_rightly_quick_to_judge(desk, task):
    study = opened(desk, task)
    judge = make_participant(study)
    simulate(judge)
    empty = set(Item.objects.filter(credits__own_text__text="").values_list("id", flat=True))
    Answer.objects.update(ms=1)
    beside = Task.objects.filter(kind=task, assignment__block__items__in=empty)
    Answer.objects.exclude(task__in=beside).update(ms=None)

    conduct = conduct_in(study, Answer.objects.of_study(study))[judge.id]
    with_reading = [each for each in beside if len(each.item_ids) > 2 or empty.isdisjoint(each.item_ids)]
    assert conduct.rushed_answers == conduct.timed_answers == len(with_reading) > 0
    rows = assignment_rows(judge, judge.assignments.all())
    assert {each.answer.task for row in rows for each in row.verdicts if each.is_rushed} == {*with_reading}
