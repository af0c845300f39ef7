"""Format 2's placeholders go. Texts, scores and imported answers name their summary, in one set for each key."""

import re
from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Subquery

KEY_LENGTH = 200
# Format 2 kept what a model's answers meant in the name of their metric.
MODELS_METRIC = re.compile(r"(?P<name>.*? \(model\))(?:: (?P<label>.*?))?(?P<lower>, lower is better)?", re.S)
USUAL_KEYS = {
    "Overall grade": "grade",
    "Q1 Grammaticality": "q1",
    "Q2 Non-redundancy": "q2",
    "Q3 Referential clarity": "q3",
    "Q4 Focus": "q4",
    "Q5 Structure and coherence": "q5",
}


def carry_over(apps: Any, schema_editor: Any) -> None:
    def rows(model: str, app: str = "ordering") -> Any:
        return apps.get_model(app, model)._base_manager.using(schema_editor.connection.alias)

    part_namesakes(rows)
    name_summaries(rows)
    merge_sets(rows)
    name_questions(rows)
    part_scores(rows)


def part_namesakes(rows: Any) -> None:
    """A system may have one text in a group, and another for a summary that later took the group's name."""
    texts = rows("SystemText").exclude(summary=None).values("document_set", "summary__key", "system")
    for twice in texts.annotate(size=Count("id")).filter(size__gt=1):
        group = rows("Summary").filter(document_set=twice["document_set"], key=twice["summary__key"])
        group.filter(placeholder=True).update(key=f"{twice['summary__key'][: KEY_LENGTH - 10]} (earlier)")


def name_summaries(rows: Any) -> None:
    key = Subquery(rows("Summary").filter(id=OuterRef("summary")).values("key"))
    blocks = rows("Block", "grading")
    for naming in (rows("SystemText"), rows("Score"), blocks):
        naming.exclude(summary=None).update(summary_key=key)
        naming.filter(summary__placeholder=True).update(summary=None)
    blocks.filter(study__imported=True).update(summary=None)
    rows("Item", "grading").filter(block__study__imported=True).update(order=None, sentences=[])
    choices = rows("Study", "grading").model.summaries.through._base_manager.using(blocks.db)
    choices.filter(study__imported=True).delete()
    rows("Summary").filter(placeholder=True).delete()


def merge_sets(rows: Any) -> None:
    sets = rows("DocumentSet")
    for placeholder in list(sets.filter(placeholder=True)):
        real = sets.filter(
            collection=placeholder.collection_id, key=placeholder.key, placeholder=False
        ).first()
        if real is None:
            continue
        for pointing in (rows("Score"), rows("Block", "grading")):
            pointing.filter(document_set=placeholder).update(document_set=real)
        if real.import_job and real.import_job.state != "done":
            # What a stopped import left hidden is deleted, and the grades must not go with it.
            sets.filter(id=real.id).update(import_job=placeholder.import_job_id, title="")
        placeholder.delete()


def name_questions(rows: Any) -> None:
    scores = rows("Score").filter(import_job__kind="import_grades")
    for job_id, metric in list(scores.values_list("import_job", "metric").distinct()):
        if not (match := MODELS_METRIC.fullmatch(metric)):
            continue
        args = rows("Job").get(id=job_id).args
        question = USUAL_KEYS.get(match["label"], match["label"]) or only_question(args)
        said = args.get("better", {})
        better = (
            "lower" if match["lower"] else "higher" if args.get("ranks") or {question, ""} & {*said} else ""
        )
        scores.filter(import_job=job_id, metric=metric).update(
            metric=match["name"] if question else metric, question=question, better=better
        )


def only_question(args: dict[str, Any]) -> str:
    """Give the question of a table that had one, if the import's options name it. Else it stays a metric."""
    mapping = args.get("mapping", {})
    names = {
        *args.get("questions", ()),
        *mapping.get("questions", ()),
        *args.get("scale", {}),
        *args.get("better", {}),
    }
    names |= {*USUAL_KEYS.values()} & {*mapping}
    names = {name for name in names if name and "*" not in name}
    return str(names.pop())[:KEY_LENGTH] if len(names) == 1 else ""


def part_scores(rows: Any) -> None:
    """Two sets that are now one may both have had a score. If the two differ, the later gets another name."""
    names = ("document_set", "summary_key", "system", "metric", "question")
    for twice in list(rows("Score").values(*names).annotate(size=Count("id")).filter(size__gt=1)):
        same = list(rows("Score").filter(**{name: twice[name] for name in names}).order_by("id"))
        for later in same[1:]:
            if later.value == same[0].value:
                later.delete()
            else:
                renamed = f"{later.metric[: KEY_LENGTH - 30]} (import {later.import_job_id})"
                rows("Score").filter(id=later.id).update(metric=renamed)


class Migration(migrations.Migration):
    dependencies = [("grading", "0006_summary_keys"), ("ordering", "0006_summary_keys")]
    run_before = [("ordering", "0007_no_placeholders")]

    operations = [migrations.RunPython(carry_over)]
