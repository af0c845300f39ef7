import pandas as pd
import pytest
from django.core.management import CommandError

from grading.models import Study
from tests.grading.work.acting import exported
from tests.laws.generated import Desk
from tests.needs import real_data

HEADER = ["system", "doc", "doc_id", "seg_id", "rater", "source", "target", "category", "severity"]
ROWS = [
    ["one", "d1", "1", "1", "r1", '"Go', '"Geh <v>😀 jetzt</v> los', "Style/Awkward", "Major"],
    ["one", "d1", "1", "1", "r1", '"Go', '"Geh 😀 jetzt los<v>', "Fluency/Punctuation", "Minor"],
    ["one", "d1", "2", "2", "r1", 'now."', 'sofort."', "No-error", "no-error"],
    ["two", "d1", "1", "1", "r1", '"<v>Go</v>', '"', "Accuracy/Omission", "Minor"],
    ["two", "d1", "2", "2", "r1", 'now."', "<v>xyz</v>", "Non-translation!", "Major"],
    ["two", "d1", "2", "2", "r2", 'now."', "<v>xyz", "Style/Awkward", "Neutral"],
]
SCORES = {"one": (5.1 + 0) / 2, "two": (1 + 25 / 2) / 2}


@pytest.fixture
def desk(tmp_path, owner):
    return Desk(tmp_path)


def as_published(desk, rows=ROWS, ending="\n", encoding="utf-8"):
    text = "".join("\t".join(row) + ending for row in [HEADER, *rows])
    (path := desk.path(".tsv")).write_bytes(text.encode(encoding))
    return path


def scores(report):
    return {row["system"]: row["errors"]["value"] for row in report["tables"]["means"]}


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_the_published_weights_apply_and_quotation_marks_are_text(desk, ending, encoding):
    report = desk.agreement(as_published(desk, ROWS, ending, encoding))
    assert scores(report) == pytest.approx(SCORES)
    assert (
        "MQM errors: 1 set, 2 systems and 2 judges, with 6 rows used and none left out" in report["reading"]
    )


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl"])
def test_a_file_that_was_saved_again_reads_the_same(desk, suffix):
    frame, path = pd.DataFrame(ROWS, columns=HEADER), desk.path(suffix)
    if suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_csv(path, index=False, sep="," if suffix == ".csv" else "\t")
    assert desk.agreement(path)["tables"] == desk.agreement(as_published(desk))["tables"]


def test_an_import_keeps_the_texts_and_their_marks(desk):
    desk.bring("Talks", "grades", as_published(desk), "--set", "seg_id")
    study = Study.objects.get()
    report = desk.report(study)
    assert scores(report) == pytest.approx(SCORES)
    assert report["warnings"][0].startswith("Segments serve as the sets")
    assert report["warnings"][0] in report["methods"]
    marks = sorted((row["marked"], row["start"]) for row in exported(study, "marks") if row["end"])
    assert marks == [("xyz", 0), ("xyz", 0), ("😀 jetzt", 5)]


def test_a_severity_with_no_published_weight_must_be_given_one(desk):
    path = as_published(desk, [*ROWS, [*ROWS[0][:-1], "Critical"]])
    with pytest.raises(CommandError, match=r"line 8.*levels=critical=10"):
        desk.agreement(path)
    assert scores(desk.agreement(path, "--map", "levels=critical=10"))["one"] == pytest.approx(
        SCORES["one"] + 5
    )


@pytest.mark.parametrize(
    "option", ["--better=higher", "--scale=1-5", "--ranks", "--judge=doc", "--map=levels=a,b"]
)
def test_an_option_that_cannot_apply_is_refused(desk, option):
    with pytest.raises(CommandError, match=r"MQM file|on no scale"):
        desk.agreement(as_published(desk), option)


def test_the_ted_talks_get_their_published_scores(desk):
    report = desk.agreement(real_data("ratings/mqm-ted-ende.tsv"))
    published = {"ref": 0.91, "Facebook-AI": 1.06, "Online-W": 1.12, "Nemo": 2.14}
    assert {name: round(scores(report)[name], 2) for name in published} == published
    assert report["findings"][0]["claim"].startswith("There is too little data")


def test_a_line_of_spaces_is_no_row_and_a_name_in_two_spellings_is_refused(desk):
    assert scores(desk.agreement(as_published(desk, [ROWS[0], ["  "], *ROWS[1:]]))) == pytest.approx(SCORES)
    with pytest.raises(CommandError, match="ONE"):
        desk.agreement(as_published(desk, [*ROWS, ["ONE", *ROWS[0][1:]]]))
