"""Grades in the layouts that annotation tools, crowd platforms and evaluation corpora write."""

import csv
import io
import json
from itertools import product

import pytest

from ordering.formats.tabular.mapping import MappingError
from tests.grade_tables import read_grade_table
from tests.uploads import lines

GIVEN = {
    (judge, key, system): 1 + (number * 2) % 5
    for number, (judge, key, system) in enumerate(product("12", ("d1", "d2"), ("lead", "mine")))
}
LEVELS = range(1, 6)


def table(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(dict.fromkeys(key for row in rows for key in row)), delimiter=delimiter
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def each(row):
    return [row(*names, grade) for names, grade in GIVEN.items()]


def read(path):
    """As a user who accepts what is proposed."""
    try:
        return read_grade_table(path)
    except MappingError as error:
        return read_grade_table(path, mapping=error.proposal)


def batch(answers):
    def row(judge, key, system, grade):
        about = {"HITId": key + system, "Reward": "$0.10", "MaxAssignments": 2, "WorkerId": judge}
        work = {"AssignmentStatus": "Approved", "WorkTimeInSeconds": 31, "LifetimeApprovalRate": "100% (4/4)"}
        return about | work | {"Input.doc_id": key, "Input.system": system} | answers(grade)

    return table(each(row))


def label_studio(judge, key, system, grade, kind="rating"):
    value = {kind: grade if kind == "rating" else [str(grade)]}
    result = [{"id": "x", "from_name": "fluency", "to_name": "text", "type": kind, "value": value}]
    answer = {"id": 7, "completed_by": int(judge), "result": result, "was_cancelled": False, "lead_time": 4.2}
    guess = {"score": 0.5, "result": [{**result[0], "value": {"rating": 1}}]}
    data = {"doc_id": key, "system": system, "text": "The dam gave way at dawn."}
    counts = {"inner_id": 1, "total_annotations": 1, "project": 3, "updated_by": 1}
    return {"id": 1, "annotations": [answer | {"task": 1}], "predictions": [guess], "data": data} | counts


def summeval(key, system):
    experts = [{"fluency": GIVEN[judge, key, system]} for judge in "12"]
    texts = {"decoded": "a dam broke at dawn .", "references": ["A dam broke.", "It had a crack."]}
    crowd = [{"fluency": 3}] * 3
    return {
        "id": key,
        **texts,
        "expert_annotations": experts,
        "turker_annotations": crowd,
        "model_id": system,
    }


EXPORTS = {
    "radio-buttons.csv": batch(
        lambda grade: {f"Answer.fluency.{n}": str(n == grade).lower() for n in LEVELS}
    ),
    "form.csv": batch(
        lambda grade: {"Answer.taskAnswers": json.dumps([{"fluency": {n: n == grade for n in LEVELS}}])}
    ),
    "label-studio.json": json.dumps(each(label_studio)),
    "label-studio-choices.json": json.dumps(each(lambda *given: label_studio(*given, "choices"))),
    "label-studio.csv": table(
        each(
            lambda judge, key, system, grade: {
                "annotation_id": 5,
                "annotator": judge,
                "doc_id": key,
                "id": 2,
                "lead_time": 3.5,
                "fluency": json.dumps([{"rating": grade}]),
                "system": system,
            }
        )
    ),
    "summeval.jsonl": lines(*(summeval(*names) for names in product(("d1", "d2"), ("lead", "mine")))),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_the_grades_that_were_given(write, name):
    found = read(write(name, EXPORTS[name]))
    assert found.questions == ["fluency"]
    assert {(row.judge, row.set, row.system): row.grades["fluency"] for row in found.rows} == GIVEN


POTATO = {
    "annotated_instances.tsv": table(
        [
            {"user": "1", "instance_id": "consent.html", "I agree.:::Yes": "I agree.:::Yes"},
            *each(
                lambda judge, key, system, grade: {
                    "user": judge,
                    "instance_id": key + system,
                    "displayed_text": "The dam gave way.",
                    f"fluency:::scale_{grade}": float(grade),
                }
            ),
        ],
        "\t",
    ),
    "annotated_instances.jsonl": lines(
        *each(
            lambda judge, key, system, grade: {
                "user_id": judge,
                "instance_id": key + system,
                "span_annotations": {},
                "label_annotations": {"fluency": {f"scale_{grade}": str(grade)}},
            }
        )
    ),
}


@pytest.mark.parametrize("name", POTATO)
def test_a_column_for_each_option_is_one_question(write, name):
    found = read(write(name, POTATO[name]))
    assert {(row.judge, row.item): row.grades for row in found.rows} == {
        (judge, key + system): {"fluency": grade} for (judge, key, system), grade in GIVEN.items()
    }


def test_a_folder_for_each_judge_names_the_judge(write, tmp_path):
    for judge in ("ann", "bo"):
        write(
            f"{judge}/annotated.jsonl",
            lines(
                {"id": "a", "labels": {"fluency": {"scale_4": "4"}}},
                {"id": "b", "labels": {"fluency": {"scale_2": "2"}}},
            ),
        )
    found = {(row.judge, row.item): row.grades["fluency"] for row in read(tmp_path).rows}
    assert found == {("ann", "a"): 4, ("ann", "b"): 2, ("bo", "a"): 4, ("bo", "b"): 2}


def test_each_grade_of_a_task_goes_to_the_system_in_its_place(write):
    text = "WorkerId,Input.doc,Input.system1,Input.system2,Answer.score1,Answer.score2\n"
    found = read(write("batch.csv", text + "w,d1,lead,mine,2,5\nw,d2,mine,lead,4,1\n"))
    assert [(row.system, row.grades["score"]) for row in found.rows] == [
        ("lead", 2),
        ("mine", 5),
        ("mine", 4),
        ("lead", 1),
    ]


def test_a_surveys_previews_and_spam_are_known_by_their_numbers(write):
    rows = "".join(f"2024-03-04,{status},R_{status},2,4\n" for status in (0, 1, 8, 40))
    found = read(write("survey.csv", "StartDate,Status,ResponseId,d1_lead,d1_mine\n" + rows))
    assert ({row.judge for row in found.rows}, found.left_out) == ({"R_0"}, {"preview": 1, "rejected": 2})


def test_no_grid_is_proposed_where_a_file_or_a_part_of_a_name_could_be_the_system(write):
    grades = json.dumps({key: {judge: {"fluency": 3} for judge in ("ann", "bo")} for key in ("d1", "d2")})
    write("lead.json", grades)
    folder = write("mine.json", grades).parent

    with pytest.raises(MappingError, match="pattern=") as refusal:
        read_grade_table(folder)

    assert not refusal.value.proposal
