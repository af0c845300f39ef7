"""Kinds of task and types of question use these parts to say how a model must answer."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Json = dict[str, Any]


class AnswerForm(NamedTuple):
    """An `AnswerForm` says what a model must give for one question, in words and as a JSON Schema."""

    advice: str
    schema: Json


def one_of(names: Iterable[str]) -> Json:
    return {"type": "string", "enum": list(names)}


def object_with(members: Mapping[str, Json]) -> Json:
    """Return the schema of an object that needs all these members and allows no other.

    Servers that hold a reply to a schema demand both.
    """
    return {"type": "object", "properties": members, "required": [*members], "additionalProperties": False}


def bullets(names: Sequence[str], meanings: Sequence[str] = ()) -> str:
    """List names as a reply must spell them, each on a line with any meaning."""
    lines = zip(names, meanings or [""] * len(names), strict=True)
    return "".join(
        f"\n- {json.dumps(name, ensure_ascii=False)}" + f": {meaning}" * bool(meaning)
        for name, meaning in lines
    )


def name_among(given: object, names: Iterable[str]) -> str | None:
    """Return the name that a model means, whatever its case. A whole number stands for its numeral."""
    spelt = str(given).strip().casefold() if type(given) in (str, int) else None
    return next((name for name in names if name.strip().casefold() == spelt), None)
