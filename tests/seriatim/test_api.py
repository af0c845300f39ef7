import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import seriatim
from tests.needs import program
from tests.ordering.methods.news import FLOOD, FLOOD_DOCUMENTS

SAMPLE = Path(seriatim.__file__).parents[1] / "fusion_site/sample.json"
ARTICLES = [{"id": each.id, "published": each.date, "text": each.text} for each in FLOOD_DOCUMENTS]
MARKUP = "<script>λ_&%"


def grades(better="good"):
    return pd.DataFrame(
        {
            "set": number,
            "system": system,
            "judge": judge,
            "grade": 2 + 3 * (system == better) + (number + judge) % 2,
        }
        for number in range(8)
        for system in ("good", MARKUP)
        for judge in range(3)
    )


def test_importing_is_light_and_no_call_loads_django():
    script = f"""
import sys, seriatim
assert not {{"numpy", "pydantic", "httpx"}} & set(sys.modules)
import seriatim.client.site
sets = seriatim.read({str(SAMPLE)!r})
seriatim.order(sets[0].summaries[0].texts, sets[0])
rows = {grades().to_dict("records")!r}
scores = seriatim.evaluate(sets, ["co", sorted])
for result in seriatim.fuse(sets[0]), scores, seriatim.agreement(rows, (1, 7)):
    repr(result), result._repr_html_(), result.rows
assert not {{"django", "pandas"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_documents_may_come_in_any_shape(tmp_path):
    frame = pd.DataFrame(ARTICLES).astype({"published": "datetime64[ns]"})
    frame.to_csv(tmp_path / "flood.csv", index=False)
    shapes = [
        FLOOD_DOCUMENTS,
        ARTICLES,
        frame,
        frame.set_index("id"),
        tmp_path / "flood.csv",
        seriatim.read(frame)[0],
    ]
    for documents in shapes:
        assert seriatim.order(pd.Series(FLOOD[::-1]), documents, "co") == FLOOD
    assert seriatim.order(FLOOD[::-1], [" ".join(FLOOD)], "co") == FLOOD
    assert seriatim.order([]) == []


def test_rows_read_back_as_the_same_summaries():
    sets = seriatim.read(SAMPLE)
    assert [each.summaries for each in seriatim.read(pd.DataFrame(sets.rows))] == [
        each.summaries for each in sets
    ]
    assert repr(sets).startswith(f"### {len(sets)} document sets")


def test_each_fused_sentence_names_a_source_that_has_it():
    documents = seriatim.read(SAMPLE)[0]
    texts = {each.id: " ".join(each.text.split()) for each in documents.documents}
    fused = seriatim.fuse(documents, sentences=4)
    frame = pd.DataFrame(fused)
    assert list(frame.sentence) == fused.sentences
    assert [row.sentence in texts[row.document] for row in frame.itertuples()] == [True] * 4
    assert len(seriatim.fuse(list(texts.values()), 3).rows) == 3


def test_lists_of_sentences_are_references():
    result = seriatim.evaluate([["A.", "B.", "C."], ["E.", "D."]], {MARKUP: sorted})
    assert pd.DataFrame(result)[["system", "exact", "accuracy"]].values.tolist() == [[MARKUP, 0.5, 0.6]]
    assert list(pd.DataFrame(result.texts).tau) == [1, -1]
    assert "<script>" not in result._repr_html_()


def test_a_function_becomes_a_table_in_a_two_column_paper(tmp_path):
    texts = [[f"{letter}{number}." for letter in "ABCD"] for number in range(9)]
    result = seriatim.evaluate(
        {"stories": texts, "news": SAMPLE}, {MARKUP: sorted, "Random": "ro"}, measures="all"
    )
    result.save(tmp_path / "scores.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}A\input{scores}\end{document}"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout


def test_a_frame_of_grades_gives_what_its_file_gives(tmp_path):
    grades().to_csv(tmp_path / "grades.csv", index=False)
    from_frame, from_file = (
        seriatim.agreement(each, scale=(1, 7)) for each in (grades(), tmp_path / "grades.csv")
    )
    assert from_frame.ranking == list(pd.DataFrame(from_frame).system) == ["good", MARKUP]
    assert json.loads(from_frame.json())["tables"] == json.loads(from_file.json())["tables"]
    assert seriatim.agreement(grades(), (1, 7), better="lower").ranking == [MARKUP, "good"]
    assert "<script>" not in from_frame._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: seriatim.order("One. Two."), "as a list of strings"),
        (lambda: seriatim.order(["One.", float("nan")]), "as a list of strings"),
        (lambda: seriatim.order(["One."] * 5000), "sentences in a summary"),
        (lambda: seriatim.order(FLOOD, "The text of a document."), "put them in a list"),
        (lambda: seriatim.order(FLOOD, method="best"), "no method 'best'"),
        (lambda: seriatim.read("nowhere.jsonl"), "nowhere.jsonl"),
        (lambda: seriatim.read(7), "not int"),
        (lambda: seriatim.read([]), "nothing to read"),
        (lambda: seriatim.fuse(SAMPLE), "one at a time"),
        (lambda: seriatim.fuse(["Too short."]), "whole statements"),
        (lambda: seriatim.evaluate(SAMPLE), "no system to evaluate"),
        (lambda: seriatim.evaluate(SAMPLE, [7]), "not int"),
        (lambda: seriatim.agreement(grades().rename(columns={"system": "x"}), (1, 7)), "mapping="),
        (lambda: seriatim.agreement(grades()), r"run from 2 to 6.* scale=\(lowest"),
        (lambda: seriatim.agreement(grades().rename(columns={"grade": "fluency"})), r"scale=\(lowest"),
        (lambda: seriatim.agreement(grades(), (7, 1)), r"scale=\(lowest"),
        (lambda: seriatim.agreement(grades(), (1, 7), better="up"), "“higher” or “lower”"),
    ],
)
def test_mistakes_are_explained(call, message):
    with pytest.raises(seriatim.InputError, match=message) as raised:
        call()
    assert "--" not in str(raised.value)
