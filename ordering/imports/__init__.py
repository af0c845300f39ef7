"""Bringing files into a collection. docs/collections.md describes what users see."""

from ordering.imports.preview import preview_part
from ordering.imports.sets import import_part
from ordering.imports.starting import start_import
from ordering.imports.writing import tidy

__all__ = ["import_part", "preview_part", "start_import", "tidy"]
