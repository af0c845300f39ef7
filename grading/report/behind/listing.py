"""List the texts that a link asks for, in order, with the figure that they add up to."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grading.measures.answers import Mask
from grading.questions.base import numeral
from grading.report.behind.ledger import Ledger
from grading.report.behind.traits import BEST, DISPUTED, OUTCOMES, WORST
from ordering.corpus import InputError
from ordering.metrics import Floats, Ints
from ordering.output.numbers import printed
from ordering.output.phrases import counted, listed
from ordering.output.tables import FigureLink, Style

MOST_MARKS_LISTED = 30


class Side(NamedTuple):
    """A `Side` is one text in a list, with its own figures in words."""

    item: int
    figures: list[str]


class ListedText(NamedTuple):
    """A `ListedText` is one text, or two systems' texts for a summary. It adds `value` to the figure."""

    summary: int
    value: float | None
    figure: str
    sides: list[list[Side]]


def _sums(places: Ints, values: Floats | Ints, size: int) -> Floats:
    return np.bincount(places, values, size).astype(np.float64)


class OwnerMarks:
    """`OwnerMarks` holds the marks of one system or control on a question, or else of all systems."""

    def __init__(self, ledger: Ledger, question: str, owner: str) -> None:
        self.ledger, self.question, self.asked = ledger, question, ledger.facts["questions"][question]
        systems, size = len(ledger.facts["systems"]), len(ledger.item_summaries)
        owners, items = ledger.owned
        is_wanted = owners == ledger.owners.index(owner) if owner else owners < systems
        # Systems that share a text have the same marks for it, so one of them stands for all.
        owner_of = np.full(size, -1)
        owner_of[items[is_wanted]] = owners[is_wanted]
        owners, items, values = ledger.array("marks", question)
        is_own = owner_of[items.astype(np.intp)] == owners
        self.items, self.values = items[is_own].astype(np.intp), values[is_own]
        self.is_owned: Mask = owner_of >= 0
        self.counts = np.bincount(self.items, minlength=size)
        self.totals = _sums(self.items, self.values, size)
        self.mean = self.asked["control_mean" if owner in ledger.facts["controls"] else "mean"]

    @cached_property
    def gaps(self) -> Floats:
        items, values = self.ledger.array("gaps", self.question)
        gaps = np.full(len(self.counts), np.nan)
        gaps[items.astype(np.intp)] = values
        return gaps

    def amounts(self, trait: str) -> Floats:
        traits, items, amounts = self.ledger.array("traits", self.question)
        own = traits == list(self.asked["traits"]).index(trait)
        return _sums(items[own].astype(np.intp), amounts[own], len(self.counts)) * self.is_owned

    def by_item(self, totals: Floats) -> Floats:
        return totals / np.where(self.counts, self.counts, np.nan)

    def by_summary(self, totals: Floats) -> Floats:
        summaries, size = self.ledger.item_summaries, len(self.ledger.facts["summaries"])
        counts = _sums(summaries, self.counts, size)
        return _sums(summaries, totals, size) / np.where(counts, counts, np.nan)

    def side(self, item: int) -> Side:
        if not (count := int(self.counts[item])):
            return Side(item, ["No answer counts here"])
        figures = []
        if self.asked["has_number"]:
            mean = f"{self.mean['title']}: {printed(self.totals[item] / count, self.mean['style'])}"
            marks = [numeral(mark).replace("-", "−") for mark in np.sort(self.values[self.items == item])]
            figures.append(mean + f", from {listed(marks, MOST_MARKS_LISTED)}" * (count > 1))
        if not np.isnan(gap := self.gaps[item]):
            figures.append(f"Disagreement: {printed(gap)}")
        return Side(item, figures)


class Listing(ABC):
    """A `Listing` is a list of texts. `order` has its entries, and `value` any figure they add up to."""

    order: Ints
    value: float | None = None
    # These say what the figure is, and how it comes about.
    figure: str = ""
    basis: str = ""
    title: str
    # The choices of the link's `only` and `sort`. The first way to sort is the usual one.
    narrowings: list[str]
    sorts: dict[str, str]

    def __init__(self, ledger: Ledger, link: FigureLink) -> None:
        self.ledger, self.link, self.asked = ledger, link, ledger.facts["questions"][link.question]
        # A summary's whole name narrows the list further than its set's.
        self.in_set = np.array([link.set in ("", *names) for names in ledger.facts["summaries"]], bool)
        if link.set and not self.in_set.any():
            raise InputError(f"This report has no set called “{link.set}”.")

    @abstractmethod
    def entry(self, listed: int) -> ListedText: ...

    def _offer(self, narrowings: list[str], sorts: dict[str, str]) -> FigureLink:
        """Set the ways to narrow and sort this list, and return its link without any other choice."""
        self.narrowings, self.sorts = narrowings, sorts
        only = self.link.only if self.link.only in narrowings else ""
        self.link = self.link._replace(only=only, sort=self.link.sort if self.link.sort in sorts else "")
        return self.link

    def _state(self, title: str, value: float, style: Style) -> None:
        self.value, self.figure = value, f"{title}: {printed(value, style)}"

    def _state_mean(self, title: str, by_summary: Floats, style: Style) -> None:
        if len(known := by_summary[self.in_set & ~np.isnan(by_summary)]):
            self._state(title, float(known.mean()), style)
            self.basis = f"That is the mean over {counted(len(known), self.ledger.facts['summary_noun'])}."


class OwnerTexts(Listing):
    """`OwnerTexts` lists the texts of one system or control, or of all systems."""

    def __init__(self, ledger: Ledger, link: FigureLink) -> None:
        super().__init__(ledger, link)
        has_number = self.asked["has_number"]
        self.marks = marks = OwnerMarks(ledger, link.question, link.system)
        # Options and replies have no worse end, so the primary question says which texts are worst.
        self.ranked = (
            marks if has_number else OwnerMarks(ledger, next(iter(ledger.facts["questions"])), link.system)
        )
        on = "" if has_number else f" on {self.ranked.asked['label']}"
        sorts = {"": f"Worst{on} first", BEST: f"Best{on} first"}
        if not self.ranked.asked["has_number"]:
            sorts = {"": "Most often chosen first" if link.only else "As in the study"}
        link = self._offer(list(self.asked["traits"]), sorts | {DISPUTED: "Most disagreement first"})
        self.title = f"The texts of {link.system or 'all systems'}"
        self.style = self.asked["traits"].get(link.only, marks.mean["style"])
        totals = marks.amounts(link.only) if link.only else marks.totals
        self.values = totals if self.style == "count" else marks.by_item(totals)
        is_listed = marks.is_owned & self.in_set[ledger.item_summaries] & ((totals != 0) | (not link.only))
        items = np.flatnonzero(is_listed)
        self.order = items[np.lexsort([key[items] for key in self._keys()[::-1]])]
        if link.only and self.style == "count":
            self._state(link.only, int(totals[is_listed].sum()), "count")
        elif link.system and (link.only or has_number):
            self._state_mean(link.only or marks.mean["title"], marks.by_summary(totals), self.style)
            if (np.bincount(ledger.item_summaries[marks.counts > 0]) > 1).any():
                self.basis += " Where one has several of these texts, their answers are pooled first."
            self.basis += " Texts with none count as 0, and are not listed." * bool(link.only)
        self.basis += " Lower is better." * (has_number and marks.mean["direction"] < 0 and not link.only)
        self.basis = f"{self.basis} {marks.mean['counting']}".strip()

    def _keys(self) -> list[Floats]:
        """List what the texts are sorted by, the main key first. A text with no figure comes last."""
        ranked, link = self.ranked, self.link
        merits = ranked.mean["direction"] * ranked.by_item(ranked.totals).round(9)
        # A trait that is a number is a part of the error score, so the more of it, the worse.
        keys = [-self.values, merits] if link.only and self.style == "number" else [merits, -self.values]
        if link.sort == DISPUTED:
            return [-self.marks.gaps, *keys]
        return [-key for key in keys] if link.sort == BEST else keys

    def entry(self, listed: int) -> ListedText:
        value: float | None = float(self.values[listed])
        if np.isnan(self.values[listed]) or not (self.link.only or self.asked["has_number"]):
            value = None
        figure = ""
        if value is not None and self.link.only:
            figure = (
                f"{self.link.only}: {printed(int(value) if self.style == 'count' else value, self.style)}"
            )
        return ListedText(int(self.ledger.item_summaries[listed]), value, figure, [[self.marks.side(listed)]])


class SideBySide(Listing):
    """`SideBySide` lists the summaries on which two systems were both judged."""

    def __init__(self, ledger: Ledger, link: FigureLink) -> None:
        super().__init__(ledger, link)
        has_number, difference = self.asked["has_number"], self.asked["difference"]
        sorts = {BEST: f"Best for {link.system} first", WORST: f"Best for {link.against} first"}
        link = self._offer(
            list(OUTCOMES) * has_number,
            {"": "Greatest difference first"}
            | (sorts if has_number else {})
            | {DISPUTED: "Most disagreement first"},
        )
        self.title = f"{link.system} beside {link.against}"
        self.both = [OwnerMarks(ledger, link.question, name) for name in (link.system, link.against)]
        margins = self._margins()
        self.values = self.asked["shown_as"][0] + self.asked["shown_as"][1] * margins
        leads = difference["direction"] * margins.round(9)
        is_listed = self.in_set & ~np.isnan(margins)
        if link.only:
            is_listed &= np.sign(leads) == OUTCOMES[link.only]
            self._state(f"{link.only} of {link.system}", int(is_listed.sum()), "count")
        elif has_number:
            self._state_mean(difference["title"], self.values, difference["style"])
        self.basis += " Lower is better." * (has_number and difference["direction"] < 0)
        self.basis = f"{difference['counting'] * has_number} {self.basis}".strip()
        keys = self._agreement() if link.sort == DISPUTED else {BEST: -leads, WORST: leads}.get(link.sort)
        summaries = np.flatnonzero(is_listed)
        self.order = summaries[np.argsort((-abs(leads) if keys is None else keys)[summaries], kind="stable")]

    def _margins(self) -> Floats:
        """Return the first system's lead on each summary, or NaN.

        For a question with options, the lead is the sum of the gaps between the two systems' shares.
        """
        one, other = self.both
        margins = one.by_summary(one.totals) - other.by_summary(other.totals)
        for trait in () if self.asked["has_number"] else self.asked["traits"]:
            margins += abs(one.by_summary(one.amounts(trait)) - other.by_summary(other.amounts(trait)))
        if self.asked["is_compared"]:
            first, second = map(self.ledger.owners.index, (self.link.system, self.link.against))
            firsts, seconds, summaries, means = self.ledger.array("margins", self.link.question)
            own = (firsts == min(first, second)) & (seconds == max(first, second))
            margins[:] = np.nan
            margins[summaries[own].astype(np.intp)] = np.sign(second - first) * means[own]
        return margins

    def _agreement(self) -> Floats:
        is_shown, gaps = self.both[0].is_owned | self.both[1].is_owned, np.nan_to_num(self.both[0].gaps)
        return -_sums(self.ledger.item_summaries, gaps * is_shown, len(self.in_set))

    def entry(self, listed: int) -> ListedText:
        is_its, difference = self.ledger.item_summaries == listed, self.asked["difference"]
        sides = [[*map(own.side, np.flatnonzero(own.is_owned & is_its).tolist())] for own in self.both]
        if not self.asked["has_number"]:
            return ListedText(listed, None, "", sides)
        value = float(self.values[listed])
        return ListedText(
            listed, value, f"{difference['title']}: {printed(value, difference['style'])}", sides
        )


def listing_of(ledger: Ledger, link: FigureLink) -> Listing:
    """List what a link asks for. Raise `InputError` if it names something that the report lacks."""
    questions = ledger.facts["questions"]
    link = link._replace(question=link.question or next(iter(questions)))
    if link.question not in questions:
        raise InputError(f"This report has no question with the key “{link.question}”.")
    if unknown := [name for name in (link.system, link.against) if name and name not in ledger.owners]:
        raise InputError(f"This report has no system called “{unknown[0]}”.")
    if not link.against:
        return OwnerTexts(ledger, link)
    if link.system in ("", link.against):
        raise InputError("To read two systems side by side, choose two different ones.")
    if questions[link.question]["is_compared"] and {link.system, link.against} & {*ledger.facts["controls"]}:
        raise InputError("Where texts were compared, only systems can be read side by side, and no controls.")
    return SideBySide(ledger, link)
