"""Order by an SVM on pairs of sentences, without or with the subject criterion (Jawas et al. 2013, §3)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

import numpy as np
from pydantic import Field

from ordering.methods import criteria
from ordering.methods.base import Method, Model, Result, Setup, Training, coefficients
from ordering.methods.kernels import Kernel, feature_names, kernel_features
from ordering.methods.linear_svm import PairExamples, SvmParameters, fit_svm
from ordering.search import greedy_order
from ordering.text.analysis import SummaryAnalysis
from ordering.text.subjects import cluster_by_subject
from ordering.text.vectors import Booleans, Floats, Integers

CRITERIA: dict[str, Callable[[SummaryAnalysis], Floats]] = {
    "chronology": criteria.chronology,
    "topic": lambda summary: summary.similarity,
    "precedence": criteria.precedence,
    "succession": criteria.succession,
}


class PairParameters(SvmParameters):
    training_only = frozenset({"c", "kernel"})

    kernel: Kernel = Field(
        default="linear",
        title="Kernel",
        description="The SVM's kernel. It acts only when the method is trained.",
    )


@dataclass(frozen=True)
class PairClassifier:
    criteria: dict[str, Callable[[SummaryAnalysis], Floats]]

    @cached_property
    def names(self) -> dict[Kernel, list[str]]:
        return {kernel: feature_names(list(self.criteria), kernel) for kernel in get_args(Kernel)}

    def features(self, summary: SummaryAnalysis, kernel: Kernel) -> Floats:
        return kernel_features(np.stack([each(summary) for each in self.criteria.values()], axis=-1), kernel)

    def examples(self, summary: SummaryAnalysis, order: Integers, parameters: PairParameters) -> PairExamples:
        earlier, later = order[np.array(np.triu_indices(len(order), 1))]
        features = self.features(summary, parameters.kernel)
        return PairExamples(right=features[earlier, later], wrong=features[later, earlier])

    def fit(self, examples: Sequence[PairExamples], parameters: PairParameters) -> Model:
        return fit_svm(examples, self.names[parameters.kernel], parameters.c)

    def margins(self, summary: SummaryAnalysis, model: Model) -> Floats:
        """Return the SVM's margin for a before b at [a, b], by the kernel that the model's names show."""
        kernel = next(kernel for kernel, names in self.names.items() if names[-1] in model)
        return self.features(summary, kernel) @ coefficients(model, self.names[kernel])

    def classify(self, summary: SummaryAnalysis, model: Model) -> Booleans:
        return self.margins(summary, model) > 0

    def order(self, summary: SummaryAnalysis, setup: Setup[PairParameters]) -> Result:
        return Result(greedy_order(self.margins(summary, setup.model)))


WITHOUT_SUBJECT = PairClassifier(CRITERIA)
WITH_SUBJECT = PairClassifier(CRITERIA | {"subject": criteria.subject})


def order_with_subject(summary: SummaryAnalysis, setup: Setup[PairParameters]) -> Result:
    clusters = {"subjects": cluster_by_subject(summary.subjects)} if summary.language == "en" else {}
    return replace(WITH_SUBJECT.order(summary, setup), groups=clusters)


METHOD = Method(
    title="Pairwise SVM",
    description="An SVM weighs chronology, topic, precedence and succession for each pair (Jawas 2013).",
    order=WITHOUT_SUBJECT.order,
    parameters=PairParameters,
    training=Training(WITHOUT_SUBJECT.examples, WITHOUT_SUBJECT.fit),
    classify_pairs=WITHOUT_SUBJECT.classify,
    model_shapes=tuple(map(frozenset, WITHOUT_SUBJECT.names.values())),
)

METHOD_WITH_SUBJECT = Method(
    title="Pairwise SVM with subjects",
    description="The pairwise SVM, with the similarity of the subjects as a fifth criterion (Jawas 2013).",
    order=order_with_subject,
    parameters=PairParameters,
    training=Training(WITH_SUBJECT.examples, WITH_SUBJECT.fit),
    classify_pairs=WITH_SUBJECT.classify,
    model_shapes=tuple(map(frozenset, WITH_SUBJECT.names.values())),
)
