import csv
import json

import pytest
from django.core.management import CommandError
from python_calamine import CalamineWorkbook

from tests.ordering.methods.news import FLOOD, flood_sets, other_floods


def test_several_corpora_are_scored_apart_even_with_the_same_ids(seriatim, sets_file, write):
    stories = write("stories.tsv", ["\t".join(FLOOD), "\t".join(FLOOD[:3])])
    paths = [
        sets_file(flood_sets(3), "right.jsonl"),
        sets_file(flood_sets(3, FLOOD[::-1]), "back.jsonl"),
        stories,
    ]
    content = json.loads(seriatim("evaluate", *paths, "--method=co", "--json").out)
    taus = {name: each["systems"]["co"]["tau"]["value"] for name, each in content["corpora"].items()}
    assert taus == {"right": 1, "back": -1, "stories": None}
    assert (content["sets"], content["summaries"], content["systems"]["co"]["tau"]["value"]) == (5, 8, 0)


def test_the_parts_of_one_corpus_are_still_read_together(seriatim, sets_file, write):
    rows = [f's0,B,true,"{sentence}"' for sentence in FLOOD[:3]]
    more = write("more.csv", ["set,summary,reference,sentence", *rows])
    content = json.loads(seriatim("evaluate", sets_file(flood_sets(2)), more, "--method=co", "--json").out)
    assert "corpora" not in content
    assert content["systems"]["co"]["ordered"] == 3


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_results_go_to_files_with_their_signature(seriatim, sets_file, tmp_path):
    command = ["evaluate", sets_file(flood_sets(6)), "--method=ro,co", "--measure=PMR,tau"]
    signature = json.loads(seriatim(*command, "--json").out)["signature"]
    for name in ("a.tex", "a.csv", "a.xlsx"):
        seriatim(*command, "--output", tmp_path / name)
    latex = (tmp_path / "a.tex").read_text()
    assert f"% Signature: {signature}\n" in latex
    assert "Differences in PMR" in latex
    assert r"\label{tab:a-scores}" in latex
    _, co = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (co["system"], float(co["rouge_s"]), co["signature"]) == ("co", 1, signature)
    workbook = CalamineWorkbook.from_path(tmp_path / "a.xlsx")
    assert workbook.sheet_names[1:] == ["scores", "differences", "texts"]
    texts = json.loads(seriatim(*command, "--table=texts", "--json").out)
    assert len(texts) == len(workbook.get_sheet_by_name("texts").to_python()) - 1 == 12


def test_a_training_parameter_acts_with_a_split(seriatim, sets_file):
    backwards = sets_file(other_floods(1, FLOOD[:0:-1]), "train.jsonl")
    command = ["evaluate", sets_file(flood_sets(1)), "--method=svm", "--parameter=kernel=rbf", "--json"]
    assert json.loads(seriatim(*command, "--train", backwards).out)["systems"]["svm"]["tau"]["value"] < 0
    with pytest.raises(CommandError, match="acts only in `train`"):
        seriatim(*command)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--output=scores.pdf"], "must end in one of"),
        (["--output=no/such/folder.csv"], "Cannot write"),
        (["--measure=bleu"], "no measure 'bleu'"),
        (["--test-share=20"], "between 0 and 1"),
        (["--test-share=0.5", "--weights=w.json"], "take no --weights"),
    ],
)
def test_mistakes_are_explained(seriatim, sets_file, arguments, message):
    with pytest.raises(CommandError, match=message):
        seriatim("evaluate", sets_file(flood_sets(2)), "--method=co", *arguments)
