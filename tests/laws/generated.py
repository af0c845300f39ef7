"""Seeded studies and tables for the laws. A new kind of task or type of question adds its entry here.

Only commands and participants' requests are used, so that the laws can be tried on any version.
"""

import csv
import io
import json
import random
import re
from dataclasses import dataclass, field, replace
from itertools import count

import tomli_w
from django.core.management import call_command

from grading.models import Study
from tests.factories import make_participant
from tests.grading.work.visitor import Visitor

AWKWARD_NAMES = ["None", "NA", "0", "q1", "grade", "order", "Q1_1", "Q11", "-x", "a, b", "=1", "null"]
AWKWARD_KEYS = ["None", "NA", "q1", "grade", "word_order", "Q1_1", "Q11", "time_taken", "id", "text"]
SETS, SYSTEMS, JUDGES = 7, 4, 4
NUMBERS = count()


@dataclass(frozen=True)
class Asked:
    """A question, by its answers from the worst to the best: a level's label, or a slider's number."""

    answers: tuple
    settings: dict
    # The number that each answer must count as.
    values: tuple

    def answer_at(self, merit):
        return self.answers[min(len(self.answers) - 1, max(0, int(merit * len(self.answers))))]

    def mirrored(self):
        """Gives the same question with its scale turned round, so that the other end is better."""
        better = {"better": "lower" if self.settings.get("better", "higher") == "higher" else "higher"}
        values = tuple(min(self.values) + max(self.values) - value for value in self.values)
        if "range" in self.settings:
            return Asked(values, self.settings | better, values)
        if self.answers[0] == f"{self.values[0]:g}":
            labels = tuple(f"{value:g}" for value in values)
            return Asked(labels, {"levels": labels[::-1]} | better, values)
        declared = {"values": values} if "values" in self.settings else {"levels": self.answers[::-1]}
        return Asked(self.answers, self.settings | declared | better, values)


def numbered(*values, shown=None, **settings):
    labels = tuple(f"{value:g}" for value in values)
    return Asked(labels, {"levels": shown or labels, **settings}, values)


def worded(*labels, **settings):
    return Asked(labels, {"levels": labels, **settings}, settings.get("values", (1, 2, 3, 4)[: len(labels)]))


def slider(*values, **settings):
    return Asked(values, {"range": sorted([values[0], values[-1]]), **settings}, values)


QUESTIONS = {
    "levels": [
        numbered(*range(11)),
        numbered(-2, -1, 0, 1, 2),
        numbered(5, 1, 0, shown=("0", "1", "5"), better="lower"),
        numbered(1, 2, 3, shown=("3", "2", "1")),
        worded("Bad", "Fair", "Good", "Great"),
        worded("None", "Some", "All", values=(0, 1, 4)),
    ],
    "slider": [slider(0, 0.25, 0.333, 0.75, 1), slider(100, 80, 62.5, 30, 12, 0, better="lower")],
}


def marked(names, text, merit):
    """The worse the text, the more of its words are marked. A poor one also lacks something."""
    words = [*re.finditer(r"\w+", text)][: max(0, round(4 * (1 - merit)))]
    places = [{"start": word.start(), "end": word.end()} for word in words] + [{}] * (merit < 0.4)
    return [place | {"category": names[n % 3], "severity": names[n % 2]} for n, place in enumerate(places)]


# The types with no scale, each with its settings and its answer, given three names, a text and its merit.
UNSCALED = {
    "marks": (
        lambda names: {
            "marks": names,
            "severities": {names[0]: 0.5, names[1]: 3},
            "weights": {names[2]: {names[0]: 7}},
        },
        marked,
    ),
    "one": (
        lambda names: {"options": names},
        lambda names, text, merit: names[(merit > 0.4) + (merit > 0.7)],
    ),
    "several": (
        lambda names: {"options": names, "several": True},
        lambda names, text, merit: names[merit > 0.7 : 2 + (merit > 0.4)],
    ),
    "why": (lambda names: {"text": True}, lambda names, text, merit: f"A private reply: {merit}"),
}


@dataclass(frozen=True)
class World:
    """Texts, questions and judges' opinions of them. Opinions go by places, so they survive renaming."""

    seed: int
    questions: tuple
    keys: tuple = ("first", "second", "third")
    sets: tuple = tuple(f"set{number}" for number in range(SETS))
    systems: tuple = tuple(f"system{number}" for number in range(SYSTEMS))
    judges: tuple = tuple(f"judge{number}" for number in range(JUDGES))
    settings: dict = field(default_factory=dict)
    # What categories, severities and options are called.
    names: tuple = ("Fact", "Form", "Flow")

    @classmethod
    def drawn(cls, seed):
        """Takes the questions in turn, so that a few seeds put every one of them first.

        In every third world, most sets get one judge.
        """
        pool = [asked for of_a_type in QUESTIONS.values() for asked in of_a_type]
        questions = tuple(pool[(seed + step) % len(pool)] for step in (0, 3, 5))
        return cls(seed, questions, settings={"overlap": 0.4} if seed % 3 == 1 else {})

    def renamed(self):
        chance = random.Random(self.seed)
        names = {name: tuple(chance.sample(AWKWARD_NAMES, len(getattr(self, name)))) for name in NAMED}
        keys = chance.sample(AWKWARD_KEYS, 3) if self.seed % 2 else ("word_order", "Q1_1", "Q11")
        names["names"] = tuple(chance.sample(AWKWARD_NAMES, 3))
        return replace(self, keys=tuple(keys), **names, questions=tuple(map(relabelled, self.questions)))

    def mirrored(self):
        return replace(self, questions=tuple(asked.mirrored() for asked in self.questions))

    def asked(self, task):
        """Graders also answer each type that has no scale. In every fourth world, those come first."""
        scaled = [
            {"key": key, **asked.settings} for key, asked in zip(self.keys, self.questions, strict=True)
        ]
        others = [{"key": key, **of(self.names)} for key, (of, _) in UNSCALED.items() if task == "grade"]
        questions = [*others[::-1], *scaled] if self.seed % 4 == 2 else [*scaled, *others]
        return [each | {"prompt": f"How is it, on {each['key']}?"} for each in questions]

    def checks(self, task):
        """Two worlds in three hide a text with a known answer in the work."""
        expect = {"expect": {self.keys[0]: [self.questions[0].values[0]]}}
        right = expect if task == "grade" else {"worse": "Ends it then."}
        return [{"use": "hidden", "text": "It ends.", **right}] if self.seed % 3 < 2 else []

    def text(self, set_number, system):
        """In every third set, the last two systems write the same text."""
        system = min(system, SYSTEMS - 2) if set_number % 3 == 0 else system
        return f"Text {set_number} by {system} begins. It goes on. Then it ends."

    def merit(self, text, judge, question):
        """Gives a number from about 0 to 1. A shuffled text is poor."""
        writer = re.match(r"Text \d+ by (\d+) begins. It goes on.", text)
        chance = random.Random(f"{self.seed} {text} {judge} {question}")
        return chance.gauss(0.85 - 0.2 * ((int(writer[1]) + question) % SYSTEMS) if writer else 0.1, 0.15)

    def cells(self):
        """Gives each set's and system's names, with their text."""
        for set_number, set_key in enumerate(self.sets):
            for number, system in enumerate(self.systems):
                yield {"set": set_key, "system": system}, self.text(set_number, number)

    def texts(self):
        return [names | {"text": text} for names, text in self.cells()]

    def grades(self, judges=None):
        return [
            {**names, "judge": judge}
            | {
                key: asked.values[asked.answers.index(asked.answer_at(self.merit(text, number, place)))]
                for place, (key, asked) in enumerate(zip(self.keys, self.questions, strict=True))
            }
            for names, text in self.cells()
            for number, judge in enumerate(self.judges)
            if judges is None or judge in judges
        ]

    def scores(self, sign=1):
        """Systems that share a text get different scores, as they do against different references."""
        chance = random.Random(self.seed)
        return [names | {"metric": "m", "value": sign * chance.random()} for names, _ in self.cells()]

    def grade_options(self, *, directed=True):
        options = []
        for key, asked in zip(self.keys, self.questions, strict=True):
            options += [f"--question={key}", f"--scale={key}={min(asked.values)} to {max(asked.values)}"]
            options += [f"--better={key}={asked.settings.get('better', 'higher')}"] * directed
        return options


NAMED = ("sets", "systems", "judges")


def relabelled(asked):
    if not isinstance(label := asked.answers[0], str) or not label.isalpha():
        return asked
    labels = ("NA", "None", "grade", "?")[: len(asked.answers)]
    return Asked(labels, asked.settings | {"levels": labels}, asked.values)


def graded(world, task, judge):
    answers = {}
    for place, (key, asked) in enumerate(zip(world.keys, world.questions, strict=True)):
        answer = asked.answer_at(world.merit(" ".join(task["sentences"]), judge, place))
        answers[key] = asked.settings["levels"].index(answer) + 1 if "levels" in asked.settings else answer
    text = " ".join(task["sentences"])
    for key, (_, answer) in UNSCALED.items():
        answers[key] = answer(world.names, text, world.merit(text, judge, 0))
    return {"grades": answers}


def ranked(world, task, judge):
    place = world.keys.index(task["question"])
    merits = [world.merit(" ".join(text), judge, place) for text in task["texts"]]
    return {"order": sorted(range(len(merits)), key=merits.__getitem__, reverse=True)}


def compared(world, task, judge):
    first, second = (
        [world.merit(" ".join(text), judge, place) for place in range(3)] for text in task["texts"]
    )
    leads = [other - one for one, other in zip(first, second, strict=True)]
    return {
        "choices": {key: (lead > 0.05) - (lead < -0.05) for key, lead in zip(world.keys, leads, strict=True)}
    }


def picked(world, task, judge):
    picks = {}
    for key in world.keys:
        best, *_, worst = ranked(world, task | {"question": key}, judge)["order"]
        picks |= {f"{key}.best": best, f"{key}.worst": worst}
    return {"picks": picks}


ANSWERS = {"grade": graded, "rank": ranked, "pair": compared, "best-worst": picked}


class Desk:
    """A researcher's folder and command line."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments):
        printed = io.StringIO()
        call_command(*map(str, arguments), stdout=printed, stderr=io.StringIO())
        return printed.getvalue()

    def path(self, suffix):
        return self.folder / f"file{next(NUMBERS)}{suffix}"

    def table(self, rows):
        with (path := self.path(".csv")).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        return path

    def lines(self, rows):
        (path := self.path(".jsonl")).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    def agreement(self, path, *options):
        return json.loads(self.run("agreement", path, *options, "--json"))

    def report(self, study):
        return json.loads(self.run("report", study.id, "--json"))

    def bring(self, collection, kind, path, *options):
        return self.run("import", path, "--collection", collection, "--kind", kind, *options)

    def study(self, world, task):
        """Runs a whole study of the world's texts, in a new collection, and closes it."""
        collection, path = f"collection{next(NUMBERS)}", self.path(".toml")
        self.bring(collection, "texts", self.lines(world.texts()))
        settings = {"task": task, "annotators": 0, "judges": JUDGES, "seed": world.seed, **world.settings}
        path.write_text(
            tomli_w.dumps(settings | {"question": world.asked(task), "check": world.checks(task)})
        )
        study = Study.objects.get(id=self.run("study", "create", collection, "Study", "--from", path))
        self.run("study", "open", study.id)
        for judge in range(JUDGES):
            self.work(world, study, judge)
        self.run("study", "close", study.id)
        return study

    def work(self, world, study, judge):
        visitor = Visitor(make_participant(study))
        tasks = visitor.tasks()
        while tasks:
            for task in tasks:
                reply = visitor.post(
                    "answer", task=task["key"], **ANSWERS[task["kind"]](world, task, judge)
                ).json()
            tasks = reply["next"]["tasks"]


def numbers_in(value):
    """Lists a report's numbers in their order, whatever they are called."""
    if isinstance(value, dict | list):
        return [
            number
            for part in (value.values() if isinstance(value, dict) else value)
            for number in numbers_in(part)
        ]
    return [value] if isinstance(value, int | float) else []
