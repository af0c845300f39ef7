"""Made-up news of a real size, and a study of it that is set up through Seriatim's own commands."""

import csv
import json
import random
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import accumulate, product
from pathlib import Path
from typing import Any

from tests.clients import Browser, SeriatimJudge
from tests.servers import Process, Site

SENTENCES_PER_SUMMARY = 12
SENTENCES_PER_DOCUMENT = 25
SUMMARIES_PER_SET = 2
SYSTEMS = 5
ORDERINGS_PER_SET = SUMMARIES_PER_SET * SYSTEMS
COLLECTION = STUDY = "benchmark"
BOTH_WORKERS_READY = "(?s)A worker is ready.*A worker is ready"

SYLLABLES = ["".join(pair) for pair in product("bdklmnprst", "aeiou")]
WORDS = random.Random(0).sample(["".join(three) for three in product(SYLLABLES, repeat=3)], 5000)
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def news(sets: int, *, documents: int) -> Iterator[dict[str, Any]]:
    """Sets of dated documents, each with extracts that stand in a reference order."""
    for number in range(sets):
        chance = random.Random(number)
        sentences = [
            f"The {' '.join(chance.choices(WORDS, cum_weights=ZIPF, k=chance.randint(12, 28)))}."
            for _ in range(documents * SENTENCES_PER_DOCUMENT)
        ]
        texts = (
            sentences[at : at + SENTENCES_PER_DOCUMENT]
            for at in range(0, len(sentences), SENTENCES_PER_DOCUMENT)
        )
        picks = (
            sorted(chance.sample(range(len(sentences)), SENTENCES_PER_SUMMARY))
            for _ in range(SUMMARIES_PER_SET)
        )
        yield {
            "id": f"set{number}",
            "documents": [
                {"id": f"day{day}", "published": f"2024-03-{day:02}", "text": " ".join(text)}
                for day, text in enumerate(texts, start=1)
            ],
            "summaries": [
                {
                    "id": f"extract{place}",
                    "reference": True,
                    "sentences": [sentences[index] for index in pick],
                }
                for place, pick in enumerate(picks)
            ],
        }


def random_orderings(sets: int) -> Iterator[dict[str, Any]]:
    chance = random.Random(0)
    for number, place, system in product(range(sets), range(SUMMARIES_PER_SET), range(SYSTEMS)):
        order = chance.sample(range(SENTENCES_PER_SUMMARY), SENTENCES_PER_SUMMARY)
        yield {
            "set": f"set{number}",
            "summary": f"extract{place}",
            "system": f"system{system}",
            "order": order,
        }


def ordered_texts(orderings: int) -> list[str]:
    """What the study's judges read, for tools that take finished texts."""
    sets = orderings // ORDERINGS_PER_SET
    summaries = {
        (document_set["id"], summary["id"]): summary["sentences"]
        for document_set in news(sets, documents=1)
        for summary in document_set["summaries"]
    }
    return [
        " ".join(summaries[row["set"], row["summary"]][index] for index in row["order"])
        for row in random_orderings(sets)
    ]


def write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)
    return path


def open_study(site: Site, orderings: int, *design: str) -> None:
    """Open a study with every default but `design`: controls, repeats and repairs are on."""
    sets, into = orderings // ORDERINGS_PER_SET, ["--collection", COLLECTION]
    site.run("import", write_lines(site.home / "sets.jsonl", news(sets, documents=1)), *into)
    orders = write_lines(site.home / "orderings.jsonl", random_orderings(sets))
    site.run("import", orders, "--kind", "orderings", "--shuffle", "none", *into)
    site.run("study", "create", COLLECTION, STUDY, *design)
    site.run("study", "open", STUDY)


def invite_judges(site: Site, count: int) -> list[SeriatimJudge]:
    """Judges who have opened their links on the running site, and have their first block."""
    sheet = site.run("study", "invite", STUDY, "--count", str(count)).stdout
    return [SeriatimJudge(site.port, row["link"]) for row in csv.DictReader(sheet.splitlines())]


def first_account(site: Site, server: Process) -> Browser:
    """The browser of a researcher who has taken the first account, and with it every collection."""
    researcher, password = Browser(site.port), secrets.token_hex()
    link = server.printed(r"first account: http://[^/]+(\S+)")
    researcher.get(link)
    researcher.submit(link, username="researcher", password1=password, password2=password)
    return researcher


def query(site: Site, sql: str) -> list[Any]:
    """Read the embedded database itself, so that nothing rests on the server's word."""
    with closing(sqlite3.connect(site.home / "seriatim.sqlite3", timeout=30)) as database:
        return database.execute(sql).fetchall()


def lost_answers(site: Site, judges: Iterable[SeriatimJudge]) -> int:
    """How many acknowledged answers the database does not hold exactly once, as they were sent."""
    stored: dict[str, list[Any]] = {}
    answers = "grading_answer JOIN grading_task task ON task.id = task_id"
    for key, kind, question, text in query(site, f'SELECT key, kind, question, "values" FROM {answers}'):
        value = json.loads(text)
        if kind == "rank":  # The page sends the texts best first, and each one's place is stored.
            value = sorted(range(len(value[question])), key=value[question].__getitem__)
        stored.setdefault(key, []).append(value)
    return sum(stored.get(key) != [sent] for judge in judges for key, sent in judge.acknowledged.items())
