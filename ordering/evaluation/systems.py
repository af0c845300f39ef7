"""Give built-in methods, users' functions and orderings made elsewhere one interface for evaluation."""

import inspect
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import TypeAlias

import numpy as np

from ordering.corpus import InputError, Ordering, Summary
from ordering.evaluation.signature import short_hash
from ordering.evaluation.splits import Split
from ordering.formats.systems.permutations import order_from_indices, order_from_texts
from ordering.methods import training
from ordering.methods.folds import Caveat
from ordering.methods.orderer import Orderer, blind_order
from ordering.output.phrases import counted
from ordering.scoring import Order
from ordering.text.analysis import SetAnalysis

OrderFunction: TypeAlias = Callable[..., Iterable[str] | Iterable[int] | None]
System: TypeAlias = str | Orderer | OrderFunction
Systems: TypeAlias = System | Sequence[System] | Mapping[str, System]

HOW_PROBES_WERE_FITTED = (
    "Probes were fitted on DUC 2002, 2003 and 2006, ROCStories and NIPS abstracts, in five folds, and a "
    "summary from those gets the fold that left it out."
)


class Entrant:
    """An `Entrant` is a system in an evaluation. The user's own are tested against all the others."""

    is_own = True

    def order(self, sources: SetAnalysis, summary: Summary) -> Order | None:
        raise NotImplementedError

    def signature(self) -> str:
        raise NotImplementedError

    def pair_accuracy(self, sources: SetAnalysis, summary: Summary) -> float:
        return math.nan

    def refitted(self, split: Split, language: str) -> "Entrant":
        return self

    def notes(self, name: str, language: str) -> list[str]:
        """List what a caption must say of the system's training, once it has ordered every text."""
        return []


@dataclass
class MethodEntrant(Entrant):
    orderer: Orderer
    is_refitted: bool = False
    caveats: Counter[Caveat | None] = field(default_factory=Counter)
    is_own = False

    def order(self, sources: SetAnalysis, summary: Summary) -> Order | None:
        if self.orderer.lacks_sources(sources):
            return None
        self.caveats[self.orderer.caveat(sources, summary)] += 1
        return self.orderer.order(sources, summary).order

    def notes(self, name: str, language: str) -> list[str]:
        notes, weights, probes = [], self.orderer.weights, self.orderer.method.probes
        if self.is_refitted and weights:
            notes.append(
                f"The weights of {name} were fitted on {counted(weights.references, 'other summary')}."
            )
            if probes and language == "en":
                notes.append(f"It keeps its shipped {probes}. {HOW_PROBES_WERE_FITTED}")
        return notes + [
            each.value.format(system=name, summaries=counted(self.caveats[each], "summary"))
            for each in Caveat
            if self.caveats[each]
        ]

    def pair_accuracy(self, sources: SetAnalysis, summary: Summary) -> float:
        if self.orderer.lacks_sources(sources):
            return math.nan
        if (says_before := self.orderer.classify_pairs(sources, summary)) is None:
            return math.nan
        is_before = np.triu(np.ones_like(says_before), 1)
        different = np.array([[a != b for b in summary.texts] for a in summary.texts])
        return float((says_before == is_before)[different].mean()) if different.any() else math.nan

    def refitted(self, split: Split, language: str) -> Entrant:
        old = self.orderer
        if not old.method.fitted or (old.method.needs_sources and not split.tests_sources):
            return self
        parameters = old.parameters.model_dump()
        weights = training.train(
            old.method_id, split.train, parameters=parameters, language=language, folds=False
        )
        return MethodEntrant(
            Orderer(old.method_id, parameters, seed=old.seed, weights=weights), is_refitted=True
        )

    def signature(self) -> str:
        orderer = self.orderer
        changed = orderer.parameters.model_dump(exclude_defaults=True)
        parts = [f"{orderer.method_id}.v{orderer.method.version}"]
        parts += [f"seed={orderer.seed}"] if orderer.seed else []
        parts += [f"{name}={value}" for name, value in changed.items()]
        if orderer.weights:
            parts.append(f"weights={short_hash(orderer.weights.model_dump())}")
        return ",".join(parts)


@dataclass
class FunctionEntrant(Entrant):
    """This runs a user's function, which gets the sentences shuffled just as the methods do."""

    name: str
    function: OrderFunction
    seed: int
    record_failures: bool

    def __post_init__(self) -> None:
        try:
            self._takes_documents = "documents" in inspect.signature(self.function).parameters
        except ValueError:  # Some built-in functions have no signature.
            self._takes_documents = False

    def order(self, sources: SetAnalysis, summary: Summary) -> Order | None:
        shown = blind_order(summary.sentences, self.seed)
        texts = [summary.sentences[index].text for index in shown]
        where = f"{self.name}, on summary {summary.id} of set {sources.id}"
        extra = {"documents": list(sources.documents)} if self._takes_documents else {}
        try:
            answer = self.function(list(texts), **extra)
        except Exception as error:
            error.add_note(f"Raised by {where}.")
            raise
        try:
            return [shown[index] for index in _permutation(where, answer, texts)]
        except InputError as error:
            if self.record_failures:
                return None
            raise InputError(
                f"{error} To count such an answer as missing, pass record_failures=True."
            ) from None

    def signature(self) -> str:
        return f"function,seed={self.seed}"


def _permutation(where: str, answer: object, texts: Sequence[str]) -> list[int]:
    if isinstance(answer, str | set | Mapping) or not isinstance(answer, Iterable):
        raise InputError(f"{where}: it must return a list of the sentences, not {type(answer).__name__}.")
    # An array or a tensor gives plain numbers only through `tolist`.
    items = answer.tolist() if hasattr(answer, "tolist") else list(answer)
    if items and all(isinstance(item, Integral) for item in items):
        return order_from_indices(where, items, texts)
    places = {text: index for index, text in enumerate(texts)}
    order = [places.get(str(item), -1) for item in items]
    return (
        order if sorted(order) == [*range(len(texts))] else order_from_texts(where, [*map(str, items)], texts)
    )


@dataclass
class OutsideEntrant(Entrant):
    """This holds an outside system's orders, by set and summary."""

    orders: dict[tuple[str, str], Order | None] = field(default_factory=dict)

    def add(self, ordering: Ordering) -> None:
        if (ordering.set, ordering.summary) in self.orders:
            raise InputError(
                f"{ordering.system} has two orderings of summary {ordering.summary} of set {ordering.set}."
            )
        self.orders[ordering.set, ordering.summary] = ordering.order

    def order(self, sources: SetAnalysis, summary: Summary) -> Order | None:
        return self.orders.get((sources.id, summary.id))

    def signature(self) -> str:
        return f"orderings={short_hash(sorted(self.orders.items()))}"


def entrants(
    systems: Systems, orderings: Iterable[Ordering], *, seed: int, record_failures: bool
) -> dict[str, Entrant]:
    """Return an entrant for each system, by name. Systems that would share a name are numbered."""
    if isinstance(systems, Mapping):
        named = [(str(name), system) for name, system in systems.items()]
    else:
        listed = [systems] if isinstance(systems, str | Orderer) or callable(systems) else systems
        named = [(_name_of(system), system) for system in listed]
    found: dict[str, Entrant] = {}
    for stem, system in named:
        name, number = stem, 1
        while name in found:
            name = f"{stem} ({(number := number + 1)})"
        if isinstance(system, str | Orderer):
            found[name] = MethodEntrant(Orderer(system, seed=seed) if isinstance(system, str) else system)
        elif callable(system):
            found[name] = FunctionEntrant(name, system, seed, record_failures)
        else:
            raise InputError(f"A system is a method's id or a function, not {type(system).__name__}.")
    given: dict[str, OutsideEntrant] = defaultdict(OutsideEntrant)
    for ordering in orderings:
        given[f"{ordering.system} (given)" if ordering.system in found else ordering.system].add(ordering)
    if not found and not given:
        raise InputError("There is no system to evaluate. Give a method's id, a function or some orderings.")
    return {**found, **given}


def _name_of(system: System) -> str:
    if isinstance(system, str | Orderer):
        return system if isinstance(system, str) else system.method_id
    function = getattr(system, "func", system)  # What a partial wraps.
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")
