"""These functions put counts and lists into words for messages, and fit text to lines."""

import re
from collections.abc import Callable, Sequence


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def listed(items: Sequence[str], most: int = 8) -> str:
    rest = [f"{len(items) - most:,} more"] if len(items) > most else []
    shown = [*items[:most], *rest]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else "".join(shown)


def one_line(text: str) -> str:
    """Replace line breaks and control characters, which XML, LaTeX and terminals act on, with spaces."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text)


def wrapped_to(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Break the text into lines that fit: after a space, dash or slash, and inside a word only if need be."""
    if fits(text):
        return [text.strip()]
    lines = [""]
    for word in re.findall(r"[^\s/_-]*[\s/_-]*", text):
        for piece in [word] if fits(word.rstrip()) else word:
            if lines[-1] and not fits((lines[-1] + piece).rstrip()):
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
