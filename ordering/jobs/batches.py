"""Make long writes in short transactions. SQLite has one write lock, and judges need it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from django.db import connection, transaction

from ordering import signals

# SQLite keeps no queue for its lock, so a writer that never paused would keep it.
PAUSE_SECONDS, PAUSE_BESIDE_PEOPLE = 0.003, 0.05
ROWS_PER_WRITE = 250

WriteCheck = Callable[[], object]
Member = TypeVar("Member")


def let_judges_write() -> None:
    are_in_the_way = _is_between_sqlite_writes() and _are_people_working(int(time.monotonic()))
    time.sleep(PAUSE_BESIDE_PEOPLE if are_in_the_way else PAUSE_SECONDS)


@lru_cache(maxsize=1)
def _are_people_working(second: int) -> bool:
    """Tell whether any participant is at work. `second` only makes the cached answer expire."""
    return any(answer for _, answer in signals.looking_for_people.send(None))


def _is_between_sqlite_writes() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


@contextmanager
def writes_that_can_be_repeated() -> Iterator[None]:
    """Let this block's writes release SQLite's lock without waiting for the disk to confirm them.

    If a power cut loses such a write, its job is still queued. The log is kept in order, so the next answer's
    commit makes these writes safe too. This connection also empties the log early, so that a judge's request
    seldom has to.
    """
    applies = _is_between_sqlite_writes()
    if applies:
        _set_pragmas(synchronous="NORMAL", wal_autocheckpoint=250)
    try:
        yield
    finally:
        if applies:
            _set_pragmas(synchronous="FULL", wal_autocheckpoint=1000)


def _set_pragmas(**values: object) -> None:
    with connection.cursor() as cursor:
        for name, value in values.items():
            cursor.execute(f"PRAGMA {name}={value}")


@contextmanager
def short_write(guard: WriteCheck | None = None) -> Iterator[None]:
    """Run the block in a transaction, and then pause for other writers.

    `guard` runs first, and may raise an error to forbid the write.
    """
    with transaction.atomic():
        if guard:
            guard()
        yield
    let_judges_write()


def in_batches(
    members: Iterable[Member], most: int, *, size_of: Callable[[Member], int] = lambda _: 0, full_at: int = 1
) -> Iterator[list[Member]]:
    """Yield lists of `most` members, and end a list sooner when its members' sizes add up to `full_at`."""
    batch: list[Member] = []
    size = 0
    for member in members:
        batch.append(member)
        size += size_of(member)
        if len(batch) == most or size >= full_at:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
