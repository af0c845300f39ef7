"""A study of each kind, from import to report, on the real server. The judges' taste is known beforehand."""

import csv
import json

import pytest

from fusion_site.management.sample import NEWS
from tests.browser import actions
from tests.browser.scenes import as_stored, summaries_in
from tests.needs import real_data
from tests.servers import Site

HEAVIEST_PAGE_BYTES = 45_000
OWN_QUESTIONS = """
judges_see_sources = true
[[question]]
key = "effort"
prompt = "How much would you have to edit?"
range = [0, 100]
better = "lower"
[[question]]
key = "fluency"
prompt = "How fluent is this text?"
levels = ["Not at all", "Partly", "Mostly", "Fully"]
"""
DESIGNS = {
    "default": ("", ["faithful", "rotated", "backward"]),
    "rank": ('task = "rank"', ["faithful", "rotated", "backward"]),
    "pair": ('task = "pair"', ["faithful", "rotated", "backward"]),
    "best-worst": ('task = "best-worst"', ["faithful", "rotated", "backward"]),
    "own": (OWN_QUESTIONS, ["whole", "half"]),
}


def outside_systems(site, summaries):
    """Imports three that order and two that write. Gives each text's fault: 0 for the best of its rivals."""
    orderings, texts, faults = [], [], {}
    for (set_key, key), sentences in summaries.items():
        places, names = list(range(len(sentences))), {"set": set_key, "summary": key}
        orders = {"faithful": places, "rotated": [*places[1:], 0], "backward": places[::-1]}
        for fault, (system, order) in enumerate(orders.items()):
            orderings.append({**names, "system": system, "order": order, "shuffle": "none"})
            faults[squeezed(sentences[index] for index in order)] = fault
        for fault, (system, kept) in enumerate({"whole": sentences[1:], "half": sentences[1:3]}.items()):
            texts.append({**names, "system": system, "text": f"{kept[0]}\n\n{' '.join(kept[1:])}"})
            faults[squeezed(kept)] = fault
    for kind, rows in (("orderings", orderings), ("texts", texts)):
        path = site.home / f"{kind}.jsonl"
        path.write_text("\n".join(map(json.dumps, rows)))
        site.run("import", path, "--kind", kind, "--collection", "News")
    return faults


def squeezed(parts):
    return "".join("".join(as_stored(parts)).split())


def faults_of(page, selector, faults):
    read = "texts => texts.map(text => [...text.children].map(paragraph => paragraph.lastChild.data))"
    return [faults[squeezed(text)] for text in page.locator(selector).evaluate_all(read)]


def judge(page, design, faults):
    kind = actions.task_kind(page)
    if kind == "rank":
        for target in range(3):
            if (source := faults_of(page, ".sorter .prose", faults).index(target)) != target:
                actions.drag(page, source, target)
        if actions.ranked(page) == "ABC":
            page.locator("#submit").click()
            key = actions.task_key(page)
            page.get_by_role("button", name="Submit this order").click()
            return actions.wait_past(page, key)
    elif kind == "pair":
        first, second = faults_of(page, ".leaf .prose", faults)
        page.get_by_label(f"Text {'A' if first < second else 'B'} is better").check()
    elif kind == "best-worst":
        shown = faults_of(page, ".leaf .prose", faults)
        page.keyboard.type(f"{shown.index(0) + 1}{shown.index(2) + 1}")
    elif kind == "repair":
        actions.drag(page, 2, 0)
    elif design == "own":
        [fault] = faults_of(page, ".leaf .prose", faults)
        track = page.get_by_role("slider").bounding_box()
        page.mouse.move(track["x"] + track["width"] / 2, track["y"] + track["height"] / 2)
        page.mouse.down()
        page.mouse.move(track["x"] + track["width"] * fault, track["y"] + track["height"] / 2, steps=3)
        page.mouse.up()
        page.get_by_label("Mostly").check()
    else:
        [fault] = faults_of(page, ".leaf .prose", faults)
        page.keyboard.type(f"{4 - fault}555")
    return actions.submit(page)


def first_visit(page, link):
    """Goes as far as the first real task, and gives the bytes received, with headers and less articles."""
    received = []
    page.on("requestfinished", lambda request: received.append(request))
    actions.begin(page, link)
    sizes = [request.sizes() for request in list(received) if "/sources/" not in request.url]
    return sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)


@pytest.mark.parametrize("corpus", ["sample", "corpora/multiling2011-en.jsonl"])
def test_the_report_finds_the_judges_taste(tmp_path, open_page, corpus):
    path = NEWS[0] if corpus == "sample" else real_data(corpus)
    site = Site(tmp_path)
    site.run("import", path, "--collection", "News")
    faults = outside_systems(site, summaries_in(path))
    with site.serve():
        for design, (settings, best_first) in DESIGNS.items():
            file = tmp_path / "study.toml"
            common = f"annotators = 0\njudges = 1\nsummaries = 2\ncontrols = false\nsystems = {best_first}\n"
            file.write_text(common + settings)
            site.run("study", "create", "News", design, "--from", file)
            site.run("study", "open", design)
            [invited] = csv.DictReader(site.run("study", "invite", design).stdout.splitlines())

            page = open_page()
            weight = first_visit(page, site.url + invited["link"][invited["link"].index("/p/") :])
            while actions.task_kind(page) != "finished":
                judge(page, design, faults)
            report = json.loads(site.run("report", design, "--json").stdout)
            assert report["ranking"] == best_first, design
            assert weight < HEAVIEST_PAGE_BYTES, design
