"""What participants are owed. Surplus and unfinished work is paid too: it was done in good faith."""

from collections.abc import Iterator
from decimal import ROUND_UP, Decimal

from grading.models import Participant, PayUnit, Study
from grading.people.activity import Activity, activity_of, amounts_of
from grading.terms import ParticipantKind
from grading.work import consent
from grading.work.endings import code_text
from ordering.output.spreadsheet import BYTE_ORDER_MARK, csv_chunks

CENT = Decimal("0.01")
MS_PER_HOUR = 3_600_000


def pay_of(study: Study, activity: Activity) -> Decimal | None:
    """Rounded up to a cent. A skip is no item, though the time that it took is time."""
    if study.pay_rate is None or activity.participant.kind != ParticipantKind.PERSON:
        return None
    units = activity.items if study.pay_unit == PayUnit.ITEM else Decimal(activity.ms) / MS_PER_HOUR
    return round(study.pay_rate * units, 8).quantize(CENT, ROUND_UP)


def status_of(participant: Participant) -> str:
    if participant.withdrawn:
        return "withdrawn"
    if participant.declined and consent.is_missing(participant):
        return "did not consent"
    return participant.platform_status or participant.get_earned_display().lower()


def payment_sheet(study: Study) -> Iterator[str]:
    header = (
        "worker_id participant note summaries_done items_done items_skipped active_minutes flags excluded "
        "summaries_counted status code pay"
    )
    rows = (
        [
            row.participant.worker_id,
            row.participant.name,
            row.participant.label,
            row.summaries,
            row.items,
            row.skips,
            round(row.minutes, 1),
            "; ".join(row.flags),
            "yes" if row.participant.excluded else "no",
            row.counted,
            status_of(row.participant),
            row.participant.earned and code_text(study, row.participant.earned),
            "" if (pay := pay_of(study, row)) is None else pay,
        ]
        for row in activity_of(study)
    )
    return csv_chunks(header.split(), rows)


def bonus_list(study: Study) -> str:
    """For Prolific's bulk bonus box: a worker id and an amount on each line, with no header."""
    owed = ((row.participant.worker_id, pay_of(study, row)) for row in amounts_of(study))
    lines = "".join(csv_chunks([], [[worker_id, pay] for worker_id, pay in owed if worker_id and pay]))
    return lines.removeprefix(BYTE_ORDER_MARK).lstrip()
