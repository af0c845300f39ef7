import datetime as dt
import io
import json
from dataclasses import replace
from functools import partial

import pytest
from django.core.management import CommandError, call_command

from ordering import fusion
from ordering.corpus import Document, DocumentSet
from ordering.formats import read_sets
from ordering.formats.sets.jsonl import dump_set
from ordering.fusion.candidates import candidates
from tests.needs import real_data

fuse = partial(fusion.fuse, sentences="all")

BURST = "The river burst its banks at Eastmere on Monday and flooded the old town."
RESCUE = "Rescue boats carried two hundred people from the flooded town to a school."
REPAIR = "Engineers began to repair the river wall at Eastmere as the flood went down."
FLOOD = DocumentSet(
    "flood",
    (
        Document(
            "second",
            f"{REPAIR} The river burst its banks at Eastmere on Monday, and flooded the old town.",
            date=dt.date(2024, 3, 5),
        ),
        Document("stray", "A bakery in another county has won a prize for its rye loaves."),
        Document("first", f"By Staff\n\nEASTMERE (Wire) -- {BURST} {RESCUE}", date=dt.date(2024, 3, 4)),
    ),
)


@pytest.mark.parametrize(
    "dateline",
    [
        "EASTMERE _ ",
        "EASTMERE, Kent (Wire) -- ",
        "Eastmere, March 4 (Wire) - ",
        "ST. MARY'S BAY—",
        "(Wire) _",
    ],
)
def test_a_dateline_is_cut_off(dateline):
    assert list(candidates([dateline + BURST], "en")) == [(0, BURST)]


@pytest.mark.parametrize(
    ("dateline", "text", "language"),
    [
        ("Kiel (Agentur) - ", "Der Fluss trat am Montag über die Ufer der Altstadt.", "de"),
        ("Lugo, 4 mar (Agencia).- ", "El río se desbordó el lunes e inundó el casco antiguo.", "es"),
        ("某通讯社东湖3月4日电 ", "河水星期一冲破堤岸，淹没了整个老城区和附近的农田。", "zh"),
    ],
)
def test_so_is_one_in_another_language(dateline, text, language):
    assert list(candidates([dateline + text], language)) == [(0, text)]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The boats -- Heron, Tern and Swift -- carried two hundred people to safety.", "en"),
        ('The mayor called the night "the worst that we have known" on Tuesday.', "en"),
        ("The farmers' union asked the council for help with drowned cattle.", "en"),
        ("Der Fluss trat am Montag über die Ufer und überflutete die Altstadt.", "de"),
        ("河水星期一冲破堤岸，淹没了整个老城区和附近的农田。", "zh"),
        ("فاض النهر يوم الاثنين وغمر البلدة القديمة والحقول القريبة منها.", "ar"),
        ("सोमवार को नदी का पानी पुराने शहर और खेतों में भर गया।", "hi"),
    ],
)
def test_a_whole_statement_is_kept_as_it_is(text, language):
    assert list(candidates([text], language)) == [(0, text)]


@pytest.mark.parametrize(
    "text",
    [
        "The river rose.",
        f"{'The river rose and ' * 15}fell.",
        "Will the river wall at Eastmere hold for another winter?",
        "River wall at Eastmere gives way after a week of rain",
        "By Our Own Correspondent In Eastmere And The Weather Desk.",
        "Two boats in the main street of the old town, to be precise.",
        "and flooded the old town before anyone could raise the alarm.",
        "He told the council that the wall would hold for another winter.",
        "On Tuesday she told the council that the wall would hold.",
        "The council, however, thought that the wall would hold this winter.",
        'The mayor said: "The wall will hold for another winter at least.',
        "The mayor said: 'The wall will hold for another winter at least.",
        '"The wall will hold for another winter at least," the mayor said.',
        "Last night we thought that the wall would hold for another winter.",
        "Reporters in Eastmere and in the capital contributed to this report.",
        "4, 2024: The river wall at Eastmere gives way after a week of rain.",
        "Readers can find more about the flood at www.example.org today.",
        "March 4, 2024 -- FLOOD-PHOTO, 3-4 -- A boat passes the church in Eastmere.",
    ],
)
def test_what_cannot_stand_alone_is_left_out(text):
    assert list(candidates([text], "en")) == []


def test_the_middle_of_a_quotation_is_left_out():
    sentences = ['The mayor said: "It was bad.', RESCUE, 'It is over."', REPAIR]
    assert list(candidates(sentences, "en")) == [(3, REPAIR)]


def test_fusion_gives_the_story_once_and_in_order():
    fused = fuse(FLOOD, method="co")
    assert [(each.text, each.document) for each in fused.sentences] == [
        (BURST, "first"),
        (RESCUE, "first"),
        (REPAIR, "second"),
    ]
    assert not fused.reference


def test_fusion_ignores_the_order_of_documents_and_keeps_to_its_limit():
    fused = fuse(FLOOD, sentences=2)
    assert len(fused.sentences) == 2
    assert fuse(replace(FLOOD, documents=FLOOD.documents[::-1]), sentences=2) == fused


@pytest.mark.parametrize(
    ("path", "language"), [("corpora/duc2003.jsonl", "en"), ("raw/multiling2011-greek", "el")]
)
def test_real_sentences_are_traceable(path, language):
    document_set = next(read_sets([real_data(path)], language=language))
    texts = {document.id: " ".join(document.text.split()) for document in document_set.documents}
    fused = fuse(document_set, language=language, method="co")
    assert len(set(fused.texts)) == len(fused.texts) > 10
    assert all(sentence.text in texts[sentence.document] for sentence in fused.sentences)
    assert not any("(AP)" in text for text in fused.texts)


def run_fuse(tmp_path, lines, *arguments):
    (tmp_path / "sets.jsonl").write_text(lines)
    output, errors = io.StringIO(), io.StringIO()
    call_command("fuse", str(tmp_path / "sets.jsonl"), *arguments, stdout=output, stderr=errors)
    return output.getvalue(), errors.getvalue()


def test_the_command_adds_a_summary_once(tmp_path):
    once, _ = run_fuse(tmp_path, dump_set(FLOOD))
    assert run_fuse(tmp_path, once)[0] == once
    shorter, _ = run_fuse(tmp_path, once, "--sentences", "1")
    assert [summary["id"] for summary in json.loads(shorter)["summaries"]] == ["fused", "fused-2"]


def test_the_command_writes_text_with_sources_and_names_what_it_left(tmp_path):
    bare = dump_set(DocumentSet("bare", (Document("a", "Too short."),)))
    text, errors = run_fuse(tmp_path, f"{dump_set(FLOOD)}\n{bare}", "--text")
    assert BURST.replace("Monday", "Monday [4 March 2024]") + " [1]" in text
    assert "[1] first, 2024-03-04" in text.splitlines()
    assert "Nothing was fused for bare" in errors
    with pytest.raises(CommandError, match="Nothing was fused"):
        run_fuse(tmp_path, bare)
    with pytest.raises(CommandError, match="from 1 to 200"):
        run_fuse(tmp_path, bare, "--sentences", "0")
