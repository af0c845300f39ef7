"""Read the text of a Word document."""

import io
import re
import zipfile
from xml.parsers.expat import ExpatError

from ordering.corpus import InputError
from ordering.formats.inputs import limits
from ordering.formats.inputs.files import File
from ordering.formats.inputs.walking import DAMAGE

WORD_SUFFIX = ".docx"
HIDDEN_TEXT = re.compile(rb"(<w:vanish ?/>(?:<[^<>]*/>)*</w:rPr>)(?:<w:t[ >][^<]*</w:t>|<w:\w+/>)+")
RAISED_TEXT = re.compile(
    rb'(<w:vertAlign w:val="superscript" ?/>(?:<[^<>]*/>)*</w:rPr>(?:<w:\w+/>)*<w:t\b[^<>]*>)([^<&]*)'
)
LINE_BREAK = re.compile(rb"<w:[bc]r\b[^<>]*/>")
# Raised letters, as in “1st”, read well on the line. Raised digits would make another number there.
SUPERSCRIPTS = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
HYPHENS = str.maketrans({"\N{NON-BREAKING HYPHEN}": "-", "\N{SOFT HYPHEN}": ""})


def text_of(file: File) -> str:
    """Return a plain text, or the body of a Word document as it reads with its tracked changes accepted."""
    if file.suffix != WORD_SUFFIX:
        return file.text()
    import mammoth  # few inputs need it

    try:
        return str(mammoth.extract_raw_text(_as_shown(file)).value).translate(HYPHENS)
    except InputError:
        raise
    except (LookupError, ExpatError, *DAMAGE) as error:
        raise InputError(f"{file.name}: this is damaged or locked. Save it as plain text.") from error


def _as_shown(file: File) -> io.BytesIO:
    """Copy the document for mammoth, which would keep hidden text, lower raised text and join lines."""
    content = io.BytesIO()
    with zipfile.ZipFile(file.location) as package, zipfile.ZipFile(content, "w") as copy:
        parts = [part for part in package.infolist() if part.filename.endswith((".xml", ".rels"))]
        size = sum(part.file_size for part in parts)
        limits.check(file.name, size, limits.UNPACKED_WORD_BYTES, "unpacked bytes of text")
        for part in parts:
            shown = HIDDEN_TEXT.sub(rb"\1", package.read(part))
            shown = RAISED_TEXT.sub(
                lambda run: run[1] + run[2].decode().translate(SUPERSCRIPTS).encode(), shown
            )
            copy.writestr(part.filename, LINE_BREAK.sub(b"<w:t>\n</w:t>", shown))
    return content
