"""Set a table's best figures in bold, and mark the systems that differ significantly from the best."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ordering.intervals import Estimate
from ordering.output.numbers import printed
from ordering.output.phrases import listed
from ordering.output.tables import Emphasis, Table
from ordering.significance import SIGNIFICANCE, Lead

WORSE, BETTER, UNTESTED = "†", "‡", "◦"

# This maps each tested pair of systems, the better one first, to whether the lead is significant.
Outcomes = Mapping[tuple[str, str], bool]


class Contest(NamedTuple):
    """A `Contest` is a column in which systems compete. Only the `rivals` can be the best."""

    column: str
    rivals: Collection[str]
    outcomes: Outcomes
    direction: int = 1


def outcomes_of(leads: Mapping[tuple[str, str], Lead]) -> Outcomes:
    return {
        (first, second) if (lead.difference.value or 0) > 0 else (second, first): lead.p < SIGNIFICANCE
        for (first, second), lead in leads.items()
        if lead.p is not None
    }


def best_in(table: Table, contest: Contest) -> list[str]:
    """Name the rivals with the best figure as it is printed, or none if all have the same."""
    place = [column.key for column in table.columns].index(contest.column)
    figures = {name: each for name, each in _figures(table, contest.column).items() if name in contest.rivals}
    texts = {name: printed(value, table.columns[place].style) for name, value in figures.items()}
    if len(set(texts.values())) < 2:
        return []
    best = texts[max(figures, key=lambda name: contest.direction * figures[name])]
    return [name for name, text in texts.items() if text == best]


def _figures(table: Table, key: str) -> dict[str, float]:
    place = [column.key for column in table.columns].index(key)
    # A system comes before any yardstick that has its name.
    cells = {str(row[0]): row[place] for row in reversed(table.rows)}
    values = {name: cell.value if isinstance(cell, Estimate) else cell for name, cell in cells.items()}
    return {name: value for name, value in values.items() if isinstance(value, int | float)}


def emphasised(
    table: Table, systems: Collection[str], contests: Sequence[Contest], test: str, among: str = ""
) -> Table:
    """Return the table with its best figures in bold, its marks and their legend.

    The first column has names, and only those among `systems` get marks. `test` describes the test in the
    caption, and `among` says who could be the best, if not every row.
    """
    rows = {str(row[0]): number for number, row in reversed([*enumerate(table.rows)])}
    bold, marks, tested = set[tuple[int, str]](), dict[str, dict[int, str]](), dict[str, bool]()
    for contest in contests:
        if not (best := best_in(table, contest)):
            continue
        bold |= {(rows[name], contest.column) for name in best}
        others = [name for name in _figures(table, contest.column) if name in systems and name not in best]
        found = {(rows[name], contest.column): _mark(name, best, contest.outcomes) for name in others}
        tested[contest.column] = set(found.values()) != {UNTESTED}
        for (row, column), mark in found.items() if tested[contest.column] else ():
            if mark:
                marks.setdefault(column, {})[row] = mark
    if not bold:
        return table
    signs = {mark for own in marks.values() for mark in own.values()}
    legend = f"Bold is the best figure in its column{among}. {_legend(table, signs, tested, test)}"
    return replace(table, emphasis=Emphasis(frozenset(bold), marks, legend))


def _mark(name: str, best: list[str], outcomes: Outcomes) -> str:
    if any(outcomes.get((name, each)) for each in best):
        return BETTER
    if all(outcomes.get((each, name)) for each in best):
        return WORSE
    return "" if all((each, name) in outcomes or (name, each) in outcomes for each in best) else UNTESTED


def _legend(table: Table, used: set[str], tested: Mapping[str, bool], test: str) -> str:
    if not any(tested.values()):
        return "No difference from it was tested."
    level = f"(p < {SIGNIFICANCE}; {test})"
    if WORSE in used:
        sentences = [f"{WORSE}: significantly worse than every bold system in that column {level}."]
    else:
        sentences = [f"No system is significantly worse than every bold one in its column {level}."]
    if BETTER in used:
        sentences.append(f"{BETTER}: significantly better than a bold system where the two can be compared.")
    if UNTESTED in used:
        sentences.append(f"{UNTESTED}: not tested against every bold system.")
    has_tests = {each.title for each in table.columns if tested.get(each.key)}
    untested = dict.fromkeys(
        f"{each.title} on {each.group}" if each.title in has_tests and each.group else each.title
        for each in table.columns
        if tested.get(each.key) is False
    )
    if untested:
        sentences.append(f"There are no tests for {listed([f'“{each}”' for each in untested], most=20)}.")
    return " ".join(sentences)
