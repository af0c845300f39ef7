"""The embedded broker is a folder with a file for each message.

kombu's own file transport lets a reader see a message that is half written, and needs pywin32 on Windows.
The underscored methods are those that kombu asks a virtual transport to supply.
"""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: Any) -> None:
        _folder(queue).mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = _folder(queue) / secrets.token_hex(8)
        try:
            draft.write_text(json.dumps(message), encoding="utf-8")
            draft.rename(draft.with_suffix(".json"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in _messages(queue):
            # Another worker was quicker, or a power cut left the file empty. The sweeper makes up for losses.
            with suppress(OSError, ValueError):
                content = path.read_bytes()
                path.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(_messages(queue))

    def _purge(self, queue: str) -> int:
        messages = _messages(queue)
        for path in messages:
            path.unlink(missing_ok=True)
        return len(messages)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.1


def _folder(queue: str) -> Path:
    return Path(settings.HOME, "broker", queue)


def _messages(queue: str) -> list[Path]:
    return list(_folder(queue).glob("*.json"))
