"""Track who is using the database, so that nothing replaces or reshapes it under a running process.

The database itself keeps the count, so it covers other machines, and forgets a process that dies. Every
connection holds a shared lock: SQLite takes one by itself, and on PostgreSQL `announce` has it taken.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from django.db import DEFAULT_DB_ALIAS, Error, OperationalError, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from fusion_site.storage import datafolder
from ordering.corpus import InputError
from ordering.store.locking import brief_waits, execute

LOCK_ID = int.from_bytes(b"in use", signed=True)
SECONDS_BETWEEN_CHECKS = 2
READ = "SELECT count(*) FROM django_migrations"


def announce() -> None:
    """Have each later connection of this process count as a user of the database."""
    connection_created.connect(_take_shared_lock)


def stay() -> None:
    """Count this process as a user until it ends, also while it is idle and after the database restarts."""
    announce()
    threading.Thread(target=_keep_connected, daemon=True).start()


@contextmanager
def alone(purpose: str) -> Iterator[None]:
    """Take sole use of the database for this block, or refuse. Whoever comes meanwhile waits."""
    if connection.vendor == "sqlite":
        # Only a connection that has read its log may leave exclusive mode again, and it leaves on a read.
        take = [READ, "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"]
        release = ["PRAGMA locking_mode=NORMAL", READ]
    else:
        take, release = [f"SELECT pg_advisory_lock({LOCK_ID})"], ["SELECT pg_advisory_unlock_all()"]
    with datafolder.exclusive_use():
        try:
            _take_or_refuse(take, purpose)
            yield
        finally:
            for statement in release:
                execute(statement)


def _take_or_refuse(statements: list[str], purpose: str) -> None:
    try:
        with brief_waits():
            for statement in statements:
                execute(statement)
    except OperationalError:
        raise InputError(
            "A server, a worker or another command is using this database. "
            f"Stop them all, on every machine, before you {purpose}."
        ) from None


def _take_shared_lock(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "postgresql" and connection.alias == DEFAULT_DB_ALIAS:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock_shared(%s)", [LOCK_ID])


def _keep_connected() -> NoReturn:
    while True:
        try:
            execute(READ)
        except Error:
            connection.close()
        time.sleep(SECONDS_BETWEEN_CHECKS)
