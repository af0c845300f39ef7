"""Write a small study's texts into its standalone report, which has no script.

Each text stands once, among those of its summary. Each list and each summary shows while a link points at it.
No judge is named, and there are no comments and no replies in words.
"""

from collections import defaultdict
from typing import Any

from django.template.loader import render_to_string

from grading.formatted import Shown
from grading.kinds import JUDGING_KINDS
from grading.measures.measure import Measure
from grading.report.behind.cards import Card, CardMaker, GivenAnswer
from grading.report.behind.gathering import ledger_of
from grading.report.behind.listing import listing_of
from grading.report.behind.traits import DISPUTED
from grading.terms import EMPTY_OUTPUT, Status
from ordering.output.tables import FigureLink

# A comparison repeats the texts of so many summaries, and leads to the rest.
SIDE_BY_SIDE = 3


class TextPages:
    def __init__(self, measures: list[Measure]) -> None:
        self.data, self.ledger = measures[0].data, ledger_of(measures)
        self.numbers: dict[FigureLink, int] = {}

    def address(self, link: FigureLink) -> str:
        """Return the address of a link's list, and note that `html` must write that list."""
        link = link._replace(question=link.question or next(iter(self.ledger.facts["questions"])))
        return f"#list-{self.numbers.setdefault(link, len(self.numbers))}"

    def item_address(self, row_id: int) -> str:
        return _anchor(self.ledger.places[row_id])

    def html(self) -> str:
        cards, facts = self._cards(), self.ledger.facts
        disputed = [
            (each.label, self.address(FigureLink(question=key, sort=DISPUTED)))
            for key, each in self.data.questions.items()
            if not each.is_private
        ]
        by_summary = defaultdict(list)
        for item, card in zip(self.data.items, cards, strict=True):
            by_summary[item.summary].append(card)
        context = {
            "owners": [(name, self.address(FigureLink(name))) for name in self.ledger.owners],
            "disputed": disputed,
            "noun": facts["summary_noun"],
            "summaries": [(place, facts["summaries"][place][1], own) for place, own in by_summary.items()],
            "lists": [self._list(link, cards) for link in self.numbers],
        }
        return render_to_string("report/standalone_texts.html", context)

    def _list(self, link: FigureLink, cards: list[Card]) -> dict[str, Any]:
        listing, rows = listing_of(self.ledger, link), []
        for entry in map(listing.entry, listing.order.tolist()):
            sides = [(side, cards[side.item]) for own in entry.sides for side in own]
            rows.append((entry, self.ledger.facts["summaries"][entry.summary][1], sides))
        whole = SIDE_BY_SIDE if link.against and not link.only else 0
        return {
            "number": self.numbers[link],
            "listing": listing,
            "whole": rows[:whole],
            "brief": rows[whole:],
        }

    def _cards(self) -> list[Card]:
        data, answers = self.data, defaultdict(list)
        for each in data.judgements:
            status = Status.REPEAT if each.repeat else Status.COUNTED
            if not data.counts[each.judge]:
                status = Status.EXCLUDED if data.excluded[each.judge] else Status.MODEL
            model = data.people[each.judge].name if data.models[each.judge] else ""
            for item in each.items:
                answers[item].append(GivenAnswer(model, status, each.items, each.values))
        public = [each for each in data.questions.values() if not each.is_private]
        maker = CardMaker(self.ledger, JUDGING_KINDS[data.task], public, _anchor)
        return [
            maker.card(
                place,
                Shown(EMPTY_OUTPUT if item.is_empty else [item.text] * bool(item.text), None),
                answers[place],
            )
            for place, item in enumerate(data.items)
        ]


def _anchor(item: int) -> str:
    return f"#text-{item}"
