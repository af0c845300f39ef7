"""Limit the wait for a database lock, since everyone else queues behind whoever is waiting."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection

BRIEF_MS = 500


@contextmanager
def brief_waits() -> Iterator[None]:
    """Have each statement in this block soon give up on a lock that another connection holds."""
    if connection.vendor == "sqlite":
        shorten, reset = (
            f"PRAGMA busy_timeout={BRIEF_MS}",
            f"PRAGMA busy_timeout={execute('PRAGMA busy_timeout')}",
        )
    else:
        shorten, reset = f"SET lock_timeout={BRIEF_MS}", "RESET lock_timeout"
    execute(shorten)
    try:
        yield
    finally:
        execute(reset)


def execute(statement: str) -> Any:
    """Run a statement and return its first value, if any. An open cursor would hold a lock, so none stays."""
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()[0] if cursor.description else None
