"""A linear SVM on pairs of sentences, without and with the subject criterion (Jawas et al. 2013, §3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ordering.methods import criteria
from ordering.methods.base import Method, Model, Result, Setup, Training, coefficients
from ordering.methods.linear_svm import Examples, SvmParameters, fit_svm
from ordering.search import greedy_order
from ordering.text.analysis import SummaryAnalysis
from ordering.text.subjects import cluster_by_subject
from ordering.text.vectors import Booleans, Floats, Integers

CRITERIA: dict[str, Callable[[SummaryAnalysis], Floats]] = {
    "bias": lambda summary: np.ones((len(summary), len(summary))),
    "chronology": criteria.chronology,
    "topic": lambda summary: summary.similarity,
    "precedence": criteria.precedence,
    "succession": criteria.succession,
}


@dataclass(frozen=True)
class PairClassifier:
    criteria: dict[str, Callable[[SummaryAnalysis], Floats]]

    def features(self, summary: SummaryAnalysis) -> Floats:
        return np.stack([criterion(summary) for criterion in self.criteria.values()], axis=-1)

    def examples(self, summary: SummaryAnalysis, order: Integers, parameters: SvmParameters) -> Examples:
        earlier, later = order[np.array(np.triu_indices(len(order), 1))]
        features = self.features(summary)
        return Examples(right=features[earlier, later], wrong=features[later, earlier])

    def fit(self, examples: Sequence[Examples], parameters: SvmParameters) -> Model:
        return fit_svm(examples, list(self.criteria), parameters.c)

    def margins(self, summary: SummaryAnalysis, model: Model) -> Floats:
        return self.features(summary) @ coefficients(model, list(self.criteria))

    def classify(self, summary: SummaryAnalysis, model: Model) -> Booleans:
        return self.margins(summary, model) > 0

    def order(self, summary: SummaryAnalysis, setup: Setup[SvmParameters]) -> Result:
        return Result(greedy_order(self.margins(summary, setup.model)))


WITHOUT_SUBJECT = PairClassifier(CRITERIA)
WITH_SUBJECT = PairClassifier(CRITERIA | {"subject": criteria.subject})


def order_with_subject(summary: SummaryAnalysis, setup: Setup[SvmParameters]) -> Result:
    clusters = {"subjects": cluster_by_subject(summary.subjects)} if summary.language == "en" else {}
    return replace(WITH_SUBJECT.order(summary, setup), groups=clusters)


METHOD = Method(
    title="Pairwise SVM",
    description="An SVM weighs chronology, topic, precedence and succession for each pair (Jawas 2013).",
    order=WITHOUT_SUBJECT.order,
    parameters=SvmParameters,
    training=Training(WITHOUT_SUBJECT.examples, WITHOUT_SUBJECT.fit),
    classify_pairs=WITHOUT_SUBJECT.classify,
)

METHOD_WITH_SUBJECT = Method(
    title="Pairwise SVM with subjects",
    description="The pairwise SVM, with the similarity of the subjects as a fifth criterion (Jawas 2013).",
    order=order_with_subject,
    parameters=SvmParameters,
    training=Training(WITH_SUBJECT.examples, WITH_SUBJECT.fit),
    classify_pairs=WITH_SUBJECT.classify,
)
