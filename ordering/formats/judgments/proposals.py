"""Propose a mapping, from the columns' names alone, where a table does not say what is what."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from ordering.formats.judgments.choices import MARK
from ordering.formats.judgments.columns import JudgedColumns, LackingError
from ordering.formats.judgments.names import (
    ADDED_COLUMNS,
    FILE_COLUMN,
    GRADE,
    JUDGE_WORDS,
    ROW_COLUMN,
    STEM_COLUMN,
    names_an_answer,
    stem_and_slot,
)
from ordering.formats.judgments.patterns import SEPARATOR, sets_and_systems
from ordering.formats.tabular.grids import NUMBER_IN_LIST
from ordering.formats.tabular.mapping import MappingError, last_part

Proposal = dict[str, list[str]]

TASK_ID = r"(?:^|\.)(?:hit|task)?_?id$"
# Each role's surer hints come first.
HINTS = {
    "judge": (rf"{'|'.join(JUDGE_WORDS)}|user|who|person|subject", rf"^{FILE_COLUMN}$|\.{NUMBER_IN_LIST}$"),
    "system": ("sys|model|method|condition|variant|algo|engine", f"^{FILE_COLUMN}$"),
    "set": ("set|doc|article|topic|story|prompt|source|example|sample|segment|input$", TASK_ID),
    "item": (TASK_ID,),
}
NOUNS = {GRADE: "is known to hold the grades"}
ADVICE = (
    "Say what the columns are with --map ROLE=COLUMN, and commas between several columns. The roles are: "
    "judge, set and system, or item, for their names; grade, or questions, for the answers; judges or "
    "systems where each column holds one's grades; and for choices, winner and loser if they hold systems' "
    "names, or else winner, or best and worst, with a column as system for each that was shown. "
    "Where a column's name has several parts, say what they are, as in --map 'pattern={set}.{judge}'."
)


def judge_proposal(columns: JudgedColumns) -> Proposal:
    """Propose a column that seems to name the judges, so that the table is not read as having none."""
    return _by_hints(columns, ["judge"])


def refusal(columns: JudgedColumns, lacking: Sequence[str]) -> MappingError:
    """Return the error for these missing roles, with a whole mapping if the columns' names suggest one."""
    causes = [NOUNS.get(role, f"names the {role}") for role in lacking]
    cause = f"no column {', and none '.join(causes)}."
    if all(re.fullmatch(r"column \d+", name) for name in columns.names if name not in ADDED_COLUMNS):
        cause = "this table has no header, so its columns go by their numbers."
    proposal: Proposal = {}
    for propose in PROPOSERS:
        current = columns.remapped(proposal)
        proposal |= propose(current, _lacking(current))
    if proposal and not _lacking(columns.remapped(proposal)):
        return columns.proposal(cause, proposal, columns.mapping)
    return MappingError(
        f"{columns.where}: {cause} {columns.described()}", {}, columns.fields(), lacking[0], ADVICE
    )


def _lacking(columns: JudgedColumns) -> list[str]:
    try:
        columns.answers()
    except LackingError as error:
        return list(error.args)
    return []


def _by_hints(columns: JudgedColumns, roles: Sequence[str]) -> Proposal:
    free = [name for name in columns.free() if columns.values(name) and not names_an_answer(name)]
    # Columns such as “judge1” and “judge2” are several of a kind, so no one of them has the role.
    stems = [stem_and_slot(name)[0] for name in free]
    free = [name for name, stem in zip(free, stems, strict=True) if stems.count(stem) == 1]
    # Either a folder or a file could name it.
    free = [name for name in free if name != FILE_COLUMN or STEM_COLUMN not in columns.names]
    found: Proposal = {}
    for role in roles:
        fitting = [name for hint in HINTS[role] for name in free if re.search(hint, name, re.I)]
        if fitting := [name for name in fitting if role == "set" or not columns.is_prose(name)]:
            found[role] = fitting[:1]
            free.remove(fitting[0])
    return found


def _one_is_better(columns: JudgedColumns, lacking: list[str]) -> Proposal:
    """Propose a choice between two systems where “ours_better” stands by “ours_text” and “theirs_text”."""
    for name in columns.free() if "system" in lacking else ():
        if match := re.fullmatch(r"(.+)_(?:is_)?better", name):
            endings = {
                each.removeprefix(match[1]) for each in columns.free() if each.startswith(f"{match[1]}_")
            }
            rivals = [
                each.removesuffix(end) for end in endings for each in columns.free() if each.endswith(end)
            ]
            if len(rivals := [*{*rivals} - {match[1]}]) == 1:
                return {"systems": [match[1], *rivals], "winner": [name], "sides": ["true", "false"]}
    return {}


def _numbered_judges(columns: JudgedColumns, lacking: list[str]) -> Proposal:
    """Propose that columns such as “rater1” and “rater2” each hold one judge's grades."""
    if GRADE not in lacking or "judge" in columns.roles:
        return {}
    word = rf"(?:{'|'.join(JUDGE_WORDS)}|expert|rating|score|grade)s?"
    names = [each for each in columns.free() if re.fullmatch(word, last_part(stem_and_slot(each)[0]), re.I)]
    return {"judges": names} if names[1:] else {}


def _grid_of_items(columns: JudgedColumns, lacking: list[str]) -> Proposal:
    """Propose that columns such as “d1_lead” each hold the grades of one system in one set."""
    names = [name for name in columns.candidates() if SEPARATOR.search(name)]
    parts = sets_and_systems(names) if {"set", "system", GRADE} <= {*lacking} else []
    sets, systems = ({each[role] for each in parts} for role in ("set", "system"))
    is_whole = len(systems) > 1 and len(parts) == len(sets) * len(systems)
    are_places = any(map(str.isdecimal, systems)) or (
        len(sets) == 1 and all(map(MARK.fullmatch, map(str.lower, systems)))
    )
    # In “d1.ann.fluency” the last part is the question, and either “ann” or the file could be the system.
    is_unclear = FILE_COLUMN in columns.names and len({SEPARATOR.split(each)[-1] for each in systems}) == 1
    return {"items": names} if is_whole and not are_places and not is_unclear else {}


def _names(columns: JudgedColumns, lacking: list[str]) -> Proposal:
    judge = [] if columns.has_judges else ["judge"]
    found = _by_hints(columns, [*judge, *(role for role in ("system", "set") if role in lacking)])
    if {"set", "system"} <= {*lacking} and "system" not in found:
        is_whole_row = len(columns.columns_of("judge")) > 1 or "judges" in columns.roles
        return ({"item": [ROW_COLUMN]} if is_whole_row else {}) | _by_hints(columns, [*judge, "item"])
    return found


def _answers(columns: JudgedColumns, lacking: list[str]) -> Proposal:
    free = [name for name in columns.candidates() if GRADE in lacking]
    if mistyped := get_close_matches(GRADE, free, 1, cutoff=0.8):
        return {GRADE: mistyped}
    usual = [name for name in free if name.lower() in columns.labels]
    names = [name for name in free if names_an_answer(name) and not stem_and_slot(name)[1]]
    return {"questions": names + usual} if names else {}


PROPOSERS = (_one_is_better, _numbered_judges, _grid_of_items, _names, _answers)
