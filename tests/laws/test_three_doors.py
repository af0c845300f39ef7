"""The site, the command, Python and the API offer the same options, and give the same result."""

import inspect
import json
import tomllib
from dataclasses import asdict, fields
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

import seriatim
from grading.design import study_file
from grading.imports.options import OPTIONS_OF, ImportOptions
from grading.kinds import JUDGING_KINDS
from grading.management.grade_arguments import GRADE_OPTIONS, grade_options
from grading.models import Study
from grading.report.assemble import assemble_report
from grading.report.load.study import study_data
from grading.report.load.table import Meaning
from ordering.formats.sets.jsonl import dump_set
from ordering.forms.runs import FusionForm
from ordering.fusion import FusionOptions
from ordering.jobs import worker
from ordering.management.commands.fuse import Command as FuseCommand
from ordering.models import Document, Job
from ordering.store.sets import document_row
from tests.laws.generated import World, numbers_in
from tests.ordering.fusion.town import TOWN
from tests.pages import main_form
from tests.scripts import connected
from tests.uploads import sent, submit, upload

OPTIONS = {each.name for each in fields(Meaning)}


def test_the_command_and_python_take_every_option():
    assert set(grade_options(dict.fromkeys(GRADE_OPTIONS) | {"map": []})) == OPTIONS
    assert set(inspect.signature(seriatim.agreement).parameters) == OPTIONS | {"grades", "language"}
    assert OPTIONS_OF["grades"] == OPTIONS | {"name", "column"}
    assert set(ImportOptions.model_fields) == {"kind"}.union(*OPTIONS_OF.values())


@pytest.mark.parametrize("seed", range(4))
def test_every_option_at_once_gives_one_report(desk, owner, owner_client, collection, seed):
    world, ranks = World.drawn(seed), bool(seed % 2)
    model, repeated, better = world.judges[-1], ("first", "last")[seed // 2], ("lower", "higher")[seed // 2]
    rows = [
        {"where": key, "what": system, "whose": judge}
        | {name: round(world.merit(key + system, judge, place) * 9 + turn) for place, name in enumerate("ab")}
        for turn in (0, 1)
        for judge in world.judges
        for key in world.sets
        for system in world.systems
    ]
    path, mapping = desk.table(rows), {"set": "where", "system": "what", "judge": "whose"}

    by_command = desk.agreement(
        path,
        *(f"--{role}={name}" for role, name in mapping.items()),
        *("--question=b", "--question=a", "--scale=-20-30", f"--better={better}", f"--repeated={repeated}"),
        *(f"--model-judge={model}", *["--ranks"] * ranks),
    )
    meaning = {"questions": ["b", "a"], "scale": (-20, 30), "better": better, "ranks": ranks}
    meaning |= {"model_judges": model, "repeated": repeated, "mapping": mapping}
    assert set(meaning) == OPTIONS
    by_python = json.loads(seriatim.agreement(path, **meaning).json())

    page = upload(owner_client, collection, "import_grades", table=sent("a.csv", path.read_text()))
    steps = [
        {f"column:{name}": role for role, name in (*mapping.items(), ("questions", "a"), ("questions", "b"))},
        {
            f"{part}:{key}": value
            for key in "ab"
            for part, value in (("scale", "-20 to 30"), ("better", better))
        }
        | {"primary": "b", "repeated": repeated, "models": [model], "kind": "ranks" if ranks else "grades"},
        {},
    ]
    for changes in steps:
        page = submit(
            owner_client,
            reverse("grades_preview", args=[Job.objects.get().id]),
            **main_form(page).values | changes,
        )
    by_page = desk.report(Study.objects.get())

    remote = connected(owner).collection("Elsewhere", create=True)
    remote.add(rows, kind="grades", name="Grades", **meaning)
    by_api = json.loads(remote.study("Grades").report().json())

    assert by_python == by_command
    for table in ("means", "comparisons", "agreement", "repeats", "tracking_automatic"):
        assert numbers_in(by_page["tables"].get(table)) == numbers_in(by_command["tables"].get(table)), table
        assert numbers_in(by_api["tables"].get(table)) == numbers_in(by_command["tables"].get(table)), table


@pytest.mark.parametrize(("seed", "task"), list(enumerate(JUDGING_KINDS)))
def test_a_script_gets_the_same_study_tables_and_report(desk, owner, owner_client, seed, task):
    world, site = World.drawn(seed), connected(owner)
    study = desk.study(world, task)
    remote = site.collection(study.collection.name).study(study.name)

    assert remote.status() == json.loads(desk.run("study", "status", study.id, "--json"))
    for name in remote.tables():
        download = owner_client.get(reverse("report_raw", args=[study.id, name, "json"]))
        assert repr(remote.table(name).rows) == repr(json.loads(download.getvalue())), name
    study.refresh_from_db()
    report = remote.report()
    assert report.report == assemble_report(study_data(study))
    assert json.loads(report.json()) == desk.report(study)

    elsewhere, design = site.collection("Elsewhere", create=True), desk.run("study", "show", study.id)
    elsewhere.add(world.texts(), kind="texts")
    copy = elsewhere.create_study("Copy", tomllib.loads(design))
    assert study_file.dump(Study.objects.get(id=copy.id)) == design


def test_every_door_offers_fusions_options_with_its_defaults(collection):
    declared = asdict(FusionOptions())
    in_python = {name: each.default for name, each in inspect.signature(seriatim.fuse).parameters.items()}
    assert in_python == declared | {"documents": inspect.Parameter.empty, "language": "en"}
    parser = FuseCommand().create_parser("seriatim", "fuse")
    assert {name: parser.get_default(name) for name in declared} == declared
    on_page = {name: field.initial for name, field in FusionForm(collection, None).fields.items()}
    assert on_page == declared | {"sets": None}


@pytest.mark.parametrize(
    "options", [{}, {"sentences": "all"}, {"words": 60}, {"sentences": 3, "query": "cost", "method": "co"}]
)
def test_fusion_gives_one_text(owner_client, collection, tmp_path, options):
    (path := tmp_path / "set.jsonl").write_text(dump_set(TOWN))
    by_python = seriatim.fuse(TOWN, **options).sentences

    call_command(
        "fuse", path, *(f"--{name}={each}" for name, each in options.items()), stdout=(out := StringIO())
    )
    by_command = [each["text"] for each in json.loads(out.getvalue())["summaries"][0]["sentences"]]

    row = collection.sets.create(key=TOWN.id)
    Document.objects.bulk_create(document_row(row, each) for each in TOWN.documents)
    address = reverse("fuse", args=[collection.id])
    owner_client.post(address, main_form(owner_client.get(address)).values | options)
    worker.drain()

    assert by_python == by_command == row.summaries.get().texts
