import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from grading.models import Study
from grading.work.simulation import simulate
from ordering.models import Collection, Ordering, Source
from tests.factories import make_participant, make_study
from tests.grading.report.reading import agreement, download, report_of
from tests.grading.work.acting import exported
from tests.uploads import lines, news

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path, capsys):
    def run(*options, name="news.jsonl", text=None):
        (tmp_path / name).write_text(text or lines(news()))
        call_command("import", str(tmp_path / name), *options)
        return capsys.readouterr().out

    return run


def test_a_new_collection_is_named_after_the_file_and_goes_to_the_first_account(run, owner, outsider):
    assert "Imported 1 set, 2 documents and 1 summary." in run("--language", "French")
    assert owner.collections.values_list("name", "language").get() == ("news", "fr")
    assert "Nothing was new" in run()

    run("--collection", "Theirs", "--owner", "outsider")
    assert outsider.collections.get().name == "Theirs"


def test_all_four_kinds(run):
    run()
    order = lines({"set": "flood", "order": [1, 0, 2], "shuffle": "none"})

    run("--collection", "news", "--kind", "orderings", name="mine.jsonl", text=order)
    run("--collection", "news", "--kind", "references", "--name", "first", name="a.jsonl", text=order)
    run(
        "--collection",
        "news",
        "--kind",
        "grades",
        name="g.csv",
        text="set,system,judge,grade\nflood,mine,j,4",
    )

    assert set(Ordering.objects.values_list("source", flat=True)) == set(Source)
    assert [row["order"] for row in exported(Study.objects.get(), "items")] == [[1, 0, 2]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--owner", "nobody"], "No researcher is called"),
        (["--collection", "77"], "No collection is called"),
        (["--kind", "orderings"], "No collection is called"),
        (["--shuffle", "0"], "--shuffle goes with --kind orderings or references"),
        (["--language", "Elvish"], "Unknown language"),
        (["--kind", "grades"], "news.jsonl"),
    ],
)
def test_a_mistake_leaves_no_collection_behind(run, options, message):
    with pytest.raises(CommandError, match=message):
        run(*options)
    assert not Collection.objects.exists()


def test_a_failure_leaves_an_existing_collection_as_it_was(run, collection):
    run("--collection", "News")

    with pytest.raises(CommandError, match="line 1"):
        run("--collection", "News", text="{oops")
    with pytest.raises(CommandError, match="News is in English"):
        run("--collection", "News", "--language", "el")
    assert collection.sets.count() == 1


def table_of(columns, value, judges=("a", "b")):
    rows = [
        f"set{number},{system},{judge},{value(number, place, turn)}"
        for number in range(6)
        for place, system in enumerate(("alpha", "beta", "gamma"))
        for turn, judge in enumerate(judges)
    ]
    return "\n".join([f"set,system,judge,{columns}", *rows])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (table_of("effort", lambda n, s, j: 10.25 * s + n + j), ["--scale", "0-100", "--better", "lower"]),
        (table_of("fluency", lambda n, s, j: s * (n + j) % 3 - 1), ["--scale=-1-1"]),
        (table_of("rank", lambda n, s, j: min(s, 1 + (n + j) % 2)), ["--ranks"]),
        (table_of("grade", lambda n, s, j: 1 + (s + n * j) % 4, ("a", "b", "gpt")), ["--model-judge", "gpt"]),
    ],
    ids=["slider", "below zero", "tied ranks", "model"],
)
def test_an_imported_study_has_the_report_that_agreement_gives(
    run, owner_client, owner, tmp_path, text, options
):
    run()
    run("--collection", "news", "--kind", "grades", *options, name="g.csv", text=text)
    study = Study.objects.get()
    imported, direct = report_of(study), agreement(tmp_path / "g.csv", *options)
    assert (imported["ranking"], imported["agreement"]) == (direct["ranking"], direct["agreement"])
    for table in ("means", "comparisons", "tracking_automatic"):
        assert imported["tables"].get(table) == direct["tables"].get(table)
    study.collection.members.add(owner)
    (tmp_path / "again.csv").write_bytes(download(owner_client, study, f"raw/{study.task}s.csv"))
    assert agreement(tmp_path / "again.csv", *options)["tables"]["means"] == direct["tables"]["means"]
    item = study.blocks.first().items.first()
    person = study.participants.first()
    for name, args in [
        ("study", [study.id]),
        ("report_item", [study.id, item.id]),
        ("participant", [person.id]),
    ]:
        assert owner_client.get(reverse(name, args=args)).status_code == 200


def test_a_question_named_as_a_column_of_exports_is_kept_apart(run):
    run()
    options = ["--kind", "grades", "--question", "order", "--scale", "1-5"]
    run("--collection", "news", *options, name="g.csv", text=table_of("order", lambda n, s, j: 1 + s + j))
    assert list(report_of(Study.objects.get())["agreement"]) == ["order_answer"]


def test_rows_that_were_left_out_are_in_the_message_and_the_report(run):
    run()
    text = table_of("grade,status", lambda n, s, j: f"{1 + s},{'rejected' if n == j == 0 else 'approved'}")
    assert "3 rows marked as rejected" in run(
        "--collection", "news", "--kind", "grades", name="g.csv", text=text
    )
    assert "3 rows marked as rejected" in report_of(Study.objects.get())["methods"]


def test_a_models_grades_alone_join_a_study_that_is_there(run, collection):
    study = make_study(collection, sets=6, systems=("alpha", "beta", "gamma"))
    simulate(make_participant(study))
    before = report_of(study)
    text = table_of("grade", lambda n, s, j: 1 + s, ["x"]).replace(",judge", "").replace(",x", "")
    options = [
        "--collection",
        collection.name,
        "--kind",
        "grades",
        "--model-judge",
        "gpt",
        "--name",
        study.name,
    ]
    assert "Imported 18 grades by gpt (model)" in run(*options, name="g.csv", text=text)
    after = report_of(Study.objects.get())
    assert after["tables"]["means"] == before["tables"]["means"]
    assert [row["metric"] for row in after["tables"]["tracking_automatic"]] == ["gpt (model)"]
    assert "Nothing was new" in run(*options, name="g.csv", text=text)
    with pytest.raises(CommandError, match="alpha already has another gpt"):
        run(*options, name="g.csv", text=text.replace("alpha,1", "alpha,2"))


@pytest.mark.parametrize("header", ["set,system,text", "topic,Model,text", "set,system,summary"])
def test_a_table_that_names_systems_is_not_taken_for_sets_unless_it_is_said_to_be(run, header):
    table = {"name": "texts.csv", "text": f"{header}\nflood,mine,The river rose all night long.\n"}
    with pytest.raises(CommandError, match=r"has a column “\w+”.* --kind texts.* --kind sets"):
        run(**table)
    assert not Collection.objects.exists()
    assert "Imported 1 set" in run("--kind", "sets", **table)


def test_a_refused_table_leaves_the_collection_as_it_was(run):
    run()
    with pytest.raises(CommandError, match="--kind texts"):
        run("--collection", "news", name="t.csv", text="set,system,text\nfire,mine,It burned.\n")
    assert Collection.objects.get().sets.count() == 1


def test_dated_documents_need_no_kind_whatever_else_their_table_has(run):
    assert "1 document" in run(name="d.csv", text="set,date,model,text\ncars,2024-03-04,T,It was sold.\n")


def test_a_name_that_is_nearly_a_collections_makes_no_second_one_in_silence(run, tmp_path, capsys):
    run("--collection", "News")
    with pytest.raises(CommandError, match="No collection is called 'NEWS', but one is called 'News'"):
        run("--collection", "NEWS")
    assert Collection.objects.count() == 1
    call_command("import", str(tmp_path / "news.jsonl"))
    assert "To add to 'News'" in capsys.readouterr().err
