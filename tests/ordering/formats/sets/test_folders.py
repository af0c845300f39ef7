"""Folders, and files that hold many documents or none."""

import pytest

from ordering.formats import read_sets
from ordering.formats.documents.pasted import read_pasted
from ordering.formats.inputs.problems import AmbiguousDateError
from ordering.formats.tabular.mapping import MappingError

FIRST, SECOND = (
    "The dam gave way at dawn. Two farms were lost.",
    "Engineers came on Friday. They found a crack.",
)
ARTICLES = [("Dam fails", "2024-05-02", FIRST), ("Crack found", "2024-05-03", SECOND)]
NEXIS = """
            {n} of 2 DOCUMENTS

            The Lowtown Courier

         May {day}, 2024, Final Edition

{title}

BYLINE: Staff

LENGTH: 9 words

DATELINE: Lowtown

{text}

LOAD-DATE: May 9, 2024

       Copyright 2024 The Lowtown Courier
"""
NEXIS_UNI = (
    "{title}\nThe Courier\nMay {day}, 2024\nLength: 9 words\nBody\n{text}\n"
    "Load-Date: May 9, 2024\nEnd of Document\n"
)
FACTIVA = (
    "News\n{title}\n9 words\n{day} May 2024\nCourier\nEnglish\n(c) 2024 Courier\n\n{text}\n\n"
    "Document COURIE0020240502ek5200001\n"
)
PROQUEST = "____\nDocument {n} of 2\n\n{title}\n\nFull text: {text}\n\nPublication date: May {day}, 2024\n"


@pytest.fixture
def read(write, tmp_path):
    def read_folder(files, **options):
        for name, text in files.items():
            write(f"news/{name}", text)
        return list(read_sets([tmp_path / "news"], **options))

    return read_folder


def articles(document_set):
    return [(each.title, str(each.date), each.text) for each in document_set.documents]


def bundle(layout):
    parts = enumerate(ARTICLES, 1)
    return "".join(
        layout.format(n=n, title=title, day=date[-1], text=text) for n, (title, date, text) in parts
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "Time Of Request: Thursday, May 09, 2024\n" + bundle(NEXIS),
        *map(bundle, (NEXIS_UNI, FACTIVA, PROQUEST)),
        bundle("{title}\n{day} May 2024\n\n{text}\n-----\n"),
        bundle("{title}\n{day} May 2024\n\n{text}\n\n"),
    ],
)
def test_a_download_gives_each_of_its_articles(read, text, line_end):
    assert articles(*read({"dam/all.txt": text.replace("\n", line_end)})) == ARTICLES


@pytest.mark.parametrize(
    "layout", ["2024-05-0{day}\n{text}\n---\n", "May {day}, 2024: {text}\n", "- {day} May 2024 – {text}\n"]
)
def test_a_timeline_gives_dated_entries(read, layout):
    entries = [("", date, text) for _, date, text in ARTICLES]
    assert articles(*read({"dam/timeline.txt": bundle(layout)})) == entries
    assert articles(read_pasted("dam", bundle(layout))) == entries


def test_an_article_that_lists_earlier_events_is_one_document(read):
    text = f"{FIRST}\n3 May 1990: the mill was lost.\n7 June 2001: the bridge fell."
    assert articles(*read({"dam/a.txt": f"Dam fails\n2 May 2024\n\n{text}"})) == [
        ("Dam fails", "2024-05-02", text)
    ]


def test_a_saved_page_gives_its_article_alone(read):
    page = (
        '<html><head><title>Dam fails | Courier</title><script type="application/ld+json">'
        '{"datePublished": "2024-05-02T08:15:00+02:00"}</script></head><body><nav><a href="/">Home</a></nav>'
        f"<article><h1>Dam fails</h1><p>{FIRST}</p><p>{SECOND}</p></article>"
        "<footer>Join us.</footer></body></html>"
    )
    (found,) = read({"dam/a.html": page, "dam/a_files/frame.html": f"<html><p>{SECOND}</p></html>"})
    assert articles(found) == [("Dam fails", "2024-05-02", f"{FIRST}\n\n{SECOND}")]
    assert (str(found.documents[0].time), found.documents[0].offset) == ("08:15:00", 120)


@pytest.mark.parametrize(
    "text",
    [
        '<?xml version="1.0"?>\n<words/>',
        f'<t LABEL="event">\n{FIRST}',
        "dam|gave|subj\nfarms|lost|obj",
        "1\tThe\tDT\t2\n2\tdam\tNN\t0",
        "(S (NP (DT The) (NN dam))\n  (VP (VBD fell)))",
        "The/DT dam/NN fell/VBD ./.",
    ],
)
def test_markup_and_annotation_are_named_and_not_read(read, text):
    notes = []
    (found,) = read({"dam/a.txt": FIRST, "dam/b.txt": text}, on_note=notes.append)
    assert [each.id for each in found.documents] == ["a"]
    assert "not prose): news/dam/b.txt" in notes[0]


@pytest.mark.parametrize(
    "text",
    [f"(AP) {FIRST * 9}", f"Courier | Staff | {FIRST}", f"\t{FIRST}\n\t{SECOND}", "A/B/C " * 40 + FIRST],
)
def test_prose_that_looks_a_little_like_annotation_is_read(read, text):
    assert len(read({"dam/a.txt": text})[0].documents) == 1


def test_summaries_as_dependency_triples_are_no_references(read):
    (found,) = read(
        {
            "docs/D0901A/a": f"<DOC><DOCNO>APW20240502.0001</DOCNO><TEXT>{FIRST}</TEXT></DOC>",
            "models/D0901.M.100.A.B": SECOND,
            "parsed/D0901.M.100.A.B": "engineers|came|subj\ncrack|found|obj",
        }
    )
    assert [each.id for each in found.summaries] == ["B"]


def test_subfolders_that_are_parts_of_a_set_need_a_mapping(read):
    parts = {"Textos/a.txt": FIRST, "Textos com titulos/a.txt": FIRST, "Sumarios/h.txt": SECOND}
    files = {
        f"{key}/{name}": key + text
        for key in "ab"
        for name, text in (parts | {"Sumarios/x/h.txt": "X."}).items()
    }
    with pytest.raises(MappingError, match="--map documents=Textos --map references=Sumarios") as refusal:
        read(files)
    notes = []
    sets = read(files, mapping=refusal.value.proposal, on_note=notes.append)
    assert [(each.id, len(each.documents), [s.reference for s in each.summaries]) for each in sets] == [
        ("a", 1, [True]),
        ("b", 1, [True]),
    ]
    assert notes == ["Not used (subfolders of news): “x”, “Textos com titulos”."]


def test_folders_with_the_same_names_are_still_sets(read):
    sets = read({f"{split}/{key}/1.txt": f"{split} {key}." for split in ("test", "train") for key in "ab"})
    assert sorted(each.id for each in sets) == ["test/a", "test/b", "train/a", "train/b"]


def test_one_folder_of_documents_and_one_of_references_serve_every_set(read):
    files = {f"documents/{key}/1.txt": FIRST + key for key in "ab"}
    sets = read(files | {"references/a.2.txt": SECOND, "references/b/x.txt": SECOND})
    assert [(each.id, len(each.documents), len(each.summaries)) for each in sets] == [
        ("a", 1, 1),
        ("b", 1, 1),
    ]


def test_an_article_whose_name_starts_with_summary_is_a_document_unless_mapped(read):
    files = {"court/summary-judgment.txt": FIRST, "court/summary-2.txt": SECOND, "court/b.txt": SECOND}
    notes = []
    assert [each.id for each in read(files, on_note=notes.append)[0].summaries] == ["summary-2"]
    assert "summary-judgment.txt is read as a document" in notes[0]
    assert len(read(files, mapping={"summaries": ["summary-judgment.txt"]})[0].summaries) == 2


@pytest.mark.parametrize(
    ("name", "time"),
    [
        ("D1_14-05-2024_08h29", "08:29:00"),
        ("2024-05-14_0829", "08:29:00"),
        ("20240514082930", "08:29:30"),
        ("Note 2024-05-14 at 8.29.30 PM", "20:29:30"),
        ("2024-05-14_0001", "None"),
        ("APW20240514.0829", "None"),
    ],
)
@pytest.mark.parametrize("date_line", ["", "14 May 2024\n"])
def test_the_time_in_a_files_name_is_kept(read, name, time, date_line):
    (document,) = read({f"dam/{name}.txt": date_line + FIRST})[0].documents
    assert (str(document.date), str(document.time)) == ("2024-05-14", time)


def test_another_folder_does_not_settle_a_date(read):
    with pytest.raises(AmbiguousDateError):
        read({"a/01-02-2024.txt": FIRST, "b/13-02-2024.txt": SECOND})
    assert str(read({"a/14-02-2024.txt": SECOND})[0].documents[0].date) == "2024-02-01"


@pytest.mark.parametrize(
    ("written", "time", "is_noted"),
    [
        ("July 4, 2024 10:00 ET", "14:00:00", False),
        ("January 4, 2024 10:00 a.m. ET", "15:00:00", False),
        ("10:00 AM PT, July 4, 2024", "17:00:00", False),
        ("2024-07-04 10:00 Europe/Paris", "08:00:00", False),
        ("4 July 2024 10:00 +0530 (IST)", "04:30:00", False),
        ("July 4, 2024 10:00 IST", "10:00:00", True),
        ("2024-07-04 10:00 CST", "10:00:00", True),
        ("2024-07-04 10:00CST", "10:00:00", True),
        ("2024-07-04 10:00 BDT", "10:00:00", True),
        ("2024-07-04 10:00 BST", "09:00:00", True),
        ("2024-01-04 10:00 PST", "18:00:00", True),
    ],
)
def test_zones_follow_summer_time_and_a_doubt_is_told(read, written, time, is_noted):
    notes = []
    (found,) = read({"dam/a.txt": f"Published: {written}\n{FIRST}"}, on_note=notes.append)
    assert str(found.documents[0].in_utc().time) == time
    assert [written[-3:] in note for note in notes] == [True] * is_noted


def test_a_file_called_summary_among_references_is_a_reference(read):
    (found,) = read({"dam/a.txt": FIRST, "dam/references/summary-1.txt": SECOND})
    assert [each.reference for each in found.summaries] == [True]
