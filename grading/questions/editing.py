"""Keep a question's values and meanings with their levels when a researcher retypes the levels.

Values and meanings are typed in boxes of their own, and pair with the levels by place. So they must move when
the levels do.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grading.questions import Levels, Question, declared_question
from grading.questions.base import numeral
from grading.questions.levels import numerals_on
from grading.questions.ready import READY_MEANINGS
from ordering.output.phrases import counted


class Edit(NamedTuple):
    settings: dict[str, Any]
    # What the researcher must look at before the settings are used, by the name of its box.
    doubts: dict[str, str]


def edited(before: Question, typed: Mapping[str, Any]) -> Edit:
    """Move the values and meanings that were not retyped along with their levels, and note any doubts."""
    settings, doubts = dict(typed), {}
    levels = settings.get("levels")
    if not isinstance(before, Levels) or not levels or _casefolded(levels) == _casefolded(before.levels):
        return Edit(settings, {})
    shown, places = Levels.settings_in(before.typed()), _former_places(before.levels, levels)
    displaced = _displaced(before.levels, levels, places)
    for box in ("values", "meanings"):
        old, new = _without_trailing_blanks(shown[box]), _without_trailing_blanks(settings[box])
        if box == "values" and numerals_on(levels):
            # Levels that are numbers can have no other values, so there is no doubt to raise.
            settings[box] = [] if new == old else new
        elif new == old and places and len(shown[box]) == len(before.levels):
            settings[box] = [shown[box][place] for place in places]
        elif new == old and set(old) <= READY_MEANINGS:
            settings[box] = []
        elif (old and new == old) or any(_is_unchanged_at(old, new, place) for place in displaced):
            doubts[box] = _pairing_warning(box, levels, settings[box])
    if turned := _reversal_warning(before, declared_question(settings)):
        doubts["better"] = turned
    return Edit(settings, doubts)


def _former_places(before: Sequence[str], after: Sequence[str]) -> list[int] | None:
    """Return each level's former place, or None if some are new. One level renamed in place is not new."""
    old, new = _casefolded(before), _casefolded(after)
    if len(set(new) & set(old)) == len(new):
        return [old.index(label) for label in new]
    if len(old) == len(new) and sum(was != now for was, now in zip(old, new, strict=True)) == 1:
        return list(range(len(new)))
    return None


def _displaced(before: Sequence[str], after: Sequence[str], places: list[int] | None) -> list[int]:
    """List the places in which another level now stands."""
    if places:
        return [place for place, former in enumerate(places) if place != former]
    pairs = zip(_casefolded(before), _casefolded(after), strict=False)
    return [place for place, (was, now) in enumerate(pairs) if was != now]


def _is_unchanged_at(old: Sequence[object], new: Sequence[object], place: int) -> bool:
    return place < min(len(old), len(new)) and old[place] == new[place] != ""


def _pairing_warning(box: str, levels: Sequence[str], entries: Sequence[float | str]) -> str:
    if len(entries) != len(levels):
        return (
            f"The levels have changed. Give {box} for the {counted(len(levels), 'level')}, or empty this box."
        )
    words = (f"“{entry}”" if isinstance(entry, str) else numeral(entry) for entry in entries)
    pairs = "; ".join(f"{level} = {word}" for level, word in zip(levels, words, strict=True))
    return (
        f"The levels have changed, so these {box} would now pair up as: {pairs}. "
        "Change them or empty this box, or save again if that is right."
    )


def _reversal_warning(before: Levels, after: Question) -> str:
    """Return a warning if the level that was the worst would now beat the one that was the best."""
    was, now = _merits(before), _merits(after) if isinstance(after, Levels) else {}
    kept = [level for level in before.levels if level.casefold() in was.keys() & now]
    kept.sort(key=lambda level: was[level.casefold()])
    if not kept or now[kept[0].casefold()] <= now[kept[-1].casefold()]:
        return ""
    return (
        f"“{kept[0]}” was worse than “{kept[-1]}”, and would now be better. "
        "Change this, or save again if that is right."
    )


def _merits(question: Levels) -> dict[str, float]:
    pairs = zip(_casefolded(question.levels), question.values, strict=False)
    return {label: value * question.direction for label, value in pairs}


def _casefolded(levels: Sequence[str]) -> list[str]:
    return [level.casefold() for level in levels]


def _without_trailing_blanks(entries: Sequence[Any]) -> list[Any]:
    kept = list(entries)
    while kept and kept[-1] == "":
        kept.pop()
    return kept
