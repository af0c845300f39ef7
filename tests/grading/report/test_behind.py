from dataclasses import replace

import pytest
from django.urls import reverse

from grading.design.studies import update_work
from grading.measures.data import FEW_TEXTS, JudgedItem
from grading.models import Answer, Task
from grading.people.participants import set_excluded
from grading.people.removal import erase, withdraw
from grading.report import builds
from grading.report.assemble import assemble_report
from grading.report.behind.gathering import ledger_of
from grading.report.behind.listing import listing_of
from grading.report.writers.html import report_html
from grading.work.simulation import simulate
from ordering.jobs import worker
from ordering.output.tables import FigureLink
from tests.factories import make_participant, make_study, make_system
from tests.grading.report.made_up import grades_from, made_up
from tests.laws.test_behind import check_figures


def built(study):
    build = builds.current_build(study, builds.Scope.PAGE)
    worker.drain()
    return build.id


@pytest.fixture
def read(owner_client):
    return lambda study, **query: owner_client.get(reverse("report_texts", args=[study.id]), query)


def test_a_list_stays_with_its_report_while_the_study_changes(answered, read):
    build = built(answered)
    before = read(answered, build=build, system="alpha").context
    set_excluded(answered.participants.first(), True)
    for answer in Answer.objects.filter(task__kind="grade"):
        Answer.objects.create(task=answer.task, revision=1, values={"grade": 1}, comment="Later")
    built(answered)
    after = read(answered, build=build, system="alpha")
    assert (after.context["rows"], after.context["listing"].value) == (
        before["rows"],
        before["listing"].value,
    )
    newest = read(answered, system="alpha").text
    for words in ("<bdi>Mean grade: 1.00", ">Later<", "excluded, not counted"):
        assert (words in newest, words in after.text) == (True, False)
    replaced = read(answered, build=build + 100).text
    assert ("may differ" in replaced, "that the report had" in replaced) == (True, False)
    assert ("may differ" in after.text, "that the report had" in after.text) == (False, True)


@pytest.mark.parametrize("remove", [erase, withdraw])
def test_nothing_is_left_of_someone_who_has_gone(answered, read, remove):
    gone = answered.participants.first()
    Answer.objects.filter(task__assignment__participant=gone).update(comment="<b>Mine</b>")
    build = built(answered)
    assert "&lt;b&gt;Mine" in read(answered, build=build).text
    remove(gone)
    assert read(answered, build=build).url == reverse("report", args=[answered.id])
    built(answered)
    page = read(answered, build=build).text
    assert ("Mine" in page, gone.pseudonym in page) == (False, False)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"system": "<nobody>"}, "no system called “&lt;nobody&gt;”"),
        ({"set": "nowhere"}, "no set called “nowhere”"),
        ({"question": "lost"}, "no question with the key “lost”"),
        ({"system": "alpha", "against": "alpha"}, "two different ones"),
        ({"against": "alpha"}, "two different ones"),
        ({"system": "alpha", "only": "Wins", "sort": "odd", "page": "x"}, "1 to 6 of 6"),
        ({"system": "alpha", "set": "set2"}, "the mean over 1 summary"),
        ({"set": "set2 / A"}, "1 to 3 of 3"),
        ({"system": "alpha", "against": "Random control", "sort": "disagreement"}, "Difference: "),
    ],
)
def test_any_choice_gives_a_list_or_says_why_not(answered, read, query, words):
    built(answered)
    assert words in read(answered, **query).text


def test_the_most_disputed_texts_come_first_as_in_the_report():
    report = assemble_report(made_up())
    [disputed] = [table for table in report.tables if table.key == "disputed"]
    listing = listing_of(ledger_of(report.measures), FigureLink(sort="disagreement"))
    gaps = listing.marks.gaps[listing.order].tolist()
    assert gaps[: len(disputed.rows)] == [row[-1] for row in disputed.rows]
    assert gaps == sorted(gaps, reverse=True)


@pytest.mark.parametrize("task", ["rank", "pair", "best-worst"])
def test_a_late_system_and_the_rivals_that_were_judged_again_add_up(collection, owner_client, read, task):
    study = make_study(collection, task=task)
    judge = make_participant(study)
    simulate(judge)
    study.systems.add(make_system(collection, "late", study.summaries.all()))
    update_work(study)
    simulate(judge)
    simulate(make_participant(study))
    assert check_figures(study) >= {"means", "comparisons"}
    page = read(study, system="alpha").text
    assert "pooled first" in page
    assert "Compared with" in page

    first, second, *_ = Task.objects.exclude(answers=None).first().compared
    own_page = owner_client.get(reverse("report_item", args=[study.id, first])).text
    assert reverse("report_item", args=[study.id, second]) in own_page.partition("Compared with")[2]


def test_texts_that_name_no_system_are_listed_together():
    grades = grades_from([(0, 0, 4), (0, 1, 3), (1, 0, 1)])
    report = assemble_report(
        replace(made_up(), systems=[], items=[JudgedItem(0), JudgedItem(1)], judgements=grades)
    )
    [means] = [table for table in report.tables if table.key == "means"]
    listing = listing_of(ledger_of(report.measures), means.links[0]["grade"])
    assert (listing.order.tolist(), listing.value) == ([1, 0], 2.25)


def test_only_a_small_studys_file_has_its_texts():
    assert 'id="text-0"' in report_html(assemble_report(made_up()))
    large = report_html(assemble_report(made_up(sets=FEW_TEXTS // 4 + 1, judges=1)))
    assert "This file has no texts" in large
    assert 'href="#' not in large
