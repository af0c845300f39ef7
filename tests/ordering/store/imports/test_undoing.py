import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.urls import reverse

from grading.design.studies import change_state, open_study
from ordering.jobs import queue, worker
from ordering.models import Document, DocumentSet, Job, JobPart, Ordering, System, SystemText
from ordering.store.imports import undoing
from tests.pages import main_form
from tests.uploads import lines, news, submit

ORDER = {"set": "flood", "order": [1, 0, 2], "shuffle": "none"}
FILES = {
    "sets": lines(news("fire"), news(summaries=[{"id": "B", "sentences": ["One.", "Two."]}])),
    "orderings": lines(ORDER),
    "references": lines(ORDER),
    "texts": lines(
        {"set": "flood", "text": "It rose."}, {"set": "fire", "summary": "x", "text": "It burned."}
    ),
    "scores": lines({"set": "flood", "system": "first", "R1": 1}),
    "grades": "set,system,judge,grade\nflood,first,j,4\nelsewhere,unknown,j,2",
}


@pytest.fixture
def bring(collection, tmp_path):
    def bring(kind, content=None, *options):
        path = tmp_path / ("mine.csv" if kind == "grades" else "mine.jsonl")
        path.write_text(content or FILES[kind])
        call_command("import", str(path), "--collection", "News", "--kind", kind, *options)
        return Job.objects.latest("id")

    bring("sets", lines(news()))
    bring("orderings", lines(ORDER), "--name", "first")
    return bring


def census():
    models = [model for app in ("ordering", "grading") for model in apps.get_app_config(app).get_models()]
    return {model: model._base_manager.count() for model in models if model not in (Job, JobPart)}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_import_is_undone_whole_and_can_be_made_again(bring, owner_client, collection, kind):
    before = census()
    job = bring(kind)
    after = census()
    undo = reverse("import_undo", args=[job.id])
    assert undo in owner_client.get(reverse("activity", args=[collection.id])).text

    for _ in range(2):
        page = submit(owner_client, undo)
        assert "Undone" in page.text
        assert undo not in page.text
        assert census() == before != after

    bring(kind)
    assert census() == after


def test_a_later_import_keeps_the_system_and_sets_that_it_shares(bring):
    first = bring("texts")
    bring("texts", lines({"set": "fire", "text": "Later."}))

    call_command("undo", "News", first.id)
    assert SystemText.objects.values_list("system__name", "document_set__key").get() == ("mine", "fire")

    call_command("undo", "News", "last")
    assert (System.objects.get().name, DocumentSet.including_hidden.get().key) == ("first", "flood")


def test_later_work_goes_only_when_the_user_has_been_told(bring, owner_client, capsys):
    sets = Job.objects.earliest("id")
    call_command("undo", "News")
    assert f"\n{sets.id}\t" in capsys.readouterr().out
    assert "<li>1 ordering</li>" in owner_client.get(reverse("import_undo", args=[sets.id])).text
    with pytest.raises(CommandError, match="Later work would go with it: 1 ordering"):
        call_command("undo", "News", sets.id)

    call_command("undo", "News", sets.id, "--with-later-work")

    assert not any(model.including_hidden.exists() for model in (DocumentSet, Ordering, System))


@pytest.mark.parametrize("kind", ["import", "import_orderings", "import_texts"])
def test_an_import_stays_if_a_study_rests_on_it_even_from_after_the_click(bring, collection, kind):
    bring("texts")
    job = Job.objects.get(kind=kind)
    undo = undoing.start_undo(job)
    study = collection.studies.create(name="Draft")
    study.summaries.set(collection.summaries)
    study.systems.set(collection.systems.all())
    before = census()

    worker.drain()

    assert "A study rests on this import" in Job.objects.get(id=undo.id).error
    with pytest.raises(CommandError, match="A study rests on this import"):
        call_command("undo", "News", job.id)
    assert census() == before


def test_references_stay_once_a_study_shows_one_as_its_human_control(bring, collection):
    bring("sets")
    job = bring("references", lines({**ORDER, "summary": "B", "order": [1, 0]}))
    bring("orderings", lines({**ORDER, "summary": "B", "order": [0, 1]}))
    study = collection.studies.create(name="Pilot", annotators_per_summary=0)
    study.summaries.set(collection.summaries.filter(key="B"))
    study.systems.set(collection.systems.filter(name="mine"))
    assert not undoing.why_kept(job)

    open_study(study)

    assert "A study rests on this import" in undoing.why_kept(job)


def test_an_undo_that_is_cut_short_shows_nothing_and_can_be_run_again(bring, monkeypatch):
    before = census()
    undo = undoing.start_undo(bring("texts"))
    with monkeypatch.context() as patch:
        patch.setattr(undoing, "delete_rows", lambda *_: 1 / 0)
        worker.drain()
    assert (SystemText.objects.count(), SystemText.including_hidden.count()) == (0, 2)

    queue.resume(undo)
    worker.drain()

    assert census() == before


@pytest.mark.parametrize("kind", ["references", "scores"])
def test_what_a_report_uses_stays_until_the_study_is_paused(bring, collection, kind):
    job = bring(kind)
    study = collection.studies.create(name="Pilot", controls=False)
    study.summaries.set(collection.summaries)
    study.systems.set(collection.systems.all())
    open_study(study)
    change_state(study, "closed")
    with pytest.raises(CommandError, match="the report on “Pilot” would lose findings"):
        call_command("undo", "News", job.id)

    change_state(study, "open")
    change_state(study, "paused")
    call_command("undo", "News", job.id)


def test_what_was_empty_already_is_spared(bring, collection):
    collection.sets.create(key="empty")
    collection.systems.create(name="idle")
    before = census()

    call_command("undo", "News", bring("texts").id)

    assert census() == before


@pytest.mark.parametrize("is_queued", [False, True])
def test_an_article_that_is_added_after_the_page_was_read_stops_the_undo(bring, owner_client, is_queued):
    form = main_form(owner_client.get(reverse("import_undo", args=[bring("sets").id])))
    if is_queued:
        form.send(owner_client)
    late = DocumentSet.objects.get(key="fire").documents.create(key="late", text="It is out.")
    told = "" if is_queued else form.send(owner_client).text
    worker.drain()

    assert "Nothing was undone" in told + Job.objects.latest("id").error
    assert Document.objects.filter(id=late.id).exists()


def test_a_title_that_was_typed_stays(bring):
    job = bring("sets", lines({**news("fire"), "title": "Fire"}))
    bring("texts")
    call_command("edit", "News", "--set", "fire", "--title", "The fire")

    call_command("undo", "News", job.id)

    assert DocumentSet.objects.get(key="fire").title == "The fire"


def test_the_download_can_be_imported_when_a_cited_document_is_gone(bring, owner_client, collection):
    job = bring("sets", lines({"id": "fire", "documents": [{"id": "a", "text": "It burned."}]}))
    summary = {"id": "A", "sentences": [{"text": "It burned.", "document": "a"}]}
    bring("sets", lines({"id": "fire", "summaries": [summary]}))
    DocumentSet.objects.get(key="fire").documents.create(key="b", text="It is out.")
    call_command("undo", "News", job.id)

    download = b"".join(owner_client.get(reverse("download", args=[collection.id])).streaming_content)

    assert "Nothing was new" in bring("sets", download.decode()).result["message"]
    call_command("run", "News", "--method", "co")


def test_a_summary_whose_orderings_have_imported_grades_cannot_be_deleted(bring, owner_client, collection):
    bring("grades")
    page = owner_client.post(reverse("summary_delete", args=[collection.summaries.get().id]))
    assert "A study uses it" in page.text
