"""Track the rows that several imports brought. Each is stored once, and goes with its last import."""

from typing import Any, TypeVar

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from ordering.models import (
    Document,
    DocumentSet,
    Holding,
    Imported,
    Job,
    Ordering,
    Score,
    Source,
    Summary,
    SystemText,
)

Row = TypeVar("Row", bound=Imported)

SHARED: tuple[type[Imported], ...] = (DocumentSet, Document, Summary, Ordering, SystemText, Score)


def kind_of(model: type[Imported]) -> str:
    return str(model._meta.model_name)


def held_only_by(job: Job, model: type[Row]) -> QuerySet[Row]:
    """Return the rows that this import brought, and that no other import holds."""
    rows: QuerySet[Any] = model.objects.filter(import_job=job)
    rows = rows.exclude(Exists(_other_holdings(job, kind_of(model))))
    if model is Ordering:  # An author's ordering is part of its summary.
        shared = Exists(_other_holdings(job, kind_of(Summary), "summary"))
        rows = rows.exclude(shared, source=Source.AUTHOR)
    return rows


def hand_over(job: Job) -> None:
    """Pass each of an import's rows to the earliest other import that holds it.

    A set's title that no other import gave, and that nobody typed, is cleared.
    """
    for model in SHARED:
        _hand_over(job, model.objects.all(), _other_holdings(job, kind_of(model)))
    authors = Ordering.objects.filter(source=Source.AUTHOR)
    _hand_over(job, authors, _other_holdings(job, kind_of(Summary), "summary"))
    titled = Holding.objects.filter(import_job=job, kind=Holding.TITLE).values("row_id")
    DocumentSet.objects.filter(~Exists(_other_holdings(job, Holding.TITLE)), id__in=titled).update(title="")


def keep_title(document_set: DocumentSet) -> None:
    """Protect a title that was typed from every undo."""
    Holding.objects.get_or_create(kind=Holding.TITLE, row_id=document_set.id, import_job=None)


def _hand_over(job: Job, rows: QuerySet[Any], holdings: QuerySet[Holding]) -> None:
    earliest = Subquery(holdings.order_by("import_job").values("import_job")[:1])
    rows.filter(Exists(holdings), import_job=job).update(import_job=earliest)


def _other_holdings(job: Job, kind: str, field: str = "id") -> QuerySet[Holding]:
    return Holding.objects.filter(kind=kind, row_id=OuterRef(field)).exclude(import_job=job)
