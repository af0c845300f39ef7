"""Name views without importing them.

Between them the views import numpy, the readers and the report, which would double the time to a server's
first page, and to the first `reverse()` in a command.
"""

import threading
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any

# Two threads that import packages in opposite orders can see one half loaded.
_importing = threading.RLock()
_named: list["View"] = []


class View:
    """A `View` stands for the function at a path like "ordering.views.jobs.status", imported on first use."""

    def __init__(self, path: str) -> None:
        self.__module__, _, self.__name__ = path.rpartition(".")
        self.__qualname__ = self.__name__
        _named.append(self)

    @cached_property
    def function(self) -> Callable[..., Any]:
        with _importing:
            return getattr(import_module(self.__module__), self.__name__)  # type: ignore[no-any-return]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        """Return what decorators set on the function, except `view_class`, which Django reads early."""
        if name == "view_class" or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.function, name)


def views_in(package: str) -> Callable[[str], View]:
    return lambda name: View(f"{package}.{name}")


def import_all() -> list[Callable[..., Any]]:
    return [view.function for view in _named]
