"""Every method is run through this module, which hides the given order from it and picks its model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from ordering.corpus import InputError, Sentence, Summary
from ordering.methods.base import Parameters, Result, Setup
from ordering.methods.folds import Caveat, Pick, Picker, Weights, shipped_weights
from ordering.methods.hashing import stable_hash
from ordering.methods.registry import find_method
from ordering.text.analysis import SetAnalysis, SummaryAnalysis
from ordering.text.vectors import Booleans


class Orderer:
    """An `Orderer` runs a method with its parameters, seed and weights, by default the shipped weights."""

    def __init__(
        self,
        method: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        seed: int = 0,
        weights: Weights | None = None,
    ) -> None:
        self.method_id = method
        self.method = find_method(method)
        self.parameters = parse_parameters(method, parameters or {})
        self.seed = seed
        if weights:
            weights.check_fits(method)
        self.weights = weights or (shipped_weights(method) if self.method.fitted else None)
        self._picker = self.weights and Picker(self.weights)

    def order(self, sources: SetAnalysis, summary: Summary) -> Result:
        """Order a summary of the analysed set. The result's indices are into `summary.sentences`."""
        self.method.check_usable(sources.language)
        if len(summary.sentences) < 2:
            return Result(list(range(len(summary.sentences))))
        analysis, given = analyse_blind(sources, summary.sentences, self.seed)
        pick = self._pick(analysis)
        random = np.random.default_rng(stable_hash(self.seed, pick.set_id, analysis.texts))
        result = self.method.order(analysis, Setup(self.parameters, pick.model, random, pick.probe_fold))
        groups = {
            name: [[given[index] for index in group] for group in grouping]
            for name, grouping in result.groups.items()
        }
        return Result([given[index] for index in result.order], result.details, groups)

    def lacks_sources(self, sources: SetAnalysis) -> bool:
        """Tell whether the method has nothing to go on in this set, so that its order would be arbitrary."""
        return self.method.needs_sources and not sources.sentences

    def classify_pairs(self, sources: SetAnalysis, summary: Summary) -> Booleans | None:
        """Mark at [a, b] whether the method's classifier puts a before b, or return None if it has none."""
        if self.method.classify_pairs is None:
            return None
        analysis, given = analyse_blind(sources, summary.sentences, self.seed)
        places = np.argsort(given)
        return self.method.classify_pairs(analysis, self._pick(analysis).model)[np.ix_(places, places)]

    def caveat(self, sources: SetAnalysis, summary: Summary) -> Caveat | None:
        """Return the reason why the summary's order may owe something to training, or None."""
        return self._pick(analyse_blind(sources, summary.sentences, self.seed)[0]).caveat

    def _pick(self, summary: SummaryAnalysis) -> Pick:
        return self._picker.pick(summary) if self._picker else Pick({})


def analyse_blind(
    sources: SetAnalysis, sentences: Sequence[Sentence], seed: int = 0
) -> tuple[SummaryAnalysis, list[int]]:
    """Analyse the sentences in an order that only their content decides, and return their given indices.

    References are stored in the right order, so without this any stable sort or tie would leak the answer.
    """
    given = blind_order(sentences, seed)
    return sources.analyse(sentences[index] for index in given), given


def blind_order(sentences: Sequence[Sentence], seed: int) -> list[int]:
    keys = [stable_hash(seed, sentence.text, sentence.document) for sentence in sentences]
    return sorted(range(len(sentences)), key=keys.__getitem__)


def parse_parameters(method_id: str, values: Mapping[str, Any]) -> Parameters:
    """Make a method's parameters from values or their text. Those left out take their defaults."""
    parameters: type[Parameters] = find_method(method_id).parameters
    if unknown := [name for name in values if name not in parameters.model_fields]:
        known = ", ".join(parameters.model_fields) or "none"
        raise InputError(f"{method_id} has no parameter {unknown[0]!r}. It has {known}.")
    try:
        return parameters.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, (method_id, *problem['loc'])))}: {problem['msg']}.") from error
