"""Fit a method on references, once for each fold."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ordering.corpus import DocumentSet, InputError
from ordering.methods.base import Model
from ordering.methods.folds import Weights
from ordering.methods.hashing import FOLDS, stable_hash
from ordering.methods.orderer import analyse_blind, parse_parameters
from ordering.methods.registry import METHODS, find_method
from ordering.methods.seen import families
from ordering.output.phrases import counted
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.languages import language_code
from ordering.text.vectors import Integers

# By set id and summary id: people's orders of that summary, as indices into its sentences.
References: TypeAlias = Mapping[tuple[str, str], Sequence[Sequence[int]]]

FEWEST_REFERENCES = 5  # for each fold's model
DECIMALS = 4


class Lesson(NamedTuple):
    """A `Lesson` holds the training examples that one reference gives."""

    key: int  # sorts the lessons, so that the order of a corpus plays no part in a fit
    set_number: int
    examples: Any


def train(
    method: str,
    sets: Iterable[DocumentSet],
    *,
    references: References | None = None,
    parameters: Mapping[str, Any] | None = None,
    language: str = "en",
    folds: bool = True,
    fold_of_set: Callable[[str], int] | None = None,
) -> Weights:
    """Fit a method on `references` or, without them, on the summaries that stand in their author's order.

    Without `folds`, one model is fitted on them all. It can then order only other texts.
    `fold_of_set` draws the folds by the sets' ids instead of their texts, as the shipped probes' were.
    """
    definition = find_method(method)
    if (training := definition.training) is None:
        fitted = ", ".join(name for name, other in METHODS.items() if other.fitted)
        raise InputError(f"{method} has nothing to fit. The fitted methods are {fitted}.")
    definition.check_usable(language_code(language))
    settings = parse_parameters(method, parameters or {})
    lessons, set_ids = [], []
    prints: list[list[str]] = []  # of each set that has a lesson
    for document_set in sets:
        if document_set.documents or not definition.needs_sources:
            own: set[str] = set()
            for summary, order in reference_orders(document_set, references, language):
                key = stable_hash(summary.texts, order.tolist(), summary.sources.fingerprints)
                lessons.append(Lesson(key, len(prints), training.examples(summary, order, settings)))
                own.add(summary.fingerprints)
                if documents := summary.sources.fingerprints:
                    own.add(documents)
            if own:
                set_ids.append(document_set.id)
                prints.append(sorted(own))
    lessons.sort(key=lambda lesson: lesson.key)
    numbers = families(prints)
    where = ", in sets that have documents" if definition.needs_sources else ""
    if not folds:
        if not lessons:
            raise InputError(f"There are no references to fit {method} on{where}.")
        left_out: Sequence[int | None] = [None] * len(prints)
    else:
        left_out = list(map(fold_of_set, set_ids)) if fold_of_set else [each % FOLDS for each in numbers]
    by_fold = [
        [each.examples for each in lessons if left_out[each.set_number] != fold]
        for fold in range(FOLDS if folds else 1)
    ]
    if folds and (fewest := min(map(len, by_fold))) < FEWEST_REFERENCES:
        raise InputError(
            f"There are too few references to fit {method}: {len(lessons)} usable, from "
            f"{counted(len(set(numbers)), 'set')}. Sets with the same texts or documents count as one. "
            f"A set is never ordered by a model that saw it, so each of {FOLDS} models leaves some sets out. "
            f"Each needs {FEWEST_REFERENCES} references, and one would have {fewest}. "
            f"Add references for more sets: orders of two or more sentences{where}."
        )
    seen = {each: fold for own_prints, fold in zip(prints, left_out, strict=True) for each in own_prints}
    return Weights(
        method=method,
        version=definition.version,
        sets=len(set(numbers)),
        references=len(lessons),
        folds=[_rounded(training.fit(rows, settings)) for rows in by_fold] * (1 if folds else FOLDS),
        seen=tuple(sorted(seen.items())),
    )


def reference_orders(
    document_set: DocumentSet, references: References | None = None, language: str = "en"
) -> Iterator[tuple[SummaryAnalysis, Integers]]:
    """Yield each reference of two or more sentences, as the analysis that methods see and an order of it."""
    sources = SetAnalysis(document_set, language)
    for summary in document_set.summaries:
        given_order = list(range(len(summary.sentences)))
        authors = [given_order] if summary.reference else []
        orders = authors if references is None else references.get((document_set.id, summary.id), ())
        for order in orders if len(given_order) > 1 else ():
            if sorted(order) != given_order:
                raise InputError(
                    f"A reference for summary {summary.id} of set {document_set.id} does not list each of "
                    f"its {len(given_order)} sentences once."
                )
            analysis, given = analyse_blind(sources, summary.sentences)
            yield analysis, np.argsort(given)[list(order)]


def _rounded(model: Model) -> Model:
    return {name: round(float(value), DECIMALS) + 0.0 for name, value in model.items()}  # no "-0.0"
