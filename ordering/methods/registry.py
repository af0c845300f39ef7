"""List every built-in method by its id."""

from collections.abc import Iterable
from typing import Any

from ordering.corpus import InputError
from ordering.methods import agl, chnno, co, learned, mo, neural, pro, ro, svm
from ordering.methods.base import Method

METHODS: dict[str, Method[Any]] = {
    "ro": ro.METHOD,
    "co": co.METHOD,
    "mo": mo.METHOD,
    "pro": pro.METHOD,
    "chnno": chnno.METHOD,
    "agl": agl.METHOD,
    "svm": svm.METHOD,
    "svm-subject": svm.METHOD_WITH_SUBJECT,
    "learned": learned.METHOD,
    "neural": neural.METHOD,
}
USUAL_METHODS = [name for name, method in METHODS.items() if not method.only_when_named]  # what `all` means


def find_method(method_id: str) -> Method[Any]:
    if method_id not in METHODS:
        raise InputError(f"There is no method {method_id!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[method_id]


def method_ids_in(values: Iterable[str]) -> list[str]:
    """Read methods' ids, which may stand between commas. “all” stands for the usual methods."""
    named = ",".join(values).lower().replace(",", " ").split() or [""]
    meant = (each for name in named for each in (USUAL_METHODS if name == "all" else [name]))
    return list(dict.fromkeys(meant))


def check_not_for_training(method_id: str, parameters: Iterable[str], advice: str = "") -> None:
    """Refuse a parameter that would silently do nothing where no weights are fitted."""
    if idle := set(parameters).intersection(find_method(method_id).parameters.training_only):
        raise InputError(f"{method_id}.{min(idle)} acts only in `train`.{advice}")
