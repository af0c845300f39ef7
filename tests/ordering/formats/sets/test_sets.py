import datetime as dt
import json
import zipfile
from dataclasses import replace

import pytest
import xlsxwriter

from ordering.corpus import Document, DocumentSet, InputError, Sentence, Summary
from ordering.formats import read_sets
from ordering.formats.documents.summary_text import summary_sentences
from ordering.formats.inputs import decoding, json_values, limits
from ordering.formats.inputs.problems import LimitError
from ordering.formats.sets.jsonl import dump_set

DOCUMENT = Document("a", "The café, “Chez Zoë”, shut.", "Flood", dt.date(2024, 3, 14))
SUMMARY = Summary("A", (Sentence("It rained.", "a"), Sentence("-5 degrees came next.")), reference=True)
FLOOD = DocumentSet("flood", (DOCUMENT,), (SUMMARY,))
TABLE = """Our articles

 Set ID ;Document;Date;Title;Text;Summary;Position;Reference
flood;;;;-5 degrees came next.;A;2;TRUE
;;;;;;;
flood;a;14/03/2024;Flood;The café, “Chez Zoë”, shut.;;;
flood;a;;;It rained.;A;1;TRUE
"""


def read(*paths, **options):
    return list(read_sets(paths, **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("name", "text"), [("a.jsonl", dump_set(FLOOD) + "\n"), ("a.csv", TABLE)])
def test_files_as_people_save_them(write, name, text, encoding):
    assert read(write(name, text.replace("\n", "\r\n").encode(encoding))) == [FLOOD]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Chávez won.", "cp1252"),
        ("He left ½ way.", "cp1252"),
        ("τ≥α", "utf-8"),
        ("ÀÉÎ", "utf-8"),
        ("Река затопила луг, и жители ушли.", "cp1251"),
        ("It rained.", "utf-16-le"),
    ],
)
def test_a_few_letters_are_enough_to_tell_the_encoding(write, text, encoding):
    (found,) = read(write("a.csv", f'set,text\ns,"{text}"\n'.encode(encoding)))
    assert found.documents[0].text == text


def test_a_stray_nul_does_not_hide_that_a_file_is_utf_8(write):
    (found,) = read(write("a.csv", "set,text\ns,The café shut.\0\n".encode()))
    assert found.documents[0].text == "The café shut."


def test_a_folder_of_articles_belongs_with_the_summary_beside_it(write, tmp_path):
    write("news/flood/articles/a.txt", "It rained.")
    write("news/flood/summary.txt", "It rained.\nIt stopped.")
    assert [(each.id, len(each.documents), len(each.summaries)) for each in read(tmp_path / "news")] == [
        ("flood", 1, 1)
    ]


def test_a_date_line_with_a_time_is_never_taken_for_text(write):
    (found,) = read(write("a.txt", "Flood\n25/03/24 09:30\nIt rained."), date_order="dmy")
    assert f"{found.documents[0].date} {found.documents[0].time}" == "2024-03-25 09:30:00"


def test_the_language_picks_the_code_page(write):
    (found,) = read(write("a.txt", "Rzeka zalała łąkę.".encode("cp1250")), language="pl")
    assert found.documents[0].text == "Rzeka zalała łąkę."


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_large_json_array_is_read_in_pieces(write, monkeypatch, encoding):
    monkeypatch.setattr(json_values, "CHUNK_CHARACTERS", 50)
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 128)
    sets = [replace(FLOOD, id=str(number)) for number in range(5)]
    text = json.dumps([json.loads(dump_set(each)) for each in sets], indent=1, ensure_ascii=False)
    assert read(write("a.json", text.encode(encoding))) == sets


def test_a_workbook_with_a_sheet_of_documents_and_one_of_sentences(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        documents, sentences = book.add_worksheet(), book.add_worksheet()
        documents.write_row(1, 1, ["set", "id", "published", "title", "text"])
        documents.write_row(2, 1, ["flood", "a", DOCUMENT.date, "Flood", DOCUMENT.text])
        sentences.write_row(0, 0, ["set", "summary", "sentence", "document", "reference"])
        for row, sentence in enumerate(SUMMARY.sentences, 1):
            sentences.write_row(row, 0, ["flood", "A", sentence.text, sentence.document, True])
    assert read(tmp_path / "a.xlsx") == [FLOOD]


def test_a_zip_of_text_files_with_a_table_of_summaries(tmp_path, write):
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.writestr("news/flood/a.txt", f"Flood\nMarch 14, 2024\n\n{DOCUMENT.text}")
        archive.writestr("news/fire/2024-04-05_mill.txt", "The mill burned.")
        for clutter in (
            "__MACOSX/news/flood/._a.txt",
            "news/.DS_Store",
            "news/README.md",
            "news/fire/b.txt~",
        ):
            archive.writestr(clutter, "Not news.")
    rows = "set,summary,sentence,document,reference\nflood,A,It rained.,a,yes\nflood,A,-5 degrees came next."
    fire, flood = read(tmp_path / "news.zip", write("summaries.csv", rows))
    assert flood == FLOOD
    assert fire.documents == (Document("2024-04-05_mill", "The mill burned.", date=dt.date(2024, 4, 5)),)


@pytest.mark.parametrize(
    "text",
    [
        "Dr. Lee came to the\ntown. It rained all\nday. He left.",
        "Dr. Lee came to the town. It rained all day. He left.",
        "Dr. Lee came to the town.\nIt rained all day.\n\nHe left.\n",
    ],
)
def test_a_summary_in_lines_or_as_running_text(text):
    texts = [sentence.text for sentence in summary_sentences(text, "en")]
    assert texts == ["Dr. Lee came to the town.", "It rained all day.", "He left."]


def test_every_problem_is_reported_with_its_line(write):
    lines = [dump_set(FLOOD), "{broken", dump_set(FLOOD), dump_set(replace(FLOOD, id="x" * 201)), "7"]
    problems = []
    assert read(write("a.jsonl", "\n".join(lines)), on_problem=problems.append) == [FLOOD]
    assert [str(each).partition(":")[0] for each in problems] == [f"a.jsonl, line {n}" for n in (2, 3, 4, 5)]


def test_a_caller_that_gives_up_is_not_told_again(write):
    problems = []

    def give_up(problem):
        problems.append(problem)
        raise InputError("Enough.")

    with pytest.raises(InputError, match="Enough"):
        read(write("a.jsonl", "{broken}\n{broken}"), on_problem=give_up)
    assert len(problems) == 1


def test_an_unclosed_quote_does_not_swallow_the_rows_below(write):
    with pytest.raises(InputError, match=r"a.csv, line 2: .*quote"):
        read(write("a.csv", 'set,text\nflood,"It rained.\nfire,It burned.\n'))


def test_unstorable_characters_do_not_come_out(write):
    (found,) = read(write("a.jsonl", r'{"id": "s", "documents": ["a\u0000b\ud800"]}'))
    assert found.documents[0].text == "ab\ufffd"


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "FILES", "FOLDER_DEPTH", "ARCHIVE_DEPTH"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("flood/a.txt", "It rained.")
    with pytest.raises(LimitError, match="The limit is"):
        read(tmp_path / "a.zip")


def test_an_archive_cannot_point_outside_itself(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../a.txt", "It rained.")
    with pytest.raises(InputError, match="outside its archive"):
        read(tmp_path / "a.zip")


def test_a_tsv_without_quoting_keeps_its_quotes(write):
    (found,) = read(write("a.tsv", 'set\ttext\nflood\t"Run," he said.\n'))
    assert found.documents[0].text == '"Run," he said.'


def test_an_id_typed_in_two_ways_does_not_split_a_set(write):
    assert len(read(write("a.csv", "set,text\ncaf\u00e9,One.\ncafe\u0301,Two."))) == 1
    with pytest.raises(InputError, match="line 3: set “Flood” is written “flood”"):
        read(write("a.csv", "set,text\nflood,One.\nFlood,Two."))


def test_a_stray_cell_far_out_is_refused_before_the_sheet_is_loaded(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("ZZ50000", "stray")
    with pytest.raises(InputError, match="cells in a sheet"):
        read(tmp_path / "a.xlsx")
