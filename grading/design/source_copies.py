"""A study copies a set's documents when it first has work that shows them, and never again."""

from collections.abc import Iterator

from grading.models import Block, SourceCopy, Study
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import EARLIEST_FIRST, Document


def fix_sources(study: Study, earlier: list[Block], new: list[Block]) -> None:
    """Copy the documents that the new blocks are the first to show, and set each block's `has_sources`.

    `earlier` has the blocks that the study already has in their sets.
    """
    to_copy = _sets_shown(study, new) - _sets_shown(study, earlier)
    for copies in in_batches(_copies(study, to_copy), ROWS_PER_WRITE):
        SourceCopy.objects.bulk_create(copies)
    documents = Document.objects.filter(document_set__in={block.document_set_id for block in new})
    has_sources = dict.fromkeys(documents.values_list("document_set", flat=True).distinct(), True)
    has_sources |= {
        each.document_set_id: each.has_sources for each in earlier if each.document_set_id not in to_copy
    }
    for block in new:
        block.has_sources = has_sources.get(block.document_set_id, False)


def _sets_shown(study: Study, blocks: list[Block]) -> set[int]:
    return {block.document_set_id for block in blocks if study.shows_sources(block.kind)}


def _copies(study: Study, set_ids: set[int]) -> Iterator[SourceCopy]:
    for set_id in sorted(set_ids):
        documents = Document.objects.filter(document_set=set_id).order_by(*EARLIEST_FIRST)
        for number, shown in enumerate(documents.values("title", "date", "text")):
            yield SourceCopy(study=study, document_set_id=set_id, number=number, **shown)
