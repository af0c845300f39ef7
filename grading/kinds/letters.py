"""Letter the texts or sentences that a model is shown, and read the letters in its answer."""

from collections.abc import Sequence
from string import ascii_uppercase

from grading.questions.for_models import AnswerForm, name_among, one_of


def letters(count: int) -> list[str]:
    """Return A to Z, and then A2 to Z2, and so on."""
    turns = (divmod(place, len(ascii_uppercase)) for place in range(count))
    return [ascii_uppercase[place] + str(turn + 1) * bool(turn) for turn, place in turns]


def lettered(texts: Sequence[str]) -> dict[str, str]:
    return dict(zip(letters(len(texts)), texts, strict=True))


def place_named(given: object, count: int) -> int | None:
    letter = name_among(given, letters(count))
    return letters(count).index(letter) if letter else None


def places_named(given: object, count: int) -> list[int | None] | None:
    return [place_named(each, count) for each in given] if isinstance(given, list) else None


def sequence_form(advice: str, count: int) -> AnswerForm:
    schema = {"type": "array", "items": one_of(letters(count)), "minItems": count, "maxItems": count}
    return AnswerForm(advice, schema)
