"""Run the web server and its workers until Ctrl-C."""

import errno
import ipaddress
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial

from django.conf import settings
from django.db import connections

from fusion_site.server import processes
from fusion_site.storage import datafolder, schema
from ordering.addresses import DEFAULT_HOST, DEFAULT_PORT, public_url
from ordering.corpus import InputError

WEB_THREADS = 4


def serve(
    greet: Callable[[str], Iterable[str]],
    *,
    host: str = DEFAULT_HOST,
    port: int = DEFAULT_PORT,
    web_processes: int = 1,
    workers: int = processes.DEFAULT_WORKERS,
) -> None:
    """Migrate, call `greet` with the site's address, and print its lines once the site answers."""
    from granian import Granian
    from granian.constants import HTTPModes, Interfaces
    from granian.log import LogLevels
    from granian.server.mp import WorkerProcess

    datafolder.create()
    schema.migrate()
    with datafolder.exclusive_use():
        address, port = _free_address(host, port)
        local = _reachable_at(address)
        url = public_url(host=local, port=port)
        lines = [*greet(url), f"Seriatim is running at {url}/ with its data in {_store()}. Ctrl-C stops it."]
        connections.close_all()  # No connection may cross a fork.
        if sys.platform == "linux":
            # Halves the time to the first page. It is private, so pyproject.toml bounds granian's version.
            WorkerProcess._spawn_method = "fork"
        server = Granian(
            "fusion_site.wsgi",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=web_processes,
            blocking_threads=WEB_THREADS,
            backlog=4096,
            respawn_failed_workers=True,
            workers_kill_timeout=processes.SECONDS_TO_STOP,
            log_level=LogLevels.error,
            log_dictconfig={"loggers": {}},  # Its lines then join ours.
        )
        # Listening to the network with no public address set, we cannot know the names that visitors use.
        any_host = not (settings.PUBLIC_URL or ipaddress.ip_address(address).is_loopback)
        load = partial(processes.load_web_application, any_host=any_host)
        # granian takes SIGHUP as a call to reload. Its startup hooks run after it has said so.
        server.on_startup(processes.stop_on_hangup)
        threading.Thread(target=_announce, args=(local, port, lines), daemon=True).start()
        with processes.workers(workers):
            server.serve(target_loader=load, wrap_loader=False)


def _store() -> str:
    """Say where the data is, without the database's address, which may hold a password."""
    if settings.IS_EMBEDDED:
        return str(settings.HOME)
    return f"the PostgreSQL database {settings.DATABASES['default']['NAME']}".strip()


def _free_address(host: str, port: int) -> tuple[str, int]:
    """Try the port first, because granian would share it with another granian without a word."""
    try:
        with socket.create_server((host, port), family=_family(host)) as probe:
            return probe.getsockname()[:2]  # type: ignore[no-any-return]
    except (OSError, OverflowError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from error
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from error


def _reachable_at(address: str) -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)


def _announce(address: str, port: int, lines: list[str]) -> None:
    while True:
        # Not create_connection, whose name lookup takes locks that a fork would copy.
        with socket.socket(_family(address)) as probe:
            if probe.connect_ex((address, port)) == 0:
                break
        time.sleep(0.02)
    print(*lines, sep="\n", flush=True)


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET
