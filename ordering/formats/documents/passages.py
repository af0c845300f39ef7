"""Read passages as retrieval libraries give them: a text in `page_content`, and all else in `metadata`."""

from collections.abc import Mapping
from typing import Any

from ordering.formats.tabular.fields import TITLE, URL
from ordering.formats.tabular.records import plain_name

TEXT_KEYS = ("page_content", "pageContent")
# When a file was made or fetched says nothing of when its text was true, so those keys are not read.
METADATA = {
    "title": TITLE,
    "published": ("published", "published at", "published date", "publish date", "publication date", "date"),
    "url": (*URL, "source", "file path"),
}


def is_passage(value: Any) -> bool:
    return any(key in value if isinstance(value, Mapping) else hasattr(value, key) for key in TEXT_KEYS)


def without_passages(value: Any) -> Any:
    """Turn a row that is a passage, or the passages in its lists, into documents of our own JSON."""
    if is_passage(value):
        return _as_document(value)
    if isinstance(value, dict):
        lists = {
            key: own for key, own in value.items() if isinstance(own, list) and own and is_passage(own[0])
        }
        return value | {key: list(map(_as_document, own)) for key, own in lists.items()} if lists else value
    return value


def _as_document(value: Any) -> Any:
    if not is_passage(value):
        return value
    return _document(value if isinstance(value, Mapping) else _fields(value))


def _fields(passage: object) -> dict[str, Any]:
    return {key: getattr(passage, key) for key in (*TEXT_KEYS, "metadata", "id") if hasattr(passage, key)}


def _document(passage: Mapping[str, Any]) -> dict[str, Any]:
    document = {key: own for key, own in passage.items() if key not in (*TEXT_KEYS, "type")}
    document["text"] = next(passage[key] for key in TEXT_KEYS if key in passage)
    if isinstance(passage.get("metadata"), Mapping):
        given = document.pop("metadata").items()
        metadata = {plain_name(str(key)): own for key, own in given if not isinstance(own, Mapping | list)}
        for role, names in METADATA.items():
            if value := next(filter(None, (metadata.get(plain_name(name)) for name in names)), None):
                document.setdefault(role, str(value))
    return document
