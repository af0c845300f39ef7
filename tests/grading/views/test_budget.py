"""The Design page proposes a design for a budget."""

import pytest
from django.urls import reverse

from grading.design import rules, studies
from grading.design.workload import workload_of
from grading.models import Answer, Study
from grading.work.simulation import simulate
from ordering.models import Collection
from tests.factories import make_participant, make_study, make_summary, make_writer
from tests.pages import forms_in


@pytest.fixture
def draft(collection):
    return make_study(collection, sets=40, annotators_per_summary=0, opened=False)


def ask(client, study, amount, **more):
    budget = {"amount": amount, "unit": "judgements", "judges": 3, **more}
    return client.get(reverse("study_design", args=[study.id]), budget)


def proposal_on(page):
    return page.context["budget"].proposal


def adopt(client, page):
    return forms_in(page)[-1].send(client)


@pytest.mark.parametrize("judges", [2, 3, 7])
@pytest.mark.parametrize(("task", "amount"), [("grade", 160), ("rank", 40), ("pair", 240)])
def test_the_adopted_design_is_the_one_that_was_shown(collection, owner_client, task, amount, judges):
    draft = make_study(collection, sets=40, task=task, opened=False)
    proposal = proposal_on(page := ask(owner_client, draft, amount, judges=judges))
    adopt(owner_client, page)
    work = workload_of(Study.objects.get())
    assert 0.9 * amount < proposal.judgements <= amount
    assert work.judgements == pytest.approx(proposal.judgements, rel=0.03)
    assert (work.layout, work.detectable) == (proposal.layout, proposal.detectable)
    assert work.judges == proposal.size.judges <= judges
    assert work.layout.alone > work.layout.with_panel >= 10


def test_spreading_the_judges_beats_the_full_panel(draft, owner_client):
    proposal = proposal_on(ask(owner_client, draft, 200))
    assert float(proposal.detectable.split()[0]) < float(proposal.detectable_with_full_panel.split()[0])


def test_a_larger_budget_draws_on_the_collection_again_but_not_on_what_no_system_has(draft, owner_client):
    adopt(owner_client, ask(owner_client, draft, 80))
    assert draft.summaries.count() == 10
    make_summary(draft.collection, "unordered")
    adopt(owner_client, ask(owner_client, draft, 10**6))
    study = Study.objects.get()
    assert (study.summaries.count(), study.judges_per_summary, study.overlap) == (40, 3, 1)


def test_a_budget_in_hours_pays_for_the_annotators_too(draft, owner_client):
    hours = workload_of(rules.save(draft, {"annotators_per_summary": 2})).hours / 2
    adopt(owner_client, ask(owner_client, draft, hours, unit="hours"))
    assert 0.9 * hours < workload_of(Study.objects.get()).hours <= hours


def test_sets_that_have_only_texts_can_be_planned(collection, owner_client):
    sets = [collection.sets.create(key=f"set{number}") for number in range(30)]
    study = Study.objects.create(
        collection=collection, name="Texts", annotators_per_summary=0, controls=False
    )
    study.systems.set([make_writer(collection, name, sets) for name in ("a", "bb")])
    adopt(owner_client, ask(owner_client, study, 60))
    assert (study.sets.count(), workload_of(Study.objects.get()).judgements) == (20, 60)


@pytest.mark.parametrize("given", [{"amount": 0}, {"amount": 30}, {"amount": "nan"}, {"earlier": 10**30}])
def test_a_budget_that_cannot_work_is_refused(draft, owner_client, given):
    form = ask(owner_client, draft, **{"amount": 200} | given).context["budget"]
    assert form.errors
    assert form.proposal is None


@pytest.mark.parametrize("change", [studies.open_study, lambda study: rules.save(study, {"controls": False})])
def test_a_proposal_that_is_out_of_date_changes_nothing(draft, owner_client, change):
    page = ask(owner_client, draft, 160)
    change(draft)
    adopt(owner_client, page)
    assert (Study.objects.get().overlap, draft.summaries.count()) == (1, 40)


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_an_earlier_study_gives_the_variances_and_the_times(collection, owner_client, task):
    design = {"task": task, "annotators_per_summary": 0}
    draft = make_study(collection, sets=30, opened=False, **design)
    earlier = make_study(collection, sets=6, name="Earlier", systems=("c", "d"), **design)
    for _ in range(3):
        simulate(make_participant(earlier))
    Answer.objects.update(ms=60_000)
    minutes = Answer.objects.count() / 18
    page = ask(owner_client, draft, 40 * minutes / 60, unit="hours", earlier=earlier.id)
    assert f"took {minutes:.1f} minutes a summary" in page.text
    assert "The variances are those of" in page.text
    assert proposal_on(page).size.deviations
    assert proposal_on(page).layout.places == pytest.approx(40, abs=2)


def test_an_earlier_study_that_is_too_small_leaves_the_guesses(draft, owner_client):
    earlier = make_study(draft.collection, sets=2, name="Earlier", systems=("c", "d"))
    simulate(make_participant(earlier))
    page = ask(owner_client, draft, 160, earlier=earlier.id)
    assert "The variances are guesses" in page.text
    assert "The times are guesses" in page.text


def test_a_study_of_other_researchers_is_not_offered(draft, owner_client):
    theirs = make_study(Collection.objects.create(name="Theirs"), name="Secret")
    simulate(make_participant(theirs))
    page = ask(owner_client, draft, 160, earlier=theirs.id)
    assert "earlier" in page.context["budget"].errors
    assert "Secret" not in page.text
