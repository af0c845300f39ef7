import datetime as dt

import pytest
from django.urls import reverse

from ordering.corpus import Sentence, Summary
from ordering.jobs import worker
from ordering.models import DocumentSet
from ordering.store import runs
from ordering.store.reading import sentences_as_read
from ordering.store.summaries import store_summary
from ordering.views import tracing
from tests.factories import make_system

BURST = "The river burst its banks at Eastmere on Monday and flooded the old town."
BOATS = "Rescue boats carried *two* hundred people from Eastmere & its farms today."
PLACED = BURST.replace("Monday", "Monday [4 March 2024]")


@pytest.fixture
def summary(collection):
    flood = DocumentSet.objects.create(collection=collection, key="flood", title="<i>Flood</i>")
    flood.documents.create(key="a", title="Wall fails", date=dt.date(2024, 3, 5), text=BURST)
    flood.documents.create(key="b", text=BOATS)
    return store_summary(flood, Summary("picked", (Sentence(BURST, "a"), Sentence(BOATS, "b"))))


def test_days_are_placed_in_one_query_and_the_stored_text_is_kept(summary, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert sentences_as_read(summary) == [PLACED, BOATS]
    assert summary.texts == [BURST, BOATS]


def test_the_sets_page_places_days_too(owner_client, summary):
    assert PLACED in owner_client.get(reverse("set", args=[summary.document_set_id])).text


def test_the_fused_page_and_its_download_place_days_and_name_sources(owner_client, collection, summary):
    job = runs.start_fusion(collection)
    worker.drain()
    page = owner_client.get(reverse("fused", args=[job.id])).text
    assert PLACED in page
    assert reverse("document", args=[summary.document_set.documents.get(key="a").id]) in page
    assert f"{PLACED} [1]" in owner_client.get(reverse("fused_texts", args=[job.id])).text


@pytest.mark.parametrize(
    ("kind", "ending", "shown"),
    [
        ("text", "txt", ["# <i>Flood</i>", f"{BOATS} [1]", "[2] Wall fails (a, 2024-03-05)"]),
        ("markdown", "md", [r"# \<i\>Flood", r"\*two\*", r"\[4 March 2024\]", "today.[^1-1]", "[^1-1]: b"]),
        ("html", "html", ["<h1>&lt;i&gt;Flood", "&amp; its", 'href="#source-1-1"', 'id="source-1-1">b<']),
    ],
)
def test_any_ordering_downloads_with_its_text_kept_as_text(owner_client, summary, kind, ending, shown):
    ordering = make_system(summary.document_set.collection, "back", [summary], order=[1, 0]).orderings.get()
    response = owner_client.get(
        reverse("summary_text", args=[summary.id]), {"format": kind, "read": ordering.id}
    )
    assert f"flood-picked.{ending}" in response["Content-Disposition"]
    assert [each for each in shown if each not in response.text] == []


@pytest.mark.parametrize("query", [{"format": "pdf"}, {"read": "0"}, {"read": "9" * 30}, {"read": "x"}])
def test_an_unknown_format_or_ordering_is_not_found(owner_client, summary, query):
    assert owner_client.get(reverse("summary_text", args=[summary.id]), query).status_code == 404


def test_the_summary_page_reads_the_set_again_only_when_it_has_changed(owner_client, summary, monkeypatch):
    reads, analyse = [], tracing.analyse_sources
    monkeypatch.setattr(tracing, "analyse_sources", lambda *given: reads.append(1) or analyse(*given))
    address = reverse("summary", args=[summary.id])
    assert all(PLACED in owner_client.get(address).text for _ in range(2))
    assert len(reads) == 1
    summary.document_set.documents.filter(key="a").update(date=dt.date(2024, 3, 12))
    assert "Monday [11 March 2024]" in owner_client.get(address).text
    summary.document_set.documents.create(key="c", text="The river burst its banks at Eastmere again.")
    assert "at Eastmere again" in owner_client.get(address).text
    edit = reverse("document_edit", args=[summary.document_set.documents.get(key="c").id])
    owner_client.post(edit, {"text": "The river burst its banks at Eastmere twice."})
    assert "at Eastmere twice" in owner_client.get(address).text
