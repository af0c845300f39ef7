"""Read from the name of a column of grades which judge, set, system or question they belong to."""

import re
from collections.abc import Sequence

PATTERN_PART = re.compile(r"\{(judge|set|summary|system|item|question)\}")
SEPARATOR = re.compile(r"([-_.:/| ]+)")


def pattern_of(text: str) -> re.Pattern[str] | None:
    """Compile a pattern such as `{set}_{system}`, with a group for each part in braces.

    Return None if it has no such part, or has one twice.
    """
    pieces = PATTERN_PART.split(text)
    if not 0 < len(pieces[1::2]) == len(set(pieces[1::2])):
        return None
    groups = (f"(?P<{each}>.+?)" if place % 2 else re.escape(each) for place, each in enumerate(pieces))
    return re.compile("".join(groups), re.I)


def sets_and_systems(names: Sequence[str]) -> list[dict[str, str]]:
    """Cut names such as `d1_lead_3` into a set and a system, where that gives the fewest of both.

    Return nothing if some name has no separator.
    """
    pieces = [SEPARATOR.split(name) for name in names]
    fewest = min(map(len, pieces), default=0)
    cuts = [
        [("".join(each[:at]), "".join(each[at:][1:])) for each in pieces]
        for at in (*range(1, fewest, 2), *range(-2, -fewest, -2))
    ]
    best = min(cuts, key=lambda cut: sum(len(set(side)) for side in zip(*cut, strict=True)), default=[])
    return [{"set": key, "system": system} for key, system in best]
