"""The summaries and items that a table's rows name, and each judge's one answer about each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from grading.measures.data import Item
from grading.terms import Status
from ordering.corpus import Choice, QuestionError
from ordering.formats.inputs.problems import quoted
from ordering.formats.judgments.grades import GradeRow
from ordering.formats.judgments.names import ROW_COLUMN

REPEATED = {
    "first": "Count the first, and set the judge against themself with the second",
    "last": "Count only the last",
}
REPEATED_CHOICES = [
    Choice(label=label, option=f"--repeated {name}", arguments={"repeated": name})
    for name, label in REPEATED.items()
]
# So many judgements that nearly all use every number once, in several ways, are no accident.
TELLING_SCREENS, TELLING_ORDERS, TELLING_SHARE = 10, 3, 0.8
RANK_NAME = re.compile(r"(?<![a-z])(rank(s|ing)?|^position$|^place$)(?![a-z])")


class Showing(NamedTuple):
    judge: str
    item: int
    screen: str
    repeat: bool


class Texts:
    """Rows that name one item are one text, which several systems may share.

    `repeated` says what to do where a judge gave one text two answers. Without it, the two must be the same.
    """

    def __init__(self, rows: list[GradeRow], systems: list[str], repeated: str, *, has_screens: bool) -> None:
        self.summaries: dict[tuple[str, str], int] = {}
        self.items: list[Item] = []
        self.answers: dict[Showing, GradeRow] = {}
        # The numbers of the table's rows that count, and of those that only said something again.
        self.used: set[int] = set()
        self.repeating: set[int] = set()
        self._places: dict[tuple[int, str], int] = {}
        self._systems = {name: place for place, name in enumerate(systems)}
        placed = [(self._place(row), row if has_screens else replace(row, screen="")) for row in rows]
        turns = list(_turns(placed, repeated))
        if not repeated:
            _check_screens_agree(placed, turns)
        for (item, row), turn in zip(placed, turns, strict=True):
            if not row.judge:  # Nobody knows who it was, so each further answer is taken as someone else's.
                self._add(Showing(f"rating {turn + 1}", item, row.screen, False), row)
            elif row.status == Status.REPEAT or not (repeated or row.screen) or not turn:
                self._add(Showing(row.judge, item, row.screen, row.status == Status.REPEAT), row)
            elif turn == 1 and repeated == "first":
                self._add(Showing(row.judge, item, row.screen, True), row)
            else:
                self.repeating.add(row.row)

    def _place(self, row: GradeRow) -> int:
        summary = self.summaries.setdefault((row.set or row.item, row.summary), len(self.summaries))
        place = self._places.setdefault((summary, row.item or row.system), len(self._places))
        if place == len(self.items):
            self.items.append(Item(summary, [], "random" in row.control, "human" in row.control))
        if row.system and self._systems[row.system] not in self.items[place].systems:
            self.items[place].systems.append(self._systems[row.system])
        return place

    def _add(self, showing: Showing, row: GradeRow) -> None:
        earlier = self.answers.setdefault(showing, row)
        if earlier is not row and any(
            earlier.grades.get(key, grade) != grade for key, grade in row.grades.items()
        ):
            raise _answered_twice(row, earlier)
        is_known = earlier.system == row.system and row.grades.keys() <= earlier.grades.keys()
        # The pairs that make up one ranking overlap, and all of them are used.
        (self.repeating if is_known and earlier is not row and not row.screen else self.used).add(row.row)
        if earlier is not row:
            comment = "\n".join(dict.fromkeys(filter(None, [earlier.comment, row.comment])))
            self.answers[showing] = replace(earlier, grades={**earlier.grades, **row.grades}, comment=comment)

    def look_like_ranks(self, key: str, columns: list[str]) -> bool:
        """Taken as grades, ranks would turn the verdict upside down."""
        screens = defaultdict(list)
        for showing, row in self.answers.items():
            if not showing.repeat and isinstance(grade := row.grades.get(key), int | float):
                screens[showing.judge, self.items[showing.item].summary].append(grade)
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
