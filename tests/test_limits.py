"""Input that is far too deep or too long is refused by name, or stays the plain text that it is."""

import io
import json
import zipfile
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

import seriatim
from fusion_site.accounts import tokens
from grading.design import formatting, study_file
from grading.questions.ready import QUESTIONS
from grading.work.simulation import simulate
from ordering.corpus import InputError
from ordering.text.markdown import prose_of
from tests.factories import make_participant, make_study, question
from tests.grading.report.reading import download
from tests.grading.work.visitor import Visitor

DEEP = "[" * 5000 + "]" * 5000
LONG = 100_000
SENTENCE = "The river rose over the old bridge on Monday morning."
ASKED = [
    QUESTIONS["grade"],
    question("errors", "Errors", "Mark them.", marks=["Wrong"]),
    question("problem", "Problem", "Which?", options=["None", "Order"], several=True),
    question("why", "Why", "Why?", text=True),
]


def each_of(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=list(cases))


@pytest.fixture
def study(collection):
    return make_study(collection, sets=1, questions=[each.as_json() for each in ASKED], repairs=False)


@each_of(
    {
        "lists": (f"a = {DEEP}", "nested too deeply"),
        "tables": ("a = " + "{a = " * 5000 + "1" + "}" * 5000, "nested too deeply"),
        "dotted key": ("a" + ".a" * LONG + " = 1", "nested too deeply"),
        "dotted header": ("[a" + " . 'a'" * LONG + "]", "nested too deeply"),
        "dotted inline key": ("a = {b = 1, a" + '."\\""' * LONG + " = 1}", "nested too deeply"),
        "digits": ("seed = " + "9" * 5000, "too many digits"),
        "length": ("#" * 5_000_001, "The limit is 5,000,000"),
    }
)
def test_a_study_file(case):
    with pytest.raises(InputError, match=case[1]):
        study_file.declared(case[0], "study.toml")


@each_of(
    {
        "asterisks": "a" + "*" * LONG + "b" + "*" * LONG,
        "brackets": "# a\n" + "[" * LONG,
        "links": "](" * (LONG // 2),
        "quotations": ">" * LONG + " a",
        "empty lines": "a" + "\n" * LONG + "b",
    }
)
def test_a_flood_of_markup_stays_as_it_was_typed(case):
    assert prose_of(case) == case
    layout = formatting.laid_out(case, "en", markdown=True)
    assert layout == formatting.laid_out(case, "en", markdown=False)


@pytest.mark.parametrize(("depth", "is_laid_out"), [(20, True), (21, False), (2000, False)])
def test_emphasis_within_emphasis(depth, is_laid_out):
    _, layout = formatting.laid_out("*a " * depth + "b* " * depth, "en", markdown=True)
    assert bool(layout and "'em'" in repr(layout)) == is_laid_out


def test_passages_with_deep_metadata_are_fused():
    deep = {}
    for _ in range(5000):
        deep = {"a": deep}
    passage = {"page_content": SENTENCE, "metadata": {"title": deep}}
    assert seriatim.fuse([passage]) == seriatim.fuse([{"page_content": SENTENCE}])


@each_of({"repeats": "<v>" + "a" * 6 * LONG + "</v>" + "a" * 6 * LONG, "quotes": '"' + '""' * 6 * LONG + "x"})
def test_a_text_in_an_mqm_file(case, tmp_path):
    path = tmp_path / "mqm.tsv"
    path.write_text(f"system\tseg_id\trater\ttarget\tcategory\tseverity\ns\t1\tr\t{case}\tc\tminor\n")
    with pytest.raises(InputError, match=r"line 2.*characters in a text are too many"):
        seriatim.agreement(path)


def test_damaged_json_in_a_studys_zip(study, owner_client, tmp_path):
    simulate(make_participant(study))
    whole = zipfile.ZipFile(io.BytesIO(download(owner_client, study, "files/report.zip")))
    names = [
        name
        for name in whole.namelist()
        if name.endswith(("raw/questions.json", "raw/items.json", "report.json"))
    ]
    assert len(names) == 3
    cases = list(product(names, (DEEP, "9" * 5000, "[1]", "null", '{"a": ')))
    [questions] = [name for name in names if "questions" in name]
    for place, change in (
        (0, {"better": "x"}),
        (0, {"better": 7}),
        (0, {"levels": "x"}),
        (1, {"marks": None}),
        (1, {"marks": ["Other"]}),
        (2, {"options": None}),
        (2, {"several": "x"}),
    ):
        records = json.loads(whole.read(questions))
        records[place]["settings"] = json.dumps(json.loads(records[place]["settings"]) | change)
        cases.append((questions, json.dumps(records)))
    for name, damage in cases:
        with zipfile.ZipFile(tmp_path / "study.zip", "w") as damaged:
            for each in whole.namelist():
                damaged.writestr(each, damage if each == name else whole.read(each))
        with pytest.raises(InputError, match="damaged"):
            seriatim.agreement(tmp_path / "study.zip")


def test_the_bodies_of_the_api(collection, owner):
    client = Client(headers={"Authorization": f"Bearer {tokens.issue(owner)}", "Idempotency-Key": "one"})
    url = f"/api/collections/{collection.id}"
    for design, status, refusal in (
        (DEEP, 400, "recursion limit"),
        (json.dumps(f"a = {DEEP}"), 400, "nested too deeply"),
        (json.dumps("#" * 3_000_000), 413, "at most 2,621,440 bytes"),
    ):
        reply = client.post(f"{url}/studies", f'{{"name": "Main", "design": {design}}}', "application/json")
        assert (reply.status_code, refusal in reply.json()["error"]) == (status, True), reply.text
    reply = client.post(f"{url}/imports", {"options": DEEP, "files": SimpleUploadedFile("a.txt", b"A.")})
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


def test_marks_options_and_replies(study):
    visitor = Visitor(make_participant(study))
    task = visitor.tasks()[0]
    good = {"grade": 2, "errors": [], "problem": ["None"], "why": "So."}
    mark = {"start": 0, "end": 1, "category": "Wrong", "severity": "minor"}
    for key, flood in (("errors", [mark] * 5000), ("problem", ["None"] * 5000), ("why", "a" * LONG)):
        assert visitor.grade(task, grades=good | {key: flood}).status_code == 400
        body = json.dumps({"task": task["key"], "ms": 1, "grades": good | {key: "?"}}).replace('"?"', DEEP)
        assert visitor.client.post(f"{visitor.path}answer/", body, "application/json").status_code == 400
    assert visitor.grade(task, grades=good).status_code == 200


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_a_table_with_too_many_columns_is_refused(tmp_path, suffix):
    row = dict.fromkeys(["set", "system", "judge", "grade", *(f"c{n}" for n in range(20_000))], "1")
    path = tmp_path / f"wide.{suffix}"
    path.write_text(json.dumps(row) if suffix == "jsonl" else f"{','.join(row)}\n{','.join(row.values())}")
    with pytest.raises(InputError, match="20,004 columns are too many"):
        seriatim.agreement(path)
