"""Close browsers within a time limit. Playwright sets none, and waits for ever on a browser that is stuck."""

import threading
import warnings
from contextlib import contextmanager, suppress

import psutil
from playwright.sync_api import Error


def browser_processes():
    """Return the processes that this process's Playwright driver has started."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):
            if "run-driver" in child.cmdline():
                found += child.children(recursive=True)
    return found


@contextmanager
def killing_browsers_after(seconds):
    """Kill the browsers if the block takes this long, which ends any call that waits for one."""
    is_late = threading.Event()

    def kill():
        is_late.set()
        for process in browser_processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    timer = threading.Timer(seconds, kill)
    timer.start()
    try:
        yield
    except Error:
        if not is_late.is_set():
            raise
    finally:
        timer.cancel()
    if is_late.is_set():
        warnings.warn(f"A browser did not close within {seconds} s, and was killed.", stacklevel=1)
