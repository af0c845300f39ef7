"""Bytes to text, and text that any database can store."""

import re
from typing import IO

from charset_normalizer import from_bytes

from ordering.corpus import InputError
from ordering.formats import limits

SAMPLE_BYTES = 4 * limits.MEGABYTE
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251", "cp1253", "cp1256"]
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def encoding_of(name: str, stream: IO[bytes]) -> str:
    sample = stream.read(SAMPLE_BYTES)
    match = from_bytes(sample, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{name}: this is not text in a known encoding. Save it as UTF-8.")
    return match.encoding


def storable(text: str) -> str:
    """The text without NULs, and with a replacement mark for each half of a broken character."""
    return UNSTORABLE.sub(lambda match: "" if match[0] == "\0" else "\ufffd", text)
