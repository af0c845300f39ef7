"""Turn any text into LaTeX that compiles in a paper which has loaded nothing for it."""

import re
import unicodedata

from anyascii import anyascii

from ordering.output.phrases import one_line

GREEK_NAMES = {
    letter: unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA").lower()
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # After \\, these would be read as its options.
    | {letter: rf"$\{name.title() if letter.isupper() else name}$" for letter, name in GREEK_NAMES.items()}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True))
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "−": "$-$",
        "–": r"\textendash{}",
        "“": "``",
        "”": "''",
        "†": r"$\dagger$",
        "‡": r"$\ddagger$",
        "◦": r"$\circ$",
        "×": r"$\times$",
        "ο": "$o$",
        "ς": r"$\varsigma$",
    }
    | {
        letter: rf"$\acute{{{plain}}}$"
        for letter, plain in zip(
            "άέήίόύώ", [r"\alpha", r"\epsilon", r"\eta", r"\iota", r"o", r"\upsilon", r"\omega"], strict=True
        )
    }
)
# LaTeX's first font encoding stops at these, so they need the later one.
BEYOND_OT1 = set("ąęįųǫĄĘĮŲǪðÐþÞđĐŋŊ«»‹›„‚˛")


def escaped(text: str) -> str:
    return re.sub(r"-(?=-)", "-{}", one_line(unicodedata.normalize("NFC", text)).translate(ESCAPES))


def stand_ins(latex: str) -> str:
    """Return lines to put before this LaTeX, which romanise any letters that pdfLaTeX would stop at."""
    letters = sorted(letter for letter in set(latex) if not letter.isascii())
    lines = [
        rf"\ifcsname u8:\detokenize{{{letter}}}\endcsname\else"
        rf"\expandafter\def\csname u8:\detokenize{{{letter}}}\endcsname{{{escaped(anyascii(letter))}}}\fi"
        for letter in letters
    ]
    if BEYOND_OT1.intersection(letters):
        lines.append(
            r"\ifcsname\encodingdefault\string\k\endcsname\else\def\encodingdefault{T1}\normalfont\fi"
        )
    return "".join(f"{line}%\n" for line in lines)
