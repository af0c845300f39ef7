"""Find what depends on a row, and delete many rows without keeping the write lock from participants.

Studies belong to an app above this one, so they are known here only as rows that point at ours.
"""

from typing import Any, TypeVar

from django.db.models import Exists, ForeignKey, Model, OuterRef, Q, QuerySet
from django.db.models.deletion import get_candidate_relations_to_delete

from ordering import signals
from ordering.jobs import queue
from ordering.jobs.batches import ROWS_PER_WRITE, WriteCheck, short_write
from ordering.models import UNFINISHED, Collection, DocumentSet, Ordering, Summary, System
from ordering.naming import TextName, same_texts

Row = TypeVar("Row", bound=Model)


def purge(rows: QuerySet[Any], guard: WriteCheck | None = None) -> None:
    """Delete these rows, after all the rows that point at them. If it is cut short, it can be repeated."""
    model = rows.model
    while ids := list(rows.values_list("pk", flat=True)[:ROWS_PER_WRITE]):
        # Many-to-many rows go with their owner, so that a half-deleted collection still has its members.
        for link in _links_to(model):
            if not link.model._meta.auto_created:
                purge(_pointing_at(link, ids), guard)
        with short_write(guard):
            model._base_manager.filter(pk__in=ids).only("pk").delete()


def delete_collection(collection: Collection) -> None:
    for job in collection.jobs.filter(state__in=UNFINISHED):
        queue.cancel(job)
    signals.about_to_delete.send(collection)
    purge(Collection.objects.filter(id=collection.id))


def in_studies(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Return those of these rows that a study points at."""
    return rows.filter(_pointed_at([link for link in _links_to(rows.model) if not _is_ours(link)]))


def chosen_for_studies(rows: QuerySet[Row]) -> QuerySet[Row]:
    """Return those of these systems or sets whose texts a study that is run here may show."""
    conditions: list[Any] = [condition for _, condition in signals.looking_for_chosen.send(rows.model)]
    return rows.filter(Q(Q(pk__in=[]), *conditions, _connector=Q.OR))


def graded(orderings: QuerySet[Ordering]) -> QuerySet[Ordering]:
    """Return those of these orderings that a study may show, or may have imported answers about."""
    is_about = Q(summary__in=in_studies(Summary.objects.all()))
    is_about |= Q(summary__document_set__in=in_studies(DocumentSet.objects.all()))
    return orderings.filter(is_about, system__in=in_studies(System.objects.all()))


def unused(rows: QuerySet[Row], by: type[Model] = Model) -> QuerySet[Row]:
    """Return those of these rows at which no row of the model `by` points."""
    return rows.exclude(_pointed_at([link for link in _links_to(rows.model) if issubclass(link.model, by)]))


def is_studied(rows: QuerySet[Any]) -> bool:
    """Tell whether a study points at one of these rows, or at a row that would be deleted with them."""
    below = (_pointing_at(link, rows) for link in _links_to(rows.model) if _is_ours(link))
    return in_studies(rows).exists() or any(map(is_studied, below))


def has_imported_answers(summary: Summary) -> bool:
    """Tell whether an imported study's answers are about one of the orderings of this summary."""
    in_its_set = Ordering.objects.filter(summary__document_set=summary.document_set_id, system__isnull=False)
    known = map(TextName._make, in_its_set.values_list("summary__document_set", "summary__key", "system"))
    replies: list[Any] = signals.looking_for_graded.send(summary.document_set.collection)
    found = same_texts((name for _, names in replies for name in names), known)
    return any(name.summary_key == summary.key for name in found.values())


def _links_to(model: type[Model]) -> list[Any]:
    fields: list[Any] = [relation.remote_field for relation in get_candidate_relations_to_delete(model._meta)]
    return [field for field in fields if isinstance(field, ForeignKey)]


def _is_ours(link: Any) -> bool:
    return bool(link.model._meta.app_label == Collection._meta.app_label)


def _pointing_at(link: Any, rows: Any) -> Any:
    return link.model._base_manager.filter(**{f"{link.name}__in": rows})


def _pointed_at(links: list[Any]) -> Q:
    pointers = (Exists(link.model._base_manager.filter(**{link.name: OuterRef("pk")})) for link in links)
    return Q(Q(pk__in=[]), *pointers, _connector=Q.OR)
