"""List the source documents that a participant may read beside a task."""

import datetime as dt
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from grading.kinds.base import Json
from grading.models import Item, Participant, SourceCopy, Task
from grading.work.prepared import as_rows, prepared


class SourceArticle(NamedTuple):
    title: str
    date: dt.date | None


@prepared
def articles_of(study_id: int, set_id: int) -> QuerySet[SourceCopy, SourceArticle]:
    copies = SourceCopy.objects.filter(study=study_id, document_set=set_id).order_by("number")
    return as_rows(copies, SourceArticle)


def sources_json(articles: list[SourceArticle], first_url: str) -> list[Json]:
    """List the documents for the page. An address ends in a place, as an id would say too much."""
    start = first_url.removesuffix("0/")
    return [
        {"title": article.title, "date": article.date, "url": f"{start}{number}/"}
        for number, article in enumerate(articles)
    ]


def set_shown_by(task: Task) -> int:
    """Return the id of the set that a task shows, which for a hidden repeat is not its block's set."""
    return Item.objects.values_list("block__document_set", flat=True).get(id=task.item_ids[0])


def sources_of_tasks(
    participant: Participant, kind: str, set_id: int, tasks: list[Task]
) -> dict[str, list[Json]]:
    """Return the documents for each task of a block of this kind and set, by the task's key.

    The tasks share the first one's addresses, by which the page knows that it has the documents already.
    """
    if not participant.study.shows_sources(kind):
        return {}
    articles = articles_of(participant.study_id, set_id)
    first = next((task for task in tasks if not task.repeat), None)
    return {
        task.key: sources_json(
            articles_of(participant.study_id, set_shown_by(task)) if task.repeat else articles,
            reverse("source", args=[participant.key, (task if task.repeat or not first else first).key, 0]),
        )
        for task in tasks
    }
