import time

PAUSE_SECONDS = 0.01


def let_judges_write() -> None:
    """Call between the batches of a long write. SQLite has one write lock, and no queue for it."""
    time.sleep(PAUSE_SECONDS)
