"""Find the encoding of a file's bytes, and make text that any database can store."""

import re
from math import inf
from typing import IO

from charset_normalizer import CharsetMatch, from_bytes

from ordering.corpus import InputError
from ordering.formats.inputs import limits

SAMPLE_BYTES = limits.MEGABYTE
MOST_CHAOS = 0.2  # the library's own bound for what is text
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"]
# Code pages of one script cannot be told apart by their bytes, so the language picks among them.
USUAL_CODE_PAGES = ["cp1252", "cp1251", "cp1253", "cp1256"]
CODE_PAGES = {
    **dict.fromkeys(("cs", "hr", "hu", "pl", "ro", "sk"), "cp1250"),
    **dict.fromkeys(("bg", "ru", "uk"), "cp1251"),
    **dict.fromkeys(("ar", "fa", "ur"), "cp1256"),
    "el": "cp1253",
    "tr": "cp1254",
    "he": "cp1255",
    "et": "cp1257",
    "vi": "cp1258",
    "ja": "cp932",
    "ko": "cp949",
    "th": "cp874",
    "zh": "gb18030",
}
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def encoding_of(name: str, stream: IO[bytes], language: str) -> str:
    sample = _sample(stream)
    candidates = UNICODE + ([CODE_PAGES[language]] if language in CODE_PAGES else USUAL_CODE_PAGES)
    matches = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False, threshold=inf)

    def rank(match: CharsetMatch) -> tuple[bool, float, int]:
        """Rank an encoding, so that the best sorts first.

        Valid UTF-8 wins however odd it looks (“τ≥α”). Of equals, the earlier candidate wins, which gives
        “Chávez” and not “Chбvez”.
        """
        is_utf_8 = match.encoding == "utf_8" and not (0 in sample and sample.isascii())
        return not (is_utf_8 or match.bom), match.chaos, candidates.index(match.encoding)

    best = min(matches, key=rank, default=None)
    if best is None or rank(best) > (True, MOST_CHAOS):
        raise InputError(f"{name}: this is not text in a known encoding. Save it as UTF-8.")
    return best.encoding


def _sample(stream: IO[bytes]) -> bytes:
    """Return the first block that is not all ASCII, so that a large file is never held in memory."""
    first = block = stream.read(SAMPLE_BYTES)
    while block and block.isascii():
        block = stream.read(SAMPLE_BYTES)
    block = block or first
    if len(block) < SAMPLE_BYTES:
        return block
    # End between two characters.
    return block[: next((end for end in range(len(block), 0, -2) if block[end - 1] < 0x80), None)]


def storable(text: str) -> str:
    """Return the text without NULs, and with a replacement mark for each half of a broken character."""
    if text.isascii() and "\0" not in text:
        return text
    return UNSTORABLE.sub(lambda match: "" if match[0] == "\0" else "\ufffd", text)
