import json

import pytest
from django.urls import reverse

from ordering.jobs import worker
from ordering.methods.folds import Weights, shipped_weights
from ordering.methods.registry import METHODS, USUAL_METHODS
from ordering.models import Collection, Ordering, Source, System
from ordering.store import runs
from tests.factories import make_study, make_summary, make_system


def test_the_run_form_has_every_parameter_and_its_defaults_are_the_methods(owner_client, collection):
    make_summary(collection)
    url = reverse("run", args=[collection.id])
    form = owner_client.get(url).context["form"]
    assert form["methods"].value() == runs.DEFAULT_METHODS
    fields = [field for parameters in form.parameters for field in parameters]
    assert len(fields) == sum(len(method.parameters.model_fields) for method in METHODS.values())
    as_shown = {field.html_name: field.value() for field in fields if field.value() is not None}
    response = owner_client.post(url, {"methods": USUAL_METHODS, "seed": 0, **as_shown})
    assert response.url == reverse("job", args=[collection.jobs.get().id])
    runs.start_run(collection, USUAL_METHODS)
    assert collection.systems.count() == len(USUAL_METHODS)


def test_a_run_takes_its_parameters_and_sets(owner_client, collection):
    make_summary(collection, "one")
    chosen = make_summary(collection, "two")
    form = {"methods": "chnno", "chnno-steps": 5, "mo-theme_similarity": "x", "sets": chosen.document_set_id}
    owner_client.post(reverse("run", args=[collection.id]), form)
    worker.drain()
    ordering = collection.systems.get().orderings.get()
    assert (ordering.summary, ordering.details["iterations"]) == (chosen, 5)
    assert "steps 5" in owner_client.get(reverse("systems", args=[collection.id])).text


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({}, "Tick at least one"),
        ({"methods": "chnno", "chnno-steps": 0}, "greater than or equal to 1"),
        ({"methods": "chnno", "chnno-step_size": 0}, "greater than 0"),
        ({"methods": "ro", "seed": 10**30}, "64 bits"),
    ],
)
def test_a_bad_run_is_explained(owner_client, collection, form, message):
    make_summary(collection)
    assert message in owner_client.post(reverse("run", args=[collection.id]), form).text
    assert not collection.jobs.exists()
    assert not collection.systems.exists()


def test_another_collections_sets_cannot_be_chosen(owner_client, collection):
    foreign = make_summary(Collection.objects.create(name="Other")).document_set_id
    make_summary(collection)
    response = owner_client.post(reverse("run", args=[collection.id]), {"methods": "ro", "sets": foreign})
    assert "sets" in response.context["form"].errors


def test_fusion_ends_on_its_texts(owner_client, collection):
    text = "The river burst its banks on Monday and flooded the old town."
    make_summary(collection, "flood", texts=[text, "Short."])
    make_summary(collection, "terse", texts=["Short.", "Too."])
    job_url = owner_client.post(reverse("fuse", args=[collection.id]), {"sentences": 5, "method": "co"}).url
    worker.drain()
    page = owner_client.get(job_url, follow=True).text
    assert text.replace("Monday", "Monday [26 February 2024]") in page
    assert page.count("Nothing was fused") == 1


def test_refitting_ends_on_the_new_system(owner_client, collection):
    for number in range(12):
        make_summary(collection, f"set{number}")
    job_url = owner_client.post(reverse("train", args=[collection.id]), {"methods": "svm", "svm-c": 2}).url
    worker.drain()
    [row] = owner_client.get(job_url, follow=True).context["rows"]
    assert (row["system"].name, row["settings"], row["ordered"]) == ("svm-refit", ["c 2.0"], 12)


def test_systems_are_scored_against_the_references_that_count(owner_client, collection):
    one, two = (make_summary(collection, key, texts=["A.", "B.", "C."]) for key in ("one", "two"))
    twins = make_summary(collection, "twins", texts=["A.", "B.", "A."])
    unjudged = make_summary(collection, "none", texts=["A.", "B.", "C."], reference=False)
    Ordering.objects.create(summary=one, source=Source.ANNOTATOR, order=[2, 1, 0])
    Ordering.objects.create(summary=two, source=Source.ANNOTATOR, order=[2, 1, 0], counts=False)
    system = make_system(collection, "backwards", [one, two, twins, unjudged], order=[2, 1, 0])
    Ordering.objects.create(summary=make_summary(collection), system=system, source=Source.SYSTEM, order=None)
    context = owner_client.get(reverse("systems", args=[collection.id])).context
    [row] = context["rows"]
    assert (row["ordered"], context["summaries"], row["scored"]) == (4, 5, 3)
    listed = owner_client.get(reverse("system", args=[system.id])).context["orderings"]
    assert [values[0] for _, values in listed] == [0, -1, 1, None, None]
    assert row["means"][0].value == 0


def test_orderings_and_weights_download(owner_client, collection):
    summary = make_summary(collection, texts=["A.", "B."])
    outside = make_system(collection, 'my "system"\n', [summary], order=[1, 0])
    runs.start_run(collection, ["chnno"])
    worker.drain()
    line = {"set": "flood", "summary": "A", "system": outside.name, "order": [1, 0], "shuffle": "none"}
    response = owner_client.get(reverse("system_orderings", args=[outside.id]))
    assert json.loads(response.getvalue()) == line
    assert response["Content-Disposition"] == 'attachment; filename="my-system-orderings.jsonl"'
    assert owner_client.get(reverse("download_orderings", args=[collection.id])).getvalue().count(b"\n") == 2
    weights = owner_client.get(reverse("system_weights", args=[collection.systems.get(name="chnno").id]))
    assert Weights.model_validate(weights.json()) == shipped_weights("chnno")
    assert owner_client.get(reverse("system_weights", args=[outside.id])).status_code == 404


def test_a_system_orders_the_rest_unless_it_is_an_outside_one(owner_client, collection):
    outside = make_system(collection, "outside", [make_summary(collection)])
    runs.start_run(collection, ["ro"])
    worker.drain()
    make_summary(collection, "later")
    for system in collection.systems.all():
        owner_client.post(reverse("system_fill", args=[system.id]))
    worker.drain()
    assert (collection.systems.get(name="ro").orderings.count(), outside.orderings.count()) == (2, 1)


def test_a_system_is_deleted_only_if_nothing_uses_it(owner_client, collection):
    study = make_study(collection, systems=["graded"])
    study.systems.clear()  # its items still credit the system
    make_study(collection, systems=["drafted"], opened=False)
    make_system(collection, "spare", study.summaries.all())
    runs.start_run(collection, ["ro"])
    for system in collection.systems.all():
        owner_client.post(reverse("system_delete", args=[system.id]))
    assert set(System.objects.values_list("name", flat=True)) == {"graded", "drafted", "ro"}
    assert System.objects.get(name="graded").orderings.count() == 3


def test_outsiders_see_and_change_nothing(client, outsider, collection):
    summary = make_summary(collection)
    runs.start_run(collection, ["chnno"])
    names = {
        "run fuse train systems download_orderings": collection,
        "system system_orderings system_weights system_fill system_delete": collection.systems.get(),
        "fused": runs.start_fusion(collection),
        "summary": summary,
    }
    client.force_login(outsider)
    urls = [reverse(name, args=[row.id]) for group, row in names.items() for name in group.split()]
    assert {client.post(url).status_code for url in urls} == {404}


def test_start_afresh_makes_new_systems_each_time(owner_client, collection):
    make_summary(collection)
    runs.start_run(collection, ["ro", "co"])
    for _ in range(2):
        owner_client.post(reverse("run", args=[collection.id]), {"methods": ["ro", "co"], "afresh": "on"})
        worker.drain()

    assert sorted(collection.systems.values_list("name", flat=True)) == [
        "co",
        "co-2",
        "co-3",
        "ro",
        "ro-2",
        "ro-3",
    ]


def test_scores_are_marked_as_partial_while_a_run_goes_on(owner_client, collection):
    make_summary(collection), make_summary(collection, "fire")
    runs.start_run(collection, ["co"])
    for is_partial in (True, False):
        worker.do_next()
        assert ("partial" in owner_client.get(reverse("systems", args=[collection.id])).text) == is_partial
