import csv
import io
import re
from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from grading.design import plans, studies
from grading.models import Answer, Assignment, Participant, Study
from grading.people import removal
from grading.people.participants import set_excluded
from grading.views import studies as study_views
from grading.work.assignments import next_work
from grading.work.progress import PlaceCounts, Progress, StudyProgress, study_progress
from grading.work.simulation import simulate
from ordering.jobs import batches, worker
from ordering.models import Ordering, Source
from ordering.store import deletion
from tests.factories import make_participant, make_study, make_summary, make_system, make_writer
from tests.pages import main_form

DESIGN = {"name": "Main", "annotators_per_summary": 2, "judges_per_summary": 3, "idle_minutes": 60}


def design_of(study, **changes):
    return {**DESIGN, "systems": list(study.systems.values_list("id", flat=True)), **changes}


def test_a_new_study_is_a_draft_that_shows_its_work(collection, owner_client):
    summaries = [make_summary(collection, f"set{number}") for number in range(4)]
    system = make_system(collection, "alpha", summaries)
    form = {**DESIGN, "systems": [system.id], "summary_count": 3}
    page = owner_client.post(reverse("new_study", args=[collection.id]), form, follow=True)
    study = Study.objects.get()
    assert (study.state, [each.key for each in study.asked]) == ("draft", ["grade", "q1", "q4", "q5"])
    assert (page.context["workload"].references, page.context["workload"].judgements) == (6, 9)


def test_an_open_study_grows_but_does_not_shrink(collection, owner_client):
    study = make_study(collection, sets=1)
    url = reverse("study_design", args=[study.id])
    refused = owner_client.post(url, design_of(study, judges_per_summary=2, systems=[]))
    assert set(refused.context["form"].errors) == {"judges_per_summary", "systems"}
    owner_client.post(url, design_of(study, judges_per_summary=5))
    study.refresh_from_db()
    assert (study.blocks.get(kind="grade").places_left, study.controls) == (5, True)


@pytest.mark.parametrize(("opened", "kept"), [(False, 1), (True, 3)])
def test_summaries_can_be_unticked_only_in_a_draft(collection, owner_client, opened, kept):
    study = make_study(collection, opened=opened)
    ids = list(study.summaries.values_list("id", flat=True))
    owner_client.post(reverse("study_summaries", args=[study.id]), {"shown": ids, "summary": ids[:1]})
    assert study.summaries.count() == kept


def test_a_large_study_is_opened_by_a_worker(collection, owner_client, monkeypatch):
    monkeypatch.setattr(study_views, "BUILT_AT_ONCE", 2)
    study = make_study(collection, opened=False)
    owner_client.post(reverse("study_state", args=[study.id]), {"state": "open"})
    assert not study.blocks.exists()
    worker.drain()
    assert (Study.objects.get().state, study.blocks.count()) == ("open", 6)


@pytest.mark.parametrize("kind", ["order", "grade"])
def test_a_preview_stores_nothing(collection, owner_client, kind):
    study = make_study(collection, opened=False)
    page = owner_client.get(reverse(f"preview_{kind}", args=[study.id])).context["page"]
    assert (page["urls"], page["state"]["tasks"][0]["kind"]) == (None, kind)
    assert (Participant.objects.count(), Assignment.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("address", "warns"), [("http://127.0.0.1:8000", True), ("https://lab.example", False)]
)
def test_links_are_made_in_bulk_and_say_if_they_are_local(collection, owner_client, settings, address, warns):
    settings.PUBLIC_URL = address
    study = make_study(collection)
    page = owner_client.post(
        reverse("participants", args=[study.id]), {"role": "both", "names": "a\n\nb"}
    ).text
    paths = re.findall(f"<code>{address}(/p/\\w+/)</code>", page)
    assert [Client().get(path, follow=True).status_code for path in paths] == [200, 200]
    assert ("only on this machine" in page) == (f"SERIATIM_HOME={settings.HOME} " in page) == warns


@pytest.mark.parametrize("sets", [2, 8])
def test_the_dashboard_takes_a_fixed_number_of_queries(
    collection, owner_client, django_assert_num_queries, sets
):
    study = make_study(collection, sets=sets)
    for roles in ({"judges": True}, {"annotates": True}, {"annotates": True}):
        simulate(make_participant(study, **roles))
    Answer.objects.update(comment="Odd")
    with django_assert_num_queries(30):
        page = owner_client.get(reverse("study", args=[study.id]))
    assert (page.context["progress"].judging.done, page.context["progress"].judging.wanted) == (
        sets,
        3 * sets,
    )


def test_deleting_a_study_removes_its_references(collection, owner_client):
    study = make_study(collection)
    simulate(make_participant(study, annotates=True))
    owner_client.post(reverse("delete_study", args=[study.id]))
    assert (Study.objects.count(), Ordering.objects.filter(source=Source.ANNOTATOR).count()) == (0, 0)


def test_a_study_is_run_from_the_command_line(collection, capsys):
    make_system(collection, "alpha", [make_summary(collection)])

    def study(*args):
        call_command("study", *args)
        return capsys.readouterr().out

    number = study("create", "News", "Scripted", "--judges", "1", "--no-repairs").strip()
    assert "is open" in study("open", number)
    [row] = csv.DictReader(io.StringIO(study("invite", "Scripted")))
    assert Client().get(row["link"].removeprefix("http://127.0.0.1:8000"), follow=True).status_code == 200
    simulate(Participant.objects.get())
    assert "once for each judge: 1 of 1" in study("status", number)
    study("exclude", number, row["participant"])
    assert "once for each judge: 0 of 1" in study("status", number)
    with pytest.raises(CommandError, match="No system is called 'gamma'"):
        study("create", "News", "Other", "--systems", "gamma")


def test_an_opening_that_is_cut_short_leaves_no_draft_with_blocks(collection, monkeypatch):
    """A draft can drop summaries and systems, whose blocks would then still be handed out."""
    study = make_study(collection, opened=False)
    with monkeypatch.context() as patch:
        patch.setattr(plans, "BATCH_SIZE", 1)
        patch.setattr(batches.time, "sleep", Mock(side_effect=KeyboardInterrupt))
        with pytest.raises(KeyboardInterrupt):
            studies.open_study(study)
    study.refresh_from_db()
    assert (study.state, study.blocks.count()) == ("opening", 2)
    studies.open_study(study)
    assert (study.state, study.blocks.count()) == ("open", 6)


def test_deleting_a_study_lets_other_studies_write(collection, monkeypatch):
    study = make_study(collection)
    simulate(make_participant(study))
    answers_left = []
    monkeypatch.setattr(deletion, "ROWS_PER_WRITE", 10)
    monkeypatch.setattr(batches.time, "sleep", lambda _: answers_left.append(Answer.objects.count()))
    total = Answer.objects.count()
    removal.delete_study(study)
    assert any(0 < left < total for left in answers_left)
    assert not Study.objects.exists()


@pytest.mark.parametrize("number", ["9" * 30, "x", "\0"])
def test_a_choice_that_is_no_rows_number_is_refused(collection, owner_client, number):
    make_summary(collection)
    new_study = owner_client.post(reverse("new_study", args=[collection.id]), {**DESIGN, "systems": number})
    run = owner_client.post(reverse("run", args=[collection.id]), {"methods": "ro", "sets": number})
    assert [list(page.context["form"].errors) for page in (new_study, run)] == [["systems"], ["sets"]]


def test_progress_counts_the_places_that_are_filled_and_in_hand(collection):
    study = make_study(collection, sets=2)
    done, excluded, busy = (make_participant(study) for _ in range(3))
    for judge in (done, excluded):
        simulate(judge, assignments=1)
    set_excluded(excluded, True)
    next_work(busy)
    assert study_progress(study) == Progress(PlaceCounts(4, 0, 0), PlaceCounts(6, 1, 1))
    rows = StudyProgress(study).by_summary([0, 1])
    assert [(row.order, row.judging) for _, row in rows] == [
        (PlaceCounts(2), PlaceCounts(3, 1, 1)),
        (PlaceCounts(2), PlaceCounts(3)),
    ]


def test_a_study_of_systems_own_texts_does_not_ask_about_annotators(collection, owner_client):
    make_writer(collection, "mine", [collection.sets.create(key="ferry")])
    form = main_form(owner_client.get(reverse("new_study", args=[collection.id])))
    assert "annotators_per_summary" not in form.values

    form.send(owner_client, name="Texts")

    page = owner_client.get(reverse("participants", args=[Study.objects.get().id]))
    assert "The study takes at least 3 judges." in page.text


def test_a_refused_new_study_keeps_its_file_and_what_was_typed(owner_client, collection):
    make_study(collection, opened=False)
    file = SimpleUploadedFile("my study.toml", '[wording]\nconsent = "Vous êtes libre."'.encode("utf-16"))
    page = main_form(owner_client.get(reverse("new_study", args=[collection.id]))).send(
        owner_client, name="Pilot", quota="7", file=file
    )
    assert "already has a study called Pilot" in page.text
    page = main_form(page).send(owner_client, name="")
    assert "Use <bdi>my study.toml</bdi>" in page.text

    main_form(page).send(owner_client, name="With")
    main_form(page).send(owner_client, name="Without", file_kept=[])

    made = collection.studies.filter(quota=7).values_list("name", "wording")
    assert dict(made) == {"With": {"consent": "Vous êtes libre."}, "Without": {}}
