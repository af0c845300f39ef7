"""What a worker was let in for still holds when the study changes around them."""

import pytest

from grading.design import rules, studies
from grading.people import crowd, returns
from grading.people.activity import Activity
from grading.work import consent, reservations
from grading.work.simulation import simulate
from ordering.formats.inputs.files import File
from tests.factories import make_study, make_summary
from tests.grading.people.test_crowd import crowded, state_of
from tests.grading.work.acting import let_time_pass


def outcome(worker):
    state = state_of(worker)
    return state["progress"]["done"], state["completion"]["code"]


@pytest.mark.parametrize("quota", [1, 3, None])
def test_a_changed_quota_is_for_those_who_join_later(collection, quota):
    study = crowded(collection, no_work_code="EARLY")
    worker = crowd.join(study, "w1")
    worker.study = rules.save(study, {"quota": quota})
    simulate(worker)
    assert outcome(worker) == (2, "C0DE")


def test_a_quota_larger_than_the_study_sends_nobody_away(collection):
    study = crowded(collection, quota=10, no_work_code="EARLY", opened=False)
    # No system has ordered this one, so there is nothing in it for a judge.
    study.summaries.add(make_summary(collection, "unordered"))
    studies.open_study(study)
    quiet = crowd.join(study, "quiet")
    let_time_pass(minutes=3)
    simulate(newcomer := crowd.join(study, "newcomer"))
    assert list(reservations.at_work(study)) == [quiet]
    assert outcome(newcomer) == (3, "C0DE")


def test_one_newcomer_takes_over_from_one_worker(collection):
    study = crowded(collection, sets=2)
    gone = crowd.join(study, "gone")
    simulate(gone, assignments=1)
    let_time_pass(minutes=3)
    quiet = crowd.join(study, "quiet")
    let_time_pass(minutes=3)
    newcomer = crowd.join(study, "newcomer")
    assert set(reservations.at_work(study)) == {quiet, newcomer}


def test_workers_order_where_no_system_has_anything_to_judge(collection):
    study = make_study(collection, systems=(), crowd_open=True, crowd_token="open-link")
    assert state_of(crowd.join(study, "w1"))["tasks"][0]["kind"] == "order"


def test_a_refusal_lapses_with_the_consent_text(collection):
    study = crowded(collection, wording={"consent": "May we?"})
    worker = crowd.join(study, "w1")
    consent.record(worker, consent.version_of(study), agrees=False)
    assert Activity(worker).status == "did not consent"
    worker.study = rules.save(study, {"wording": {}})
    assert Activity(worker).status == ""


def test_the_code_is_the_one_in_the_return_address(collection, owner_client):
    study = make_study(collection)

    def save(**fields):
        form = {"crowd_open": "on", "crowd_judges": "on", "crowd_parameter": "PID", **fields}
        return owner_client.post(f"/studies/{study.id}/crowd/", form)

    save()
    url = "https://example.org/done?cc=AB12"
    save(completion_code=study.locked().completion_code, return_url=url)
    assert study.locked().completion_code == "AB12"
    assert (
        "AB12" in save(completion_code="OTHER", return_url=url).context["form"].errors["completion_code"][0]
    )


def test_the_early_code_goes_whole_into_the_return_address(collection):
    study = crowded(collection, no_work_code="NO WORK&", return_url="https://example.org/?cc=C0DE&id=C0DE5")
    simulate(worker := crowd.join(study, "w1"), assignments=1)
    studies.change_state(study, "closed")
    assert state_of(worker)["completion"]["url"] == "https://example.org/?cc=NO+WORK%26&id=C0DE5"


@pytest.mark.parametrize("status", ["", "ZURÜCKGEGEBEN"])
def test_a_status_that_says_nothing_includes_nobody_again(collection, tmp_path, status):
    study = crowded(collection)
    crowd.join(study, "w1")
    for each in ("RETURNED", status):
        (path := tmp_path / "list.csv").write_text(f"Participant id,Status\nw1,{each}\n", encoding="utf-8")
        message = returns.import_statuses(study, File.at(str(path)))
    assert study.participants.get().excluded
    assert "status is empty or unknown: 1." in message


@pytest.mark.parametrize("box", ["completion_code", "no_work_code"])
@pytest.mark.parametrize(
    ("pasted", "code"),
    [
        ("https://example.org/submissions/complete?cc=PART333", "PART333"),
        (f" example.org/done?from={'x' * 100}&cc=PART333#top", "PART333"),
        ("cc=PART333", "PART333"),
        ("PART/3.3?", "PART/3.3?"),
        ("https://example.org/done", ""),
        ("example.org/done?code=PART333", ""),
        ("https://[?cc=https://example.org/?cc=PART333", ""),
    ],
)
def test_a_code_box_takes_the_code_from_an_address_or_refuses_it(collection, owner_client, box, pasted, code):
    study = make_study(collection)
    form = {"crowd_open": "on", "crowd_judges": "on", "crowd_parameter": "PID", box: pasted}
    page = owner_client.post(f"/studies/{study.id}/crowd/", form)
    assert (getattr(study.locked(), box), "Give the code alone" in page.text) == (code, not code)


def test_an_address_that_was_stored_as_the_second_code_gives_its_code(collection):
    url = "https://example.org/?cc="
    study = crowded(collection, no_work_code=f"{url}PART", return_url=f"{url}C0DE")
    simulate(worker := crowd.join(study, "w1"), assignments=1)
    studies.change_state(study, "closed")
    assert state_of(worker)["completion"] == {"code": "PART", "url": f"{url}PART"}
