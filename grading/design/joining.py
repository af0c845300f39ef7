"""Find the summaries and texts that an imported study's answers are about, in its collection today."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet

from grading.design.formatting import laid_out
from grading.formatted import Shown, written
from grading.kinds.sequences import in_order
from grading.models import Credit, Item, Study
from ordering.jobs.batches import ROWS_PER_WRITE, in_batches
from ordering.models import Ordering, Summary, SystemText
from ordering.naming import TextName, same_texts


class Found(NamedTuple):
    """A `Found` says where an item's text is: in an ordering of a summary, or in a system's own text."""

    summary_id: int | None = None
    order: list[int] | None = None
    text_id: int | None = None


def summaries_of(study: Study, set_ids: Sequence[int] = ()) -> QuerySet[Summary]:
    """Return the summaries that a study is about. An imported study looks only in `set_ids`, if given.

    Imported answers that name no summary mean the set's only summary, or else the only one that their systems
    ordered.
    """
    if not study.imported:
        return study.summaries.order_by("id")
    blocks = study.blocks.filter(document_set=OuterRef("document_set"))
    in_its_sets = Summary.objects.filter(document_set__in=set_ids or study.blocks.values("document_set"))
    orderings = Ordering.objects.filter(system__in=_system_ids(study))
    ordered = in_its_sets.filter(id__in=orderings.values("summary"))
    is_meant = Q(id__in=_alone_in_their_sets(in_its_sets)) | Q(id__in=_alone_in_their_sets(ordered))
    is_named = Exists(blocks.filter(summary_key=OuterRef("key")))
    return in_its_sets.filter(is_named | (is_meant & Exists(blocks.filter(summary_key="")))).order_by("id")


def summary_keys(study: Study, set_ids: Sequence[int] = ()) -> dict[int, str]:
    """Return the name of each block's summary, by the block's id. `set_ids` narrows it to those sets."""
    within = Q(document_set__in=set_ids) if set_ids else Q()
    blocks = list(study.blocks.filter(within).values_list("id", "document_set", "summary_key"))
    named = {(set_id, key) for _, set_id, key in blocks}
    summaries = summaries_of(study, set_ids).values_list("document_set", "key") if study.imported else []
    meant = {set_id: key for set_id, key in summaries if (set_id, key) not in named}
    return {block_id: key or meant.get(set_id, "") for block_id, set_id, key in blocks}


def found_texts(study: Study, set_ids: Sequence[int] = ()) -> dict[int, Found]:
    """Find the text of each imported item that has one, by the item's id. `set_ids` narrows the search."""
    if not study.imported:
        return {}
    sets = set_ids or study.blocks.values("document_set")
    among = {"system__in": _system_ids(study)}
    known: dict[TextName, Found] = {}
    orderings = Ordering.objects.filter(**among, summary__document_set__in=sets, order__isnull=False)
    for set_id, key, system_id, summary_id, order in orderings.values_list(
        "summary__document_set", "summary__key", "system", "summary", "order"
    ):
        known[TextName(set_id, key, system_id)] = Found(summary_id, order)
    for set_id, key, system_id, text_id in SystemText.objects.filter(
        **among, document_set__in=sets
    ).values_list("document_set", "summary_key", "system", "id"):
        known[TextName(set_id, key, system_id)] = Found(text_id=text_id)
    keys, items = summary_keys(study, set_ids) if known else {}, defaultdict(list)
    credits = Credit.objects.filter(item__block__study=study, item__block__document_set__in=sets)
    rows = credits.order_by("-id").values_list("item", "item__block", "item__block__document_set", "system")
    for item_id, block_id, set_id, system_id in rows if known else ():
        items[TextName(set_id, keys[block_id], system_id)].append(item_id)
    return {
        item_id: known[other]
        for name, other in same_texts(items, known).items()
        # An order means something only beside its own summary.
        if known[other].text_id or name == other
        for item_id in items[name]
    }


def shown_texts(study: Study, items: QuerySet[Item], found: dict[int, Found]) -> Iterator[tuple[int, Shown]]:
    """Yield each item's id and text. An imported item that came with no text gets the one in `found`."""
    rows = items.order_by("id").values_list("id", "sentences", "formatted").iterator()
    for batch in in_batches(rows, ROWS_PER_WRITE):
        lacking = {key: found[key] for key, sentences, _ in batch if not sentences and key in found}
        texts = SystemText.objects.in_bulk([each.text_id for each in lacking.values()])
        summaries = Summary.objects.in_bulk([each.summary_id for each in lacking.values()])
        for item_id, sentences, formatted in batch:
            each = lacking.get(item_id, Found())
            if each.text_id in texts:
                yield (
                    item_id,
                    Shown(*laid_out(texts[each.text_id].text, study.collection.language, markdown=False)),
                )
            elif each.summary_id in summaries:
                yield item_id, Shown(in_order(summaries[each.summary_id].texts, each.order or ()), None)
            else:
                yield item_id, Shown(sentences, formatted)


def written_texts(study: Study) -> dict[int, str]:
    """Return the string in which marks count their offsets, for each item that is not retracted."""
    items = Item.objects.filter(block__study=study, retracted=False)
    return {item_id: written(*shown) for item_id, shown in shown_texts(study, items, found_texts(study))}


def _alone_in_their_sets(summaries: QuerySet[Summary]) -> QuerySet[Summary, object]:
    by_set = summaries.values("document_set").annotate(size=Count("id"), only=Min("id"))
    return by_set.filter(size=1).values("only")


def _system_ids(study: Study) -> QuerySet[Any, Any]:
    """Return the ids of the study's systems, including any that a running import still hides."""
    return Study.systems.through.objects.filter(study=study).values("system")
