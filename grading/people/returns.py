"""Import a crowd platform's list of submissions, so that returned and rejected work stops counting."""

from collections import Counter

from grading.models import Participant, Study
from grading.people import participants
from ordering.corpus import InputError
from ordering.formats.inputs.files import File
from ordering.formats.tabular.records import plain_name
from ordering.formats.tabular.tables import read_table
from ordering.output.phrases import counted, listed

# As Prolific's and MTurk's exports name them.
WORKER_COLUMNS = ("participant id", "worker id", "prolific pid", "prolific id")
STATUS_COLUMNS = ("status", "submission status", "assignment status")
# The platform pays for none of these, and has reopened their places.
UNPAID = {"returned": "returned", "rejected": "rejected", "timedout": "timed out"}
# Whoever has a submission in one of these states did the work, whatever became of their others.
DELIVERED = ("approved", "awaitingreview", "submitted", "partiallyapproved")
UNDECIDED = ("active", "reserved", "screenedout")


def import_statuses(study: Study, file: File) -> str:
    """Exclude the workers whom the list calls returned, rejected or timed out. Say what has happened."""
    given, spellings = _read(file)
    everyone = list(study.participants.exclude(worker_id="").order_by("id"))
    workers = [each for each in everyone if each.worker_id.casefold() in given]
    if not workers:
        raise InputError(
            f"{file.name}: none of its workers took part in {study.name}. Is it another study's list?"
        )
    changed, unknown = Counter[str](), 0
    were_rejected = {each.id for each in workers if each.is_rejected}
    for worker in workers:
        key = worker.worker_id.casefold()
        status = _unpaid_status(given[key])
        worker.listed_id, worker.listed_status = (
            spellings[key],
            worker.listed_status if status is None else status,
        )
        worker.save(update_fields=["listed_id", "listed_status"])
        if status is None:
            unknown += 1
            continue
        # A rejection can be overturned. A list never undoes what the researcher did by hand.
        if status != worker.platform_status and not worker.withdrawn:
            if bool(status) != worker.excluded:
                participants.set_excluded(worker, bool(status))
            elif status and not worker.platform_status:
                continue
            worker.platform_status = status
            worker.save(update_fields=["platform_status"])
            changed[status] += 1
    unclear = f" Left as they were, because their status is empty or unknown: {unknown}." if unknown else ""
    unlisted = ", ".join(each.worker_id for each in everyone if not each.listed_id)
    lacking = (
        f" The list lacks these workers, so the bonus list leaves them out: {unlisted}." if unlisted else ""
    )
    pay = _changes_of_pay(workers, were_rejected)
    outcome = " ".join([*_changes_of_standing(changed), *pay]) or "Nothing has changed."
    return f"The list has {counted(len(workers), 'worker')} of this study. {outcome}{unclear}{lacking}"


def _read(file: File) -> tuple[dict[str, set[str]], dict[str, str]]:
    """Return the statuses of each worker's submissions, and each id as the platform spells it."""
    given: dict[str, set[str]] = {}
    spellings = {}
    for record in read_table(file, [WORKER_COLUMNS, STATUS_COLUMNS]):
        worker_id = record.text(*WORKER_COLUMNS)
        spellings[worker_id.casefold()] = worker_id
        given.setdefault(worker_id.casefold(), set()).add(plain_name(record.text(*STATUS_COLUMNS)))
    return given, spellings


def _unpaid_status(statuses: set[str]) -> str | None:
    """Name the status that bars a worker's work. Return "" if none does, or None if that is unclear."""
    if statuses.intersection(DELIVERED):
        return ""
    undecided = "" if statuses.intersection(UNDECIDED) else None
    return next((words for status, words in UNPAID.items() if status in statuses), undecided)


def _changes_of_standing(changed: Counter[str]) -> list[str]:
    sentences = [f"Included again: {changed['']}."] * bool(changed[""])
    if reasons := [f"{count} {status}" for status, count in sorted(changed.items()) if status]:
        sentences.append(f"Excluded: {listed(reasons)}. Their work no longer counts, and is open to others.")
    return sentences


def _changes_of_pay(workers: list[Participant], were_rejected: set[int]) -> list[str]:
    """Name those whom the list has rejected or cleared, even if they were left out for another reason."""
    changed = [each for each in workers if each.is_rejected != (each.id in were_rejected)]
    leads = {True: "Nothing is owed for the rejected work of", False: "Pay is owed again to"}
    return [
        f"{lead} {listed(names)}."
        for is_rejected, lead in leads.items()
        if (names := [each.worker_id for each in changed if each.is_rejected == is_rejected])
    ]
