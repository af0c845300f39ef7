"""Score methods, functions and outside systems against the authors' orders."""

from collections.abc import Iterable, Mapping, Sequence

from ordering.corpus import DocumentSet, InputError, Ordering
from ordering.evaluation.measures import PAIR_ACCURACY, chosen_measures
from ordering.evaluation.results import Evaluation
from ordering.evaluation.signature import DataDigest
from ordering.evaluation.splits import Split
from ordering.evaluation.systems import Systems, entrants
from ordering.evaluation.trial import ScoredSummary, Trial, references_in
from ordering.metrics import canonical
from ordering.scoring import Order
from ordering.text.analysis import SetAnalysis
from ordering.text.languages import language_code

__all__ = ["PAIR_ACCURACY", "Evaluation", "evaluate"]


def evaluate(
    sets: Iterable[DocumentSet] | Mapping[str, Iterable[DocumentSet]],
    methods: Systems = (),
    *,
    orderings: Iterable[Ordering] = (),
    language: str = "en",
    measures: Sequence[str] = (),
    seed: int = 0,
    record_failures: bool = False,
    train: Iterable[DocumentSet] | None = None,
    test_share: float | None = None,
) -> Evaluation:
    """Run the systems on every reference summary, and score them and any `orderings` made elsewhere.

    A mapping gives several corpora by name. `seriatim.evaluate` explains the other arguments.
    """
    language, measures = language_code(language), chosen_measures(measures)
    corpora = sets if isinstance(sets, Mapping) else {"": sets}
    systems = entrants(methods, orderings, seed=seed, record_failures=record_failures)
    settings = [f"lang:{language}"]
    notes: list[str] = []
    if train is not None or test_share is not None:
        split = Split.of(corpora, train, test_share, seed)
        systems = {name: system.refitted(split, language) for name, system in systems.items()}
        settings.append(split.signature())
        corpora, notes = split.test, split.notes()

    texts: list[ScoredSummary] = []
    orders: dict[str, list[Order | None]] = {name: [] for name in systems}
    accuracies: dict[str, list[float]] = {name: [] for name in systems}
    digest = DataDigest()
    for corpus, members in corpora.items():
        for document_set in members:
            if not (references := references_in(document_set)):
                continue
            digest.add(document_set)
            sources = SetAnalysis(document_set, language)
            for summary in references:
                texts.append(ScoredSummary.of(corpus, document_set, summary))
                has_twins = len(set(summary.texts)) < len(summary.sentences)
                for name, system in systems.items():
                    order = system.order(sources, summary)
                    orders[name].append(
                        canonical(order, summary.texts).tolist() if order and has_twins else order
                    )
                    accuracies[name].append(system.pair_accuracy(sources, summary))
    if not texts:
        raise InputError(
            "There is nothing to score against: no summary of two or more sentences is a reference, which "
            "stands in its author's order. Mark one with “reference”: true or, in a folder, name it "
            "reference.txt."
        )
    notes = [note for name, system in systems.items() for note in system.notes(name, language)] + notes
    trial = Trial.of(texts, orders, accuracies)
    return Evaluation.of(trial, systems, measures, "|".join([digest.signature(), *settings]), notes)
