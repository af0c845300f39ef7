"""Bring a database up to this version's schema."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from fusion_site.storage import datafolder, presence
from ordering.corpus import InputError

MIGRATION_LOCK_ID = int.from_bytes(b"seriatim", signed=True)


def require_data() -> None:
    """Refuse a database in which nothing was ever stored, since that usually means a mistyped setting."""
    if not settings.IS_EMBEDDED:
        place = "in the database that DATABASE_URL names"
    else:
        place = f"in {settings.HOME}. Check SERIATIM_HOME"
    is_absent = settings.IS_EMBEDDED and not (settings.HOME / datafolder.DATABASE_FILE).is_file()
    if is_absent or not _has_tables():
        raise InputError(
            f"There is no Seriatim data {place}. To begin, run `seriatim serve` or `seriatim import`."
        )
    connection.close()
    datafolder.make_private()


def migrate() -> None:
    """Apply the pending migrations. An embedded database from an earlier version is backed up first."""
    with _one_at_a_time():
        executor = _executor(DEFAULT_DB_ALIAS)
        if not _plan(executor):
            return
        if not _has_tables():
            _apply(executor)
            return
        settings.HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        with presence.alone("upgrade"):
            if settings.IS_EMBEDDED:
                copy_sqlite(path := datafolder.backup_path("before-upgrade"))
                print(f"Upgrading the database. It was backed up to {path}", file=sys.stderr)
            _apply(executor)


def upgrade(alias: str) -> None:
    _apply(_executor(alias))


def copy_sqlite(path: Path) -> None:
    """Write one moment of the embedded database's living rows to a file, without holding up its writers."""
    path.touch(mode=0o600)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(path)])


def _has_tables() -> bool:
    return "django_migrations" in connection.introspection.table_names()


def _executor(alias: str) -> MigrationExecutor:
    def check_constraints(action: str, *_: Any) -> None:
        # PostgreSQL alters no table that has checks outstanding.
        if action == "apply_success" and connections[alias].vendor == "postgresql":
            connections[alias].check_constraints()

    executor = MigrationExecutor(connections[alias], check_constraints)
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise InputError(
            f"This data comes from a newer version of Seriatim (migration {'.'.join(unknown[0])}). "
            "Upgrade Seriatim to use it."
        )
    return executor


def _plan(executor: MigrationExecutor) -> list[Any]:
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


def _apply(executor: MigrationExecutor) -> None:
    """Migrate in one transaction, so that after a failure the earlier version still opens the data."""
    database = executor.connection
    try:
        # SQLite cannot turn its checks off within a transaction. Each migration checks the rows as it ends.
        with database.constraint_checks_disabled(), transaction.atomic(database.alias):
            executor.migrate(executor.loader.graph.leaf_nodes())
    except Exception as error:
        raise InputError(
            f"The data could not be upgraded, and nothing was changed ({type(error).__name__}: {error})."
        ) from error


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    try:
        if settings.IS_EMBEDDED:
            with FileLock(settings.HOME / "migrate.lock"):
                yield
        else:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_ID])
            yield
    finally:
        connection.close()  # On PostgreSQL, the lock ends with the session.
