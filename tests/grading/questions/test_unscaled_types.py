"""Marks, options and free text, from their declaration to the report and the exports."""

import io
import random
import zipfile
from itertools import permutations
from urllib.parse import urljoin

import krippendorff
import numpy as np
import pandas as pd
import pytest
from django.core.exceptions import ValidationError

from grading.design import rules
from grading.models import Answer, Item
from grading.people import removal
from grading.questions.answered import Answered
from grading.report.assemble import assemble_report
from grading.report.files import write_zip
from grading.report.load.raw import raw_sheets
from grading.report.load.study import study_data
from grading.work.simulation import simulate
from ordering.corpus import InputError
from ordering.intervals import Estimate
from tests.factories import make_participant, make_study, question
from tests.grading.design.test_formatting import study_of
from tests.grading.work.acting import exported
from tests.grading.work.visitor import Visitor
from tests.laws.generated import Desk

MARKS = question("errors", "Errors", "Mark them.", marks=("Fact", "Form"), weights={"Form": {"minor": 0.1}})
ONE = question("problem", "Problem", "Which?", options=("None", "Order", "Facts"))
SEVERAL = question("faults", "Faults", "Which?", options=("None", "Order", "Facts"), several=True)
WHY = question("why", "Why", "Why?", text=True)
TEXT = "The 👩‍👩‍👧 cafe\u0301 **shut**  today."


def mark(start, end, category="Fact", severity="major"):
    return {"start": start, "end": end, "category": category, "severity": severity}


def asking(*questions):
    return {"questions": [each.as_json() for each in questions]}


def zip_of(study):
    write_zip(assemble_report(study_data(study)), raw_sheets(study), file := io.BytesIO(), lambda share: None)
    return zipfile.ZipFile(file)


def figures(asked, values, items, texts=()):
    sets = np.arange(max(items) + 1)
    return asked.figures(
        Answered(values, np.array(items), sets, texts, {}, lambda *_: Estimate(), "")
    ).coefficients


@pytest.mark.parametrize(
    "sent",
    [None, "", {}, [[]], [mark(3, 3)], [mark(-1, 2)], [mark(0, None)], [mark(0.0, 2)], [mark(0, 2, "Other")],
     [mark(0, 2, ["Fact"])], [mark(0, len(TEXT) + 1)], [mark(0, 1)] * 201],
)  # fmt: skip
def test_what_is_no_list_of_marks_on_the_text_is_refused(collection, sent):
    visitor = Visitor(make_participant(study_of(collection, [TEXT], controls=False, **asking(MARKS))))
    assert visitor.grade(visitor.tasks()[0], grades={"errors": sent}).status_code == 400
    assert not Answer.objects.exists()


def test_exports_count_code_points_in_the_text_as_it_was_imported(collection, owner_client):
    study = study_of(collection, [TEXT], controls=False, **asking(MARKS))
    for marks in ([mark(4, 9), mark(10, 22, "Form", "minor"), mark(None, None)], []):
        visitor = Visitor(make_participant(study))
        visitor.grade(visitor.tasks()[0], grades={"errors": marks})
    rows = [(row["marked"], row["weight"]) for row in exported(study, "marks")]
    assert rows == [("👩‍👩‍👧", 5), ("cafe\u0301 **shut", 0.1), ("", 5)]
    assert [row["errors"] for row in exported(study, "grades")] == [10.1, 0]
    assert exported(study, "items")[0]["written"] == TEXT
    page = owner_client.get(f"/studies/{study.id}/items/{Item.objects.get().id}/").text
    assert '<mark class="depth-1">👩‍👩‍👧</mark><sup>1</sup>' in page
    assert '<strong><mark class="depth-1">shut</mark><sup>2</sup></strong>' in page
    assert ("10.1, from 3 marks" in page, "No errors" in page, "Something is missing" in page) == (True,) * 3


def test_the_report_can_be_worked_out_from_the_raw_tables(collection):
    study = make_study(collection, sets=7, annotators_per_summary=0, **asking(ONE, MARKS, SEVERAL))
    for _ in range(3):
        simulate(make_participant(study))
    archive = zip_of(study)
    grades, marks, means, categories, shares = (
        pd.read_csv(archive.open(f"{name}.csv"), keep_default_na=False)
        for name in (
            "raw/grades",
            "raw/marks",
            "tables/means",
            "tables/error_categories",
            "tables/shares_of_problem",
        )
    )
    for system in ("alpha", "beta"):
        own, marked = (each[(each.status == "counted") & (each.system == system)] for each in (grades, marks))
        row = {
            name: table.set_index("system").loc[system]
            for name, table in enumerate((means, categories, shares))
        }
        assert row[0].errors == pytest.approx(own.errors.mean()) == marked.weight.sum() / len(own)
        assert row[1].category_2 == pytest.approx(marked.query("category == 'Form'").weight.sum() / len(own))
        assert row[2].option_1 == pytest.approx((own.problem == "None").mean())


def test_agreement_on_options_is_nominal_alpha():
    chance = random.Random(1)
    table = [[chance.choice([0, 0, item % 3, item % 3, np.nan]) for item in range(40)] for _ in range(4)]
    cells = [(item, ONE.options[int(code)]) for row in table for item, code in enumerate(row) if code == code]
    found = figures(ONE, [option for _, option in cells], [item for item, _ in cells])
    expected = krippendorff.alpha(table, level_of_measurement="nominal")
    assert found["krippendorff_alpha_nominal"].value == pytest.approx(expected)


def test_agreement_on_words_counts_each_word_and_each_unspaced_character():
    texts = ["One two, three", "中文字"]
    answers = [[mark(0, 5)], [mark(5, 6), mark(None, None)], [], [mark(0, 2)], [mark(1, 3)]]
    found = figures(MARKS, answers, [0, 0, 0, 1, 1], texts)
    table = [[1, 1, 0, 0, 1, 1, 0], [0, 1, 0, 0, 0, 1, 1], [0, 0, 0, 0, *[np.nan] * 3]]
    assert found["words_alpha_nominal"].value == pytest.approx(
        krippendorff.alpha(table, level_of_measurement="nominal")
    )
    units = [[cell for cell in unit if cell == cell] for unit in zip(*table, strict=True)]
    both = sum(one * other / (len(unit) - 1) for unit in units for one, other in permutations(unit, 2))
    assert found["words_marked_by_both"].value == pytest.approx(both / np.nansum(table))


def test_a_reply_in_words_is_only_where_comments_are_and_goes_with_its_writer(collection):
    study = make_study(collection, sets=1, annotators_per_summary=0, **asking(WHY, MARKS))
    visitor = Visitor(judge := make_participant(study))
    for task in visitor.tasks():
        visitor.grade(task, grades={"why": "Signed, Quillon", "errors": []}, comment="Yours, Zephyr")
    archive = zip_of(study)
    having = [
        {name for name in archive.namelist() if word in archive.read(name)}
        for word in (b"Quillon", b"Zephyr")
    ]
    assert having[0] == having[1] != set()
    removal.withdraw(judge)
    archive = zip_of(study)
    assert not any(b"Quillon" in archive.read(name) for name in archive.namelist())


@pytest.mark.parametrize("asked", [[ONE], [WHY], [WHY, SEVERAL]])
def test_a_study_without_numbers_ranks_nothing_and_says_so(collection, owner_client, asked):
    study = make_study(collection, sets=7, annotators_per_summary=0, **asking(*asked))
    for _ in range(3):
        simulate(judge := make_participant(study))
    rules.save(study, {"name": "Renamed"})
    study.participants.filter(id=judge.id).update(excluded=True)
    report = assemble_report(study_data(study))
    assert (report.ranking, report.findings[0].claim[:27]) == ([], "The systems are not ranked,")
    assert not {"means", "comparisons", "agreement", "judges"} & {table.key for table in report.tables}
    assert "we evaluated 2 systems" in report.methods
    assert "compared" not in report.methods
    assert zip_of(study).testzip() is None
    for page in ("", "design/", "questions/", "participants/", f"../../participants/{judge.id}/"):
        assert owner_client.get(urljoin(f"/studies/{study.id}/", page)).status_code == 200


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (asking(MARKS, question("more", "More", "Mark", marks=["A"])), "Only one question"),
        (asking(MARKS) | {"task": "pair"}, "grade one text at a time"),
        (asking(question("a", "A", "?", marks=["x", "X"])), "name of its own"),
        (asking(question("a", "A", "?", marks=["x"], severities={"nil": 0})), "more than 0"),
        (asking(question("a", "A", "?", marks=["x"], weights={"y": {"minor": 2}})), "no such category"),
        (asking(question("a", "A", "?", options=["x"])), "2 to 20 options"),
        (
            asking(ONE) | {"checks": [{"use": "entry", "text": "A.", "expect": {"problem": ["None"]}}]},
            "no number",
        ),
    ],
)
def test_questions_that_cannot_be_asked_are_refused(collection, changes, message):
    with pytest.raises(ValidationError, match=message):
        rules.save(make_study(collection, opened=False), changes)


def test_a_setting_of_another_type_is_refused():
    with pytest.raises(InputError, match="“several” is for another type"):
        question("a", "A", "?", ("Bad", "Good"), several=True)


@pytest.mark.parametrize(("marks", "passed"), [([mark(0, 3)], True), ([], False)])
def test_a_check_on_marks_goes_by_their_score(collection, marks, passed):
    check = {"use": "entry", "text": "*The* moon is cheese.", "expect": {"errors": [1, 100]}}
    visitor = Visitor(
        judge := make_participant(study_of(collection, [TEXT], checks=[check], **asking(MARKS)))
    )
    task = visitor.post("next").json()["check"]["task"]
    visitor.post("check", task=task["key"], grades={"errors": marks})
    assert (judge.check_answers.get().passed, task["layouts"][0]["blocks"][0][2][0]) == (passed, "em")


def test_an_empty_output_is_in_the_means_but_not_in_agreement_also_from_the_zip(collection, tmp_path):
    study = study_of(collection, ["", "One two three.", "Four five six."], controls=False, **asking(MARKS))
    for _ in range(3):
        simulate(make_participant(study))
    archive, desk = zip_of(study), Desk(tmp_path)
    (path := desk.path(".zip")).write_bytes(archive.fp.getvalue())
    desk.bring(collection.id, "grades", path, "--name", "Again")
    alone = archive.extract("raw/grades.csv", tmp_path)
    for report in (*map(desk.report, collection.studies.all()), desk.agreement(path), desk.agreement(alone)):
        assert [report["tables"]["means"][-1][name] for name in ("system", "grades")] == ["s0", 3]
        assert (
            report["tables"]["agreement"][0]["items"]
            == report["tables"]["agreement_on_words"][0]["items"]
            == 2
        )
        assert "each scores 25" in report["methods"]
