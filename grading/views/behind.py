"""Show the texts behind a figure. The figures and the list come from one build of the report."""

from collections import defaultdict
from collections.abc import Collection
from operator import itemgetter

import numpy as np
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from grading.design.joining import found_texts, shown_texts
from grading.formatted import Shown
from grading.models import Answer, Item, Study
from grading.report import builds
from grading.report.behind.cards import Card, CardMaker, GivenAnswer
from grading.report.behind.ledger import STATUSES, Ledger
from grading.report.behind.listing import listing_of
from grading.report.builds import Scope
from grading.terms import RETRACTED_ITEM
from grading.views.access import get_study
from grading.views.report import named_build
from ordering.corpus import InputError
from ordering.models import JobState
from ordering.output.tables import FigureLink
from ordering.views.paging import page_of

TEXTS_ON_A_PAGE = 20
# A text's own page has the answers beyond these, and a system's list the further texts of a summary.
MOST_ANSWERS, MOST_ON_A_SIDE = 40, 3
MOST_SETS_OFFERED = 500


def texts(request: HttpRequest, study_id: int) -> HttpResponse:
    study = get_study(request, study_id)
    named = named_build(request, study, Scope.PAGE)
    build = named or builds.latest_done(study, Scope.PAGE)
    if not build or build.state != JobState.DONE or not (ledger := builds.ledger_in(build)):
        messages.info(request, "No report is kept for that link. Follow the figure from this one.")
        return redirect("report", study.id)
    link = FigureLink(*(request.GET.get(name, "") for name in FigureLink._fields))
    context = {
        "study": study,
        "build": build,
        "is_replaced": "build" in request.GET and not named,
        "facts": ledger.facts,
        "owners": ledger.owners,
        "questions": [(key, each["label"]) for key, each in ledger.facts["questions"].items()],
        "sets": list(dict.fromkeys(name for name, _ in ledger.facts["summaries"]))[:MOST_SETS_OFFERED],
    }
    try:
        listing = listing_of(ledger, link)
    except InputError as error:
        return render(request, "report/texts.html", context | {"link": link, "problem": error})
    page = page_of(request, listing.order, TEXTS_ON_A_PAGE // (2 if link.against else 1))
    entries = [listing.entry(int(listed)) for listed in page]
    shown = {side.item for entry in entries for own in entry.sides for side in own[:MOST_ON_A_SIDE]}
    cards = _cards(study, ledger, shown)
    rows = [
        (
            entry,
            ledger.facts["summaries"][entry.summary],
            [
                ([(side, cards[side.item]) for side in own[:MOST_ON_A_SIDE]], len(own[MOST_ON_A_SIDE:]), name)
                for own, name in zip(entry.sides, (link.system, link.against), strict=False)
            ],
        )
        for entry in entries
    ]
    context |= {"link": listing.link, "listing": listing, "page": page, "rows": rows}
    return render(request, "report/texts.html", context)


def _cards(study: Study, ledger: Ledger, items: Collection[int]) -> dict[int, Card]:
    """Make a card for each item. Texts and comments are read now, since a build never keeps them."""

    def address(item: int) -> str:
        return reverse("report_item", args=[study.id, ledger.row_ids[item]])

    rows = Item.objects.filter(id__in=[ledger.row_ids[item] for item in items], retracted=False)
    set_ids = list(rows.values_list("block__document_set", flat=True))
    shown = dict(shown_texts(study, rows, found_texts(study, set_ids) if set_ids else {}))
    listed = defaultdict(list)
    answered = ledger.arrays["answers"]
    # Sorting by status puts those that count first.
    for item, answer_id, code in sorted(
        answered.T[np.isin(answered[0], list(items))].tolist(), key=itemgetter(2)
    ):
        listed[item].append((answer_id, STATUSES[code]))
    stored = Answer.objects.select_related("task__assignment__participant").in_bulk(
        {answer_id for own in listed.values() for answer_id, _ in own[:MOST_ANSWERS]}
    )
    maker, cards = CardMaker(ledger, study.judging, study.asked, address), {}
    for item in items:
        answers = [
            GivenAnswer(
                answer.task.assignment.participant.name,
                status,
                [ledger.places.get(item_id, RETRACTED_ITEM) for item_id in answer.task.item_ids],
                answer.values,
                answer.comment,
                answer.flagged,
            )
            for answer_id, status in listed[item][:MOST_ANSWERS]
            if (answer := stored.get(answer_id)) and not answer.task.assignment.participant.withdrawn
        ]
        text = shown.get(ledger.row_ids[item], Shown([], None))
        cards[item] = maker.card(item, text, answers, len(listed[item][MOST_ANSWERS:]))
    return cards
