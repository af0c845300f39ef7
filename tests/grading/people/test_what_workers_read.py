"""What a crowd worker is told is true, in English and in a translation that lacks the newer phrases."""

import pytest
from django.test import Client

from grading.design import rules, studies
from grading.design.phrases import COME_BACK, STAND_INS
from grading.design.wording import DEFAULTS, SETTING, wording_of
from grading.models import Study
from grading.people import crowd, participants
from grading.report.load.study import study_data
from grading.work import protocol
from grading.work.simulation import simulate
from tests.factories import make_participant
from tests.grading.people.test_crowd import crowded, join, state_of
from tests.grading.report.test_study_report import report_of

FRENCH = {"language": "fr", "title": "Titre", "introduction": "Merci.", "wrong_browser": "Ailleurs."}


def introduction(participant):
    return protocol.page_settings(participant)["wording"]["introduction"]


@pytest.mark.parametrize("wording", [{}, {"language": "en-GB", "introduction": f"Hello. {COME_BACK}"}])
def test_only_those_with_a_personal_link_are_told_that_they_can_come_back(collection, owner_client, wording):
    study = crowded(collection, wording=wording)
    told = introduction(crowd.join(study, "w1"))
    assert (COME_BACK in told, told.endswith(DEFAULTS["one_sitting"])) == (False, True)
    assert introduction(make_participant(study)).endswith(COME_BACK)
    assert "in one sitting" in owner_client.get(f"/studies/{study.id}/preview/grade/").text


def test_the_report_says_how_people_came_and_what_each_read(collection):
    study = crowded(collection)

    def introductions():
        wording = study_data(study).design.wording
        return {heading: text for heading, text in wording.items() if "Introduction" in heading}

    simulate(worker := crowd.join(study, "w1"))
    read = {"Introduction for crowd workers": introduction(worker)}
    assert introductions() == read
    assert "The judge joined through an open link for crowd workers." in report_of(study)["methods"]
    simulate(invited := make_participant(study, judges=True))
    assert introductions() == read | {"Introduction": introduction(invited)}
    assert "1 of the 2 judges joined through an open link" in report_of(study)["methods"]
    study.participants.update(has_one_sitting=False)  # As the upgrade leaves earlier workers.
    assert introductions() == {"Introduction": introduction(invited)}


def test_a_translation_shows_no_english_and_its_researcher_is_told_what_it_lacks(collection, owner_client):
    study = crowded(collection, wording=FRENCH)
    worker = crowd.join(study, "w1")
    assert introduction(worker) == "Merci."
    assert "Ailleurs." in join("w1").text
    assert "One sitting" in owner_client.get(f"/studies/{study.id}/crowd/").text
    worker.study = rules.save(study, {"wording": FRENCH | {"one_sitting": "Sans pause."}})
    assert introduction(worker) == "Merci.\n\nSans pause."
    assert "One sitting" not in owner_client.get(f"/studies/{study.id}/crowd/").text


def test_a_translation_that_names_no_language_shows_no_english_either():
    older = {key: "Traduit" for key in DEFAULTS if key not in STAND_INS and not SETTING.fullmatch(key)}
    assert {wording_of(Study(wording=older))[key] for key in STAND_INS} == {"", "Traduit"}


def test_only_someone_who_has_a_personal_link_is_asked_to_open_it(collection):
    study = crowded(collection)
    people = crowd.join(study, "w1"), make_participant(study)
    assert ["personal link" in Client().get(f"/work/{each.key}/").text for each in people] == [False, True]


def test_a_worker_who_could_not_finish_is_not_shown_as_finished(collection):
    study = crowded(collection)
    simulate(finisher := crowd.join(study, "w1"))
    simulate(other := crowd.join(study, "w2"), assignments=1)
    participants.set_excluded(other, True)
    assert [(state["heading"], state["progress"]) for state in map(state_of, (finisher, other))] == [
        ("finished_heading", {"done": 2, "total": 2}),
        ("unfinished_heading", {"done": 1, "total": None}),
    ]


def test_a_study_that_has_reopened_is_not_said_to_have_ended(collection):
    study = crowded(collection)
    simulate(worker := crowd.join(study, "w1"), assignments=1)
    studies.change_state(study, "closed")
    assert state_of(worker)["phrases"] == ["closed", "early_code"]
    studies.open_study(study)
    state = state_of(worker)
    assert (state["heading"], state["phrases"]) == ("unfinished_heading", ["no_work_left", "early_code"])


def test_a_researchers_own_advice_for_another_browser_still_reaches_workers():
    assert wording_of(Study(wording={"wrong_browser": "Ring us."}))["worker_wrong_browser"] == "Ring us."
