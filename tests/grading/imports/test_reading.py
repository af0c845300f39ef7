import re

import pytest
from django.core.management import call_command
from django.urls import reverse

from grading.imports.reading import read_data
from grading.models import Study
from grading.report.load.study import study_data
from ordering.forms import mapping
from ordering.models import Job
from tests.grading.report.reading import report_of
from tests.grading.work.acting import exported
from tests.pages import main_form
from tests.uploads import sent, submit, upload

WIDE = "set,system,rater1,rater2\nd1,mine,4,3\nd1,theirs,2,1\n"


@pytest.fixture
def preview(owner_client, collection):
    return lambda table: upload(owner_client, collection, "import_grades", table=sent("pilot.csv", table))


@pytest.fixture
def tell(owner_client):
    return lambda **fields: submit(
        owner_client, reverse("grades_preview", args=[Job.objects.latest("id").id]), **fields
    )


@pytest.fixture
def read_again(tell):
    """Press “Read it again”, sending every field of the page as a browser does."""
    return lambda page, **changes: tell(**main_form(page).values | changes | {"remap": ""})


def test_a_column_for_each_judge_is_proposed_shown_and_imported(preview, tell):
    page = preview(WIDE)

    assert page.context["preview"].rows[:2] == [["d1", "mine", "rater1", "4"], ["d1", "mine", "rater2", "3"]]
    assert "--" not in page.context["preview"].proposed[0]
    assert not Study.including_hidden.exists()
    assert "Imported 4 grades" in tell().text
    assert tell().status_code == 200
    assert Study.objects.count() == 1


def test_a_changed_choice_is_previewed_before_it_is_imported(preview, tell):
    preview(WIDE)

    assert {row[2] for row in tell(**{"column:rater2": "ignore"}).context["preview"].rows} == {"rater1"}
    assert not Study.including_hidden.exists()


def test_the_page_asks_for_a_scale_without_naming_an_option(preview, tell):
    page = preview("set,system,judge,effort,flow\nd1,mine,a,12.5,3\nd1,theirs,a,80,4\n")
    assert "Say which scale “effort” is on" in page.text
    assert "--scale" not in page.text

    tell(**{"scale:effort": "0 to 100", "better:effort": "lower", "scale:flow": "1-7", "primary": "flow"})
    job = Job.objects.get()
    questions = read_data(job)[0].questions
    assert [(key, each.highest, each.better) for key, each in questions.items()] == [
        ("flow", 7, "higher"),
        ("effort", 100, "lower"),
    ]
    assert (
        tell(**{"column:effort": "ignore", "scale:effort": "0 to 100", "scale:flow": "1-7"})
        .context["preview"]
        .can_be_imported
    )


@pytest.mark.parametrize(("column", "key"), [("Grade", "grade"), ("Answer.fluency", "fluency")])
def test_a_typed_scale_holds_for_a_column_that_is_spelt_unlike_its_question(preview, read_again, column, key):
    page = preview(f"set,system,judge,{column}\nd1,mine,a,7\nd1,theirs,a,2\n")

    shown = read_again(page, **{f"scale:{key}": "1-7"}).context["preview"]

    assert shown.can_be_imported
    assert [(each["key"], each["scale"]) for each in shown.questions] == [(key, "1 to 7")]


def test_a_proposal_for_columns_in_slots_outlasts_the_form(preview, read_again):
    header = "WorkerId,Input.sentid,Input.sysid1,Answer.flow1,Input.sysid2,Answer.flow2,batch"
    page = preview(f"{header}\nann,41,mine,Yes,theirs,No,x\nbo,41,theirs,No,mine,Yes,x\n")
    assert page.context["preview"].mapping["questions"] == ["Answer.flow"]

    shown = read_again(page, levels="No, Yes").context["preview"]

    assert shown.can_be_imported
    assert shown.rows[:2] == [["41", "mine", "ann", "Yes"], ["41", "theirs", "ann", "No"]]


def test_a_reading_that_fails_drops_nothing_that_was_said_before(preview, read_again):
    rows = [f"d1,{system},{judge},{grade}" for judge in "abc" for system, grade in (("x", 7), ("y", 2))]
    page = preview("\n".join(["set,system,judge,effort", *rows]))
    page = read_again(page, models=["b", "c"], **{"scale:effort": "1-7", "better:effort": "lower"})
    page = read_again(page, **{"column:system": "ignore"})
    assert not page.context["preview"].questions

    read_again(page, **{"column:system": "system"})

    data = read_data(Job.objects.get())[0]
    assert (data.questions["effort"].highest, data.questions["effort"].better) == (7, "lower")
    assert list(data.models) == [False, True, True]


def test_the_field_for_worded_grades_is_unfolded_when_it_is_needed(preview):
    page = preview("set,system,judge,grade\nd1,mine,a,Good\nd1,theirs,a,Bad\n")
    assert re.search(r"<details[^>]* open>\s*<summary>Words for grades", page.text)


def test_the_page_asks_whether_ranks_are_ranks(preview, owner_client):
    page = preview("set,system,judge,rank\nd1,mine,a,1\nd1,theirs,a,2\n")
    assert "look like ranks" in page.text

    page = submit(owner_client, reverse("job_again", args=[Job.objects.get().id]), choice="--ranks")
    assert page.context["preview"].can_be_imported
    assert read_data(Job.objects.get())[0].task == "rank"


WITH_A_MODEL = "set,system,judge,grade\nd1,mine,ann,3\nd1,theirs,ann,2\nd1,mine,gpt,1\nd1,theirs,gpt,4\n"


def test_the_page_marks_a_judge_as_a_model_before_or_after_the_import(preview, tell, owner_client):
    preview(WITH_A_MODEL)
    tell(models=["gpt"])
    tell(models=["gpt"])
    study = Study.objects.get()
    assert report_of(study)["ranking"] == ["mine", "theirs"]
    address = reverse("change_participant", args=[study.participants.get(kind="model").id])
    for action, ranking in (("person", ["theirs", "mine"]), ("model", ["mine", "theirs"])):
        owner_client.post(address, {"action": action})
        assert report_of(study)["ranking"] == ranking


def test_the_page_takes_a_models_grades_that_name_no_judge(preview, tell):
    preview("set,system,grade\nd1,mine,3\nd1,theirs,2\n")
    tell(model="gpt")
    assert "Imported 2 grades by gpt (model)" in tell(models=["gpt"]).text
    assert not Study.objects.exists()


def test_rejected_work_is_told(preview):
    page = preview("item,WorkerId,AssignmentStatus,grade\ni,a,Approved,4\ni,b,Rejected,1\n")
    assert "1 row marked as rejected" in page.text


@pytest.mark.parametrize(
    ("columns", "cells", "options"),
    [
        ("grade", "5", ["--question=q5"]),
        ("grade,q5", "1,5", ["--question=q5"]),
        ("Flow", "5", ["--column=Flow", "--question=q5"]),
    ],
)
def test_the_command_says_which_question_a_column_answers(owner, tmp_path, columns, cells, options):
    (tmp_path / "a.csv").write_text(f"set,system,expert,{columns}\nd1,mine,a,{cells}\n")
    call_command("import", tmp_path / "a.csv", "--kind=grades", "--judge=expert", *options)

    assert [each.values for each in study_data(Study.objects.get()).judgements] == [{"q5": 5}]


def test_columns_past_those_that_the_form_offers_keep_their_roles(preview, tell, monkeypatch):
    monkeypatch.setattr(mapping, "MOST_OFFERED", 2)
    assert "The first 2 are listed" in preview("judge,d1_x,d1_y,d2_x,d2_y\na,1,2,3,4\n").text
    assert tell(**{"column:d1_x": "ignore"}).context["preview"].rows == [
        [key, system, "a", grade]
        for key, system, grade in (("d1", "y", "2"), ("d2", "x", "3"), ("d2", "y", "4"))
    ]


def test_a_tables_comments_are_kept(preview, tell):
    preview("set,system,judge,grade,comment\nd1,mine,a,3,It stops short.\nd1,theirs,a,2,\n")
    tell()
    assert [row["comment"] for row in exported(Study.objects.get(), "comments")] == ["It stops short."]


def test_words_for_grades_can_be_declared_after_they_were_refused(preview, tell):
    page = preview("set,system,judge,grade\nd1,mine,a,fine\nd1,theirs,a,weak\n")
    assert not page.context["preview"].can_be_imported
    [levels] = [name for name in page.context["mapping_form"].fields if "levels" in name]
    assert tell(**{levels: "weak, fine"}).context["preview"].can_be_imported


def test_the_best_and_the_worst_of_three_become_a_study_of_that_kind(preview, tell):
    page = preview("set,judge,system1,system2,system3,best,worst\nd1,a,x,y,z,y,x\nd2,a,z,x,y,y,x\n")
    assert "mark of" not in page.text
    tell()
    study = Study.objects.get()
    assert (study.task, report_of(study)["ranking"]) == ("best-worst", ["y", "z", "x"])


def test_choices_between_two_become_a_study_of_pairs(preview, tell):
    preview("set,judge,left,right,winner\nd1,a,mine,theirs,left\nd2,a,theirs,mine,right\n")
    tell()
    assert (Study.objects.get().task, report_of(Study.objects.get())["ranking"]) == (
        "pair",
        ["mine", "theirs"],
    )
