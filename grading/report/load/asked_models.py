"""Load how a study's models were asked, and what they replied."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from grading.measures.data import ModelRecord
from grading.models import AskedModel, ModelReply, Study, Task

REPLY_COLUMNS = {
    "judge": "The model's name.",
    "kind": "The kind of task.",
    "shown": "The items on the screen, in the order in which they were shown.",
    "question": "The question's key, where the screen asked only that one.",
    "prompt": "Which of the model's prompts in protocol.md it was given, from 1.",
    "reply": "The reply as it came. A function's is what it returned, as JSON.",
    "failure": "Why this is no answer. It is empty for an answer.",
    "version": "What the server called the model that replied.",
    "time": "When the reply was stored (ISO 8601).",
}


def replies_in(study: Study) -> QuerySet[ModelReply]:
    return ModelReply.objects.filter(model__participant__study=study)


def model_records(study: Study) -> list[ModelRecord]:
    records = []
    models = AskedModel.objects.filter(participant__study=study).select_related("participant")
    for model in models.order_by("id"):
        answered = Task.objects.filter(assignment__participant=model.participant).values("key")
        unanswered = model.replies.exclude(key__in=answered).exclude(failure="").order_by("id")
        versions = model.replies.exclude(version="").values_list("version", flat=True).distinct()
        records.append(
            ModelRecord(
                name=model.participant.pseudonym,
                settings=model.settings,
                prompts=model.prompts,
                versions=sorted(versions),
                calls=model.replies.count(),
                answered=answered.count(),
                failures=Counter(dict(unanswered.values_list("key", "failure")).values()),
            )
        )
    return records


def reply_records(study: Study) -> Iterator[dict[str, Any]]:
    fields = "model__participant__pseudonym kind items question prompt text failure version created"
    for row in replies_in(study).order_by("id").values_list(*fields.split()).iterator():
        record = dict(zip(REPLY_COLUMNS, row, strict=True))
        yield record | {"prompt": record["prompt"] + 1, "time": record["time"].isoformat(timespec="seconds")}
