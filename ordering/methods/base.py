"""These classes say what a method is. Each method's file defines a `Method`, and the registry lists it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict

from ordering.text.analysis import SummaryAnalysis
from ordering.text.vectors import Booleans, Floats, Integers

Model: TypeAlias = dict[str, float]  # fitted numbers by name; every fit gives the same names


class Parameters(BaseModel):
    """`Parameters` are a method's settings.

    Flags and forms are made from the fields' titles, descriptions and limits.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    training_only: ClassVar[frozenset[str]] = frozenset()  # the fields that weights already embody


P = TypeVar("P", bound=Parameters)
Examples = TypeVar("Examples")


@dataclass(frozen=True)
class Setup(Generic[P]):
    """A `Setup` holds what a method is given besides the summary."""

    parameters: P
    model: Model  # fitted without this set; empty for a method that is not fitted
    random: np.random.Generator  # seeded by the run and the summary
    probe_fold: int = 0  # whose probes did not see this set


@dataclass(frozen=True)
class Result:
    """A `Result` holds an order, first sentence first, and what the method can show of how it got there.

    `details` is small and JSON-able. `groups` holds named groupings of the sentences, such as themes. It is
    apart from `details` because its indices must be translated, as those of `order` are.
    """

    order: list[int]
    details: dict[str, Any] = field(default_factory=dict)
    groups: dict[str, list[list[int]]] = field(default_factory=dict)


@dataclass(frozen=True)
class Training(Generic[P, Examples]):
    """A `Training` fits a method: `examples` runs for each reference order, and `fit` for each fold."""

    examples: Callable[[SummaryAnalysis, Integers, P], Examples]
    fit: Callable[[Sequence[Examples], P], Model]


@dataclass(frozen=True)
class Method(Generic[P]):
    """A `Method` is one way to order sentences, with its title, its parameters and any training.

    `order` gets at least two sentences, in an order that says nothing about the right one. A method's file
    imports scipy, scikit-learn and NLTK only inside functions, since the web process imports that file.
    """

    title: str
    description: str
    order: Callable[[SummaryAnalysis, Setup[P]], Result]
    parameters: type[P]
    training: Training[P, Any] | None = None
    # [a, b]: whether the method's classifier, if it has one, puts a before b.
    classify_pairs: Callable[[SummaryAnalysis, Model], Booleans] | None = None
    needs_sources: bool = True
    only_when_named: bool = False  # if so, `all` leaves it out
    # Given a language's code, raises InputError if the method cannot run on it here. It must be quick.
    check_usable: Callable[[str], None] = lambda language: None
    # Downloads what the method still lacks, and calls its argument with a line that says how far it is.
    fetch: Callable[[Callable[[str], None]], None] | None = None
    probes: str = ""  # names the probes that it uses on English texts, which `train` does not refit
    version: str = "1"  # rises whenever results change
    # Versions whose weights still mean what they meant, as when features have only been added.
    earlier_versions: tuple[str, ...] = ()
    # The names that a model may have, if its parameters can give it others than the shipped model's.
    model_shapes: tuple[frozenset[str], ...] = ()

    @property
    def fitted(self) -> bool:
        return self.training is not None

    def runs(self, version: str) -> bool:
        return version in (self.version, *self.earlier_versions)


def coefficients(model: Model, names: Sequence[str]) -> Floats:
    return np.array([model[name] for name in names])
