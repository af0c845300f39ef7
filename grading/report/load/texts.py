"""Find the summaries and items that a table's rows name, and each judge's one answer about each item."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from grading.kinds.base import TableCell
from grading.measures.answers import Mask
from grading.measures.data import JudgedItem, JudgedSummary
from grading.terms import Status
from ordering.columnar import column, picked, records_like
from ordering.corpus import OfferedChoice, QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import GradeRow, Grades
from ordering.formats.judgments.names import ROW_COLUMN
from ordering.metrics import Ints

REPEATED = {
    "first": "Count the first, and set the judge against themself with the second",
    "last": "Count only the last",
}
REPEATED_CHOICES = [
    OfferedChoice(label=label, option=f"--repeated {name}", arguments={"repeated": name})
    for name, label in REPEATED.items()
]
# So many judgements that nearly all use every number once, in several ways, are no accident.
TELLING_SCREENS, TELLING_ORDERS, TELLING_SHARE = 10, 3, 0.8
RANK_NAME = re.compile(r"(?<![a-z])(rank(s|ing)?|^position$|^place$)(?![a-z])")


class TextIndex:
    """A `TextIndex` sorts a table's rows into summaries, items and answers.

    Rows that name one item are one text, which several systems may share. `repeated` says what to do where a
    judge gave one text two answers. Without it, the two must be the same. A table may have millions of rows,
    so what is known of each is kept in columns, and not in objects.
    """

    def __init__(
        self, rows: Sequence[GradeRow], systems: list[str], repeated: str, *, has_screens: bool
    ) -> None:
        self.summaries, summaries = _summaries_of(rows)
        self.items, self._places = _items_of(rows, summaries, systems)
        self._rows = rows
        # An answer that takes several rows has all its grades and comments in the first.
        self._grades, self._comments = list(column(rows, "grades")), list(column(rows, "comment"))
        judges = column(rows, "judge")
        # Where nobody knows who it was, each further answer is taken as someone else's.
        self._judges = [judge or "rating 1" for judge in judges]
        repeat, both = Status.REPEAT.value, zip(column(rows, "status"), judges, strict=True)
        self._is_repeat = np.array([status == repeat and judge != "" for status, judge in both], bool)
        self._is_answer, self._is_used = np.ones(len(rows), bool), np.ones(len(rows), bool)
        self._settle(self._rows_in_doubt(), repeated, has_screens=has_screens)
        self._screens = np.arange(len(rows))
        if has_screens:
            screens = _first_with_same(column(rows, "screen"))
            self._screens = _first_alike(screens, summaries, _first_with_same(self._judges), self._is_repeat)
        order = np.argsort(self._screens, kind="stable")
        self._answers = order[self._is_answer[order]]
        self._numbers = numbers = np.fromiter(column(rows, "row"), np.intp)
        # These count the table's own rows, each of which may be about several texts.
        self.used = _count_distinct(numbers[self._is_used])
        self.repeating = _count_distinct(numbers) - self.used
        self.repeats = _count_distinct(numbers[self._is_answer & self._is_repeat])
        self.judges = sorted(set(self._judges))

    def used_of(self, judges: set[str]) -> tuple[int, int]:
        """Count these judges' rows among the used ones, and among the repeats."""
        if not judges:
            return 0, 0
        own = np.fromiter(map(judges.__contains__, self._judges), bool)
        is_repeat = self._is_answer & self._is_repeat
        used, repeats = (_count_distinct(self._numbers[own & each]) for each in (self._is_used, is_repeat))
        return used, repeats

    def answered_items(self) -> Iterator[tuple[int, GradeRow]]:
        """Yield each answer's item, with the answer's first row."""
        return zip(self._places[self._answers].tolist(), picked(self._rows, self._answers.data), strict=True)

    def cells(self, values_of: Callable[[Grades], Mapping[str, Any]]) -> Sequence[TableCell]:
        """Return the answers screen by screen. `values_of` turns a row's grades into the stored values."""
        order, places = self._answers.data, {name: place for place, name in enumerate(self.judges)}
        grades = picked(self._grades, order)
        # In a large table, most rows share their grades with many others.
        values = {
            key: values_of(each) for key, each in dict(zip(map(id, grades), grades, strict=True)).items()
        }
        return records_like(
            TableCell(0, 0, 0, {}, repeat=False, comment="", where=""),
            judge=[*map(places.__getitem__, picked(self._judges, order))],
            item=_compact(self._places[self._answers]),
            screen=_compact(self._screens[self._answers]),
            values=[*map(values.__getitem__, map(id, grades))],
            repeat=self._is_repeat[self._answers].tolist(),
            comment=picked(self._comments, order),
            where=picked(column(self._rows, "where"), order),
        )

    def _rows_in_doubt(self) -> list[int]:
        """List a judge's rows in each summary in which that judge has two rows about one text."""
        judges = _first_with_same(self._judges)
        is_again = _first_alike(self._places, judges) != np.arange(len(judges))
        rows = picked(self._rows, np.flatnonzero(is_again).data)
        about = {(row.judge, row.set, row.summary) for row in rows}
        near = np.flatnonzero(np.isin(judges, judges[is_again])).tolist()
        names = zip(
            *(picked(column(self._rows, role), near) for role in ("judge", "set", "summary")), strict=True
        )
        return [number for number, own in zip(near, names, strict=True) if own in about]

    def _settle(self, numbers: list[int], repeated: str, *, has_screens: bool) -> None:
        """Decide which of these rows are answers of their own, repeats, or parts of an earlier answer."""
        rows = (row if has_screens else replace(row, screen="") for row in picked(self._rows, numbers))
        placed = list(zip(self._places[numbers].tolist(), rows, strict=True))
        turns = list(_turns(placed, repeated))
        if not repeated:
            _check_screens_agree(placed, turns)
        first_rows: dict[tuple[object, ...], int] = {}
        for number, (item, row), turn in zip(numbers, placed, turns, strict=True):
            if not row.judge:
                self._judges[number] = f"rating {turn + 1}"
            elif turn and row.status != Status.REPEAT and (repeated or row.screen):
                if turn > 1 or repeated != "first":
                    self._is_answer[number] = self._is_used[number] = False
                    continue
                self._is_repeat[number] = True
            showing = (self._judges[number], item, row.screen, self._is_repeat[number])
            if (first := first_rows.setdefault(showing, number)) != number:
                self._merge(first, number, row)

    def _merge(self, first: int, number: int, row: GradeRow) -> None:
        earlier, grades = self._rows[first], self._grades[first]
        if any(grades.get(key, grade) != grade for key, grade in row.grades.items()):
            raise _answered_twice(row, earlier)
        is_known = earlier.system == row.system and row.grades.keys() <= grades.keys()
        # The pairs that make up one ranking overlap, and all of them are used.
        self._is_answer[number], self._is_used[number] = False, bool(row.screen) or not is_known
        self._comments[first] = "\n".join(dict.fromkeys(filter(None, [self._comments[first], row.comment])))
        self._grades[first] = {**grades, **row.grades}

    def look_like_ranks(self, key: str, columns: list[str]) -> bool:
        """Tell whether a question's values look like ranks, which as grades would reverse the verdict."""
        screens, summaries = defaultdict(list), column(self.items, "summary")
        firsts = self._answers[~self._is_repeat[self._answers]]
        for number, item in zip(firsts.tolist(), self._places[firsts].tolist(), strict=True):
            if isinstance(grade := self._grades[number].get(key), int | float):
                screens[self._judges[number], summaries[item]].append(grade)
        if max(map(len, screens.values()), default=0) < 2:
            return False
        if any(RANK_NAME.search(name.lower()) for name in (key, *columns)):
            return True
        first = int(min(map(min, screens.values())))
        orders = [
            tuple(each)
            for each in screens.values()
            if sorted(each) == [*range(first, first + max(len(each), 3))]
        ]
        is_usual = len(orders) >= TELLING_SHARE * len(screens)
        return is_usual and len(screens) >= TELLING_SCREENS and len(set(orders)) >= TELLING_ORDERS


def _compact(numbers: Ints) -> Sequence[int]:
    """Keep the numbers in four bytes each, in a sequence that yields plain integers."""
    return array("i", numbers.astype(np.intc).tobytes())


def _count_distinct(numbers: Ints) -> int:
    return int(np.count_nonzero(np.bincount(numbers)))


def _first_with_same(names: Iterable[str]) -> Ints:
    """Return for each row the first row that has the same name."""
    return np.fromiter(map(dict[str, int]().setdefault, names, count()), np.intp)


def _first_alike(*columns: Ints | Mask) -> Ints:
    """Return for each row the first row that has the same codes. No code may exceed the number of rows.

    The sorting is quickest where the first column's codes mostly rise.
    """
    firsts = columns[0].astype(np.intp)
    for codes in [*filter(np.any, columns[1:])] or columns[:1]:
        keys = firsts * (len(firsts) + 1) + codes
        _, openers, places = np.unique(keys, return_index=True, return_inverse=True)
        firsts = openers[places]
    return firsts


def _numbered(firsts: Ints) -> tuple[Ints, Ints]:
    """Number the groups that `_first_alike` found. Return each group's first row, and each row's group."""
    opens = firsts == np.arange(len(firsts))
    return np.flatnonzero(opens), (opens.cumsum() - 1)[firsts]


def _either(rows: Sequence[GradeRow], role: str, fallback: str) -> list[str]:
    """Return each row's name for `role`, or its name for `fallback` where that is empty."""
    return [name or other for name, other in zip(column(rows, role), column(rows, fallback), strict=True)]


def _summaries_of(rows: Sequence[GradeRow]) -> tuple[Sequence[JudgedSummary], Ints]:
    """Return the summaries, and the place of each row's."""
    names = _either(rows, "set", "item"), column(rows, "summary")
    openers, places = _numbered(_first_alike(*map(_first_with_same, names)))
    sets, keys = (picked(each, openers.data) for each in names)
    return records_like(JudgedSummary("", ""), set=sets, key=keys), places


def _items_of(
    rows: Sequence[GradeRow], summaries: Ints, systems: list[str]
) -> tuple[Sequence[JudgedItem], Ints]:
    """Return the items, and the place of each row's. Items share their lists, so none may be changed."""
    firsts = _first_alike(summaries, _first_with_same(_either(rows, "item", "system")))
    openers, places = _numbered(firsts)
    names, alone = column(rows, "system"), {name: [place] for place, name in enumerate(systems)} | {"": []}
    made_by, makers = [*map(alone.__getitem__, picked(names, openers.data))], _first_with_same(names)
    for number in np.flatnonzero(makers != makers[firsts]).tolist():
        made_by[places[number]] = list(dict.fromkeys(made_by[places[number]] + alone[names[number]]))
    controls = picked(column(rows, "control"), openers.data)
    items = records_like(
        JudgedItem(0),
        summary=_compact(summaries[openers]),
        systems=made_by,
        random_control=["random" in each for each in controls],
        human_control=["human" in each for each in controls],
    )
    return items, places


def _turns(placed: list[tuple[int, GradeRow]], repeated: str) -> Iterator[int]:
    """Count for each row how often its judge had answered the same before, or will later for “last”.

    A row on a screen is the same only if the whole screen is.
    """
    on_screen: defaultdict[tuple[object, ...], list[tuple[int, GradeRow]]] = defaultdict(list)
    for item, row in placed:
        if row.screen:
            on_screen[row.judge, row.set, row.summary, row.screen].append((item, row))
    shown = {screen: _shown_in(own) for screen, own in on_screen.items()}
    seen, turns = Counter[tuple[object, ...]](), {}
    occasions = [
        (row.judge, row.set, row.summary, row.screen, *row.grades) if row.screen else (number,)
        for number, (_, row) in enumerate(placed)
    ]
    for occasion, (item, row) in [*zip(occasions, placed, strict=True)][:: -1 if repeated == "last" else 1]:
        if occasion not in turns:
            about = shown[occasion[:4]] if row.screen else (item, row.system)
            same = (row.judge, about, row.status == Status.REPEAT, *row.grades)
            turns[occasion] = seen[same]
            seen[same] += 1
    return map(turns.__getitem__, occasions)


def _shown_in(screen: list[tuple[int, GradeRow]]) -> tuple[int, ...]:
    """Return what makes two screens the same. For a program, the other way round is another screen."""
    items, row = tuple(dict.fromkeys(item for item, _ in screen)), screen[0][1]
    return items if row.status == Status.MODEL or row.simulated else tuple(sorted(items))


def _check_screens_agree(placed: list[tuple[int, GradeRow]], turns: list[int]) -> None:
    """Refuse a screen that a judge answered twice, unless its order and answers are the same both times."""
    screens: defaultdict[tuple[object, ...], list[tuple[int, GradeRow]]] = defaultdict(list)
    for item, row in placed if any(turns) else ():
        if row.judge and row.screen and row.status != Status.REPEAT:
            screens[row.judge, row.set, row.summary, row.screen, *row.grades].append((item, row))
    first: dict[tuple[object, ...], list[tuple[int, GradeRow]]] = {}
    for own in screens.values():
        row = own[0][1]
        earlier = first.setdefault((row.judge, _shown_in(own), *row.grades), own)
        if [(item, each.grades) for item, each in own] != [(item, each.grades) for item, each in earlier]:
            raise QuestionError(
                f"{row.where}: judge {quoted(row.judge)} also judged these texts at {earlier[0][1].where}. "
                "If both are to count, as two turns or two orders do, give a column that tells them apart "
                f"as the “summary”; “{ROW_COLUMN}” tells all rows apart. Or else say which answer counts.",
                REPEATED_CHOICES,
            )


def _answered_twice(row: GradeRow, earlier: GradeRow) -> QuestionError:
    question = f"{row.where}: judge {quoted(row.judge)} judged this text differently at {earlier.where}."
    if earlier.system != row.system:
        advice = "An item is one text. If these are two, leave out the column: --map ignore=COLUMN"
        return QuestionError(f"{question} They name one item, but two systems.", advice=advice)
    return QuestionError(
        f"{question} If these are two texts or two questions, say which column tells them apart, as the "
        "“summary”, the “set” or the “criterion”. If the judge answered twice, say which answer counts.",
        REPEATED_CHOICES,
    )
