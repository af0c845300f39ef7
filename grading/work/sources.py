"""The source articles that a participant may read beside a task."""

import datetime as dt
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from grading.kinds.base import Json
from grading.models import Item, Participant, Task
from grading.work.prepared import as_rows, prepared
from ordering.models import EARLIEST_FIRST, Document


class Article(NamedTuple):
    id: int
    title: str
    date: dt.date | None


@prepared
def articles_of(set_id: int) -> QuerySet[Document, Article]:
    # Its set is in a study, so none of them is hidden, and the query is spared that join.
    documents = Document.including_hidden.filter(document_set=set_id).order_by(*EARLIEST_FIRST)
    return as_rows(documents, Article)


def sources_json(articles: list[Article], first_url: str) -> list[Json]:
    """An article's address ends in its place in the list, since its id would say too much."""
    start = first_url.removesuffix("0/")
    return [
        {"title": article.title, "date": article.date, "url": f"{start}{number}/"}
        for number, article in enumerate(articles)
    ]


def set_shown_by(task: Task) -> int:
    """A hidden repeat is about another set than its block."""
    return Item.objects.values_list("block__document_set", flat=True).get(id=task.item_ids[0])


def sources_of_tasks(
    participant: Participant, kind: str, set_id: int, tasks: list[Task]
) -> dict[str, list[Json]]:
    """By task key, for the tasks of a block of this kind and set."""
    if not participant.study.shows_sources(kind):
        return {}
    articles = articles_of(set_id)
    return {
        task.key: sources_json(
            articles_of(set_shown_by(task)) if task.repeat else articles,
            reverse("source", args=[participant.key, task.key, 0]),
        )
        for task in tasks
    }
