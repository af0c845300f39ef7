"""Every page of a study opens, whatever the study is made of and whatever has become of its people."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from grading.design import studies
from grading.models import Item, Study
from grading.people import crowd, participants, removal
from grading.people.activity import activity_of
from grading.report.load.raw import raw_tables
from grading.work import reservations
from grading.work.progress import study_progress
from grading.work.simulation import simulate
from ordering.models import DocumentSet
from tests.factories import make_participant, make_study, make_system, make_writer
from tests.grading.work.acting import assert_rules_hold

OF_A_STUDY = (
    "study study_comments study_design study_file study_summaries preview_order preview_grade participants "
    "crowd pay bonuses payment report_identities"
)


@pytest.mark.parametrize("task", ["grade", "rank", "pair", "best-worst"])
def test_with_own_texts_a_late_system_a_crowd_and_people_who_left(collection, owner_client, task):
    design = {"crowd_open": True, "crowd_token": "t", "quota": 3, "judges_see_sources": True, "pay_rate": 9}
    study = make_study(collection, task=task, sets=2, judges_per_summary=2, opened=False, **design)
    study.sets.add(DocumentSet.objects.create(collection=collection, key="without articles"))
    study.systems.add(*(make_writer(collection, name, collection.sets.all()) for name in ("we", "they")))
    studies.open_study(study)
    people = [make_participant(study, annotates=True, judges=True) for _ in range(3)]
    for each in people:
        simulate(each)
    study.systems.add(make_system(collection, "late", study.summaries.all()))
    studies.update_work(study)
    removal.erase(people[0])
    removal.withdraw(people[1])
    participants.set_excluded(people[2], True)
    wanted = study_progress(study).judging.wanted
    for number in range(wanted):
        if not reservations.workers_lacking(study, [task]):
            break
        simulate(crowd.join(study, f"w{number}"))
    assert_rules_hold(study)
    assert study_progress(study).judging.done == wanted
    assert failing_pages(owner_client, study, gone=["P001", "P002"]) == {}


@pytest.mark.parametrize(
    ("column", "values", "options"),
    [
        ("rank", [1, 2.5, 2.5], ["--ranks"]),
        ("Effort (0.5 steps)", [0, 55.5, 100], ["--scale", "0-100", "--better", "lower"]),
        ("1", [1, 2.5, 5], ["--scale", "1-5", "--question", "1"]),
        ("grade", [1, 3, 4], ["--model-judge", "second"]),
    ],
)
def test_with_grades_from_elsewhere(collection, owner_client, tmp_path, column, values, options):
    rows = [
        f"set{number},{system},{judge},{value}"
        for number in range(4)
        for judge in ("first", "second", "third")
        for system, value in zip("abc", values, strict=True)
    ]
    (path := tmp_path / "grades.csv").write_text("\n".join([f"set,system,judge,{column}", *rows]))
    call_command("import", str(path), "--collection", collection.name, "--kind", "grades", *options)
    study = Study.objects.get()
    removal.erase(study.participants.order_by("id").last())
    assert [row.flags for row in activity_of(study)] == [[], []]
    assert failing_pages(owner_client, study, gone=["P003"]) == {}


def failing_pages(client, study, gone):
    pages = [reverse(name, args=[study.id]) for name in OF_A_STUDY.split()]
    pages += [reverse("participant", args=[each.id]) for each in study.participants.all()[:3]]
    pages += [reverse("report_item", args=[study.id, each.id]) for each in Item.objects.order_by("id")[::5]]
    for name in raw_tables(study):
        table = client.get(reverse("report_raw", args=[study.id, name, "csv"])).getvalue().decode()
        assert not [who for who in gone if f",{who}," in table]
    return {page: code for page in pages if (code := client.get(page).status_code) >= 500}
