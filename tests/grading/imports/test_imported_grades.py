import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from grading.imports import grades
from grading.models import Answer, Block, Item, Participant, Study, StudyState, Task
from grading.people.activity import activity_of
from grading.report.load.study import study_data
from ordering.jobs import worker
from ordering.models import DocumentSet, Summary, System
from tests.factories import make_summary, make_system
from tests.grading.work.acting import exported
from tests.uploads import decide, lines, news, sent, submit, upload

TABLE = """set,system,judge,grade,q5
flood,mine,first,3,Very Good
flood,mine,second,poor,
flood,theirs,first,4,2
fire,mine,first,1,1
"""


@pytest.fixture
def send(owner_client, collection):
    def send(table=TABLE, name="", told=None):
        """`told` is what the user says in the preview."""
        page = upload(owner_client, collection, "import_grades", table=sent("pilot.csv", table), name=name)
        url = reverse("grades_preview", args=[page.context["job"].id])
        page = submit(owner_client, url, remap="", **told) if told else page
        return submit(owner_client, url) if page.context["preview"].can_be_imported else page

    return send


def answers():
    assignment = "task__assignment__"
    names = f"{assignment}block__document_set__key", "task__item__credits__system__name"
    rows = Answer.objects.current()
    return set(rows.values_list(*names, f"{assignment}participant__label", "values__grade", "values__q5"))


def test_numbers_and_labels_become_a_closed_study(send):
    page = send()

    study = Study.objects.get()
    assert "Imported 4 grades of 3 texts by 2 judges." in page.text
    assert (study.name, study.state, study.imported) == ("pilot", StudyState.CLOSED, True)
    assert [question.key for question in study.asked] == ["grade", "q5"]
    assert answers() == {
        ("flood", "mine", "first", 3, 5),
        ("flood", "mine", "second", 2, None),
        ("flood", "theirs", "first", 4, 2),
        ("fire", "mine", "first", 1, 1),
    }


def test_judges_names_are_kept_apart_from_their_pseudonyms(send):
    send()

    assert set(Participant.objects.values_list("pseudonym", "label")) == {
        ("P001", "first"),
        ("P002", "second"),
    }


def test_a_table_is_read_in_the_collections_language(send, collection):
    collection.language = "pl"
    collection.save()
    send("set,system,judge,grade\npowódź,łańcuch,first,3\n".encode("cp1250"))

    assert System.objects.get().name == "łańcuch"


def test_the_report_works_without_the_texts(send, owner_client):
    send()
    url = reverse("report", args=[Study.objects.get().id])
    owner_client.get(url, follow=True)
    worker.drain()

    assert "theirs" in owner_client.get(url, follow=True).text
    assert sorted(each.values["grade"] for each in study_data(Study.objects.get()).judgements) == [1, 2, 3, 4]


def test_grades_find_the_summary_that_their_systems_ordered(send, collection):
    make_summary(collection, "flood", "A")
    ordered = make_summary(collection, "flood", "B")
    make_system(collection, "mine", [ordered], order=[5, 4, 3, 2, 1, 0])

    assert "The collection lacks 2 of these texts" in send().text
    items = {(row["set"], *row["systems"]): row for row in exported(Study.objects.get(), "items")}
    assert (items["flood", "mine"]["summary"], items["flood", "mine"]["order"]) == ("B", [5, 4, 3, 2, 1, 0])
    assert items["flood", "mine"]["text"].splitlines() == ordered.texts[::-1]


def test_sets_that_only_grades_name_take_their_documents_later(send, owner_client, collection):
    send()
    send(name="Again")
    assert sorted(DocumentSet.objects.values_list("key", flat=True)) == ["fire", "flood"]
    assert not Summary.including_hidden.exists()

    upload(owner_client, collection, uploads=sent("news.jsonl", lines(news("flood", title="A flood"))))

    assert "Imported 2 documents, 1 summary and 1 title" in decide(owner_client).text
    assert DocumentSet.objects.get(key="flood").title == "A flood"


def test_a_studys_own_export_keeps_shared_items_controls_repeats_and_exclusions(send):
    send(
        "set,summary,system,item,judge,status,control,simulated,grade\n"
        "flood,A,mine,1,P1,counted,,no,3\n"
        "flood,A,theirs,1,P1,counted,,no,3\n"
        "flood,A,mine,1,P1,repeat,,no,2\n"
        "flood,A,,2,P2,excluded,random,yes,1\n"
    )

    assert Item.objects.get(random_control=False).credits.count() == 2
    assert not Item.objects.get(random_control=True).credits.exists()
    assert set(Task.objects.values_list("repeat", "answers__values__grade")) == {
        (False, 3),
        (True, 2),
        (False, 1),
    }
    assert Participant.objects.get(excluded=True, kind="simulated").pseudonym == "P2"


def test_other_columns_and_a_five_point_scale(send):
    table = "Story;Model;Who;Coherence\nflood;mine;first;5\n"

    assert "Say which scale “Coherence” is on" in send(table).text
    send(table, told={"column:Coherence": "q5"})

    assert answers() == {("flood", "mine", "first", None, 5)}


def test_a_judge_whose_answers_vary_is_not_flagged_as_uniform(send):
    send(
        "set,system,judge,grade\n" + "".join(f"s{n},mine,first,{n % 5 + 1}\n" for n in range(15)),
        told={"column:grade": "q1"},
    )

    assert [row.flags for row in activity_of(Study.objects.get())] == [[]]


@pytest.mark.parametrize("grade", ["0", "2.5", "9", "splendid"])
def test_a_grade_off_the_scale_imports_nothing(send, grade):
    assert "pilot.csv, line 6" in send(f"{TABLE}fire,mine,second,{grade},1\n").text
    assert not Study.including_hidden.exists()


def test_a_taken_name_is_refused_and_another_needs_no_new_upload(send, owner_client):
    send(name="Pilot")
    page = send()
    assert ("already has a study called pilot" in page.text, "upload it again" in page.text) == (True, False)

    job = page.context["job"]
    submit(owner_client, reverse("job_again", args=[job.id]), choice="pilot-2")
    submit(owner_client, reverse("grades_preview", args=[job.id]))
    assert sorted(Study.objects.values_list("name", flat=True)) == ["Pilot", "pilot-2"]


def test_an_imported_judges_pages_do_not_speak_of_links(send, owner_client):
    send()
    judge = Study.objects.get().participants.first()
    for page, row in [("participant", judge), ("erase_participant", judge), ("participants", judge.study)]:
        said = strip_tags(owner_client.get(reverse(page, args=[row.id])).text).lower()
        assert (judge.label in said or judge.name.lower() in said, "link" in said, "reopens" in said) == (
            True,
            False,
            False,
        )


def test_a_failure_at_the_very_end_leaves_nothing(send, monkeypatch):
    def fail(*arguments):
        assert Answer.objects.exists()
        assert not Study.objects.exists()
        raise OSError("The disk is full")

    monkeypatch.setattr(grades, "_outcome", fail)

    assert "The disk is full" in send().text
    for model in (Study, Block, Participant, Answer, System, Summary, DocumentSet):
        assert not model._base_manager.exists()
