"""Tables and JSON in the shapes of the field's corpora."""

import datetime as dt
import json
import shlex

import numpy as np
import pytest
import xlsxwriter

from ordering.corpus import InputError
from ordering.formats import read_sets
from ordering.formats.inputs import json_values
from ordering.formats.tabular.fields import SET_ROLES
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import MappingError, parse_mapping
from tests.uploads import lines

STORY = ["Ida found a key, small and old.", '"Whose is it?" she asked.', "Nobody in the house knew."]
FIRST, SECOND = (
    "The dam gave way at dawn. Two farms were lost.",
    "Engineers came on Friday. They found a crack.",
)
GIST = ["A dam broke at dawn.", "A crack was found."]
SUMMARY = " ".join(GIST)


def read(*paths, **options):
    return list(read_sets(paths, **options))


def shape(document_set):
    texts = [" ".join(each.text.split()) for each in document_set.documents]
    return texts, [(each.texts, each.reference) for each in document_set.summaries]


def cells(texts, separator):
    return separator.join('"{}"'.format(text.replace('"', '""')) for text in texts)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "\t".join(STORY)),
        ("a.txt", "Stories\n" + "\t".join(STORY) + "\t\n\n"),
        ("a.tsv", cells(STORY, "\t")),
        ("a.csv", cells(STORY, ";")),
        ("a.lower", " <eos> ".join(STORY)),
        ("a.csv", "Sentence 1,sentence2,sentence10,sentence11\n" + cells(STORY, ",")),
        ("a.jsonl", lines({"shuf_sents": [STORY[1], STORY[2], STORY[0]], "orig_sents": ["2", "0", "1"]})),
        ("a.jsonl", lines(STORY)),
        ("a.json", json.dumps([STORY])),
    ],
)
def test_ordering_benchmarks_give_references(write, name, text):
    (found,) = read(write(name, text))
    assert (found.id, shape(found)) == ("1", ([], [(STORY, True)]))


def test_a_benchmark_that_a_spreadsheet_saved(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_row(1, 1, STORY)
    assert shape(*read(tmp_path / "a.xlsx")) == ([], [(STORY, True)])


def test_numbered_sets_of_several_files_do_not_collide(write):
    paths = [write(f"{split}.tsv", "\t".join(STORY)) for split in ("train", "test")]
    assert [each.id for each in read(*paths)] == ["train-1", "test-1"]


def test_an_order_that_is_no_permutation_is_refused(write):
    with pytest.raises(InputError, match=r"line 1: .*repeated"):
        read(write("a.jsonl", lines({"shuf_sents": STORY, "orig_sents": [0, 0, 1]})))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.tsv",
            f"document\tsummary\n{FIRST.replace('. ', '. NEWLINE_CHAR ')} ||||| {SECOND} |||||\t– {SUMMARY}",
        ),
        ("a.csv", f',document,summary\n0,"{[FIRST, SECOND]}",{SUMMARY}'),
        ("a.csv", f"document,summary\n\"['{FIRST}'\n '{SECOND}']\",{SUMMARY}"),
        ("a.csv", f"doc1,doc2,reference\n{FIRST},{SECOND},{SUMMARY}"),
        ("a.csv", f"set,document,summary\n1,{FIRST},{SUMMARY}\n1,{SECOND},{SUMMARY}"),
        ("a.jsonl", lines({"document": [FIRST, SECOND], "summary": SUMMARY})),
        ("a.jsonl", lines({"articles": [{"text": FIRST}, {"body": SECOND}], "summary": GIST})),
        ("a.json", json.dumps({"data": [{"documents": [FIRST, SECOND], "summaries": [SUMMARY]}]}, indent=1)),
        (
            "a.json",
            json.dumps({"1": {"documents": [FIRST, SECOND], "abstract": [f"<S> {s} </S>" for s in GIST]}}),
        ),
    ],
)
def test_summarisation_corpora_give_documents_and_a_reference(write, name, text):
    (found,) = read(write(name, text))
    assert (found.id, shape(found)) == ("1", ([FIRST, SECOND], [(GIST, True)]))


def test_a_pair_of_files_is_read_line_by_line(write):
    paths = write("a.src", f"{FIRST} story_separator_special_tag {SECOND}\n"), write("a.tgt", SUMMARY)
    assert shape(*read(*paths)) == ([FIRST, SECOND], [(GIST, True)])
    with pytest.raises(InputError, match="do not have as many lines"):
        read(paths[0], write("a.tgt", f"{SUMMARY}\n{SUMMARY}"))


def test_a_summary_of_its_own_makes_each_row_a_set(write):
    assert len(read(write("a.csv", f"text,summary\n{FIRST},{SUMMARY}\n{SECOND},{GIST[0]}"))) == 2
    (shared,) = read(write("a.csv", f"text,summary\n{FIRST},{SUMMARY}\n{SECOND},{SUMMARY}"))
    assert shape(shared) == ([FIRST, SECOND], [(GIST, False)])


def test_rows_in_memory_are_read_as_a_file_is():
    rows = [
        {"topic": 7.0, "text": FIRST, "date": dt.datetime.fromisoformat("2024-03-04")},
        {"topic": np.int64(7), "text": SECOND, "date": float("nan")},
    ]
    (found,) = read(Rows(iter(rows)))
    assert [(found.id, each.date, each.time) for each in found.documents] == [
        ("7", dt.date(2024, 3, 4), None),
        ("7", None, None),
    ]


def test_every_column_or_key_that_is_not_used_is_named(write):
    notes = []
    late = {"id": "b", "documents": [{"text": FIRST, "lead": "Dam fails"}], "comment": "Check", "size": 3}
    table = "set,text,remark\n" + "".join(f"c,Text {n}.,\n" for n in range(50)) + "c,Last.,Look here"
    read(write("a.jsonl", lines({"id": "a", "documents": [{"text": FIRST}]}, late)), on_note=notes.append)
    read(write("a.csv", table), on_note=notes.append)
    assert notes == [
        "Not used (keys of a.jsonl): “comment”, “size”, “documents.lead”.",
        "Not used (column of a.csv): “remark”.",
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f'"the story, whole",it\'s gist\n{FIRST} {SECOND},{SUMMARY}'),
        ("a.jsonl", lines({"story": f"{FIRST} {SECOND}", "gist": SUMMARY})),
    ],
)
def test_the_error_prints_the_option_that_works(write, name, text):
    with pytest.raises(MappingError) as refusal:
        read(write(name, text))
    options = shlex.split(str(refusal.value).partition("add: ")[2])[1::2]
    found = read(write(name, text), mapping=parse_mapping(options, SET_ROLES))
    assert shape(*found) == ([f"{FIRST} {SECOND}"], [(GIST, True)])


def test_a_slip_in_a_mapping_is_refused(write):
    with pytest.raises(InputError, match=r"no column “headlnie”\. Did you mean “headline”"):
        read(write("a.csv", f"text,headline\n{FIRST},Dam"), mapping={"title": ["headlnie"]})
    with pytest.raises(InputError, match="no role “txet”"):
        parse_mapping(["txet=a"], SET_ROLES)


def test_many_values_on_one_line_are_read_from_one_copy_of_it(write, monkeypatch):
    texts, decode = [], json_values.DECODER.raw_decode
    monkeypatch.setattr(
        json_values.DECODER, "raw_decode", lambda text, at: texts.append(text) or decode(text, at)
    )
    values = json_values.json_values(json_values.File.at(write("a.jsonl", '{"a": 1} ' * 50 + "\n")), print)
    assert len(list(values)) == 50
    assert all(text is texts[0] for text in texts)


@pytest.mark.parametrize("name", ["a.tsv", "a.txt"])
@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_a_line_break_in_a_quoted_cell_does_not_end_a_text(write, name, place, gap):
    broken = [text.replace(" ", gap, 2) if at == place else text for at, text in enumerate(STORY)]
    found = read(write(name, "\n".join(cells(row, "\t") for row in (broken, STORY, broken))))
    assert [list(each.summaries[0].texts) for each in found] == [STORY] * 3


def test_a_stray_quotation_mark_joins_no_lines(write):
    rows = [[*GIST, '"Nobody in the house knew.'], [*GIST, 'It was ours," she said.'], GIST]
    found = read(write("a.tsv", "\n".join(map("\t".join, rows))))
    assert [list(each.summaries[0].texts) for each in found] == rows


@pytest.mark.parametrize(
    "cited",
    [
        {"@cite_1": {"mid": "7", "abstract": SECOND}, "@cite_2": {"mid": "", "abstract": ""}},
        {"cite_N": ["@cite_1", "@cite_2"], "mid": ["7", ""], "abstract": [SECOND, ""]},
    ],
)
def test_related_work_summarises_the_abstracts(write, cited):
    row = {"aid": "cs01", "mid": "3", "abstract": FIRST, "related_work": SUMMARY, "ref_abstract": cited}
    notes = []
    (found,) = read(write("a.json", json.dumps([row])), on_note=notes.append)
    assert [each.text for each in found.documents] == [FIRST, SECOND]
    assert [list(each.texts) for each in found.summaries] == [GIST]
    assert any("documents with no text" in note for note in notes)


def test_an_articles_own_time_comes_before_the_day_of_its_event(write):
    article = {"title": "Dam", "text": FIRST, "time": "2024-03-05T09:30:00", "origin": "WCEP"}
    row = {"id": 1, "date": "2024-03-04", "summary": SUMMARY, "articles": [article], "reference_urls": []}
    (found,) = read(write("a.jsonl", json.dumps(row)))
    assert (found.documents[0].date, found.documents[0].time) == (dt.date(2024, 3, 5), dt.time(9, 30))
