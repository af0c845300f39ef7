"""One Celery worker, with the sweeper that makes up for lost messages and dead workers."""

import logging
import signal
import threading
import time
from contextlib import suppress
from typing import NoReturn

from celery.exceptions import WorkerTerminate
from django.conf import settings
from django.db import Error, connection
from django.utils.module_loading import import_string

from fusion_site.celery import app
from ordering import worker

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SWEEPS = 2


def run() -> None:
    # Now, so that the first job does not wait for scikit-learn. A job reports its own failure to import.
    for handler in settings.JOB_HANDLERS.values():
        with suppress(ImportError):
            import_string(handler)
    controller = app.WorkController(
        pool_cls="solo", concurrency=1, without_gossip=True, without_heartbeat=True, without_mingle=True
    )
    signal.signal(signal.SIGTERM, _terminate)
    threading.Thread(target=_sweep_forever, daemon=True).start()
    logger.info("A worker is ready.")
    controller.start()


def _terminate(*_: object) -> NoReturn:
    """Stop in the middle of a part, which goes back to the queue."""
    raise WorkerTerminate


def _sweep_forever() -> NoReturn:
    while True:
        try:
            worker.sweep()
        except Error as error:
            logger.warning("The database cannot be used: %s", error)
            connection.close()
        time.sleep(SECONDS_BETWEEN_SWEEPS)
