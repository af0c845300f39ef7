"""Read which of two systems won: -1 stands for the first, 1 for the second, and 0 for a tie."""

import re
from collections.abc import Sequence
from functools import cache

from ordering.columnar import column
from ordering.corpus import QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.names import stem_and_slot
from ordering.formats.tabular.mapping import Roles, last_part
from ordering.formats.tabular.records import plain_name

TIE = re.compile("tie.*|equal.*|draw|same|neither|both.*|nopreference")
SIDE = "(?:model|system|response|output|text|summary|option)?"
SIDE_WORDS = [
    re.compile(f"{SIDE}(?:{words})(?:isbetter)?") for words in ("a|1|left|first", "b|2|right|second")
]
MARK = re.compile(rf"{SIDE}([a-h]|\d)")  # a side among more than two

Cell = tuple[str, str, Sequence[str]]  # its place, its text, and its row's systems


def in_order_of_sides(columns: list[str]) -> list[str]:
    """Swap two columns if their names say that they are reversed, as “sys_right” and “sys_left” do."""
    words = [{each.lower() for each in re.findall(r"[A-Z]?[a-z]+|[A-Z]|\d+", name)} for name in columns]
    first, second = words or (set(), set())
    is_turned = any(map(SIDE_WORDS[1].fullmatch, first - second)) and any(
        map(SIDE_WORDS[0].fullmatch, second - first)
    )
    return columns[::-1] if is_turned else columns


def with_plain_ends(mapping: Roles) -> Roles:
    """Rename a mapping's roles for winners and losers to “best” and “worst”, where those are meant.

    Where one of the systems' two columns is also the winner, the other is the loser.
    """
    plain = {"worst" if role == "loser" else role: names for role, names in mapping.items()}
    winner, systems = plain.get("winner") or plain.get("best", ()), plain.get("system", ())
    if len(systems) == 2 and len(losers := [name for name in systems if name not in winner]) == 1:
        others = {role: names for role, names in plain.items() if role not in ("system", "winner")}
        return {**others, "best": winner, "worst": losers}
    if systems[2:] and "winner" in plain and "worst" in plain:
        plain["best"] = plain.pop("winner")
    return plain


def choices_in(cells: Sequence[Cell], columns: Sequence[str], sides: Sequence[str]) -> list[int]:
    return [(-1, 1, 0)[place] for place in places_in(cells, columns, sides)]


def places_in(cells: Sequence[Cell], columns: Sequence[str], sides: Sequence[str]) -> list[int]:
    """Find which of the systems' `columns` each cell picks. A tie is the place after the last.

    Either all cells hold systems' names, or all hold sides such as “A”. If `sides` lists words, all are
    sides.
    """
    texts = column(cells, 1)
    words = {text: plain_name(text) for text in dict.fromkeys(texts)}
    by_side = {text: _side(word, text, columns, sides) for text, word in words.items()}
    as_sides = [*map(by_side.__getitem__, texts)]
    named = cache(lambda text, systems: _named(text, words[text], systems))
    as_names = as_sides if sides else [*map(named, texts, map(tuple, column(cells, 2)))]
    is_of_two = len(columns) == 2
    wanted = "the first system, the second and any tie" if is_of_two else "the systems' columns, in order"
    advice = f"Give the words for {wanted}: --map sides=WORD,WORD,WORD"
    if None not in as_sides and None not in as_names and as_sides != as_names:
        where, text, _ = next(
            cell for cell, one, other in zip(cells, as_sides, as_names, strict=True) if one != other
        )
        raise QuestionError(
            f"{where}: {quoted(text)} is both a system's name and a side.",
            advice=f"If it is the name, rename that system. If it is the side: {advice}",
        )
    places = min(as_names, as_sides, key=lambda reading: reading.count(None))
    if None in places:
        where, text, systems = cells[places.index(None)]
        noun, others = ("winner", "“left”, or a tie") if is_of_two else ("pick", "“3”")
        raise QuestionError(
            f"{where}: the {noun} {quoted(text)} is not {' or '.join(map(quoted, systems))}, a side "
            f"such as “A” or {others}, as the other rows have them.",
            advice=advice,
            argument=f"mapping={{'sides': [FIRST, SECOND, {'TIE' if is_of_two else '…'}]}}",
        )
    return [place or 0 for place in places]


def _named(text: str, word: str, systems: Sequence[str]) -> int | None:
    won = [place for place, system in enumerate(systems) if system.casefold() == text.casefold()]
    return won[0] if won else len(systems) if TIE.fullmatch(word) else None


def _side(word: str, text: str, columns: Sequence[str], sides: Sequence[str]) -> int | None:
    declared = [each.casefold() for each in sides]
    if text.casefold() in declared:
        return min(declared.index(text.casefold()), len(columns))
    # A column called “B” may have been listed first.
    won = [place for place, name in enumerate(columns) if word == plain_name(last_part(name))]
    if len(columns) == 2:
        won += [place for place, form in enumerate(SIDE_WORDS) if form.fullmatch(word)]
    elif match := MARK.fullmatch(word):
        won += [place for place, mark in enumerate(_marks(columns, match[1])) if mark == match[1]]
    if word[:1].isalnum() and text[:1] != "-" and won and not sides:
        return won[0]
    return len(columns) if TIE.fullmatch(word) else None


def _marks(columns: Sequence[str], like: str) -> list[str]:
    """Return each column's own letter or number, of the same sort as `like`.

    Columns that have none of that sort are lettered or numbered in turn.
    """
    own = [stem_and_slot(name)[1] for name in columns]
    ranks = list(range(len(own)))
    if all(own) and len({*own}) == len(own):
        if own[0].isdecimal() == like.isdecimal():
            return own
        ranks = [sum(other.zfill(2) < mark.zfill(2) for other in own) for mark in own]
    return [str(rank + 1) if like.isdecimal() else chr(ord("a") + rank) for rank in ranks]
