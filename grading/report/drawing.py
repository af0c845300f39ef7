"""Hold pictures as plain shapes, laid out once and then written as SVG or PDF. y grows downwards."""

import unicodedata
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from anyascii import anyascii

from ordering.output.phrases import one_line, wrapped_to

# Every label has one size, which is over 7 points when the width is that of a column in a paper.
WIDTH = 360
FONT_SIZE = 12
LINE_HEIGHT = 14
MOST_LINES = 4
NARROW, WIDE = "fijlrt.,:;'|!()[] -", "mwMW%@—…ЖШЩЮФжшщюф"
LAST_CYRILLIC = "\u052f"

# The page's style sheet gives the neutral paints their dark counterparts. The scale, worst first, keeps its
# order of lightness on either side of the middle, and is safe for colour-blind readers.
PAINTS = {"ink": "#1e2528", "muted": "#586165", "grid": "#dedbd2", "accent": "#1f5f6b"}
SCALE_COLOURS = ("#9c4a1a", "#e3b27a", "#e4e2da", "#8fc3c9", "#1f5f6b")

Anchor = Literal["start", "middle", "end"]


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    paint: str


class Line(NamedTuple):
    x: float
    y: float
    to_x: float
    to_y: float
    paint: str
    weight: float = 1


class Dot(NamedTuple):
    x: float
    y: float
    radius: float
    paint: str
    opacity: float = 1


class Label(NamedTuple):
    """A `Label` is one line of text. Its `y` is the middle of the text's height."""

    x: float
    y: float
    text: str
    anchor: Anchor = "start"
    paint: str = "ink"

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * FONT_SIZE


Shape = Box | Line | Dot | Label


@dataclass(slots=True)
class Drawing:
    height: float
    shapes: list[Shape] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes

    def stamped(self, stamp: str) -> "Drawing":
        if not stamp:
            return self
        drawing = Drawing(self.height, list(self.shapes))
        drawing.write(stamp, "muted")
        return drawing

    def write(self, text: str, paint: str = "ink") -> None:
        """Add text across the whole width, under what is already drawn."""
        for line in lines_of(text, WIDTH - 4):
            self.add(Label(2, self.height + LINE_HEIGHT / 2, line, paint=paint))
            self.height += LINE_HEIGHT


def colour(paint: str) -> str:
    return PAINTS.get(paint, paint)


def scale_paints(share: float) -> tuple[str, str]:
    """Return the fill for a place on the scale, from 0 to 1, and a paint for text that stands on it."""
    place = min(max(share, 0), 1) * (len(SCALE_COLOURS) - 1)
    step = min(int(place), len(SCALE_COLOURS) - 2)
    start, end = (bytes.fromhex(code[1:]) for code in SCALE_COLOURS[step : step + 2])
    red, green, blue = (round(a + (b - a) * (place - step)) for a, b in zip(start, end, strict=True))
    is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 125
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if is_dark else "#000000"


def text_width(text: str) -> float:
    """Estimate a text's width generously, since an SVG is shown in the reader's own font."""
    return FONT_SIZE * sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter > LAST_CYRILLIC and letter not in WIDE:  # PDF may have to spell it out.
        return max(
            sum(map(_letter_width, anyascii(letter))), unicodedata.east_asian_width(letter) in "WF", 0.6
        )
    if letter in WIDE:
        return 1
    return 0.36 if letter in NARROW else 0.76 if letter.isupper() else 0.6


def lines_of(text: str, width: float) -> list[str]:
    """Wrap text to this width, after spaces or dashes if it can. A very long text loses its middle."""
    lines = wrapped_to(one_line(text), lambda line: text_width(line) <= width)
    if len(lines) > MOST_LINES:
        return [*lines[: MOST_LINES - 2], "…", lines[-1]]
    return lines
