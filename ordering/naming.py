"""Match grades, scores and texts with each other by their names, whichever arrives first.

A text is known by its set, its summary and its system. A file may leave the summary out where that leaves no
doubt. Nothing stores a match, so none can hang on the order of the imports.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class TextName(NamedTuple):
    set_id: int
    # Empty if the file named no summary.
    summary_key: str
    system_id: int


def same_texts(sought: Iterable[TextName], known: Iterable[TextName]) -> dict[TextName, TextName]:
    """Map each sought name to the known name of the same text, where there is one.

    A name with no summary stands for one with a summary only if that is the system's only one in the set.
    """
    theirs, found = _by_set_and_system(known), {}
    for (set_id, system_id), keys in _by_set_and_system(sought).items():
        others = theirs.get((set_id, system_id), set())
        matches = {key: key for key in keys & others}
        if not matches and len(keys) == 1 and "" in others:
            matches = {min(keys): ""}
        elif not matches and "" in keys and len(others) == 1:
            matches = {"": min(others)}
        for key, other in matches.items():
            found[TextName(set_id, key, system_id)] = TextName(set_id, other, system_id)
    return found


def _by_set_and_system(names: Iterable[TextName]) -> dict[tuple[int, int], set[str]]:
    keys = defaultdict(set)
    for set_id, summary_key, system_id in names:
        keys[set_id, system_id].add(summary_key)
    return keys
