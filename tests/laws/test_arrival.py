"""Imports in any order give the same collection and report. Undoing one gives what the others alone give."""

import json
import random

import pytest
from django.urls import reverse

from ordering.models import Collection, Ordering
from tests.grading.work.acting import exported
from tests.laws.generated import NUMBERS, World, numbers_in

SENTENCES = ["The river rose.", "People left.", "The water fell."]
ORDERING_FACTS = (
    "summary__document_set__key",
    "summary__key",
    "source",
    "system__name",
    "annotator",
    "order",
)


def imports_of(desk, world):
    """Gives the arguments of each import. Summaries are named in all, some or none of the files."""
    chance = random.Random(world.seed)

    def table(rows):
        named = {"summary": "A"} if chance.random() < 0.5 else {}
        return desk.lines([row | named for row in rows])

    *people, model = world.judges
    options = [*world.grade_options(), *["--ranks"] * (world.seed % 3 == 2)]
    documents = [{"id": "a", "published": "2024-03-02", "text": " ".join(SENTENCES)}]
    summaries = [{"id": "A", "reference": True, "sentences": SENTENCES}]
    return {
        "documents": [
            "sets",
            desk.lines([{"id": key, "title": "A flood", "documents": documents} for key in world.sets]),
        ],
        "summaries": [
            "sets",
            desk.lines([{"id": key, "title": "A flood", "summaries": summaries} for key in world.sets]),
        ],
        "texts": ["texts", table(world.texts())],
        "scores": ["scores", table(world.scores())],
        "model": ["grades", table(world.grades([model])), *options, f"--model-judge={model}"],
        "grades": ["grades", table(world.grades(people)), *options, "--name=Grades"],
    }


def collection_after(desk, imports, names):
    collection = f"collection{next(NUMBERS)}"
    for name in names:
        desk.bring(collection, *imports[name])
    return Collection.objects.get(name=collection)


def state_of(desk, client, collection):
    download = b"".join(client.get(reverse("download", args=[collection.id])).streaming_content)
    orderings = Ordering.objects.filter(summary__in=collection.summaries)
    state = {
        "download": sorted(download.splitlines()),
        "sets": sorted(collection.sets.values_list("key", "title")),
        "systems": {
            each.name: (each.texts.count(), each.scores.count()) for each in collection.systems.all()
        },
        "orderings": sorted(map(repr, orderings.values_list(*ORDERING_FACTS))),
    }
    for study in collection.studies.all():
        state["texts"] = [row | {"item": None} for row in exported(study, "items")]
        state["report"] = json.dumps(desk.report(study))
    return state


@pytest.mark.parametrize("seed", range(6))
def test_any_order_gives_the_same(desk, owner_client, seed):
    world = World.drawn(seed)
    imports = imports_of(desk, world)
    names = random.Random(seed).sample(list(imports), len(imports))
    first, second = (
        state_of(desk, owner_client, collection_after(desk, imports, each)) for each in (names, names[::-1])
    )
    assert first == second
    assert {row["text"].replace("\n", " ") for row in first["texts"]} == {
        row["text"] for row in world.texts()
    }
    tracked = [row["metric"] for row in json.loads(first["report"])["tables"]["tracking_automatic"]]
    assert tracked[:2] == [f"{world.judges[-1]} (model)", "m"]


@pytest.mark.parametrize("undone", ["documents", "summaries", "texts", "scores", "model", "grades"])
@pytest.mark.parametrize("comes_first", [True, False])
def test_undoing_one_gives_what_the_others_give(desk, owner_client, undone, comes_first):
    imports = imports_of(desk, World.drawn(len(undone)))
    others = [name for name in imports if name != undone]
    random.Random(undone).shuffle(others)
    collection = collection_after(desk, imports, [undone, *others] if comes_first else [*others, undone])
    jobs = collection.jobs.order_by("id")
    desk.run("undo", collection.id, (jobs.first() if comes_first else jobs.last()).id)
    alone = collection_after(desk, imports, others)
    assert state_of(desk, owner_client, collection) == state_of(desk, owner_client, alone)


def overlapping_imports(desk, seed):
    """Gives imports that each hold a random part of one collection, so that most repeat some of another."""
    chance, world = random.Random(seed), World.drawn(seed)
    sentences = [{"text": text, "document": "a"} for text in SENTENCES]

    def some(rows):
        return chance.sample(list(rows), len(rows) * 2 // 3)

    def part_of_set(key):
        parts = {
            "title": "A flood",
            "documents": [{"id": "a", "text": " ".join(SENTENCES)}],
            "summaries": [{"id": chance.choice("AB"), "reference": True, "sentences": sentences}],
        }
        return {"id": key, **{name: parts[name] for name in some(parts)}}

    def orders():
        return desk.lines([{"set": key, "order": [2, 0, 1], "shuffle": "none"} for key in some("xyz")])

    ordered = [{"id": key, "summaries": [{"id": "A", "sentences": SENTENCES}]} for key in "xyz"]
    imports = {"ordered": ["sets", desk.lines(ordered)]}
    for turn in range(2):
        imports |= {
            f"sets{turn}": ["sets", desk.lines([part_of_set(key) for key in some(world.sets)])],
            f"texts{turn}": ["texts", desk.lines(some(world.texts()))],
            f"scores{turn}": ["scores", desk.lines(some(world.scores()))],
            f"orderings{turn}": ["orderings", orders(), "--name=mine"],
            f"references{turn}": ["references", orders(), "--name=ann"],
        }
    return imports | {"again": imports["sets0"]}


@pytest.mark.parametrize("seed", range(3))
def test_undoing_imports_that_overlap_gives_what_the_others_give(desk, owner_client, seed):
    imports, chance = overlapping_imports(desk, seed), random.Random(seed)
    first, *others = imports
    chance.shuffle(others)
    collection = collection_after(desk, imports, [first, *others])
    jobs = dict(zip([first, *others], collection.jobs.order_by("id"), strict=True))
    for turn, undone in enumerate(chance.sample(others, len(others))):
        desk.run("undo", collection.id, jobs[undone].id)
        others.remove(undone)
        if turn % 2 == seed % 2 or not others:
            alone = collection_after(desk, imports, [first, *others])
            assert state_of(desk, owner_client, collection) == state_of(desk, owner_client, alone), undone


@pytest.mark.parametrize("seed", [2, 6, 7])
@pytest.mark.parametrize("directed", [True, False])
def test_a_model_gives_the_same_figures_in_the_peoples_table_and_apart(desk, seed, directed):
    world = World.drawn(seed)
    *people, model = world.judges
    together = desk.agreement(desk.table(world.grades()), *world.grade_options(), f"--model-judge={model}")
    desk.bring("Apart", "grades", desk.table(world.grades(people)), *world.grade_options())
    options = [*world.grade_options(directed=directed), f"--model-judge={model}"]
    desk.bring("Apart", "grades", desk.table(world.grades([model])), *options)
    apart = desk.report(Collection.objects.get(name="Apart").studies.get())
    for table in ("tracking_automatic", "tracking_other_questions", "automatic_means"):
        assert numbers_in(apart["tables"].get(table)) == numbers_in(together["tables"].get(table)), table
    assert together["tables"]["tracking_automatic"][0]["by_ordering"]["value"] > 0


def test_systems_that_share_a_text_keep_their_own_scores(desk):
    world = World.drawn(0)
    study = desk.study(world, "grade")
    desk.bring(study.collection_id, "scores", desk.lines(world.scores()))
    for row in desk.report(study)["tables"]["automatic_means"]:
        own = [score["value"] for score in world.scores() if score["system"] == row["system"]]
        assert row["mean_m"] == pytest.approx(sum(own) / len(own))
