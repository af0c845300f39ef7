"""Compares what a participant chose on their screen with what the exports say of it."""

import re
from functools import cache

from tests.format1.release import records
from tests.format2.stored import STUDIES, raw_tables, stored

SIDES = {"first": -1, "neither": 0, "second": 1}
# The other fields of a choice say which answer it is.
CHOSEN = ("chose", "letters", "sentences")


@cache
def levels_of(study):
    return {question["key"]: question["levels"] for question in raw_tables(study)["questions"]}


def sentences_of(set_key, summary_key):
    [found] = [each for each in records(".jsonl", stored.exports["News/sets.jsonl"]) if each["id"] == set_key]
    [summary] = [each for each in found["summaries"] if each["id"] == summary_key]
    return [each if isinstance(each, str) else each["text"] for each in summary["sentences"]]


def exported_level(levels, label):
    """Gives the number by which today's exports stand for a level of a study's own question."""
    numbers = [re.match(r"-?\d+", level) for level in levels]
    return int(numbers[levels.index(label)][0]) if all(numbers) else levels.index(label) + 1


def exported_levels(study):
    """Gives the numbers for the levels of each question that was graded on the site."""
    asked = {} if STUDIES[study]["imported"] or STUDIES[study]["task"] != "grade" else levels_of(study)
    return {key: [exported_level(own, label) for label in own] for key, own in asked.items() if own}


def exported_values(study, choice):
    if choice["kind"] == "pair":
        return {key: SIDES[side] for key, side in choice["chose"].items()}
    return {
        key: exported_level(levels_of(study)[key], shown) if isinstance(shown, str) else shown
        for key, shown in choice["chose"].items()
    }


def rows_for(choice, answers):
    place = {key: value for key, value in choice.items() if key not in CHOSEN}
    return [row for row in answers if place.items() <= row.items()]


def assert_exported(study, choice, answers):
    [row] = rows_for(choice, answers)
    if "sentences" in choice:
        sentences = sentences_of(row["set"], row["summary"])
        assert [sentences[index] for index in row["order"]] == choice["sentences"], (study, choice)
    else:
        assert {key: row[key] for key in choice["chose"]} == exported_values(study, choice), (study, choice)
