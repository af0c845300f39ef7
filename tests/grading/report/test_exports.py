import io
import json
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from python_calamine import CalamineWorkbook

from grading.models import Answer
from grading.people.participants import set_excluded
from grading.questions.ready import COMPARISON
from grading.report import files
from grading.report.assemble import assemble_report
from grading.report.load.raw import raw_sheets
from grading.report.load.study import study_data
from grading.report.writers.spreadsheet import report_workbook
from grading.work.simulation import simulate
from ordering.formats.systems.orderings import read_orderings
from ordering.models import DocumentSet, Summary, System
from ordering.output.latex import escaped
from ordering.output.workbook import Sheet
from tests.factories import make_participant, make_study
from tests.grading.report.reading import agreement, csv_rows, download, report_of
from tests.needs import program

FORMULA = '=HYPERLINK("x") <b>&'
TEX = r"[\input{x}] 100% a_b #1 ~^$ Жук 漢"
MARKUP = "<r>rich & broken</r>"
COMMENT = '\'+1, "quoted"\nsecond line é'


@pytest.fixture
def awkward(answered):
    System.objects.filter(name="alpha").update(name=FORMULA)
    System.objects.filter(name="beta").update(name=TEX)
    DocumentSet.objects.filter(key="set0").update(key="-2+3")
    answered.participants.update(label="A private note")
    answered.participants.filter(pseudonym="P001").update(worker_id="worker-77", kind="simulated")
    first = Answer.objects.filter(task__kind="grade").earliest("id")
    Answer.objects.filter(id=first.id).update(comment=MARKUP)
    Answer.objects.create(
        task=first.task, revision=1, values={"grade": 2, "q1": 3, "q4": 4, "q5": 5}, comment=COMMENT, ms=1234
    )
    return answered


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_the_zip_has_everything_and_text_stays_text(owner_client, awkward):
    archive = zipfile.ZipFile(io.BytesIO(download(owner_client, awkward, "files/report.zip")))
    contents = {name: archive.read(name) for name in archive.namelist()}
    readme = contents["README.txt"].decode()
    for name, content in contents.items():
        assert b"private note" not in content
        assert b"worker-77" not in content
        if name.endswith(".csv"):
            rows = csv_rows(content)
            assert not any(cell.startswith(("=", "-2+")) for row in rows for cell in row.values())
            assert name in readme
        elif name.endswith(".svg"):
            assert ElementTree.fromstring(content).find("{*}text") is not None
            assert contents[name.replace(".svg", ".pdf")].startswith(b"%PDF")
    page = contents["report.html"].decode()
    assert "&lt;b&gt;&amp;" in page
    assert not any(mark in page for mark in ("<b>", "<script", "<link", "src=", 'href="/'))

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(contents["report.xlsx"]))
    alone = CalamineWorkbook.from_filelike(io.BytesIO(download(owner_client, awkward, "files/report.xlsx")))
    assert alone.sheet_names == workbook.sheet_names
    means = {row[0]: row[1] for row in workbook.get_sheet_by_name("means").to_python()[1:]}
    expected = json.loads(contents["report.json"])["tables"]["means"]
    assert means == {row["system"]: row["grade"]["value"] for row in expected}
    markup, comment = workbook.get_sheet_by_name("comments").to_python()[1:]
    assert MARKUP in markup
    assert COMMENT in comment


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("text", ["a" * 40_000, "<r>" + "😀" * 20_000], ids=["plain", "wide"])
def test_a_text_too_long_for_a_cell_says_that_it_was_cut(answered, tmp_path, text):
    report = assemble_report(study_data(answered))
    with (tmp_path / "a.xlsx").open("wb") as file:
        report_workbook(report, [Sheet("long", "", {"text": ""}, [[text]])], file)
    [_, [cell]] = CalamineWorkbook.from_path(tmp_path / "a.xlsx").get_sheet_by_name("long").to_python()
    assert cell.startswith(text[:16_000])
    assert cell.endswith("The CSV file has it all.]")


def test_latex_compiles_whatever_the_names(awkward, tmp_path):
    call_command("report", "Pilot", "--output", tmp_path / "report.tex", stderr=io.StringIO())
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "report.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    assert r"\toprule" in (tmp_path / "report.tex").read_text()
    assert escaped(r"\input{x} a--b") == r"\textbackslash{}input\{x\} a-{}-b"


def test_raw_answers_hold_every_revision_and_shuffle(owner_client, awkward):
    records = json.loads(download(owner_client, awkward, "raw/answers.json"))
    stored = [
        (
            each.revision,
            each.task.shown or each.task.item.order,
            each.order,
            each.values.get("grade"),
            each.ms,
            each.comment,
        )
        for each in Answer.objects.order_by("id")
    ]
    keys = ("revision", "shown", "order", "grade", "ms", "comment")
    assert [tuple(record[key] for key in keys) for record in records] == list(stored)
    assert (records[0]["status"], records[-1]["status"], records[-1]["simulated"]) == (
        "superseded",
        "counted",
        True,
    )
    rows = csv_rows(download(owner_client, awkward, "raw/answers.csv"))
    assert len(rows) == len(records)
    assert (rows[-1]["comment"], json.loads(rows[-1]["shown"])) == (f"'{COMMENT}", records[-1]["shown"])


def test_only_the_key_says_who_is_who(owner_client, awkward):
    row = csv_rows(download(owner_client, awkward, "identities.csv"))[0]
    assert row == {"pseudonym": "P001", "note": "A private note", "worker_id": "worker-77"}


@pytest.mark.parametrize("name", ["grades.csv", "answers.csv"])
def test_agreement_on_a_studys_own_export_gives_the_same_numbers(owner_client, awkward, tmp_path, name):
    twin = System.objects.create(collection=awkward.collection, name="twin")
    for credit in System.objects.get(name="gamma").credits.all():
        twin.credits.create(item=credit.item)
    graded = Answer.objects.filter(task__kind="grade", task__repeat=False).latest("id").task
    repeat = graded.assignment.tasks.create(kind="grade", position=99, item=graded.item, repeat=True)
    repeat.answers.create(values={"grade": 4, "q1": 1, "q4": 1, "q5": 1})
    set_excluded(awkward.participants.get(pseudonym="P002"), True)
    (tmp_path / name).write_bytes(download(owner_client, awkward, f"raw/{name}"))
    exported, original = agreement(tmp_path / name), report_of(awkward)
    assert exported["agreement"] == original["agreement"]
    assert exported["simulated"]
    assert "from excluded judges" in exported["reading"]
    assert "P002, who is marked as excluded" in str(exported["warnings"])
    # A table alone has its levels' values, but not their names.
    original["tables"]["means"] = [
        {key: cell for key, cell in row.items() if key != "acceptable_or_better"}
        for row in original["tables"]["means"]
    ]
    for table in ("means", "distribution", "comparisons", "judges", "judge_pairs"):
        assert exported["tables"][table] == original["tables"][table]
    for table in ("agreement", "repeats"):
        for ours, theirs in zip(exported["tables"][table], original["tables"][table], strict=True):
            assert ours | {"question": ""} == theirs | {"question": ""}
    assert exported["tables"]["comparisons_with_excluded"] == original["tables"]["comparisons_with_excluded"]


def test_exported_references_read_back(owner_client, awkward, tmp_path):
    (tmp_path / "references.csv").write_bytes(download(owner_client, awkward, "raw/references.csv"))

    def summaries_of(key):
        return [summary.to_corpus() for summary in Summary.objects.filter(document_set__key=key)]

    read = [list(ordering.order) for ordering in read_orderings(tmp_path / "references.csv", summaries_of)]
    assert read == [answer.order for answer in Answer.objects.filter(task__kind="order").order_by("id")]


def test_the_command_prints_what_the_page_downloads(owner_client, answered, tmp_path):
    printed = io.StringIO()
    call_command("report", "Pilot", "--json", stdout=printed)
    assert printed.getvalue().encode() == download(owner_client, answered, "files/report.json")
    with pytest.raises(CommandError, match=r"must end in one of: \.zip"):
        call_command("report", "Pilot", "--output", tmp_path / "report.docx")
    with pytest.raises(CommandError, match="Cannot write"):
        call_command("report", "Pilot", "--output", tmp_path / "absent" / "report.html")


@pytest.mark.parametrize("name", ["grades.csv", "answers.csv"])
def test_a_model_stays_apart_from_people_in_an_export(owner_client, answered, tmp_path, name):
    answered.participants.filter(pseudonym="P001").update(kind="model")
    (tmp_path / name).write_bytes(download(owner_client, answered, f"raw/{name}"))
    exported, original = agreement(tmp_path / name), report_of(answered)
    assert exported["counts"]["judges"] == original["counts"]["judges"] == 2
    assert exported["agreement"] == original["agreement"]
    assert exported["tables"]["tracking_automatic"] == original["tables"]["tracking_automatic"]


@pytest.mark.parametrize("task", ["rank", "pair"])
def test_a_study_of_comparisons_has_its_whole_zip(owner_client, collection, tmp_path, task):
    questions = [COMPARISON.as_json()]
    study = make_study(collection, sets=6, systems=("alpha", "beta", "gamma"), task=task, questions=questions)
    for _ in range(3):
        simulate(make_participant(study))
    archive = zipfile.ZipFile(io.BytesIO(download(owner_client, study, "files/report.zip")))
    report, rows = json.loads(archive.read("report.json")), csv_rows(archive.read(f"raw/{task}s.csv"))
    assert sorted(report["ranking"]) == ["alpha", "beta", "gamma"]
    assert f'task = "{task}"' in archive.read("protocol/study.toml").decode()
    assert f"## {task.title()} instructions" in archive.read("protocol/protocol.md").decode()
    if task == "pair":
        assert len(rows) == report["counts"]["choices"]
    else:
        exported = agreement(archive.extract("raw/ranks.csv", tmp_path), "--ranks")
        assert exported["tables"]["means"] == report["tables"]["means"]
        assert exported["agreement"] == report["agreement"]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_the_zips_workbook_points_to_long_tables_and_the_workbook_alone_has_them(
    answered, owner_client, monkeypatch
):
    monkeypatch.setattr(files, "MOST_ROWS_COPIED", 10)
    archive = zipfile.ZipFile(io.BytesIO(download(owner_client, answered, "files/report.zip")))
    inside, alone = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        for content in (archive.read("report.xlsx"), download(owner_client, answered, "files/report.xlsx"))
    )
    assert ("answers" in inside.sheet_names, "answers" in alone.sheet_names) == (False, True)
    assert "raw/answers.csv" in str(inside.get_sheet_by_name("about").to_python())
    assert "raw/answers.csv" in archive.namelist()


def test_each_raw_table_lists_only_the_statuses_that_it_can_hold(answered):
    said = {sheet.name: sheet.columns.get("status", "").split(".")[0] for sheet in raw_sheets(answered)}
    assert said["grades"].endswith(": counted, repeat, excluded, model")
    assert "surplus" in said["answers"]
    assert "withdrawn" not in said["answers"]
