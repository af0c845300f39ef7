import io

import pytest
from django.core.management import CommandError, call_command

from ordering.corpus import InputError
from ordering.jobs import worker
from ordering.methods.folds import Weights, shipped_weights
from ordering.methods.orderer import Orderer
from ordering.models import Document, JobState, Ordering, Source, Summary, System
from ordering.store import runs
from ordering.text.analysis import SetAnalysis
from ordering.text.fingerprints import of_sentences
from tests.factories import make_summary

STORY = [
    "A storm formed over the ocean and moved towards the coast on Monday.",
    "Villagers on the coast boarded their windows before the storm arrived.",
    "Waves from the storm wrecked the pier and sank four boats.",
    "Builders started repairs along the coast a week after the storm.",
]


def finish(job):
    worker.drain()
    job.refresh_from_db()
    assert (job.state, job.error) == (JobState.DONE, "")
    return job


def names(collection):
    return list(collection.systems.order_by("id").values_list("name", flat=True))


def test_a_run_stores_what_the_library_gives(collection):
    summary = make_summary(collection, texts=STORY)
    finish(runs.start_run(collection, runs.DEFAULT_METHODS))
    assert names(collection) == list(runs.DEFAULT_METHODS)
    sources = SetAnalysis(summary.document_set.to_corpus())
    for ordering in summary.orderings.filter(source=Source.SYSTEM):
        assert ordering.order == Orderer(ordering.system.method).order(sources, summary.to_corpus()).order
    assert {"energy", "neurons", "themes"} < summary.orderings.get(system__name="chnno").details.keys()


def test_running_again_fills_only_what_is_missing(collection):
    first, second = make_summary(collection, "one"), make_summary(collection, "two")
    finish(runs.start_run(collection, ["chnno"], sets=collection.sets.filter(key="one")))
    [before] = Ordering.objects.filter(source=Source.SYSTEM)
    finish(runs.start_run(collection, ["chnno"]))
    kept, added = collection.systems.get().orderings.order_by("id")
    assert (kept, kept.summary, added.summary) == (before, first, second)


def test_other_parameters_seed_or_version_make_another_system(collection):
    make_summary(collection)
    runs.start_run(collection, ["mo", Orderer("mo", {"theme_similarity": 0.9}), Orderer("mo", seed=1)])
    System.objects.filter(name="mo").update(version="0")
    runs.start_run(collection, ["mo", Orderer("mo", {"theme_similarity": "0.9"})])
    assert names(collection) == ["mo", "mo-2", "mo-3", "mo-4"]


def test_a_run_afresh_sees_a_corrected_date_and_keeps_the_old_ordering(collection):
    make_summary(collection, texts=STORY[:2])
    finish(runs.start_run(collection, ["co"]))
    Document.objects.filter(key="day1").update(date="2024-03-09")
    finish(runs.start_run(collection, ["co"], afresh=True))
    orders = dict(Ordering.objects.filter(source=Source.SYSTEM).values_list("system__name", "order"))
    assert orders == {"co": [0, 1], "co-2": [1, 0]}


def test_a_repeated_part_or_run_writes_nothing_twice(collection):
    for number in range(runs.SUMMARIES_PER_WRITE + 2):
        make_summary(collection, key=str(number))
    job = runs.start_run(collection, ["ro"])
    finish(runs.start_run(collection, ["ro"]))
    runs.run_part(job.parts.get())
    assert collection.systems.get().orderings.count() == runs.SUMMARIES_PER_WRITE + 2


def test_a_set_without_documents_waits_for_them(collection):
    make_summary(collection, "full")
    make_summary(collection, "bare").document_set.documents.all().delete()
    finish(runs.start_run(collection, ["ro", "co"]))
    assert [system.orderings.count() for system in collection.systems.order_by("id")] == [2, 1]
    with pytest.raises(InputError, match="no documents"):
        runs.start_run(collection, ["mo"], sets=collection.sets.filter(key="bare"))


def test_a_set_deleted_before_its_turn_is_passed_over(collection):
    summary = make_summary(collection)
    started = [runs.start_run(collection, ["co"]), runs.start_fusion(collection)]
    summary.document_set.delete()
    for job in started:
        finish(job)


def test_fusion_adds_one_summary_that_is_no_reference(collection):
    document_set = make_summary(collection, key="fused", texts=STORY).document_set
    for _ in range(2):
        finish(runs.start_fusion(collection, sentences=3))
    fused = document_set.summaries.exclude(key="fused").get()
    assert (fused.key, len(fused.sentences), fused.reference) == ("fused-2", 3, False)
    assert not fused.orderings.exists()
    for sentence in fused.sentences:
        assert sentence["text"] in Document.objects.get(key=sentence["document"]).text


def refit(collection):
    job = finish(runs.start_training(collection, Orderer("chnno")))
    return Weights.model_validate(collection.systems.latest("id").weights), job


def test_refitting_uses_the_references_that_count_and_never_a_sets_own(collection):
    stories = [[f"{text[:-1]}, says report {number}." for text in STORY] for number in range(12)]
    summaries = [make_summary(collection, f"set{number}", texts=each) for number, each in enumerate(stories)]
    before, _ = refit(collection)
    backwards = {"source": Source.ANNOTATOR, "order": [3, 2, 1, 0]}
    Ordering.objects.create(summary=summaries[0], **backwards)
    Ordering.objects.create(summary=summaries[1], counts=False, **backwards)
    after, _ = refit(collection)
    assert (before.references, after.references) == (12, 13)
    unchanged = [fold for fold in range(5) if before.folds[fold] == after.folds[fold]]
    assert unchanged == [dict(after.seen)[of_sentences(stories[0])]]
    assert after != shipped_weights("chnno")
    assert names(collection) == ["chnno-refit", "chnno-refit-2"]
    assert collection.systems.latest("id").orderings.count() == 12


def test_too_few_references_fail_with_the_reason(collection):
    make_summary(collection)
    job = runs.start_training(collection, Orderer("chnno"))
    worker.drain()
    job.refresh_from_db()
    assert "too few references" in job.error
    assert names(collection) == []


def test_nothing_starts_in_an_empty_collection(collection):
    for start, message in [
        (lambda: runs.start_run(collection, ["ro"]), "no summaries"),
        (lambda: runs.start_fusion(collection), "no documents"),
        (lambda: runs.start_training(collection, Orderer("chnno")), "no references"),
    ]:
        with pytest.raises(InputError, match=message):
            start()
    assert not collection.jobs.exists()


def test_the_command_runs_chosen_sets(collection):
    make_summary(collection, "one")
    make_summary(collection, "two")
    output = io.StringIO()
    call_command("run", "News", "--method", "ro,co", "--set", "two", "--seed", "3", stdout=output)
    assert output.getvalue() == "ro: 1 of 1 summary ordered\nco: 1 of 1 summary ordered\n"
    assert Summary.objects.filter(orderings__system__seed=3).distinct().get().document_set.key == "two"
    with pytest.raises(CommandError, match="no set called three"):
        call_command("run", "News", "--set", "three")
    with pytest.raises(CommandError, match="64 bits"):
        call_command("run", "News", "--seed", str(2**63))
