"""Reading which of two systems won: -1 for the first, 1 for the second, and 0 for a tie."""

import re
from collections.abc import Sequence

from ordering.corpus import QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.tabular.mapping import last_part
from ordering.formats.tabular.records import plain_name

TIE = re.compile("tie.*|equal.*|draw|same|neither|both.*|nopreference")
SIDE_WORDS = [
    re.compile(rf"(?:model|system|response|output|text|summary|option)?(?:{words})(?:isbetter)?")
    for words in ("a|1|left|first", "b|2|right|second")
]
ADVICE = "Give the words for the first system, the second and any tie: --map sides=WORD,WORD,WORD"

Cell = tuple[str, str, Sequence[str]]  # its place, its text, and its row's two systems


def in_order_of_sides(columns: list[str]) -> list[str]:
    """Turn two columns round if their names say so, as “sys_right” and “sys_left” do."""
    words = [{each.lower() for each in re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", name)} for name in columns]
    first, second = words or (set(), set())
    is_turned = any(map(SIDE_WORDS[1].fullmatch, first - second)) and any(
        map(SIDE_WORDS[0].fullmatch, second - first)
    )
    return columns[::-1] if is_turned else columns


def choices_in(cells: Sequence[Cell], columns: Sequence[str], sides: Sequence[str]) -> list[int]:
    """Read one column of winners. They are all systems' names, or else all sides, unless `sides` says.

    `columns` are those of the two systems, whose names stand for their sides too.
    """
    words = {text: plain_name(text) for _, text, _ in cells}
    by_side = {text: _side(word, text, columns, sides) for text, word in words.items()}
    as_sides = [by_side[text] for _, text, _ in cells]
    as_names = as_sides if sides else [_named(text, words[text], systems) for _, text, systems in cells]
    if None not in as_sides and None not in as_names and as_sides != as_names:
        where, text, _ = next(
            cell for cell, one, other in zip(cells, as_sides, as_names, strict=True) if one != other
        )
        raise QuestionError(
            f"{where}: {quoted(text)} is both a system's name and a side.",
            advice=f"If it is the name, rename that system. If it is the side: {ADVICE}",
        )
    choices = min(as_names, as_sides, key=lambda reading: reading.count(None))
    if None in choices:
        where, text, systems = cells[choices.index(None)]
        raise QuestionError(
            f"{where}: the winner {quoted(text)} is not {quoted(systems[0])} or {quoted(systems[1])}, a side "
            "such as “A” or “left”, or a tie, as the other rows have them.",
            advice=ADVICE,
            argument="mapping={'sides': [FIRST, SECOND, TIE]}",
        )
    return [choice or 0 for choice in choices]


def _named(text: str, word: str, systems: Sequence[str]) -> int | None:
    won = [
        side for side, system in zip((-1, 1), systems, strict=True) if system.casefold() == text.casefold()
    ]
    return won[0] if won else 0 if TIE.fullmatch(word) else None


def _side(word: str, text: str, columns: Sequence[str], sides: Sequence[str]) -> int | None:
    declared = [each.casefold() for each in sides]
    if text.casefold() in declared:
        return (-1, 1, 0)[min(declared.index(text.casefold()), 2)]
    # A column called “B” may have been listed first.
    named = [
        side for side, name in zip((-1, 1), columns, strict=False) if word == plain_name(last_part(name))
    ]
    won = named or [side for side, form in zip((-1, 1), SIDE_WORDS, strict=True) if form.fullmatch(word)]
    if word[:1].isalnum() and text[:1] != "-" and won and not sides:
        return won[0]
    return 0 if TIE.fullmatch(word) else None
