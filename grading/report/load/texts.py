"""The summaries and items that a table's rows name, and each judge's one answer about each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from grading.measures.answers import Mask
from grading.measures.data import JudgedItem, JudgedSummary, Order, Reference
from grading.terms import Status
from ordering.corpus import OfferedChoice, QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import GradeRow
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
    """Rows that name one item are one text, which several systems may share.

    `repeated` says what to do where a judge gave one text two answers. Without it, the two must be the same.
    A table may have millions of rows, so what is known of each is kept in columns, and not in objects.
    """

    def __init__(self, rows: list[GradeRow], systems: list[str], repeated: str, *, has_screens: bool) -> None:
        self.summaries, summaries = _summaries_of(rows)
        self.items, self._places = _items_of(rows, summaries, systems)
        self._rows = rows.copy()
        # Where nobody knows who it was, each further answer is taken as someone else's.
        self._judges = [row.judge or "rating 1" for row in rows]
        repeat = Status.REPEAT.value
        self._is_repeat = np.array([row.status == repeat and row.judge != "" for row in rows], bool)
        self._is_answer, self._is_used = np.ones(len(rows), bool), np.ones(len(rows), bool)
        self._settle(self._rows_in_doubt(), repeated, has_screens=has_screens)
        self._screens = np.arange(len(rows))
        if has_screens:
            judges, screens = _first_with_same(self._judges), _first_with_same(row.screen for row in rows)
            self._screens = _first_alike(judges, summaries, screens, self._is_repeat)
        numbers = np.array([row.row for row in rows])
        # These count the table's own rows, each of which may be about several texts.
        self.used = _count_distinct(numbers[self._is_used])
        self.repeating = _count_distinct(numbers) - self.used
        self.repeats = _count_distinct(numbers[self._is_answer & self._is_repeat])
        self.judges = sorted(set(self._judges))

    def answers(self) -> Iterator[tuple[str, int, int, bool, GradeRow]]:
        """Go screen by screen, and give each answer's judge, item, screen, being a repeat, and row."""
        order = np.argsort(self._screens, kind="stable")
        order = order[self._is_answer[order]]
        return zip(
            map(self._judges.__getitem__, order.data),
            self._places[order].data,
            self._screens[order].data,
            self._is_repeat[order].tolist(),
            map(self._rows.__getitem__, order.data),
            strict=True,
        )

    def _rows_in_doubt(self) -> list[int]:
        """List the rows of each summary in which a judge has two rows about one text."""
        judges = _first_with_same(self._judges)
        is_again = _first_alike(judges, self._places) != np.arange(len(judges))
        about = [self._rows[number] for number in np.flatnonzero(is_again).tolist()]
        summaries = {(row.judge, row.set, row.summary) for row in about}
        return [
            number
            for number in np.flatnonzero(np.isin(judges, judges[is_again])).tolist()
            if ((row := self._rows[number]).judge, row.set, row.summary) in summaries
        ]

    def _settle(self, numbers: list[int], repeated: str, *, has_screens: bool) -> None:
        """Decide which of these rows are answers of their own, repeats, or parts of an earlier answer."""
        rows = (self._rows[at] if has_screens else replace(self._rows[at], screen="") for at in numbers)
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
        earlier = self._rows[first]
        if any(earlier.grades.get(key, grade) != grade for key, grade in row.grades.items()):
            raise _answered_twice(row, earlier)
        is_known = earlier.system == row.system and row.grades.keys() <= earlier.grades.keys()
        # The pairs that make up one ranking overlap, and all of them are used.
        self._is_answer[number], self._is_used[number] = False, bool(row.screen) or not is_known
        comment = "\n".join(dict.fromkeys(filter(None, [earlier.comment, row.comment])))
        self._rows[first] = replace(earlier, grades={**earlier.grades, **row.grades}, comment=comment)

    def look_like_ranks(self, key: str, columns: list[str]) -> bool:
        """Taken as grades, ranks would turn the verdict upside down."""
        screens = defaultdict(list)
        for judge, item, _, repeat, row in self.answers():
            if not repeat and isinstance(grade := row.grades.get(key), int | float):
                screens[judge, self.items[item].summary].append(grade)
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


def _count_distinct(numbers: Ints) -> int:
    return int(np.count_nonzero(np.bincount(numbers)))


def _first_with_same(names: Iterable[str]) -> Ints:
    """Give for each row the first row that has its name."""
    return np.fromiter(map(dict[str, int]().setdefault, names, count()), np.intp)


def _first_alike(firsts: Ints, *others: Ints | Mask) -> Ints:
    """Give for each row the first row that is like it in `firsts`, which are such rows, and in the others."""
    for codes in filter(np.any, others):
        keys = firsts * (len(firsts) + 1) + codes
        _, openers, places = np.unique(keys, return_index=True, return_inverse=True)
        firsts = openers[places]
    return firsts


def _numbered(firsts: Ints) -> tuple[Ints, Ints]:
    """Turn what `_first_alike` gives into the rows that open a group, and each row's group."""
    opens = firsts == np.arange(len(firsts))
    return np.flatnonzero(opens), (opens.cumsum() - 1)[firsts]


def _summaries_of(rows: list[GradeRow]) -> tuple[list[JudgedSummary], Ints]:
    """Give the summaries, and each row's. They share their empty parts, which nothing fills later."""
    names = (row.set or row.item for row in rows), (row.summary for row in rows)
    openers, places = _numbered(_first_alike(*map(_first_with_same, names)))
    references, orders, by_models = list[Reference](), dict[int, Order | None](), dict[int, Order]()
    return [
        JudgedSummary(
            row.set or row.item, row.summary, references=references, orders=orders, model_orders=by_models
        )
        for row in map(rows.__getitem__, openers.data)
    ], places


def _items_of(rows: list[GradeRow], summaries: Ints, systems: list[str]) -> tuple[list[JudgedItem], Ints]:
    """Give the items, and each row's. Items share their lists, so a list is replaced and never changed."""
    firsts = _first_alike(_first_with_same(row.item or row.system for row in rows), summaries)
    openers, places = _numbered(firsts)
    alone, no_order = {name: [place] for place, name in enumerate(systems)} | {"": []}, Order()
    numbers = list(range(summaries.max(initial=0) + 1))
    items = [
        JudgedItem(
            numbers[summary], alone[row.system], "random" in row.control, "human" in row.control, no_order
        )
        for summary, row in zip(summaries[openers].data, map(rows.__getitem__, openers.data), strict=True)
    ]
    makers = _first_with_same(row.system for row in rows)
    for number in np.flatnonzero(makers != makers[firsts]).tolist():
        item = items[places[number]]
        item.systems = list(dict.fromkeys(item.systems + alone[rows[number].system]))
    return items, places


def _turns(placed: list[tuple[int, GradeRow]], repeated: str) -> Iterator[int]:
    """Count for each row how often its judge had answered the same before, or will after for “last”.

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
    """Give what makes a screen the same as another. For a program, the other way round is another screen."""
    items, row = tuple(dict.fromkeys(item for item, _ in screen)), screen[0][1]
    return items if row.status == Status.MODEL or row.simulated else tuple(sorted(items))


def _check_screens_agree(placed: list[tuple[int, GradeRow]], turns: list[int]) -> None:
    """A screen that a judge answered twice must be the same both times, in the same order."""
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
