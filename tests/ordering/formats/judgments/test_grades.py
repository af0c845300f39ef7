import json
import shlex
import zipfile

import pytest
import xlsxwriter

from ordering.formats.judgments.names import GRADE_ROLES
from ordering.formats.tabular.grids import Rows
from ordering.formats.tabular.mapping import MappingError, parse_mapping
from tests.grade_tables import read_grade_table
from tests.uploads import lines

LABELS = {"grade": ("Bad", "Very good"), "q1": ()}
GRADES = {("d1", "x", "a"): 4, ("d1", "x", "b"): 3, ("d1", "y_2", "a"): 2, ("d1", "y_2", "b"): 1}
RECORDS = [
    {"set": key, "system": system, "judge": judge, "grade": grade}
    for (key, system, judge), grade in GRADES.items()
]
SURVEY = (
    "Finished,ResponseId,d1_x,d1_y_2\nFinished,Response ID,How good?,How good?\n{}1,a,4,2\nTrue,b,3,1\n0,c,1,"
)


def grades(table):
    return {(row.set, row.system, row.judge): row.grades[table.questions[0]] for row in table.rows}


def read_as_told(path):
    """With the options that the refusal prints."""
    with pytest.raises(MappingError) as refusal:
        read_grade_table(path, LABELS)
    options = shlex.split(str(refusal.value).partition("add: ")[2])[1::2]
    return read_grade_table(path, LABELS, mapping=parse_mapping(options, GRADE_ROLES))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", SURVEY.format("")),
        ("a.csv", SURVEY.format('"{""ImportId"":""finished""}",,,\n')),
        ("a.csv", "set,system,judge,graed,q1\nd1,x,a,4,1\nd1,x,b,3,1\nd1,y_2,a,2,5\nd1,y_2,b,1,5"),
        ("a.csv", "story,engine,who,n\nd1,x,a,4\nd1,x,b,3\nd1,y_2,a,2\nd1,y_2,b,1"),
    ],
)
def test_an_unclear_layout_is_refused_with_the_mapping_that_works(write, name, text):
    assert grades(read_as_told(write(name, text))) == GRADES


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("set,system,a,b,Mean\nd1,x,4,3,3.5\nd1,y_2,2,1,1.5", {"judges": ["a", "b"]}),
        ("Our grades\n\nset;judge;x;y_2;remark\nd1;a;4;2;Fine\nd1;b;3;1;", {"systems": ["x", "y_2"]}),
    ],
)
def test_holding_numbers_earns_a_column_no_proposal(write, text, mapping):
    with pytest.raises(MappingError, match=r"It has “set” \(d1\); .*--map ROLE=COLUMN") as refusal:
        read_grade_table(write("a.csv", text), LABELS)
    assert not refusal.value.proposal
    assert grades(read_grade_table(write("a.csv", text), LABELS, mapping=mapping)) == GRADES


def test_json_archives_and_rows_in_memory_need_no_mapping(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("one.jsonl", lines(*RECORDS[:2]))
        archive.writestr("two.json", json.dumps(RECORDS[2:], indent=1))
        archive.writestr("people.csv", "judge,country\na,Peru")
    for source in (write("a.jsonl", lines(*RECORDS)), Rows(RECORDS), tmp_path / "a.zip"):
        assert grades(table := read_grade_table(source)) == GRADES
    assert table.unread == ["a.zip/people.csv"]


def test_a_sheet_for_each_judge(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for judge in "ab":
            rows = [
                ("set", "system", "grade"),
                *((*key[:2], n) for key, n in GRADES.items() if key[2] == judge),
            ]
            sheet = book.add_worksheet(judge)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    assert grades(read_as_told(tmp_path / "a.xlsx")) == GRADES


def test_an_annotation_tools_nested_export(write):
    result = [{"from_name": name, "value": {"rating": value}} for name, value in (("flow", 4), ("facts", 2))]
    annotations = [{"completed_by": 7, "result": result}, {"completed_by": 8, "was_cancelled": True}]
    task = {"id": 1, "project": 3, "data": {"set": "d1", "system": "x"}, "annotations": annotations}
    table = read_grade_table(write("a.json", json.dumps([task])))
    assert [(row.judge, row.grades) for row in table.rows] == [("7", {"flow": 4}), ("7", {"facts": 2})]


def test_rejected_and_unfinished_work_is_left_out_and_counted(write):
    batch = "WorkerId,AssignmentStatus,Reject,Input.item,Answer.grade\n"
    table = read_grade_table(
        write("a.csv", batch + "a,Approved,,i,4\nb,Rejected,,i,1\nc,Submitted,Too fast,i,1")
    )
    assert ([row.judge for row in table.rows], table.left_out) == (["a"], {"rejected": 2})
    assert read_as_told(write("a.csv", SURVEY.format(""))).left_out == {"unfinished": 1}


def test_any_question_on_any_scale(write):
    path = write("a.csv", "item;judge;effort;flow;seconds\ni;a;87,5;−2;31\ni;b;12.25%;3 - Fine;40")
    with pytest.raises(MappingError, match=r"--map questions=effort,flow$"):
        read_grade_table(path, LABELS)
    table = read_grade_table(path, LABELS, mapping={"questions": ["flow", "effort"]})
    assert table.questions == ["flow", "effort"]
    assert [row.grades for row in table.rows] == [{"flow": -2, "effort": 87.5}, {"flow": 3, "effort": 12.25}]
    assert "seconds" in [each.name for each in table.fields if not each.role]


def test_a_column_may_name_the_question(write):
    path = write("a.csv", "item,judge,criterion,score\ni,a,flow,4\ni,a,facts,2")
    table = read_grade_table(path, mapping={"questions": ["facts"]})
    assert (table.questions, table.rows[1].grades["facts"]) == (["facts"], 2)


def test_a_pattern_reads_the_names_of_columns_and_levels_read_words(write):
    path = write("a.csv", "set,judge,flow (x),flow (y),facts (x)\nd1,a,Good,poor,Poor")
    table = read_grade_table(path, mapping={"pattern": ["{question} ({system})"], "levels": ["Poor", "Good"]})
    assert {row.system: row.grades for row in table.rows} == {
        "x": {"flow": "Good", "facts": "Poor"},
        "y": {"flow": "Poor"},
    }


def test_grades_as_numbers_or_labels_under_other_names(write):
    path = write("a.csv", "Set;System;Who;Grade;Q1\ns;x;j;very good;3,5\ns;y;j;1;NA\ns;z;j;;")
    rows = read_grade_table(path, LABELS, mapping={"judge": ["who"]}).rows
    assert [(row.judge, row.system, row.grades) for row in rows] == [
        ("j", "x", {"grade": "Very good", "q1": 3.5}),
        ("j", "y", {"grade": 1}),
    ]


def test_the_language_picks_the_code_page(write):
    path = write("a.csv", "set,system,judge,grade\ns,Łąka,Paweł,1".encode("cp1250"))
    assert [row.judge for row in read_grade_table(path, language="pl").rows] == ["Paweł"]


@pytest.mark.parametrize("status", ["surplus", "abandoned", "skipped", "Superseded"])
def test_answers_that_no_report_uses_are_left_out(write, status):
    path = write("a.csv", f"item,judge,status,grade\ni,j,{status},1\ni,j,counted,2\ni,k,{status},1")
    assert [(row.judge, row.grades) for row in read_grade_table(path).rows] == [("j", {"grade": 2})]


def test_a_proposal_leaves_out_a_surveys_other_questions(write):
    assert grades(read_as_told(write("a.csv", "judge,consent,d1_x,d1_y_2\na,1,4,2\nb,1,3,1"))) == GRADES


def test_other_platforms_words_for_work_that_does_not_count(write):
    header = "INPUT:item,ASSIGNMENT:worker_id,ASSIGNMENT:status,answer,OUTPUT:grade\n"
    rows = "i,a,APPROVED,accept,4\ni,b,REJECTED,accept,1\ni,c,APPROVED,ignore,1\ni,d,disputed,accept,2"
    table = read_grade_table(write("a.csv", header + rows))
    assert ([row.judge for row in table.rows], table.left_out) == (["a", "d"], {"rejected": 1, "skipped": 1})
    assert table.notes == ["Rows with the status “disputed” were counted."]


def test_an_exported_models_grades_stay_a_models(write):
    table = read_grade_table(
        write("a.csv", "item,judge,status,grade\ni,m,model,1\ni,p,counted,2\ni,q,withdrawn,2")
    )
    assert [(row.judge, row.status) for row in table.rows] == [("m", "model"), ("p", "counted")]


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("winner,loser\nx,y\ny,z", {}),
        ("Loser,judge,set,Winner\ny,a,1,x\nz,a,2,y", {}),
        ("won,lost\nx,y\ny,z", {"best": ["won"], "worst": ["lost"]}),
    ],
)
def test_a_winner_and_a_loser_are_a_choice_between_two(write, text, mapping):
    table = read_grade_table(write("a.csv", text), mapping=mapping)
    assert table.holds == "choices"
    assert [(row.set, row.system, *row.grades.values()) for row in table.rows] == [
        ("1", "x", -1),
        ("1", "y", -1),
        ("2", "y", -1),
        ("2", "z", -1),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set,winner,loser,tie\n1,x,y,true", "ties need a column"),
        ("set,winner,loser\n1,x,y\n1,tie,tie", "ties need a column"),
        ("set,one,other,winner,loser\n1,x,y,left,right", "no column names the system"),
        ("prompt,winner,loser\np,x,y", "--map set=prompt"),
    ],
)
def test_winners_and_losers_that_may_mean_something_else_are_refused(write, text, message):
    with pytest.raises(MappingError, match=message):
        read_grade_table(write("a.csv", text))


def test_an_example_shows_a_missing_value_as_it_is_written(write):
    table = read_grade_table(write("a.csv", "item,judge,grade\ni,a,NA\ni,b,2"))
    assert table.fields[2].example == "NA, 2"


def test_a_rows_place_is_a_file_a_sheet_and_a_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("May, row 1")
        sheet.write_row(2, 0, ["item", "grade"])
        sheet.write_row(3, 0, ["i", 2])
    where = read_grade_table(tmp_path / "a.xlsx").rows[0].where
    assert where == "a.xlsx, sheet “May, row 1”, row 4"
