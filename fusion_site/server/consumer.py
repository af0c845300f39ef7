"""Run one Celery worker, with the sweeper that makes up for lost messages and dead workers."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from celery.exceptions import WorkerTerminate
from django.conf import settings
from django.db import OperationalError, connection
from django.utils.module_loading import import_string

from fusion_site.celery import app
from ordering.jobs import worker
from ordering.store import imports

logger = logging.getLogger(__name__)

SECONDS_BETWEEN = {worker.sweep: 2, imports.tidy: 300}


def run() -> None:
    # Now, so that the first job does not wait for scikit-learn. A job reports its own failure to import.
    for handler in settings.JOB_HANDLERS.values():
        with suppress(ImportError):
            import_string(handler)
    controller = app.WorkController(
        pool_cls="solo", concurrency=1, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    signal.signal(signal.SIGTERM, _terminate)
    for chore, seconds in SECONDS_BETWEEN.items():
        threading.Thread(target=_repeat, args=(chore, seconds), daemon=True).start()
    logger.info("A worker is ready.")
    controller.start()


def _terminate(*_: object) -> NoReturn:
    """Stop in the middle of a part, which goes back to the queue."""
    raise WorkerTerminate


def _repeat(chore: Callable[[], None], seconds: float) -> NoReturn:
    while True:
        try:
            chore()
        except OperationalError as error:
            logger.warning("The database cannot be used: %s", error)
        except Exception:  # Whatever it was, the next time may go better.
            logger.exception("A worker's housekeeping failed.")
        connection.close()
        time.sleep(seconds)
