"""Remove the apostrophe that our own CSV files put before text that looks like a formula."""

import re
from collections.abc import Iterator

FORMULA_ESCAPE = re.compile(r"^'(?=[=+\-@\t\r\n'])")
# The header of each of a study's raw tables has all the columns of one of these.
OWN_COLUMNS = (
    {"set", "summary", "simulated"},
    {"set", "summary", "item", "systems", "control"},
    {"set", "summary", "system", "metric", "question", "value"},
    {"key", "label", "prompt", "levels"},
    {"participant", "agreed", "time", "consent"},
    {"judge", "prompt", "reply", "failure"},
    {"participant", "check", "use", "passed"},
)
OWN_NAMES = frozenset(name for names in OWN_COLUMNS for name in names)


def unescaped(rows: Iterator[tuple[str, list[str]]]) -> Iterator[tuple[str, list[str]]]:
    """Yield the rows, without that apostrophe under one of our own headers. Other tables keep theirs."""
    is_own = False
    for where, cells in rows:
        if is_own:
            yield where, [FORMULA_ESCAPE.sub("", cell) if cell[:1] == "'" else cell for cell in cells]
        else:
            is_own = not OWN_NAMES.isdisjoint(cells) and any(map(set(cells).issuperset, OWN_COLUMNS))
            yield where, cells
