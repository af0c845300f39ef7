"""Ask a model: count the calls first, make several at once, store each, and stop if they keep failing."""

import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from tqdm import tqdm

from grading.asking.exchange import (
    LONGEST_REPLY,
    LONGEST_VERSION,
    MOST_REPLIES,
    Desk,
    Json,
    ModelScreen,
    RawReply,
)
from grading.asking.judges import AutomaticJudge, FunctionJudge, Said
from ordering.corpus import InputError
from ordering.output.phrases import counted, one_line

MOST_AT_ONCE = 64
# A run stops when all but one of so many calls in a row have failed.
LATEST_CALLS = 20
# So many rounds of calls are queued or not yet stored, so that the threads do not wait for the study.
ROUNDS_QUEUED = 3
REASONS_SHOWN, LONGEST_DETAIL = 3, 300
WAS_A_DRAFT = "The study was a draft. Its design is now fixed, and it stays paused until you open it."
FIXES_QUESTIONS = "The first answer fixes the study's questions, for as long as the model is not erased."

DeskFor = Callable[[str, Json], Desk]


@dataclass(repr=False)
class Asked:
    """An `Asked` says what came of one run. `failures` counts the calls that gave no answer, by reason."""

    name: str
    # This many calls were due when the run began.
    planned: int
    answered: int = 0
    failures: Counter[str] = field(default_factory=Counter)
    # A dry run has the prompt of the first call.
    prompt: str = ""
    # This has the start of the first unusable reply for each reason.
    examples: dict[str, str] = field(default_factory=dict)

    @property
    def failed(self) -> int:
        return self.failures.total()

    def __repr__(self) -> str:
        reasons = "".join(
            f"\n{count:,} × {reason}"
            + f" One such reply: {self.examples.get(reason)}" * (reason in self.examples)
            for reason, count in self.failures.most_common(REASONS_SHOWN)
        )
        outcome = f"{self.name} answered {counted(self.answered, 'screen')}, and failed on {self.failed:,}."
        return self.prompt or outcome + reasons


def ask(
    desk_for: DeskFor,
    model: AutomaticJudge | Callable[[Json], Any],
    *,
    name: str | None = None,
    at_once: int | None = None,
    limit: int | None = None,
    retry: bool = False,
    dry_run: bool = False,
) -> Asked:
    """Have a model answer the screens that it has not yet answered. Raise `InputError` if it stops early."""
    judge = model if isinstance(model, AutomaticJudge) else FunctionJudge(model)
    at_once = judge.usual_calls_at_once if at_once is None else at_once
    if not isinstance(at_once, int) or not 1 <= at_once <= MOST_AT_ONCE:
        raise InputError(f"Make from 1 to {MOST_AT_ONCE} calls at once, as a whole number, not {at_once!r}.")
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise InputError(f"The limit of calls must be a whole number from 1, not {limit!r}.")
    if retry not in (True, False):
        raise InputError(f"“retry” must be True or False, not {retry!r}. A ChatModel takes “retries”.")
    if not isinstance(name, str | None):
        raise InputError(f"The model's name must be a string, not {name!r}.")
    if not (name := (name or judge.name).strip()):
        raise InputError('Give the model a name, by which the report will know it, as in name="mine".')
    desk = desk_for(name, judge.settings)
    if not dry_run and desk.leave_draft():
        _say(WAS_A_DRAFT)
    standing = desk.standing()
    due = standing.waiting + standing.unusable * retry
    asked = Asked(name, min(due, limit or due))
    _say(
        f"{name}: {counted(asked.planned, 'call')} to make, with {standing.answered:,} answered already."
        + f" Only a retry asks again the {standing.unusable:,} with an unusable reply."
        * bool(standing.unusable and not retry)
        + f" {FIXES_QUESTIONS}" * bool(standing.fixes_questions and due)
    )
    screens = islice(_screens(desk, retry), asked.planned)
    if dry_run:
        asked.prompt = "".join(judge.prompt(*first) for first in islice(screens, 1))
        return asked
    stop = _Calls(desk, judge, asked, at_once).make(screens)
    if stop or (asked.failed and not asked.answered + standing.answered):
        raise InputError(f"{stop or 'No call gave an answer.'} Asking again goes on from here. {asked}")
    return asked


def _say(message: str) -> None:
    print(message, file=sys.stderr)


def _screens(desk: Desk, retry: bool) -> Iterator[tuple[ModelScreen, list[Json]]]:
    after: int | None = 0
    while after is not None:
        page = desk.screens(after, retry)
        yield from ((screen, page.sources.get(screen.block, [])) for screen in page.screens)
        after = page.after


class _Calls:
    """This makes a run's calls in a pool of threads. Only the thread that made it deals with the study."""

    def __init__(self, desk: Desk, judge: AutomaticJudge, asked: Asked, at_once: int) -> None:
        self.desk, self.judge, self.asked, self.at_once = desk, judge, asked, at_once
        self.unstored: dict[Future[Said | None], ModelScreen] = {}
        self.latest_failed: deque[bool] = deque(maxlen=LATEST_CALLS)
        self.stop = ""

    def make(self, screens: Iterator[tuple[ModelScreen, list[Json]]]) -> str:
        """Make the calls, and say why they stopped early, if they did."""
        pool = ThreadPoolExecutor(self.at_once)
        with tqdm(desc=self.asked.name, total=self.asked.planned, unit="call", delay=1, leave=False) as bar:
            try:
                while not self.stop:
                    for screen, sources in islice(screens, ROUNDS_QUEUED * self.at_once - len(self.unstored)):
                        self.unstored[pool.submit(self._call, screen, sources)] = screen
                    if not self.unstored:
                        break
                    wait(self.unstored, return_when=FIRST_COMPLETED)
                    bar.update(self._store_finished())
            finally:
                # Calls that are under way are paid for, so they are kept even after Ctrl-C.
                pool.shutdown(cancel_futures=True)
                self._store_finished()
        return self.stop

    def _call(self, screen: ModelScreen, sources: list[Json]) -> Said | None:
        if self.stop:
            return None
        said = self.judge.reply(screen, sources)
        if said.ends_the_run:
            self.stop = "The run has stopped."
        return said

    def _store_finished(self) -> int:
        done = [call for call in self.unstored if call.done() and not call.cancelled()]
        made = [(call, said) for call in done if not call.exception() and (said := call.result())]
        for start in range(0, len(made), MOST_REPLIES):
            batch = made[start : start + MOST_REPLIES]
            failures = self.desk.store([_raw_reply(self.unstored[call], said) for call, said in batch])
            for (call, said), failure in zip(batch, failures, strict=True):
                self._count(self.unstored.pop(call), said, failure)
        for call in self.unstored.keys() & done:
            del self.unstored[call]
            call.result()  # This passes on a KeyboardInterrupt or a SystemExit from a function.
        return len(made)

    def _count(self, screen: ModelScreen, said: Said, failure: str) -> None:
        # Known failures do not count, or a stretch of them would stop every run at the same place.
        if not screen.failed_before:
            self.latest_failed.append(bool(failure))
        if failure:
            reason = one_line(said.failure or f"{failure} {said.hint}".strip())[:LONGEST_DETAIL]
            self.asked.failures[reason] += 1
            if said.text and not said.failure:
                self.asked.examples.setdefault(reason, _encodable(one_line(said.text[:LONGEST_DETAIL])))
        else:
            self.asked.answered += 1
        if sum(self.latest_failed) >= LATEST_CALLS - 1:
            self.stop = self.stop or "The run has stopped, because nearly all calls fail."


def _raw_reply(screen: ModelScreen, said: Said) -> RawReply:
    """Return what the study gets of a call.

    Of a failure, that is the first line: the rest may hold a secret.
    """
    text, failure = said.text, said.failure.partition("\n")[0]
    if text and len(text) > LONGEST_REPLY:
        text, failure = text[:LONGEST_REPLY], f"The reply has more than {LONGEST_REPLY:,} characters."
    version = _encodable(said.version[:LONGEST_VERSION])
    return RawReply(screen.block, screen.key, text and _encodable(text), failure, version)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
