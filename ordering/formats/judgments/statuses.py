"""Decide whether a row of grades counts, from the columns in which its platform says so."""

from collections.abc import Iterable, Mapping, Sequence

from ordering.formats.tabular.mapping import last_part
from ordering.formats.tabular.records import NO, YES, plain_name

# What a study's own export, crowd platforms and survey tools call work that does not count.
LEFT_OUT_AS = {
    **{status: status for status in ("surplus", "abandoned", "skipped", "superseded")},
    **{status: status for status in ("withdrawn", "retracted")},
    "ignore": "skipped",
    **dict.fromkeys(("rejected", "reject", "discarded", "spam", "screenedout"), "rejected"),
    **dict.fromkeys(("unfinished", "incomplete", "returned", "timedout", "draft"), "unfinished"),
    **dict.fromkeys(("preview", "surveypreview", "surveytest", "offlinesurveypreview"), "preview"),
}
ACCEPTED = {"counted", "approved", "submitted", "awaitingreview", "accept", "accepted", "ok", "done"}
ACCEPTED |= {"complete", "completed", "ipaddress"}  # the last is how Qualtrics marks a real response
KEPT_APART = ("excluded", "repeat", "model")


def status_of(cells: Mapping[str, str], columns: Sequence[str]) -> str:
    """Return a row's status, which is “counted” unless one of these columns says otherwise."""
    for column in columns:
        name, value = plain_name(last_part(column)), plain_name(cells[column])
        if "spam" in value and name in ("status", "distributionchannel"):
            return "rejected"
        if value in LEFT_OUT_AS:
            return LEFT_OUT_AS[value]
        if value in KEPT_APART:
            return value
        if name in ("reject", "rejected") and value not in NO:
            return "rejected"
        if name == "wascancelled" and value in YES:
            return "skipped"
        if value and value in NO and name not in ("reject", "rejected", "wascancelled", "status"):
            return "unfinished" if name == "finished" else "rejected"
    return "counted"


def unknown_statuses(values: Iterable[str]) -> list[str]:
    known = {*LEFT_OUT_AS, *ACCEPTED, *KEPT_APART, *YES}
    return [
        value
        for value in values
        if plain_name(value) not in known and not value.isdecimal() and "spam" not in value.lower()
    ]
