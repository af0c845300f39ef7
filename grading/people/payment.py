"""Work out what participants are owed. Surplus and unfinished work was done in good faith, and is paid."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import ROUND_UP, Decimal
from typing import NamedTuple

from grading.models import IssuedCode, PayUnit, Study
from grading.people.activity import Activity, activity_of, amounts_of
from grading.terms import ParticipantKind
from grading.work import stay
from ordering.output.spreadsheet import BYTE_ORDER_MARK, csv_chunks

CENT = Decimal("0.01")
MS_PER_HOUR = 3_600_000


def pay_of(study: Study, activity: Activity) -> Decimal | None:
    """Return a person's pay, rounded up to a cent. A skip earns nothing as an item, but its time counts."""
    if study.pay_rate is None or activity.participant.kind != ParticipantKind.PERSON:
        return None
    units = activity.items if study.pay_unit == PayUnit.ITEM else Decimal(activity.ms) / MS_PER_HOUR
    return round(study.pay_rate * units, 8).quantize(CENT, ROUND_UP)


def owed_to(study: Study, activity: Activity) -> Decimal | None:
    """Return a person's pay, or zero if the platform has rejected their work."""
    pay = pay_of(study, activity)
    return Decimal("0.00") if pay and activity.participant.is_rejected else pay


def codes_of(study: Study) -> defaultdict[int, list[IssuedCode]]:
    """Return the codes that each participant was shown, earliest first."""
    codes = defaultdict(list)
    for code in IssuedCode.objects.filter(participant__study=study):
        codes[code.participant_id].append(code)
    return codes


def payment_sheet(study: Study) -> Iterator[str]:
    header = (
        "worker_id participant note summaries_done items_done items_skipped active_minutes flags excluded "
        "summaries_counted status code pay reason code_reason code_time earlier_codes owed"
    )
    codes = codes_of(study)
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
            row.status,
            own[-1].text if (own := codes[row.participant.id]) else "",
            "" if (pay := pay_of(study, row)) is None else pay,
            row.reason,
            stay.MOVES[stay.Event(own[-1].reason)].reason if own else "",
            own[-1].created.isoformat(timespec="seconds") if own and own[-1].created else "",
            "; ".join(code.text for code in own[:-1]),
            "" if pay is None else owed_to(study, row),
        ]
        for row in activity_of(study)
    )
    return csv_chunks(header.split(), rows)


class Bonuses(NamedTuple):
    """`Bonuses` holds what workers are owed, by their ids.

    Prolific refuses a whole list if one id is rejected or unknown, so those workers stand apart.
    """

    payable: dict[str, Decimal]
    rejected: dict[str, Decimal]
    unlisted: dict[str, Decimal]

    @property
    def warnings(self) -> list[str]:
        left_out = {
            "the platform rejected them": self.rejected,
            "the platform's list lacks them": self.unlisted,
        }
        return [
            f"The bonus list leaves these out, because {why}: "
            + ", ".join(f"{key} ({pay})" for key, pay in owed.items())
            + "."
            for why, owed in left_out.items()
            if owed
        ]


def bonuses_of(study: Study, everyone: list[Activity]) -> Bonuses:
    """Sort what workers are owed into `Bonuses`. Nobody is unlisted until a list has been imported."""
    bonuses, spellings = Bonuses({}, {}, {}), dict[str, str]()
    has_list = any(row.participant.listed_id for row in everyone)
    for row in everyone:
        worker = row.participant
        if worker.worker_id and (pay := pay_of(study, row)):
            if worker.is_rejected:
                owed = bonuses.rejected
            else:
                owed = bonuses.unlisted if has_list and not worker.listed_id else bonuses.payable
            key = spellings.setdefault(worker.worker_id.casefold(), worker.listed_id or worker.worker_id)
            owed[key] = owed.get(key, 0) + pay
    return bonuses


def bonus_list(study: Study) -> str:
    """Write the list for Prolific's bulk bonus box: a worker id and an amount a line, with no header."""
    lines = "".join(csv_chunks([], map(list, bonuses_of(study, amounts_of(study)).payable.items())))
    return lines.removeprefix(BYTE_ORDER_MARK).lstrip()
