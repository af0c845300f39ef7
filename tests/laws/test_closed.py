"""Nothing done outside a study changes what it showed, or what its report says, except adding data."""

import random
from contextlib import suppress

import pytest
from django.core.management import CommandError
from django.urls import reverse

from grading.kinds import JUDGING_KINDS
from grading.models import Study, Task
from grading.people.removal import erase
from grading.report.assemble import assemble_report
from grading.report.load.raw import raw_sheets
from grading.report.load.study import study_data
from grading.report.writers.json import report_json
from grading.work.simulation import simulate
from ordering.models import Collection, Document
from ordering.store.imports.undoing import undoable
from tests.factories import make_participant
from tests.grading.work.visitor import Visitor

SETS = ["flood", "fire", "gale"]
# The studies have the first two. Only the first has documents when they open.
STUDIED = ["flood/A", "fire/A"]


def sentences(key):
    return [f"Event {number} of the {key} was reported yesterday." for number in range(4)]


def documents(key):
    return [
        {"id": f"day{day}", "title": f"Day {day}", "published": f"2024-03-0{day}", "text": text}
        for day, text in enumerate(sentences(key)[:2], 1)
    ]


def collection_with_every_kind_of_import(desk, chance):
    def orders():
        return desk.lines(
            [{"set": key, "order": chance.sample(range(4), 4), "shuffle": "none"} for key in SETS]
        )

    summaries = [{"id": key, "summaries": [{"id": "A", "sentences": sentences(key)}]} for key in SETS]
    desk.bring("News", "sets", desk.lines(summaries))
    desk.bring("News", "sets", desk.lines([{"id": "flood", "documents": documents("flood")}]))
    desk.bring("News", "orderings", orders(), "--name=mine")
    for name in ("ann", "bob"):
        desk.bring("News", "references", orders(), f"--name={name}")
    texts = [{"set": key, "text": f"A {key} came. It went."} for key in SETS]
    desk.bring("News", "texts", desk.lines(texts), "--name=writer")
    scores = [
        {"set": key, "system": name, "R1": chance.random()} for key in SETS for name in ("mine", "writer")
    ]
    desk.bring("News", "scores", desk.lines(scores))
    return Collection.objects.get(name="News")


def opened(desk, name, settings):
    (path := desk.path(".toml")).write_text(f"summaries = {STUDIED}\npractice = false\n{settings}")
    study = Study.objects.get(id=desk.run("study", "create", "News", name, "--from", path))
    desk.run("study", "open", study.id)
    return Study.objects.get(id=study.id)


def shown_to(visitor):
    """Gives the page's language, the work in hand, and every source of all the work that they have had."""
    page, texts = visitor.page(), {}
    for key in Task.objects.filter(assignment__participant=visitor.participant).values_list("key", flat=True):
        replies = (visitor.client.get(f"{visitor.path}sources/{key}/{number}/") for number in range(3))
        texts[key] = [reply.json()["text"] for reply in replies if reply.status_code == 200]
    return page["language"], page["state"], texts


def said_by(study):
    study = Study.objects.get(id=study.id)
    report = assemble_report(study_data(study))
    return report_json(report), report.methods, report.protocol, [sheet.rows for sheet in raw_sheets(study)]


def deeds(desk, client, collection, pilot):
    """Gives all that can be done outside a study, by name. Any of it may be refused."""
    (text := desk.path(".txt")).write_text("It never happened.")

    def run(*arguments):
        def deed():
            with suppress(CommandError):
                desk.run(*arguments)

        return deed

    def post(page, row, **fields):
        return lambda: client.post(reverse(page, args=[row.id]), fields)

    def edit(key, document, *options):
        return run("edit", "News", "--set", key, "--document", document, *options)

    late_documents = desk.lines([{"id": "fire", "documents": documents("fire")}])
    found = {
        "edit a document": edit("flood", "day1", "--text", text, "--title", "New", "--date", "2024-04-01"),
        "remove a document": edit("flood", "day2", "--remove"),
        "add a document": edit("flood", "day0", "--text", text, "--date", "2024-01-01"),
        "import documents": run("import", late_documents, "--collection", "News"),
        "retitle a set": run("edit", "News", "--set", "flood", "--title", "Another"),
        "run methods": run("run", "News", "--method", "ro,co"),
        "change the language": post("collection_settings", collection, name="News", language="he"),
        "delete the pilot": post("delete_study", pilot),
    }
    for job in undoable(collection):
        found[f"undo {job.result['message']} {job.id}"] = run("undo", "News", job.id, "--with-later-work")
    for row in collection.summaries.order_by("id"):
        found[f"edit summary {row.id}"] = post("summary_edit", row, key="A", text="New.", document="")
        found[f"delete summary {row.id}"] = post("summary_delete", row)
        found[f"delete set {row.id}"] = post("set_delete", row.document_set)
    return found | {
        f"delete {row.name}": post("system_delete", row) for row in collection.systems.order_by("id")
    }


@pytest.mark.parametrize("state", ["open", "closed"])
@pytest.mark.parametrize("task", JUDGING_KINDS)
def test_nothing_outside_a_study_changes_it(desk, owner_client, task, state):
    chance = random.Random(f"{task} {state}")
    collection = collection_with_every_kind_of_import(desk, chance)
    pilot = opened(desk, "Pilot", "annotators = 1\njudges = 0")
    simulate(make_participant(pilot, annotates=True))
    study = opened(desk, "Main", f'task = "{task}"\nannotators = 1\njudges = 3\njudges_see_sources = true')
    visitors = [
        Visitor(make_participant(study, **{role: True})) for role in ("annotates", "judges", "judges")
    ]
    for visitor, done in zip(visitors, (None, None, 1), strict=True):
        simulate(visitor.participant, assignments=done)
    assert visitors[-1].tasks()
    desk.run("study", state.replace("closed", "close"), study.id)
    shown, said = [*map(shown_to, visitors)], said_by(study)
    assert sentences("flood")[:2] in shown[1][2].values()

    possible = deeds(desk, owner_client, collection, pilot)
    for name in chance.sample(list(possible), len(possible)):
        possible[name]()

    assert [*map(shown_to, visitors)] == shown
    assert said_by(study) == said
    assert Document.objects.filter(text="It never happened.").count() == 2
    assert list(collection.studies.all()) == [study]
    erase(visitors[0].participant)
    assert said_by(study) != said


def test_renaming_changes_only_the_names_in_a_closed_report(desk):
    collection_with_every_kind_of_import(desk, random.Random(1))
    study = opened(desk, "Main", "annotators = 0\njudges = 2")
    for _ in range(2):
        simulate(make_participant(study))
    desk.run("study", "close", study.id)
    said = repr(said_by(study))

    desk.run("edit", "News", "--set", "flood", "--rename", "floodnew")
    desk.run("edit", "News", "--system", "mine", "--rename", "minenew")

    renamed = repr(said_by(study))
    assert ("floodnew" in renamed, "minenew" in renamed) == (True, True)
    assert renamed.replace("floodnew", "flood").replace("minenew", "mine") == said
