import pytest

from ordering.corpus import InputError
from ordering.formats import read_sets
from ordering.jobs import worker
from ordering.models import Attachment, Document, DocumentSet, JobState, Ordering, Source, Summary
from ordering.store.imports import start_import
from tests.needs import real_data
from tests.uploads import SENTENCES, lines, news


@pytest.fixture
def imported(collection, tmp_path):
    def imported(*sets):
        (tmp_path / "news.jsonl").write_text(lines(*sets))
        job = start_import(collection, [tmp_path / "news.jsonl"])
        worker.drain()
        job.refresh_from_db()
        return job

    return imported


def test_the_collection_holds_what_the_file_said(imported, collection, tmp_path):
    job = imported(news(), news("fire", title="Φωτιά"))

    assert job.result["message"] == "Imported 2 sets, 4 documents and 2 summaries."
    stored = [row.to_corpus() for row in collection.sets.order_by("id")]
    assert stored == list(read_sets([tmp_path / "news.jsonl"]))
    assert list(Ordering.objects.values_list("source", "order")) == [(Source.AUTHOR, [0, 1, 2])] * 2
    assert not Attachment.objects.exists()


def test_a_set_that_is_there_is_skipped_even_if_it_has_gained_summaries(imported):
    imported(news(summaries=[*news()["summaries"], {"id": "B", "sentences": SENTENCES}]))

    job = imported(news(), news("fire"))

    assert job.result["message"].endswith("Skipped 1 set that the collection already had.")
    assert (DocumentSet.objects.count(), Summary.objects.count()) == (2, 3)


def test_further_summaries_of_the_same_documents_are_added(imported):
    imported(news())

    job = imported(news(summaries=[{"id": "B", "sentences": SENTENCES[:2]}]))

    assert job.result["message"] == "Imported 1 summary."
    assert (Document.objects.count(), Summary.objects.count(), Ordering.objects.count()) == (2, 2, 1)


FIRST, SECOND = news()["documents"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"documents": [FIRST, {**SECOND, "text": "Other."}]}, "document b has another text"),
        ({"documents": [FIRST, {**SECOND, "published": "2024-03-05"}]}, "document b has another date"),
        ({"documents": [FIRST]}, "the upload lacks its document b"),
        ({"documents": [FIRST, SECOND, {**SECOND, "id": "c"}]}, "document c is not in it"),
        ({"summaries": [{"id": "A", "reference": True, "sentences": SENTENCES[::-1]}]}, "summary A differs"),
        ({"title": "Other"}, "its title differs"),
    ],
)
def test_a_set_with_other_content_stops_the_whole_import(imported, changes, reason):
    imported(news(title="Flood"))

    job = imported(news("fire"), news(**changes))

    assert job.state == JobState.FAILED
    assert reason in job.error
    assert DocumentSet.including_hidden.count() == 1


def test_a_bad_line_after_many_good_ones_leaves_no_row(imported):
    job = imported(*(news(f"s{number}") for number in range(120)), {"documents": 7})

    assert job.error.startswith("news.jsonl, line 121")
    assert not any(model.including_hidden.exists() for model in (DocumentSet, Document, Summary, Ordering))


def test_a_missing_file_starts_no_job(collection, tmp_path):
    with pytest.raises(InputError, match=r"absent\.jsonl"):
        start_import(collection, [tmp_path / "absent.jsonl"])
    assert not collection.jobs.exists()


@pytest.mark.parametrize("folder", ["duc2006", "multiling2011-english"])
def test_real_folders_import_as_they_convert(collection, folder):
    path = real_data(f"raw/{folder}")

    start_import(collection, [path])
    worker.drain()

    assert [row.to_corpus() for row in collection.sets.order_by("id")] == list(read_sets([path]))
