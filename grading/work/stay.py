"""One table of stages and events describes a participant's whole stay.

A participant's row holds their stage, and the event that led there. Their page, the dashboard and the payment
sheet all read those two. `grading.work.moves` says which event has happened, and stores the move.
"""

from enum import IntEnum, StrEnum
from typing import NamedTuple


class Stage(StrEnum):
    NEW = ""
    ACTIVE = "active"
    WAITING = "waiting"
    DECLINED = "declined"
    RETURNING = "returning"
    SENT_AWAY = "sent_away"
    COMPLETED = "completed"
    WITHDRAWN = "withdrawn"


class Event(StrEnum):
    NONE = ""
    # The stay ended under a version that kept no reason.
    UNRECORDED = "unrecorded"
    CONSENT_DUE = "consent_due"
    CHECK_DUE = "check_due"
    FAILED_TEST = "failed_test"
    WORK_FOUND = "work_found"
    PAUSED = "paused"
    REFUSED = "refused"
    LEFT = "left"
    CLOSED = "closed"
    EXCLUDED = "excluded"
    SHARE_GONE = "share_gone"
    SKIPPED = "skipped"
    RAN_OUT = "ran_out"
    FINISHED = "finished"
    WITHDREW = "withdrew"


class Effort(IntEnum):
    """An `Effort` says how much someone has done, which picks their column of `MOVES`."""

    # They hold a personal link, so no code depends on it.
    INVITED = 0
    # A crowd worker with no answer but skips, with some answers, and with their whole share.
    NOTHING = 1
    SOME = 2
    ALL = 3


class Code(StrEnum):
    COMPLETION = "completion"
    EARLY = "early"


class StageRow(NamedTuple):
    # The `status` on the payment sheet.
    label: str = ""
    # Above 0, the stay is over: it holds no place, gets no work, and gives way only to a higher ending.
    ending: int = 0
    code: Code | None = None
    # A crowd worker is asked to return their submission.
    returns: bool = False


class Move(NamedTuple):
    # The screen that the page shows.
    status: str
    # The `reason` on the payment sheet, and the phrase that tells a worker why.
    reason: str
    notice: str | None
    # The next stage, for each `Effort`.
    stages: tuple[Stage, Stage, Stage, Stage]


_, ACTIVE, WAITING, DECLINED, RETURNING, SENT_AWAY, COMPLETED, WITHDRAWN = Stage

STAGES = {
    Stage.NEW: StageRow(),
    ACTIVE: StageRow(),
    WAITING: StageRow(),
    DECLINED: StageRow(returns=True),
    RETURNING: StageRow("asked to return", ending=1, returns=True),
    SENT_AWAY: StageRow("sent away early", ending=2, code=Code.EARLY),
    COMPLETED: StageRow("completed", ending=3, code=Code.COMPLETION),
    WITHDRAWN: StageRow("withdrawn", ending=4),
}

_GOES_ON = (ACTIVE, ACTIVE, ACTIVE, ACTIVE)
_STOPS = (WAITING, RETURNING, SENT_AWAY, COMPLETED)
MOVES = {
    Event.NONE: Move("", "", None, _GOES_ON),
    Event.UNRECORDED: Move("finished", "", None, _STOPS),
    Event.CONSENT_DUE: Move("consent", "", None, _GOES_ON),
    Event.CHECK_DUE: Move("check", "", None, _GOES_ON),
    Event.FAILED_TEST: Move(
        "finished", "failed the entry test", "failed_test", (WAITING, SENT_AWAY, SENT_AWAY, SENT_AWAY)
    ),
    Event.WORK_FOUND: Move("work", "", None, _GOES_ON),
    Event.PAUSED: Move("paused", "met a pause", None, (WAITING, WAITING, WAITING, COMPLETED)),
    Event.REFUSED: Move("declined", "refused consent", None, (DECLINED, DECLINED, SENT_AWAY, COMPLETED)),
    Event.LEFT: Move("finished", "left during a pause", "left_early", _STOPS),
    Event.CLOSED: Move("closed", "the study closed", None, _STOPS),
    Event.EXCLUDED: Move("finished", "was excluded", "no_more_work", _STOPS),
    Event.SHARE_GONE: Move("finished", "their share went to others", "place_gone", _STOPS),
    Event.SKIPPED: Move("finished", "skipped too much", "skipped_too_much", _STOPS),
    Event.RAN_OUT: Move("finished", "no work was left", "no_work_left", _STOPS),
    Event.FINISHED: Move("finished", "did all their work", None, (WAITING, COMPLETED, COMPLETED, COMPLETED)),
    Event.WITHDREW: Move("withdrawn", "withdrew", None, (WITHDRAWN, RETURNING, SENT_AWAY, COMPLETED)),
}

ENDINGS = [stage for stage, row in STAGES.items() if row.ending]
# These end a crowd worker's stay before they have done their share.
CUT_SHORT = (RETURNING, SENT_AWAY)


def is_over(stage: str) -> bool:
    return stage in ENDINGS


def following(stage: Stage, reason: Event, event: Event, effort: Effort) -> tuple[Stage, Event]:
    """Give the stage that an event leads to, and the reason that then stands.

    An ending keeps its reason, unless they withdraw. Answers that arrive late can still raise it.
    """
    if is_over(stage) and event != Event.WITHDREW:
        event = reason
    after = MOVES[event].stages[effort]
    if after == COMPLETED != stage and event != Event.WITHDREW:
        event = Event.FINISHED
    return max(after, stage, key=lambda each: STAGES[each].ending), event
