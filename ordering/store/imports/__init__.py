"""Bring files into a collection. docs/collections.md describes what users see."""

from ordering.store.imports.starting import start_import
from ordering.store.imports.writing import tidy

__all__ = ["start_import", "tidy"]
