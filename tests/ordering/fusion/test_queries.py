import datetime as dt
import json
from dataclasses import dataclass

import pytest
from django.urls import reverse

import seriatim
from ordering.corpus import Document, DocumentSet, InputError
from ordering.formats.sets.jsonl import dump_set
from ordering.fusion import fuse
from ordering.fusion.writers import as_html, as_markdown
from ordering.jobs import worker
from ordering.models import Job
from ordering.store import runs
from ordering.store.imports.sets import _arrival
from tests.ordering.fusion.town import COST, TOWN

OLD = "Parking permits for residents last 90 days and must then be renewed."
NEW = OLD.replace("90", "30")
URL = "https://example.org/permits?a=1&b=2"
PASSAGES = [
    {
        "id": None,
        "type": "Document",
        "page_content": text,
        "metadata": {"source": source, "date": date, "page": 3},
    }
    for text, source, date in [(NEW, URL, "2026-02-01"), (OLD, "docs/old.md", "2024-01-10")]
]
MARKDOWN = """# Permits

Residents can buy a **parking permit** from [the town hall](https://example.org/hall) at any time.

```sh
Run this command to print a permit on any printer.
```

- Permits for vans cost more than `standard` permits do.
- Visitors get a *day* permit from any library ![A permit.](permit.png)desk.

| Permits last for one year unless they are revoked. | b |
|---|---|
"""


@pytest.mark.parametrize("words", [14, 15, 29, 60])
@pytest.mark.parametrize("query", ["", "bridges"])
def test_a_text_keeps_to_its_budget_with_its_dates_counted(words, query):
    if words < 15:
        with pytest.raises(InputError, match="at most 14 words"):
            seriatim.fuse(TOWN, words=words, query=query)
    else:
        assert words - 15 < len(seriatim.fuse(TOWN, words=words, query=query).text.split()) <= words


def test_ten_sentences_are_the_default_only_without_a_budget():
    assert len(seriatim.fuse(TOWN).rows) == 10
    assert len(seriatim.fuse(TOWN, 2, words=500).rows) == 2
    items = [f"Stall{n} sells fruit{n} from farm{n} daily." for n in range(15)]
    assert len(seriatim.fuse([" ".join(items)], words=500).rows) == 15


def test_a_query_brings_its_answer_from_the_edge_of_the_set():
    assert COST not in seriatim.fuse(TOWN).sentences
    assert seriatim.fuse(TOWN, 1, query="What will it cost?").sentences == [COST]
    assert all("bridges" in each for each in seriatim.fuse(TOWN, 3, query="bridge").sentences)


def test_an_answer_comes_with_the_sentence_that_it_leans_on():
    texts = ["A fire destroyed a warehouse at Eastmere.", "Smoke hung over Eastmere for hours."]
    cause = "The fire started in a drying shed."
    fused = seriatim.fuse([" ".join([*texts, cause])], 2, query="Where did it start?")
    assert fused.sentences == [texts[0], cause]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"query": "volcano"}, "with a word of the query"),
        ({"query": "x" * 1001}, "at most 1,000 characters"),
        ({"words": 0}, "from 1 to 10,000 words"),
        ({"words": "many"}, "from 1 to 10,000 words"),
        ({"sentences": "some"}, "or “all”"),
    ],
)
def test_what_cannot_be_given_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        seriatim.fuse(TOWN, **options)


def test_the_page_refuses_a_bad_budget_and_keeps_the_query(owner_client, collection):
    page = owner_client.post(reverse("fuse", args=[collection.id]), {"words": "-3", "query": "the cost"}).text
    assert "from 1 to 10,000 words" in page
    assert 'value="the cost"' in page
    assert not Job.objects.exists()


@dataclass
class Retrieved:
    page_content: str
    metadata: dict


@pytest.mark.parametrize("shape", ["dictionaries", "objects", "lines", "array", "set"])
def test_passages_are_read_with_their_dates_and_addresses(shape, tmp_path):
    files = {
        "lines": "\n".join(map(json.dumps, PASSAGES)),
        "array": json.dumps(PASSAGES),
        "set": json.dumps({"id": "permits", "documents": PASSAGES}),
    }
    (path := tmp_path / "passages.json").write_text(files.get(shape, ""))
    objects = [Retrieved(each["page_content"], each["metadata"]) for each in PASSAGES]
    fused = seriatim.fuse({"dictionaries": PASSAGES, "objects": objects}.get(shape, path))
    assert [(row["sentence"], row["date"], row["url"]) for row in fused] == [(NEW, dt.date(2026, 2, 1), URL)]
    assert str(fused).endswith(f"2026-02-01 {URL}")


def test_markdown_gives_its_prose():
    assert set(seriatim.fuse([MARKDOWN]).sentences) == {
        "Residents can buy a parking permit from the town hall at any time.",
        "Permits for vans cost more than standard permits do.",
        "Visitors get a day permit from any library desk.",
    }


def test_words_that_are_struck_out_are_not_read():
    assert seriatim.fuse(["Admins can ~~never~~ now see all keys."]).sentences == [
        "Admins can now see all keys."
    ]


def test_a_documents_number_cannot_be_taken_for_a_footnotes():
    assert str(seriatim.fuse(PASSAGES[::-1])).endswith(f"[1] document 2, 2026-02-01 {URL}")


def test_the_page_says_which_condition_failed(owner_client, collection):
    for key, text in [("permits", NEW), ("terse", "Too short.")]:
        collection.sets.create(key=key).documents.create(key="a", text=text)
    job = runs.start_fusion(collection, query="volcano", words=50)
    worker.drain()
    page = owner_client.get(reverse("fused", args=[job.id])).text
    assert page.count("no statement with a word of the query") == page.count("with whole statements") == 1
    assert "50 words" not in page


def test_an_address_comes_from_a_table_or_a_saved_page_and_survives_our_own_json(tmp_path):
    (tmp_path / "table.csv").write_text(f"text,Link\n{NEW},{URL}\n")
    page = f'<html><head><link rel="canonical" href="{URL}"></head><body><article><p>{NEW * 5}</p></article>'
    (tmp_path / "page.html").write_text(page)
    for name in ("table.csv", "page.html"):
        (read,) = seriatim.read(tmp_path / name)
        assert read.documents[0].url == URL
        (tmp_path / "own.jsonl").write_text(dump_set(read))
        assert seriatim.read(tmp_path / "own.jsonl") == [read]


@pytest.mark.parametrize("url", [URL, "javascript:alert(1)", 'docs/<b>"a".md'])
def test_only_a_web_address_is_a_link(owner_client, collection, url):
    article = seriatim.fuse(DocumentSet("s", (Document("a", NEW, url=url),))).article
    collection.sets.create(key="s").documents.create(key="a", text=NEW, url=url)
    job = runs.start_fusion(collection)
    worker.drain()
    for html in (as_html(article), owner_client.get(reverse("fused", args=[job.id])).text):
        assert url[:5] in html
        assert (f'href="{url[:5]}' in html) == (url == URL)
        assert "<b>" not in html
    assert (f"<{url}>" in as_markdown(article)) == (url == URL)


def test_a_set_stored_without_addresses_is_still_known_when_its_file_comes_again(collection):
    row = collection.sets.create(key="s")
    row.documents.create(key="a", text=NEW)
    assert _arrival(DocumentSet("s", (Document("a", NEW, url=URL),)), row).is_known


def test_a_query_also_favours_the_rest_of_an_article_that_answers_it():
    topics = {
        "bridge": [
            "Flood water reached a bridge at Eastmere.",
            "Rust ate through old girders.",
            "Divers found cracked piers.",
        ],
        "school": [
            "One school lost its library to floods.",
            "Mud covered many desks.",
            "Teachers threw out wet books.",
        ],
    }
    documents = tuple(Document(topic, " ".join(texts)) for topic, texts in topics.items())
    for topic in topics:
        fused = fuse(DocumentSet("s", documents), sentences=3, query=topic)
        assert {each.document for each in fused.sentences} == {topic}
