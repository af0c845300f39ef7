"""Reports on made-up answers, with no database."""

import json
from collections import Counter
from itertools import combinations

import numpy as np

from grading.measures.data import Design, JudgedItem, JudgedSummary, Person, StudyData
from grading.questions.ready import QUESTIONS
from grading.report.assemble import assemble_report
from grading.report.writers.json import report_json
from grading.terms import Judgement
from tests.factories import question


def grades_from(rows, **more):
    """From rows of item, judge and grade."""
    return [Judgement(judge, [item], {"grade": grade}, **more) for item, judge, grade in rows]


def ranks_from(screens, **more):
    """From each screen's judge, and its items with the best first."""
    return [
        Judgement(judge, list(items), {"grade": range(1, len(items) + 1)}, **more) for judge, items in screens
    ]


def choices_from(rows, **more):
    """From rows of first item, second item, judge and choice."""
    return [Judgement(judge, pair, {"grade": choice}, **more) for *pair, judge, choice in rows]


def marks_for(merits):
    """Gives 1 for the greatest, -1 for the least and 0 for the rest."""
    return [int(merit == max(merits)) - int(merit == min(merits)) for merit in merits]


def made_up(task="grade", *, systems=("good", "fair", "bad"), sets=12, judges=6, noise=0.5, **changes):
    """Each judge judges everything, with a random control. The systems are in order of merit."""
    rng, size = np.random.default_rng(0), len(systems) + 1
    items = [
        JudgedItem(summary, [system] * (system < len(systems)), random_control=system == len(systems))
        for summary in range(sets)
        for system in range(size)
    ]
    felt = rng.normal(np.linspace(3.8, 1, size), noise, (sets, judges, size))
    screens = [
        (summary * size, judge, felt[summary, judge]) for summary in range(sets) for judge in range(judges)
    ]
    questions = {"grade": QUESTIONS["grade"] if task == "grade" else question("grade", "Coherence", "Which?")}
    if task == "grade":
        rows = [
            (start + place, judge, np.clip(round(value), 1, 4))
            for start, judge, values in screens
            for place, value in enumerate(values)
        ]
        judgements = grades_from(rows)
    elif task == "rank":
        judgements = ranks_from((judge, start + (-own).argsort()) for start, judge, own in screens)
    elif task == "best-worst":
        judgements = [
            Judgement(judge, start + group, {"grade": marks_for(own[group])})
            for start, judge, own in screens
            for group in (np.arange(size - 1), np.arange(size)[-3:])
        ]
    else:
        judgements = choices_from(
            (start + first, start + second, judge, np.sign(round(own[second] - own[first])))
            for start, judge, own in screens
            for first, second in combinations(rng.permutation(size), 2)
        )
    usual = {
        "name": "Made up",
        "task": task,
        "questions": questions,
        "summaries": [JudgedSummary(f"set{number}", "") for number in range(sets)],
        "systems": list(systems),
        "items": items,
        "people": [Person(f"P{number}") for number in range(judges)],
        "judgements": judgements,
        "tally": Counter(),
        "design": Design(0, judges),
    }
    return StudyData(**usual | changes)


def as_json(data):
    return json.loads(report_json(assemble_report(data)))
