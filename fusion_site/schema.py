"""Bringing a database up to this version's schema."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from ordering.corpus import InputError

MIGRATION_LOCK_ID = int.from_bytes(b"seriatim", signed=True)


def migrate() -> None:
    """Apply what is pending, after a backup if the database is the embedded one and is not new."""
    with _one_at_a_time():
        if is_current(DEFAULT_DB_ALIAS):
            return
        if connection.vendor == "sqlite" and connection.introspection.table_names():
            backup = settings.HOME / "backups" / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
            backup.parent.mkdir(exist_ok=True)
            copy_sqlite(DEFAULT_DB_ALIAS, backup)
            print(f"Upgrading the database. It was backed up to {backup}", file=sys.stderr)
        call_command("migrate", verbosity=0, skip_checks=True)


def is_current(alias: str) -> bool:
    """Whether no migration is pending. Raises if a later version has migrated this database."""
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise InputError(
            f"This data comes from a newer version of Seriatim (migration {'.'.join(unknown[0])}). "
            "Upgrade Seriatim to use it."
        )
    return not executor.migration_plan(loader.graph.leaf_nodes())


def copy_sqlite(alias: str, path: Path) -> None:
    """Write one moment of a SQLite database to a single file, without holding up its writers."""
    connections[alias].ensure_connection()
    with closing(sqlite3.connect(path)) as copy:
        connections[alias].connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
    try:
        yield
    finally:
        connection.close()  # Ends the session, and with it the lock.
