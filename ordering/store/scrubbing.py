"""Remove what deleted rows leave behind in the database's files."""

import logging
import time

from django.db import OperationalError, connection, transaction

from ordering.store.locking import brief_waits, execute

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 60


def scrub() -> None:
    """Rewrite the database from its living rows, once this transaction is committed. Writers wait for it."""
    transaction.on_commit(_rewrite)


def _rewrite() -> None:
    if connection.vendor == "sqlite":
        statements = ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"]
    else:
        tables = connection.introspection.django_table_names(only_existing=True)
        statements = [f"VACUUM (FULL, ANALYZE) {connection.ops.quote_name(table)}" for table in tables]
        statements.append("VACUUM FULL pg_statistic")  # The planner's samples of each column.
    deadline = time.monotonic() + PATIENCE_SECONDS
    with brief_waits():
        for statement in statements:
            while problem := _attempt(statement):
                if time.monotonic() > deadline:
                    logger.error("Erased rows stay on disk until the next erasure: %s", problem)
                    return
                time.sleep(0.5)  # Those who queued behind us get their turn.


def _attempt(statement: str) -> str:
    try:
        # A checkpoint does not raise: its first value says that it was held up.
        return "a long read is under way" if execute(statement) else ""
    except OperationalError as error:
        return str(error)
