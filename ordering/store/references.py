from django.db.models import QuerySet

from ordering.models import Collection, Ordering


def references_of(collection: Collection) -> QuerySet[Ordering]:
    """Return people's orderings, except those that were revised, surplus, simulated or excluded."""
    summaries = collection.summaries
    counting = Ordering.objects.filter(summary__in=summaries, system=None, counts=True, order__isnull=False)
    return counting.exclude(details__has_key="simulated")
