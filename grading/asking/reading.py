"""Find the answer in a model's reply, without guessing."""

import json
from typing import Any

from grading.asking.exchange import Json
from ordering.corpus import InputError

END_OF_THOUGHTS = "</think>"
FENCES = ("", "```", "```json")


def answer_in(reply: str) -> Json:
    """Return the reply's one JSON object, which must have its lines to itself.

    An object within a sentence may only be quoted from the judged text, so it is not taken for an answer.
    """
    if not reply.lstrip().startswith("{"):
        reply = reply.split(END_OF_THOUGHTS, 1)[-1]
    start, end = reply.find("{"), reply.rfind("}") + 1
    beside = reply[:start].rpartition("\n")[2], reply[end:].partition("\n")[0]
    if not 0 <= start < end or any(each.strip().lower() not in FENCES for each in beside):
        raise InputError("The reply holds no JSON object on lines of its own.")
    try:
        answer: Json = json.loads(reply[start:end], object_pairs_hook=_with_each_key_once)
        json.dumps(answer, ensure_ascii=False).encode()  # No database takes half of a character.
    except (ValueError, RecursionError):
        raise InputError("The reply is not one valid JSON object with each key once.") from None
    return answer


def _with_each_key_once(pairs: list[tuple[str, Any]]) -> Json:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError
    return members
