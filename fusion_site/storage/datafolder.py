"""Manage the folder that holds the secret, the embedded database and the embedded broker."""

import datetime as dt
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from platformdirs import user_data_path

from ordering.corpus import InputError

SECRET_FILE = "secret"
DATABASE_FILE = "seriatim.sqlite3"
BACKUPS = "backups"


def locate() -> Path:
    return Path(os.environ.get("SERIATIM_HOME") or user_data_path("seriatim")).expanduser().absolute()


def read_secret(home: Path) -> str:
    try:
        return (home / SECRET_FILE).read_text(encoding="utf-8").strip()
    except OSError:
        return ""


def create() -> None:
    """Make the folder, its secret and the file of its database, where this is the first run."""
    from filelock import FileLock

    home = settings.HOME
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(home / "secret.lock"):
            if not (secret := os.environ.get("SERIATIM_SECRET_KEY") or read_secret(home)):
                secret = secrets.token_urlsafe(48)
                (home / SECRET_FILE).touch(mode=0o600)
                (home / SECRET_FILE).write_text(secret, encoding="utf-8")
            if settings.IS_EMBEDDED:
                # SQLite would let everyone read it. Its log gets the same permissions as this file.
                (home / DATABASE_FILE).touch(mode=0o600)
    except OSError as error:
        message = f"The data folder {home} cannot be used: {error.strerror}. Set SERIATIM_HOME to another."
        raise InputError(message) from error
    settings.SECRET_KEY = secret
    make_private()


def make_private() -> None:
    """Close our own files to other users. The folder itself may hold more than ours, and is left alone."""
    for pattern in (f"{DATABASE_FILE}*", SECRET_FILE, BACKUPS):
        for path in settings.HOME.glob(pattern):
            with suppress(OSError):  # A log that has just been removed, or a disk that has no permissions.
                path.chmod(path.stat().st_mode & 0o700)


def backup_path(occasion: str) -> Path:
    folder: Path = settings.HOME / BACKUPS
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{occasion}-{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S-%f}.sqlite3"


@contextmanager
def exclusive_use() -> Iterator[None]:
    """Keep every other server out. The system drops the lock if this process dies."""
    from filelock import FileLock, Timeout

    try:
        held = FileLock(settings.HOME / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Seriatim is already running on the data folder {settings.HOME}. "
            "Stop it first, or set SERIATIM_HOME to another folder."
        ) from None
    with held:
        yield
