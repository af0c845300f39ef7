"""Whatever the bytes, a reader gives values that can be stored, or an InputError that names the file."""

import io
import tarfile
import zipfile

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ordering.corpus import InputError, Sentence, Summary
from ordering.formats import read_sets
from ordering.formats.documents.pasted import read_pasted
from ordering.formats.systems.orderings import read_orderings
from tests.grade_tables import read_grade_table

TEXT = b"Dam opens\nMarch 14, 2024 09:30\n\nIt rained.\n---\nDate: 14/03/2024\nIt stopped."
SET = b'{"id": "s", "documents": [{"published": "2024-03-14", "text": "a"}], "sentences": ["a"]}'
SUMMARIES = {"s": [Summary("A", (Sentence("a"), Sentence("b")))]}


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("s/a.txt"), TEXT)
    return buffer.getvalue()


def tarred():
    member = tarfile.TarInfo("s/a.txt")
    member.size = len(TEXT)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        archive.addfile(member, io.BytesIO(TEXT))
    return buffer.getvalue()


def workbook():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        book.add_worksheet().write_column(0, 0, ["text", "It rained."])
    return buffer.getvalue()


def sets(path):
    return read_sets([path])


def grades(path):
    return read_grade_table(path, {"grade": ["Bad"]}).rows


def pasted(path):
    return [read_pasted("s", text := path.read_text(errors="surrogateescape"), text)]


SAMPLES = {
    "f.jsonl": (sets, SET),
    "f.json": (sets, b"[\n" + SET + b"\n]"),
    "f.csv": (sets, b'set,date,text,summary,position\ns,3/14/2024,"a, b",,\ns,,a,A,1\n'),
    "f.xlsx": (sets, workbook()),
    "f.txt": (sets, TEXT),
    "f.zip": (sets, zipped()),
    "f.tar.bz2": (sets, tarred()),
    "f.sgml": (sets, b"<DOC><DOCNO>FT1</DOCNO><DATE>920102</DATE><TEXT>a &amp; b&#233;</TEXT></DOC>"),
    "D01.M.100.A.B": (sets, b'<s docid="a">It rained.</s>\n<s docid="b">It stopped.</s>'),
    "pasted": (pasted, TEXT),
    "o.jsonl": (
        lambda path: read_orderings(path, SUMMARIES.get),
        b'{"set": "s", "order": [1, 0], "shuffle": 1}',
    ),
    "o.csv": (lambda path: read_orderings(path, SUMMARIES.get), b"set,position,sentence\ns,1,b\ns,2,a"),
    "g.csv": (grades, b"set,system,judge,grade\ns,x,j,1\ns,y,j,Bad"),
    "w.csv": (grades, b"Finished,ResponseId,d1_x,d1_y\n1,a,4,2\n0,b,1,"),
    "g.json": (grades, b'[{"data": {"item": "i"}, "by": [{"judge": 1, "grade": [2]}, {"judge": 2}]}]'),
    "r.tsv": (sets, b'Ida came.\t"Go," she said.\nIt rained.\tIt stopped.'),
    "m.csv": (sets, b"""document,summary,date\n"['It rained hard.', 'b ||||| c']",It rained.,2024-03-04"""),
    "p.jsonl": (sets, b'{"shuf_sents": ["a", "b"], "orig_sents": ["1", "0"], "document": [["c"]], "x": 1.5}'),
    "n.txt": (sets, b"1 of 1 DOCUMENTS\n\nPost\n\nMay 2, 2024\n\nRain\n\n9 words\n\nIt rained.\n\nURL: x"),
    "t.txt": (sets, b"2024-05-02 10:00 ET\nIt rained.\n---\n2024-05-03\nIt stopped."),
    "h.html": (sets, b"<html><article><h1>Rain</h1><p>It rained all day.</p></article></html>"),
}
PIECES = st.binary(max_size=4) | st.sampled_from(
    [*b'" \\u0000 \\ud800 [ { , < &#0; null 1e999 9999'.split(), b"\n"]
)
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 4, 10_000]), PIECES), min_size=1, max_size=3
)


@pytest.mark.parametrize("name", SAMPLES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(edits=EDITS)
def test_damaged_input(write, name, edits):
    read, content = SAMPLES[name]
    for place, removed, inserted in edits:
        start = int(place * len(content))
        content = content[:start] + inserted + content[start + removed :]
    try:
        values = repr(list(read(write(name, content))))
    except InputError as error:
        message = str(error)
    else:
        assert r"\x00" not in values
        assert r"'\ud800" not in values
        return
    assert message.startswith((name, "The pasted text", "The summary"))
    assert b"\0" not in message.encode()
