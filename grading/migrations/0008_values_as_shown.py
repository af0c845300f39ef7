"""Format 2's questions declare their type and values, and its answers hold the values that judges saw.

It spells out how levels get their values, so that later changes to that rule leave it as it is.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db import migrations

AT_ONCE = 500
NUMBER = r"[-+−–]?\d+(?:\.\d+|,\d\d?)?"
NUMBERED = re.compile(rf"({NUMBER})(?: ?%|\s*[-–—:=(.)]\D*)?|\D*[^\d\s]\s*\(({NUMBER})\)")
PERHAPS_NUMBERED = re.compile(rf"({NUMBER})\s\D*")
USUAL_GRADE = ("How well are the sentences ordered?", ["Unacceptable", "Poor", "Acceptable", "Perfect"])
USUAL_COMPARISON = "Which text reads better?"


def carry_over(apps: Any, schema_editor: Any) -> None:
    def rows(model: str, app: str = "grading") -> Any:
        return apps.get_model(app, model)._base_manager.using(schema_editor.connection.alias)

    for study in rows("Study").all():
        has_begun = rows("Participant").filter(study=study, judges=True).exclude(started=None).exists()
        study.questions = declared(study.questions, study, has_begun=has_begun)
        study.save(update_fields=["questions"])
        for edition in rows("Edition").filter(study=study):
            questions = declared(edition.settings.get("question", []), study, has_begun=has_begun)
            edition.settings["question"] = list(map(as_in_a_study_file, questions))
            edition.save(update_fields=["settings"])
        answers = rows("Answer").filter(task__assignment__block__study=study, task__kind=study.task)
        if study.task == "grade" and not study.imported:
            store_values(answers, study.questions)
        elif study.task == "rank" and study.imported:
            gather_ranks(rows, study)
        elif study.task == "rank":
            store_places(answers)
    # They may have the old figures, and participants' own words. Each is built again when it is asked for.
    rows("Job", "ordering").filter(kind="report").exclude(state__in=["queued", "running"]).delete()


def declared(questions: list[dict[str, Any]], study: Any, *, has_begun: bool) -> list[dict[str, Any]]:
    converted = [typed(question, study) for question in questions]
    if questions and not study.imported:
        converted[0]["about_order"] = about_order(questions[0], study, has_begun=has_begun)
    return converted


def typed(stored: dict[str, Any], study: Any) -> dict[str, Any]:
    question = {name: stored.get(name, "") for name in ("key", "label", "prompt")}
    question |= {"better": stored.get("better", "higher"), "about_order": None}
    levels, ends = stored.get("levels"), stored.get("range")
    if not levels:
        return question | ({"range": ends, "type": "slider"} if ends else {"type": "comparison"})
    if study.imported:  # Its answers were stored as the table had them.
        values: list[float] = [int(ends[0] if ends else 1) + place for place in range(len(levels))]
    else:
        values = implied_values(levels)
    if values[0] > values[-1]:  # “Higher” meant a later level, and the same level stays the better one.
        question["better"] = "lower" if question["better"] == "higher" else "higher"
    return question | {
        "levels": levels,
        "meanings": stored.get("meanings", []),
        "values": values,
        "type": "levels",
    }


def about_order(primary: dict[str, Any], study: Any, *, has_begun: bool) -> bool | None:
    """Keep the instructions and the practice of a study that judges have seen, or that was translated."""
    levels, is_rising = primary.get("levels", []), primary.get("better", "higher") == "higher"
    if study.task == "grade":
        was_taken = (primary["key"], len(levels), is_rising) == ("grade", 4, True)
        is_usual = (primary.get("prompt"), levels) == USUAL_GRADE and is_rising
    else:
        was_taken, is_usual = primary["key"] == "overall", primary.get("prompt") == USUAL_COMPARISON
    is_translated = "language" in study.wording or "practice_1_explanation" in study.wording
    return was_taken if was_taken != is_usual and (has_begun or (was_taken and is_translated)) else None


def as_in_a_study_file(question: dict[str, Any]) -> dict[str, Any]:
    unsaid = ("type", "values")
    return {
        name: value for name, value in question.items() if (value or value is False) and name not in unsaid
    }


def implied_values(levels: list[str]) -> list[float]:
    sure = numbers_on(levels, NUMBERED)
    if len(set(sure.values())) == len(levels):
        return list(sure.values())
    shown = numbers_on(levels, PERHAPS_NUMBERED) | sure
    for step in (1, -1):
        starts = {number - step * place for place, number in shown.items()}
        if len(starts) == 1 and (len(shown) > 2 or len(sure) > 1 or (len(shown) > 1 and step > 0)):
            return [min(starts) + step * place for place in range(len(levels))]
    return list(range(1, len(levels) + 1))


def numbers_on(levels: list[str], form: re.Pattern[str]) -> dict[int, float]:
    numbers = {}
    for place, level in enumerate(levels):
        if match := form.fullmatch(level.strip()):
            number = float(re.sub("[−–]", "-", match[match.lastindex or 0]).replace(",", "."))
            numbers[place] = number if number % 1 else int(number)
    return numbers


def batches(rows: Any) -> Iterator[list[Any]]:
    last = 0
    while batch := list(rows.filter(id__gt=last).order_by("id")[:AT_ONCE]):
        last = batch[-1].id
        yield batch


def rewrite(answers: Any, batch: list[Any]) -> None:
    """Most answers are alike, so those that are go in one statement."""
    alike = defaultdict(list)
    for answer in batch:
        alike[repr(answer.values)].append(answer)
    for same in alike.values():
        answers.model._base_manager.using(answers.db).filter(id__in=[each.id for each in same]).update(
            values=same[0].values
        )


def store_values(answers: Any, questions: list[dict[str, Any]]) -> None:
    moved = {
        each["key"]: each["values"]
        for each in questions
        if "values" in each and each["values"] != list(range(1, len(each["values"]) + 1))
    }
    for batch in batches(answers) if moved else ():
        for answer in batch:
            answer.values = {
                key: moved[key][value - 1] if key in moved else value for key, value in answer.values.items()
            }
        rewrite(answers, batch)


def store_places(answers: Any) -> None:
    """A ranking listed its items, best first. It now lists the place of each text on its screen."""
    for batch in batches(answers.select_related("task")):
        for answer in batch:
            shown = answer.task.compared
            answer.values = {
                key: [ranked.index(item) + 1 for item in shown] for key, ranked in answer.values.items()
            }
        rewrite(answers, batch)


def gather_ranks(rows: Any, study: Any) -> None:
    """Imported ranks were a grade for each text. They become a ranking for each judge, summary and question."""
    task_model, answer_model = rows("Task").model, rows("Answer").model
    for batch in batches(rows("Assignment").filter(block__study=study)):
        screens: dict[tuple[int, bool, str], dict[int, float]] = defaultdict(dict)
        given = rows("Answer").filter(task__assignment__in=batch).order_by("id")
        for assignment_id, repeat, item_id, values in given.values_list(
            "task__assignment", "task__repeat", "task__item", "values"
        ):
            for key, place in values.items():
                screens[assignment_id, repeat, key][item_id] = place
        created = given.values_list("created", flat=True).first()
        rows("Task").filter(assignment__in=batch).delete()
        tasks, rankings, positions = [], [], defaultdict[int, int](int)
        for (assignment_id, repeat, key), places in screens.items():
            tasks.append(
                task_model(
                    assignment_id=assignment_id,
                    kind="rank",
                    position=positions[assignment_id],
                    repeat=repeat,
                    compared=list(places),
                )
            )
            rankings.append({key: list(places.values())})
            positions[assignment_id] += 1
        rows("Task").bulk_create(tasks)
        rows("Answer").bulk_create(
            answer_model(task_id=task.id, values=values) for task, values in zip(tasks, rankings, strict=True)
        )
        rows("Answer").filter(task__assignment__in=batch).update(created=created)


class Migration(migrations.Migration):
    dependencies = [("grading", "0007_texts_by_name"), ("ordering", "0007_no_placeholders")]

    operations = [migrations.RunPython(carry_over)]
