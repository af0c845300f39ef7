"""Find the words that a model quotes in a text, since a model cannot count offsets."""

import re
from collections.abc import Mapping
from typing import Any

from ordering.corpus import InputError


def place_of(mark: Mapping[str, Any], text: str) -> dict[str, Any]:
    """Return the offsets of a mark's `quote`. A function may give `start` and `end` in its place."""
    if "quote" not in mark:
        if not {"start", "end"} <= mark.keys():
            raise InputError("A mark needs a quote, which is null for something that is missing.")
        return {"start": mark["start"], "end": mark["end"]}
    quote, occurrence = mark["quote"], mark.get("occurrence")
    if quote is None:
        return {"start": None, "end": None}
    starts = _starts_of(quote, text) if isinstance(quote, str) and quote.strip() else []
    if not starts:
        raise InputError("A mark quotes words that are not in the text.")
    if occurrence is None and len(starts) == 1:
        occurrence = 1
    if type(occurrence) is not int or not 1 <= occurrence <= len(starts):
        raise InputError("A mark does not say which occurrence of its words it means.")
    return {"start": starts[occurrence - 1], "end": starts[occurrence - 1] + len(quote)}


def _starts_of(quote: str, text: str) -> list[int]:
    """Find where the quote occurs as whole words, or else where it occurs within words.

    Nobody who counts the occurrences of “he” includes the one in “the”.
    """
    starts = [match.start() for match in re.finditer(f"(?={re.escape(quote)})", text)]
    whole = [at for at in starts if not (_cuts_a_word(text, at) or _cuts_a_word(text, at + len(quote)))]
    return whole or starts


def _cuts_a_word(text: str, offset: int) -> bool:
    """Tell whether an offset falls within a word or a number.

    Only letters that have capitals count, since only their scripts are sure to put spaces between words.
    """
    sides = text[offset - 1 : offset + 1] if offset else ""
    return len(sides) == 2 and all(each.isdigit() or each.lower() != each.upper() for each in sides)
