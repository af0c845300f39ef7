"""Load what a report says of a study's texts with known answers."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from grading.choices import Entry
from grading.design.checks import Use
from grading.models import CheckAnswer, Study
from grading.people.conduct import hidden_check_failers
from ordering.output.phrases import counted


def answered_checks(study: Study) -> QuerySet[CheckAnswer]:
    return CheckAnswer.objects.filter(participant__study=study, participant__withdrawn=None).exclude(
        revisions=0
    )


def account_of_checks(study: Study) -> list[str]:
    """Say who really met the checks and how they did, in sentences for Methods."""
    if not study.checks:
        return []
    sizes, mark = Counter(check["use"] for check in study.checks), f"{study.pass_mark:.0%}"
    rows = list(answered_checks(study).values_list("number", "participant"))
    met = {use: [who for number, who in rows if study.checks[number]["use"] == use] for use in Use}
    sentences = []
    if who := {*met[Use.PRACTICE]}:
        sentences.append(
            f"We gave {counted(len(who), 'participant')} feedback on up to "
            f"{counted(sizes[Use.PRACTICE], 'practice text')} of our own."
        )
    entries = Counter(study.participants.filter(withdrawn=None).values_list("entry", flat=True))
    if sizes[Use.ENTRY] and (tested := entries[Entry.PASSED] + entries[Entry.FAILED]):
        failed = (
            f"{entries[Entry.FAILED]:,} failed and got no work" if entries[Entry.FAILED] else "none failed"
        )
        sentences.append(
            f"An entry test of {counted(sizes[Use.ENTRY], 'item')} with known answers had a pass mark of "
            f"{mark}. Of the {counted(tested, 'participant')} who finished it, {failed}."
        )
    if who := {*met[Use.HIDDEN]}:
        failers = study.participants.filter(id__in=hidden_check_failers(study))
        excluded = f", of whom we excluded {failers.filter(excluded=True).count() or 'none'}" * bool(failers)
        sentences.append(
            "Texts with known answers were hidden in the work, and met "
            f"{counted(len(met[Use.HIDDEN]), 'time')} by {counted(len(who), 'judge')}; "
            f"{len(failers) or 'none'} got under {mark} of them right{excluded}."
        )
    return [*sentences, "No text with a known answer enters the results."] * bool(sentences)


def check_records(study: Study) -> Iterator[dict[str, Any]]:
    for row in answered_checks(study).select_related("participant").order_by("participant", "number"):
        given = {name: getattr(row, name) for name in ("passed", "skipped", "flagged", "comment", "ms")}
        yield {
            "participant": row.participant.pseudonym,
            "check": row.number + 1,
            "use": study.checks[row.number]["use"],
            "given": json.dumps(row.values, ensure_ascii=False),
            **given,
        }
