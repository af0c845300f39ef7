"""Real servers on free loopback ports, each in a folder of its own. The benchmarks use them too.

with Site(tmp_path).serve() as server:          # or .serve(command="demo"), or .worker()
    link = server.printed(r"first account: (\\S+)")

Where Redis or PostgreSQL is missing, the test is skipped.
"""

import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from tests.needs import program

Result = TypeVar("Result")

SERIATIM = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]
PATIENCE_SECONDS = 120


def free_port() -> int:
    """From below the range that the system hands out, where any connection could take it before we listen."""
    while True:
        port = 10_000 + secrets.randbelow(22_000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition: Callable[[], Result | None], what: str) -> Result:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited in vain for {what}")
        time.sleep(0.02)
    return result


class Process:
    """A program in a process group of its own, which is gone at the end of the `with` block."""

    def __init__(self, command: Sequence[str | Path], **options: Any) -> None:
        self.command, self.options = command, options
        self.start()

    def start(self) -> None:
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.popen = subprocess.Popen(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=self.log,
            stderr=self.log,
            start_new_session=True,
            **self.options,
        )

    @property
    def output(self) -> str:
        return os.pread(self.log.fileno(), 2**24, 0).decode(errors="replace")

    def wait_until(self, condition: Callable[[], Result | None]) -> Result:
        def check() -> Result | None:
            if self.popen.poll() is not None:
                raise RuntimeError(
                    f"{self.command} ended with status {self.popen.returncode}:\n{self.output}"
                )
            return condition()

        return wait_for(check, str(self.command))

    def printed(self, pattern: str) -> str:
        """Wait for output that matches, and give its last group, or the whole match if it has none."""
        match = self.wait_until(lambda: re.search(pattern, self.output))
        return match[match.lastindex or 0]

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Signal the first process alone, and wait for it."""
        self.popen.send_signal(how)
        return self.popen.wait(PATIENCE_SECONDS)

    def kill(self) -> None:
        """SIGKILL the whole group."""
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.log.close()


class Site:
    """A data folder and its settings, on which Seriatim's commands can be run."""

    def __init__(self, home: Path, **settings: str) -> None:
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        # Without bytecode, which an installation has, every command would take twice as long to start.
        ours = ("SERIATIM_", "DATABASE_URL", "REDIS_URL", "DJANGO_", "PYTHONDONTWRITEBYTECODE")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env: Mapping[str, str] = {**inherited, "SERIATIM_HOME": str(home), **settings}

    def run(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        command = [*SERIATIM, *arguments]
        result = subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=600)
        if check and result.returncode:
            raise RuntimeError(f"{arguments} ended with status {result.returncode}:\n{result.stderr}")
        return result

    @contextmanager
    def serve(self, *arguments: str, command: str = "serve") -> Iterator[Process]:
        with Process([*SERIATIM, command, "--port", str(self.port), *arguments], env=self.env) as process:
            process.printed("Seriatim is running")
            yield process

    @contextmanager
    def worker(self) -> Iterator[Process]:
        with Process([*SERIATIM, "worker", "--processes", "1"], env=self.env) as process:
            process.printed("A worker is ready")
            yield process


class Service(Process):
    """Redis or PostgreSQL, which can be stopped and started again at the same address."""

    def __init__(self, command: Sequence[str | Path], url: str, ready: str, **options: Any) -> None:
        self.url, self.ready = url, ready
        super().__init__(command, **options)

    def start(self) -> None:
        super().start()
        self.printed(self.ready)


def redis() -> Service:
    port = free_port()
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    return Service(command, f"redis://127.0.0.1:{port}/0", "Ready to accept connections")


# Debian keeps the server's programs off the path.
INITDB = ["initdb", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True))]


@contextmanager
def postgresql(*, durable: bool = False) -> Iterator[Service]:
    programs = Path(program(*INITDB)).resolve().parent
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="seriatim-postgresql-") as folder:
        options: dict[str, Any] = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            options["user"] = "nobody"
            shutil.chown(folder, "nobody")
        create = ["--username=seriatim", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([programs / "initdb", *create, "data"], check=True, capture_output=True, **options)
        settings = [
            "listen_addresses=127.0.0.1",
            f"port={port}",
            "unix_socket_directories=",
            f"fsync={durable}",
            # Emptying the tables after a test would wait for ever on a thread that it left in a transaction.
            "idle_in_transaction_session_timeout=4min",
        ]
        command = [str(programs / "postgres"), "-D", "data", *(f"--{setting}" for setting in settings)]
        url = f"postgresql://seriatim@127.0.0.1:{port}/postgres"
        with Service(command, url, "ready to accept connections", **options) as server:
            try:
                yield server
            finally:
                server.stop(signal.SIGQUIT)  # Its children leave the group, so it must end them itself.
