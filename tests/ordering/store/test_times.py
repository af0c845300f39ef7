"""A document's day is its writer's, and documents sort by the true instant."""

import json

import pytest

from ordering.formats import read_sets
from ordering.formats.sets.jsonl import dump_set
from ordering.formats.tabular.grids import Rows
from ordering.forms.editing import DocumentForm
from ordering.text.analysis import SetAnalysis
from ordering.text.days import as_read
from ordering.views.browsing import in_time_order
from tests.uploads import decide, lines, sent, upload

PUBLISHED = {
    "undated": None,
    "lima": "2024-06-10T21:00:30-05:00",
    "london": "2024-06-11T02:00:10",
    "tokyo": "2024-06-11T07:00:00+09:00",
    "day": "2024-06-09",
}
IN_ORDER = ["day", "tokyo", "london", "lima", "undated"]


def snow(published=PUBLISHED):
    documents = [
        {"id": key, "published": each, "text": "It snowed today."} for key, each in published.items()
    ]
    return {"id": "snow", "documents": documents}


@pytest.fixture
def stored(owner_client, collection):
    upload(owner_client, collection, uploads=sent("a.jsonl", lines(snow())))
    decide(owner_client)
    return collection.sets.get()


def test_today_is_the_writers_day_and_methods_go_by_the_instant():
    (found,) = read_sets([Rows([snow()])])
    assert [as_read(each.text, each) for each in found.documents if each.offset] == [
        "It snowed today [10 June 2024].",
        "It snowed today [11 June 2024].",
    ]
    assert [each.id for each in SetAnalysis(found).documents] == IN_ORDER


def test_stored_documents_sort_by_the_instant_and_download_with_their_offsets(stored):
    assert [each.key for each in in_time_order(stored)] == IN_ORDER
    documents = json.loads(dump_set(stored.to_corpus()))["documents"]
    assert {each["id"]: each["published"] for each in documents} == PUBLISHED


def test_an_edit_keeps_the_offset(stored):
    document = stored.documents.get(key="lima")
    assert DocumentForm(
        DocumentForm(None, stored, document).initial | {"title": "Snow"}, stored, document
    ).saves()
    assert stored.documents.get(title="Snow").offset == -300


def test_the_same_instant_in_another_zone_is_no_conflict(owner_client, collection, stored):
    again = lines(snow(PUBLISHED | {"lima": "2024-06-11T02:00:30Z"}))
    assert "already has all of this" in upload(owner_client, collection, uploads=sent("b.jsonl", again)).text


def test_a_day_with_no_time_follows_the_evening_before_in_any_zone(owner_client, collection):
    published = {"next": "2024-06-12T00:30+13:00", "day": "2024-06-11", "evening": "2024-06-10T23:30-04:00"}
    upload(owner_client, collection, uploads=sent("a.jsonl", lines(snow(published))))
    decide(owner_client)
    stored = collection.sets.get()
    assert [each.key for each in in_time_order(stored)] == ["evening", "day", "next"]
    assert [each.id for each in SetAnalysis(stored.to_corpus()).documents] == ["evening", "day", "next"]
