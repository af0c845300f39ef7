"""Work out how much of a crowd worker's share a block is. A summary's first block weighs 1."""

from django.db.models import QuerySet

from grading.design.extras import block_size
from grading.models import Block, Study


def late_weights(study: Study, blocks: QuerySet[Block]) -> dict[int, float]:
    """Weigh each late block among these by its screens, against the first block of its summary."""
    ranks = blocks.filter(late=True).values("rank")
    sized = study.blocks.filter(kind=study.task, rank__in=ranks).annotate(size=block_size(study))
    first: dict[int, int] = {}
    weights = {}
    for block_id, rank, late, size in sized.order_by("id").values_list("id", "rank", "late", "size"):
        screens = max(study.judging.screen_count(size, len(study.questions)), 1)
        if late:
            weights[block_id] = screens / first[rank]
        else:
            first[rank] = screens + study.has_repairs
    return weights
