"""The files and the study that the manual's examples take for granted, made from the fictional sample."""

import csv
import json
import random
import shutil
from pathlib import Path

import xlsxwriter

from ordering.formats import read_sets
from ordering.shuffling import shuffle_set
from tests.clients import SeriatimJudge
from tests.workload import write_lines

SAMPLE = Path(__file__).resolve().parents[2] / "fusion_site/sample.json"


def write_files(folder):
    sets = json.loads(SAMPLE.read_text(encoding="utf-8"))
    for name in ("sets.jsonl", "news.jsonl"):
        write_lines(folder / name, map(_with_more_references, sets))
    summaries = [(each["id"], summary) for each in sets for summary in each["summaries"]]
    _write_table(
        folder / "summaries.csv",
        ["set", "summary", "sentence"],
        [
            [key, summary["id"], sentence if isinstance(sentence, str) else sentence["text"]]
            for key, summary in summaries
            for sentence in summary["sentences"]
        ],
    )
    _write_articles(folder / "articles", sets)
    shutil.copytree(folder / "articles", folder / "news")
    shutil.copy(folder / "summaries.csv", folder / "news")
    write_lines(folder / "mine.jsonl", _answers_to_the_shuffled_sample())
    _write_grades(folder, [(key, summary["id"]) for key, summary in summaries])


def copy_sample_as_in_a_checkout(folder):
    """Put the sample where the released manuals name it, since those were followed in a checkout."""
    (folder / "fusion_site").mkdir()
    shutil.copy(SAMPLE, folder / "fusion_site")


def run_pilot(site):
    """The collection News, with the methods run, and an open study Pilot that has answers."""
    site.run("import", SAMPLE, "--collection", "News")
    site.run("run", "News")
    site.run("study", "create", "News", "Pilot")
    site.run("study", "open", "Pilot")
    with site.serve("--workers", "0") as server:
        for row in csv.DictReader(site.run("study", "invite", "Pilot", "--count", "2").stdout.splitlines()):
            judge = SeriatimJudge(site.port, row["link"])
            while judge.tasks:
                judge.round()
        server.stop()


def _answers_to_the_shuffled_sample():
    for given in (shuffle_set(each, seed=0) for each in read_sets([SAMPLE])):
        for summary in given.summaries:
            yield {"set": given.id, "summary": summary.id, "order": list(range(len(summary.sentences)))[::-1]}


def _with_more_references(document_set):
    """The sample has too few to train on, so each summary also stands without its first sentences."""
    shorter = [
        summary | {"id": f"{summary['id']}{start}", "sentences": summary["sentences"][start:]}
        for summary in document_set["summaries"]
        for start in (1, 2)
    ]
    return document_set | {"summaries": document_set["summaries"] + shorter}


def _write_articles(folder, sets):
    for each in sets:
        (folder / each["id"]).mkdir(parents=True)
        for document in each["documents"]:
            name = f"{document['published'][:10]} {document['id']}.txt"
            (folder / each["id"] / name).write_text(document["text"], encoding="utf-8")


def _write_grades(folder, summaries):
    chance = random.Random(0)
    keys = [
        [*summary, system, judge]
        for summary in summaries
        for system in ("co", "chnno", "mine")
        for judge in ("j1", "j2", "j3")
    ]

    def graded(*tops):
        return [[*key, *(chance.randint(1, top) for top in tops)] for key in keys]

    _write_table(folder / "grades.csv", ["set", "summary", "system", "judge", "grade", "q1"], graded(4, 5))
    _write_table(folder / "coherence.csv", ["set", "summary", "system", "Expert", "Coherence"], graded(5))
    with xlsxwriter.Workbook(folder / "scores.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([["Topic", "summary", "system", "Rater", "Fluency"], *graded(7)]):
            sheet.write_row(number, 0, row)


def _write_table(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
