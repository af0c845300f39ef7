"""Keep five models of a fitted method as its weights, so that no text is ordered by a model that saw it."""

import functools
import json
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    model_serializer,
)

from ordering.corpus import InputError
from ordering.methods.base import Model
from ordering.methods.hashing import FOLDS, fold_of
from ordering.methods.probes import SHIPPED
from ordering.methods.registry import find_method
from ordering.methods.seen import Catalogue, Overlap, shipped_id, shipped_texts
from ordering.text.analysis import SummaryAnalysis

# The fingerprints of each text and each set's documents, with the fold whose model left them out, if any did.
SeenTexts: TypeAlias = tuple[tuple[str, Annotated[int, Field(ge=0, lt=FOLDS)] | None], ...]


class Caveat(Enum):
    """A `Caveat` says, in the words of a caption, why a summary's score may be too high."""

    SENTENCES = "Every model of {system} saw much of {summaries} in training, which may raise its scores."
    DOCUMENTS = (
        "For {summaries}, {system} was fitted on other summaries of most or all of the same documents."
    )
    NO_RECORD = (
        "The weights of {system} have no fingerprints of their training summaries, so they saw any of "
        "these that had another set id in training, and all of those if they were fitted without folds."
    )


class Pick(NamedTuple):
    """A `Pick` holds the model and the fold of the probes that order one summary."""

    model: Model
    probe_fold: int = 0
    set_id: str = ""  # as the weights know it. It salts the seed, so released weights keep their orders.
    caveat: Caveat | None = None


class Weights(BaseModel):
    """`Weights` are the models that `train` fits. `folds[k]` was fitted without the texts of fold k.

    The shipped weights share one record of what they have seen, and those of releases before 0.3.0 have none.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    method: str
    version: str
    sets: int
    references: int
    folds: Annotated[list[Model], Field(min_length=FOLDS, max_length=FOLDS)]
    seen: SeenTexts | None = Field(default=None, repr=False)

    @model_serializer(mode="wrap")
    def _without_absent_record(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Leave out `seen` if it is None, so that weights still equal what older releases stored."""
        return {name: value for name, value in serialise(self).items() if value is not None}

    def check_fits(self, method_id: str) -> None:
        if self.method != method_id:
            raise InputError(f"These weights are for {self.method}, not for {method_id}.")
        method = find_method(method_id)
        if not method.fitted:
            raise InputError(f"{method_id} is not fitted, so it takes no weights.")
        if not method.runs(self.version):
            raise InputError(
                f"These weights are for version {self.version} of {method_id}, and this is version "
                f"{method.version}. Upgrade Seriatim, or train the method again."
            )
        names, current = frozenset(self.folds[0]), frozenset(shipped_weights(method_id).folds[0])
        # An earlier version's weights lack the features that were added since.
        is_whole = names == current if self.version == method.version else bool(names) and names <= current
        if not (is_whole or names in method.model_shapes) or any(each.keys() != names for each in self.folds):
            raise InputError(f"These weights do not have the features of {method_id}. Train it again.")


class Picker:
    """A `Picker` finds the model and probes that did not see a summary, or others of the same documents."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._is_shipped = weights.folds == shipped_weights(weights.method).folds
        self._has_probes = bool(find_method(weights.method).probes)
        self._seen = None if weights.seen is None else _catalogue(weights.seen)

    def pick(self, summary: SummaryAnalysis) -> Pick:
        models = self._weights.folds
        if self._seen is None and not self._is_shipped:
            set_id = summary.sources.id
            probe_fold = fold_of(shipped_id(summary, set_id))
            return Pick(models[fold_of(set_id)], probe_fold, set_id, Caveat.NO_RECORD)
        set_id = shipped_id(summary)
        shipped = [(overlap, fold_of(each)) for overlap, each in shipped_texts().find_summary(summary)]
        caveat = _caveat(shipped, fold_of(set_id))
        if self._seen is None:
            return Pick(models[fold_of(set_id)], fold_of(set_id), set_id, caveat)
        found = self._seen.find_summary(summary)
        if any(each.is_most and each.is_of_sentences and fold is None for each, fold in found):
            raise InputError(
                f"These weights of {self._weights.method} were fitted without folds on a summary of set "
                f"{summary.sources.id!r}, so they cannot order it. Use other texts, or train with folds."
            )
        # The last model left out the fewest sets.
        fold = next((fold for _, fold in found if fold is not None), FOLDS - 1)
        caveat = _caveat(found, fold) or (caveat if self._has_probes else None)
        return Pick(models[fold], fold_of(set_id), caveat=caveat)


def _caveat(found: Sequence[tuple[Overlap, int | None]], fold: int) -> Caveat | None:
    seen = next((overlap for overlap, other in found if overlap.is_most and other != fold), None)
    return seen and (Caveat.SENTENCES if seen.is_of_sentences else Caveat.DOCUMENTS)


@functools.lru_cache(maxsize=8)  # A run makes its systems anew for each set.
def _catalogue(seen: SeenTexts) -> Catalogue[int | None]:
    return Catalogue(seen)


def read_weights(path: str | Path) -> Weights:
    try:
        return Weights.model_validate(json.loads(Path(path).read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "the whole file"
        raise InputError(f"{path} is not a weights file from `train` ({where}: {problem['msg']}).") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a weights file from `train`: it is not JSON ({error}).") from error


@functools.cache
def shipped_weights(method_id: str) -> Weights:
    return read_weights(SHIPPED / f"{method_id}.json")
