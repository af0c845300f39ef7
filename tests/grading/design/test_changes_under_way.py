"""Changes to a study in which people are at work."""

import dataclasses

import pytest
from django.core.exceptions import ValidationError

from grading.design import rules, studies
from grading.models import Item, Study
from grading.people import removal
from grading.people.activity import activity_of
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from tests.factories import hand_out, make_participant, make_study, make_summary, make_system
from tests.grading.work.acting import answer, let_time_pass
from tests.grading.work.visitor import Visitor


@pytest.mark.parametrize("task", ["rank", "pair", "best-worst"])
def test_a_block_can_be_filled_when_its_only_other_text_is_retracted(collection, task):
    summary = make_summary(collection, reference=False)
    first = make_study(collection, sets=0, systems=(), opened=False)
    first.summaries.add(summary)
    studies.open_study(first)
    simulate(annotator := make_participant(first, annotates=True))
    study = make_study(collection, name="Next", task=task, sets=0, systems=(), opened=False)
    study.summaries.add(summary)
    random_system = make_system(collection, "ro", [summary])
    random_system.method = "ro"
    random_system.save()
    study.systems.add(random_system)
    studies.open_study(study)
    removal.erase(annotator)
    simulate(make_participant(study))
    assert study_progress(study).judging.done == 1


def test_a_late_ordering_reads_like_those_beside_it(collection):
    study = make_study(collection, sets=1)
    # As if an article's date had changed since, and with it a day in brackets.
    for item in Item.objects.all():
        item.sentences = [f"{sentence} [3 March]" for sentence in item.sentences]
        item.save()
    study.systems.add(late := make_system(collection, "late", study.summaries.all(), [1, 0, 2, 3, 5, 4]))
    studies.update_work(study)
    item = Item.objects.get(credits__system=late)
    assert item.sentences == [f"{item.block.summary.texts[index]} [3 March]" for index in item.order]


def test_what_an_earlier_release_allowed_stops_no_other_change(collection):
    study = make_study(collection)
    study.ask([dataclasses.replace(study.asked[1], levels=("Bad", "·", "·", "·", "Good"))])
    study.save()
    assert rules.save(study, {"judges_per_summary": 4}).judges_per_summary == 4
    with pytest.raises(ValidationError):
        rules.save(study, {"quota": 0})


def test_nobody_is_idle_at_the_moment_when_a_pause_ends(collection, monkeypatch):
    study = make_study(collection, judges_per_summary=1)
    held = hand_out(make_participant(study))
    studies.change_state(study, "paused")
    let_time_pass()
    save = Study.save

    def save_as_someone_asks(self, **options):
        save(self, **options)
        if self.state == "open":
            monkeypatch.undo()
            assert hand_out(make_participant(self)).block != held.block

    monkeypatch.setattr(Study, "save", save_as_someone_asks)
    studies.open_study(study)
    held.refresh_from_db()
    assert held.state == "open"


def test_nothing_is_kept_or_made_of_someone_who_has_withdrawn(collection):
    study = make_study(collection, questionnaire=[{"prompt": "First language?", "options": []}])
    visitor = Visitor(judge := make_participant(study))
    for task in hand_out(judge).tasks.all():
        answer(task, ms=1)
    simulate(make_participant(study))
    for task in hand_out(judge).tasks.all():
        answer(task, ms=1)
    visitor.post("withdraw")
    visitor.post("next", background=["Welsh"])
    row = activity_of(study)[0]
    assert (row.participant.background, row.flags, row.items) == ({}, [], 10)
