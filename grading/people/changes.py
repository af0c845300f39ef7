"""These are the changes that a researcher can make to one participant, from a page or a command."""

from collections.abc import Callable
from functools import partial

from grading.models import Participant
from grading.people import participants, removal
from grading.terms import ParticipantKind

CHANGES: dict[str, tuple[Callable[[Participant], None], str]] = {
    "revoke": (
        participants.revoke,
        "The link of {} no longer works. Their answers are kept, and their place is free.",
    ),
    "exclude": (
        partial(participants.set_excluded, excluded=True),
        "{} is excluded. Their work is open to others, and the report says so.",
    ),
    "include": (
        partial(participants.set_excluded, excluded=False),
        "{} is included again. Their work counts wherever they were among the first to finish.",
    ),
    "model": (
        partial(participants.set_kind, kind=ParticipantKind.MODEL),
        "{} is now a model. The report sets it against the people, and never counts it among them.",
    ),
    "person": (
        partial(participants.set_kind, kind=ParticipantKind.PERSON),
        "{} is now a person, whose answers count.",
    ),
    "erase": (removal.erase, "{} is erased."),
}


def change(participant: Participant, action: str) -> str:
    """Make one of the `CHANGES` to a participant, and return a message that says what has happened."""
    act, outcome = CHANGES[action]
    act(participant)
    return outcome.format(participant.pseudonym)
