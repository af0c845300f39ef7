"""Import one module from a large package without starting the package.

Importing any part of NLTK, TextBlob or scikit-learn imports nearly all three, and scipy.stats: two thirds of
a short command's time and memory, for a stemmer, a lexicon and a list of words.
"""

import builtins
import functools
import importlib
import importlib.util
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any


def import_alone(name: str) -> Any:
    """Return a private copy of a module. `sys.modules` is left as it is, so a user's own NLTK is whole."""
    try:
        return _copy(name)
    except (ImportError, AttributeError, TypeError):  # A later release may lay itself out otherwise.
        return importlib.import_module(name)


def _file(name: str) -> Path | None:
    package, *inner = name.split(".")
    spec = importlib.util.find_spec(package)
    stem = Path(spec.origin or "" if spec else "").parent.joinpath(*inner)
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.is_file()), None)


@functools.cache
def _copy(name: str) -> ModuleType:
    path = _file(name)
    if not (path and (spec := importlib.util.spec_from_file_location(name, path)) and spec.loader):
        raise ImportError(name)
    module = importlib.util.module_from_spec(spec)
    own_import = functools.partial(_import_within, name.partition(".")[0])
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": own_import}
    spec.loader.exec_module(module)
    return module


def _import_within(
    package: str, name: str, scope: Any = None, _: Any = None, wanted: Sequence[str] = (), level: int = 0
) -> Any:
    """Stand in for `__import__` inside a copied module, so that it gets copies from its own package.

    `from package.folder import a` gives a copy of the module `a`, or None if `a` is no module.
    """
    if name.partition(".")[0] != package or not wanted or not (path := _file(name)):
        return builtins.__import__(name, scope, None, wanted, level)
    if path.name != "__init__.py":
        return _copy(name)
    return SimpleNamespace(**{each: _file(f"{name}.{each}") and _copy(f"{name}.{each}") for each in wanted})
