"""Run the processes behind `serve` and `worker`. Each sets Django up for itself, and ends with its parent."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any

import django
from django.conf import settings

logger = logging.getLogger(__name__)

# Two, so that a report does not wait for the whole of a long import.
DEFAULT_WORKERS = 2
SECONDS_TO_STOP = 3
# Leaves the processor to the web server as it starts, and slows a worker that dies again and again.
SECONDS_BEFORE_START = 0.7
MOST_OPEN_FILES = 10_000
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# What the terminal's closing would have done to us. Under `nohup` it does nothing, and must stay so.
ON_HANGUP = signal.getsignal(signal.SIGHUP) if sys.platform != "win32" else None


def stop_on_hangup() -> None:
    """Stop when the terminal closes, in the same way as on SIGTERM."""
    if sys.platform != "win32":
        is_ignored = ON_HANGUP == signal.SIG_IGN
        signal.signal(signal.SIGHUP, ON_HANGUP if is_ignored else signal.getsignal(signal.SIGTERM))


def load_web_application(*, any_host: bool) -> Any:
    _begin()
    if sys.platform != "win32":
        import resource

        # Each browser keeps a few connections open, and the usual limit is 256 or 1,024 files.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < MOST_OPEN_FILES:
            allowed = MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MOST_OPEN_FILES)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    if any_host:
        settings.ALLOWED_HOSTS = ["*"]
    from fusion_site.wsgi import application

    warming = threading.Timer(SECONDS_BEFORE_START, _warm_up)
    warming.daemon = True
    warming.start()
    return application


def _warm_up() -> None:
    """Import every view while the first visitor reads their page."""
    from django.urls import reverse

    from ordering.views import lazy

    reverse("sign_in")
    lazy.import_all()
    gc.freeze()  # What is loaded stays, so no request need pause while it is searched for garbage.


def run_worker() -> None:
    # Judges come first: jobs get the processor time that the web server leaves.
    if hasattr(os, "nice"):
        os.nice(10)
    # Ctrl-C reaches the whole group, and the parent decides what stops when.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _begin()
    from fusion_site.server import consumer

    consumer.run()


def _begin() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.SIG_IGN)  # It reaches the whole group, and the parent stops us.
    os.environ.update(ONE_THREAD)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    from fusion_site.storage import presence

    presence.stay()
    for package in ("fusion_site", "grading", "ordering"):
        logging.getLogger(package).setLevel(logging.INFO)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Keep this many worker processes running, and stop them at the end."""
    stop_signal, stop = multiprocessing.Pipe(duplex=False)

    def keep_one_running() -> None:
        while not stop_signal.poll(SECONDS_BEFORE_START):
            process = multiprocessing.get_context("spawn").Process(target=run_worker)
            process.start()
            wait([process.sentinel, stop_signal])
            _stop(process)
            if not stop_signal.poll():
                logger.error("A worker ended with status %s. Starting another.", process.exitcode)

    keepers = [threading.Thread(target=keep_one_running) for _ in range(count)]
    for keeper in keepers:
        keeper.start()
    try:
        yield
    finally:
        stop.send(None)
        for keeper in keepers:
            keeper.join()


def _stop(process: BaseProcess) -> None:
    process.terminate()
    process.join(SECONDS_TO_STOP)
    process.kill()
    process.join()
