import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """Open a file that takes this name only once it is complete, so that a full disk spoils no older file."""
    draft = path.resolve().with_name(f".seriatim-{secrets.token_hex(8)}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path.resolve())
    finally:
        draft.unlink(missing_ok=True)
