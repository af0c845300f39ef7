"""What becomes of orderings when their set changes, through the commands."""

import datetime as dt

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from ordering.jobs import queue, worker
from ordering.models import Document, Ordering
from ordering.store import runs
from ordering.store.sets import out_of_date
from tests.factories import make_summary

TEXTS = ["The river rose overnight.", "Builders mended the bridge."]
LATER = ["--set", "flood", "--document", "day1", "--date", "2024-03-09"]


@pytest.fixture
def flood(collection):
    summary = make_summary(collection, texts=TEXTS)
    make_summary(collection, "fire")
    call_command("run", "News", "--method", "ro,co")
    return summary


def orders(summary):
    return dict(summary.orderings.filter(system__method="co").values_list("system__name", "order"))


def test_a_corrected_date_marks_orderings_and_the_next_run_replaces_only_those(flood, owner_client):
    systems = reverse("systems", args=[flood.document_set.collection_id])
    before = set(Ordering.objects.all())
    call_command("edit", "News", *LATER)
    assert owner_client.get(systems).text.count("1 out of date") == 1
    assert "1 ordering was made before" in owner_client.get(reverse("summary", args=[flood.id])).text
    assert orders(flood) == {"co": [0, 1]}

    call_command("run", "News", "--method", "ro,co")

    assert orders(flood) == {"co": [1, 0]}
    assert len(before - set(Ordering.objects.all())) == 1
    assert "out of date" not in owner_client.get(systems).text


def test_a_study_keeps_its_orderings_and_the_run_makes_one_new_system(flood, collection):
    study = collection.studies.create(name="Draft")
    study.summaries.add(flood)
    study.systems.set(collection.systems.all())
    call_command("edit", "News", *LATER)

    runs.start_systems(collection, [collection.systems.get(name="co")], collection.sets.all())
    worker.drain()
    for _ in range(2):
        call_command("run", "News", "--method", "ro,co")

    assert orders(flood) == {"co": [0, 1], "co-2": [1, 0]}
    assert collection.systems.count() == 3


def test_saving_a_document_unchanged_puts_nothing_out_of_date(flood):
    call_command("edit", "News", *LATER[:-1], "2024-03-01")

    assert not out_of_date(Ordering.objects.all()).exists()


def test_the_command_adds_and_removes_a_document(flood, tmp_path):
    (tmp_path / "a.txt").write_text("It fell.", "utf-16")
    new = ["edit", "News", "--set", "flood", "--document", "new"]
    with pytest.raises(CommandError, match="has no document new"):
        call_command(*new, "--title", "Late")
    with pytest.raises(CommandError, match="Write the date as in"):
        call_command(*new, "--text", tmp_path / "a.txt", "--date", "3/4/2024")

    call_command(*new, "--text", tmp_path / "a.txt", "--date", "2024-04-03")
    assert Document.objects.values_list("text", "date").get(key="new") == ("It fell.", dt.date(2024, 4, 3))

    call_command(*new, "--remove")
    assert not Document.objects.filter(key="new").exists()


def test_a_renamed_set_keeps_the_id_by_which_earlier_weights_know_it(flood, collection):
    call_command("edit", "News", "--set", "flood", "--rename", "storm")
    call_command("edit", "News", "--set", "storm", "--rename", "gale")
    call_command("edit", "News", "--set", "fire", "--rename", "other")
    make_summary(collection, "flood", texts=[*TEXTS, "It fell."])
    assert runs.analyse_sources(collection.sets.get(key="gale"), "en").id == "flood"


def test_running_a_deleted_system_again_fails_and_says_why(flood, collection):
    job = runs.start_run(collection, ["mo"])
    queue.cancel(job)
    collection.systems.filter(name="mo").delete()

    queue.resume(job)
    worker.drain()

    job.refresh_from_db()
    assert (job.state, "have been deleted" in job.error) == ("failed", True)
