"""Tell which paths make up each of several corpora, and read the orderings of their summaries."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ordering.corpus import DocumentSet, InputError, Ordering, Summary
from ordering.formats import read_sets
from ordering.formats.inputs.files import AnyPath
from ordering.formats.systems.orderings import read_orderings
from ordering.formats.tabular.mapping import Roles


def corpora_in(
    paths: Sequence[AnyPath],
    *,
    language: str = "en",
    date_order: str | None = None,
    mapping: Roles | None = None,
) -> dict[str, list[AnyPath]]:
    """Return each corpus's paths by its name. Corpora are kept apart, since they may use the same ids."""
    unique = list({Path(path).resolve(): path for path in paths}.values())
    are_json = all(Path(path).suffix.lower() in (".json", ".jsonl") for path in unique)
    if len(unique) < 2 or not (are_json or _each_is_whole(unique, language, date_order, mapping)):
        return {"": list(paths)}
    stems = [Path(path).resolve().stem for path in unique]
    names = stems if len(set(stems)) == len(stems) else map(str, unique)
    return {name: [path] for name, path in zip(names, unique, strict=True)}


def _each_is_whole(
    paths: Sequence[AnyPath], language: str, date_order: str | None, mapping: Roles | None
) -> bool:
    """Tell whether each path has its own references, and none has the documents for another's summaries."""
    with_documents, without = set[str](), set[str]()
    for path in paths:
        has_references = False
        try:
            for each in read_sets([path], language=language, date_order=date_order, mapping=mapping):
                (with_documents if each.documents else without).add(each.id)
                has_references |= any(summary.reference for summary in each.summaries)
        except InputError:  # The path may need the others. If not, reading them together says why.
            return False
        if not has_references:
            return False
    return with_documents.isdisjoint(without)


def orderings_of(
    corpora: Mapping[str, Iterable[DocumentSet]],
    paths: Iterable[AnyPath],
    **reading: Any,
) -> list[Ordering]:
    """Read these files' orderings of summaries in any corpus, passing `reading` to `read_orderings`."""
    summaries: dict[str, list[Summary]] = {}
    for document_set in chain(*corpora.values()):
        known = summaries.setdefault(document_set.id, [])
        if shared := {each.id for each in known} & {each.id for each in document_set.summaries}:
            raise InputError(
                f"Two corpora have a summary {min(shared)} of set {document_set.id}, so an ordering could "
                "mean either. Score orderings on one of these corpora at a time."
            )
        known += document_set.summaries
    return [ordering for path in paths for ordering in read_orderings(path, summaries.get, **reading)]
