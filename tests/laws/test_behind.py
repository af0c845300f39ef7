"""The texts behind a figure add up to that very figure."""

import html
import re
from collections import defaultdict
from itertools import product
from statistics import fmean
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.urls import reverse

from grading.models import Answer, Item, Study
from grading.people.removal import withdraw
from grading.report import builds
from grading.report.assemble import assemble_report
from grading.report.behind.listing import listing_of
from grading.report.load.study import study_data
from grading.report.writers.html import report_html
from ordering.jobs import worker
from ordering.output.numbers import printed
from ordering.output.tables import FigureLink
from tests.laws.generated import ANSWERS, World

CASES = [("grade", seed) for seed in (1, 2, 6)] + [(task, 5) for task in ANSWERS if task != "grade"]
# These count the summaries or answers that a figure rests on.
SIZES = ("summaries", "grades", "answers", "comparisons")


class WithEmptyOutputs(World):
    def texts(self):
        return [row | {"text": ""} if place in (5, 9) else row for place, row in enumerate(super().texts())]

    def merit(self, text, judge, question):
        return super().merit(text, judge, question) if text else 0


def linked_figures(report):
    for table in report.tables:
        for row, links in zip(table.rows, table.links, strict=False):
            for column, cell in zip(table.columns, row, strict=True):
                if column.key in links and not isinstance(cell, str):
                    yield table.key, column, getattr(cell, "value", cell), links[column.key]


def sum_of(listing, entries):
    """Adds up the entries as a reader would."""
    values = [entry.value for entry in entries if entry.value is not None]
    if listing.link.against:
        return len(entries) if listing.link.only else fmean(values)
    if listing.style == "count":
        return sum(values)
    counts, summaries = listing.marks.counts, listing.ledger.item_summaries
    shares = [
        counts[item] / counts[summaries == summaries[item]].sum() for item in listing.order if counts[item]
    ]
    pooled = sum(value * share for value, share in zip(values, shares, strict=True))
    return pooled / int(re.search(r"mean over (\d+)", listing.basis)[1])


def check_figures(study):
    """Checks every linked cell against the stored ledger, and gives the tables that have any."""
    build = builds.current_build(study, builds.Scope.PAGE)
    worker.drain()
    ledger, report, tables = builds.ledger_in(build), assemble_report(study_data(study)), set()
    for table, column, value, link in linked_figures(report):
        if link.only and not value:
            continue
        listing = listing_of(ledger, link)
        entries = [listing.entry(listed) for listed in listing.order]
        if column.key == "summaries":
            assert len({entry.summary for entry in entries if entry.value is not None}) == value
        elif column.key in SIZES:
            assert listing.marks.counts[listing.order].sum() == value
        else:
            assert listing.value == pytest.approx(value), (table, link)
            assert sum_of(listing, entries) == pytest.approx(value), (table, link)
            assert listing.figure.endswith(printed(listing.value, column.style))
        if not link.only:
            values = [entry.value for entry in entries if entry.value is not None]
            if link.against:
                keys = [-abs(each - listing.asked["shown_as"][0]) for each in values]
            else:
                keys = [listing.marks.mean["direction"] * each for each in values]
            assert keys == pytest.approx(sorted(keys))
        tables.add(table)
    return tables


@pytest.mark.parametrize(("task", "seed"), CASES)
def test_the_texts_behind_each_figure_add_up_to_it(desk, owner, owner_client, task, seed):
    world = WithEmptyOutputs(**vars(World.drawn(seed).renamed() if seed % 2 else World.drawn(seed)))
    study = desk.study(world, task)
    study.collection.members.add(owner)
    if seed != 1:
        desk.run("study", "exclude", study.id, "P002")
        study.participants.filter(pseudonym="P003").update(kind="model")
    if seed in (1, 2):
        withdraw(study.participants.get(pseudonym="P004"))
    Answer.objects.update(comment="A private comment")

    wanted = {"means", "comparisons", "other_comparisons", "empty_outputs"}
    own = {"distribution", "error_categories", "error_counts", "shares_of_one", "shares_of_several"}
    assert check_figures(study) == wanted | (own if task == "grade" else {"controls"})

    ledger = builds.ledger_in(builds.latest_done(study, builds.Scope.PAGE))
    body = owner_client.get(reverse("report", args=[study.id])).text
    addresses = {html.unescape(each) for each in re.findall(r'href="([^"]*/texts/[^"]*)"', body)}
    kinds = {tuple(dict(parse_qsl(urlsplit(each).query))): each for each in sorted(addresses)}
    for address in kinds.values():
        page = owner_client.get(address)
        assert page.context["rows"], address
        assert "A private comment" in page.text
        assert ("A private reply" in page.text) == (task == "grade")
        assert "P004" not in page.text or seed not in (1, 2)

    for question in study.asked:
        for against, sort in product(("", world.systems[1]), ("", "best", "disagreement")):
            link = FigureLink(world.systems[0], question.key, against=against, sort=sort)
            listing = listing_of(ledger, link)
            # In the first world, the judge who withdrew was the only one on a set.
            unjudged = seed == 1 and bool(against)
            assert len([*map(listing.entry, listing.order)]) == len(world.sets) - unjudged, link

    alone = report_html(assemble_report(study_data(study)))
    assert set(re.findall(r'href="#([^"]*)"', alone)) <= set(re.findall(r'id="([^"]*)"', alone))
    assert "Text 1 by 2 begins." in re.sub("<sup>.*?</sup>|<[^>]*>", "", alone)
    assert not re.search("A private|<script", alone)
    assert not re.search(r"P00[124]", alone.partition('id="texts"')[2])

    desk.run("report", study.id, "--output", path := desk.path(".zip"))
    desk.bring("Elsewhere", "grades", path, "--name", "Again")
    assert check_figures(Study.objects.get(name="Again")) >= {"means", "comparisons"}


def test_a_texts_marks_are_the_answers_that_its_card_shows_as_counted(desk, owner, owner_client):
    world = World.drawn(0)
    desk.bring("Bare", "grades", desk.table(world.grades()), *world.grade_options(), "--name", "Bare")
    study = Study.objects.get()
    study.collection.members.add(owner)
    desk.run("study", "exclude", study.id, "P001")
    assert check_figures(study) >= {"means", "distribution"}
    given = defaultdict(list)
    for row in world.grades(world.judges[1:]):
        given[row["set"], row["system"]].append(row["first"])

    address = reverse("report_texts", args=[study.id])
    page = owner_client.get(address, FigureLink("system1")._asdict())
    assert page.text.count("This text is not on record") == len(world.sets)
    for entry, (set_key, _), [([(_, card)], *_)] in page.context["rows"]:
        counted = [line.answer.values["first"] for line in card.lines if line.answer.status == "counted"]
        assert (counted, len(card.lines)) == (given[set_key, "system1"], len(world.judges))
        assert entry.value == pytest.approx(fmean(counted))

    desk.bring("Bare", "texts", desk.lines(world.texts()))
    assert "Text 2 by 1 begins" in owner_client.get(address, FigureLink("system1", set="set2")._asdict()).text
    assert not Item.objects.exclude(sentences=[]).exists()
