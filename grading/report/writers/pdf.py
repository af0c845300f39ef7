"""Write drawings as PDF, one column wide, with real text in an embedded font, as publishers ask."""

import functools
import io
import unicodedata
from importlib.resources import files

import pydyf
import uharfbuzz
from anyascii import anyascii

from grading.report.drawing import FONT_SIZE, WIDTH, Box, Dot, Label, Line, Shape, colour
from grading.report.structure import Figure

# A column of an ACL paper is 7.7 cm wide.
POINTS = 218.3
# A subset of a font is named with six capitals of its maker's choice.
FONT_NAME = "/SERIAT+Roboto-Regular"
EM = 1000
# How far a Bézier curve's handles reach to draw a quarter of a circle of radius 1.
HANDLE = 0.5523


@functools.cache
def _font() -> uharfbuzz.Font:
    """Load Roboto, a TrueType font that has Latin with its accents, Greek and Cyrillic."""
    font = uharfbuzz.Font(uharfbuzz.Face((files("font_roboto") / "files/Roboto-Regular.ttf").read_bytes()))
    font.scale = (EM, EM)
    return font


def figure_pdf(figure: Figure, stamp: str) -> bytes:
    drawing, document, scale = figure.drawing.stamped(stamp), pydyf.PDF(), POINTS / WIDTH
    content = pydyf.Stream(compress=True)
    content.set_matrix(scale, 0, 0, -scale, 0, drawing.height * scale)
    for shape in drawing.shapes:
        _draw(content, shape)
    letters = {
        letter for each in drawing.shapes if isinstance(each, Label) for letter in _printable(each.text)
    }
    opacities = {shape.opacity for shape in drawing.shapes if isinstance(shape, Dot)}
    resources = {
        "Font": pydyf.Dictionary({"F": _embedded(document, sorted(letters))}),
        "ExtGState": pydyf.Dictionary(
            {_state(each): pydyf.Dictionary({"ca": each}) for each in sorted(opacities)}
        ),
    }
    page = {
        "Type": "/Page",
        "Parent": document.pages.reference,
        "MediaBox": pydyf.Array([0, 0, POINTS, drawing.height * scale]),
        "Contents": _added(document, content),
        "Resources": pydyf.Dictionary(resources),
    }
    document.add_page(pydyf.Dictionary(page))
    file = io.BytesIO()
    document.write(file, version=b"1.4")
    return file.getvalue()


def _draw(content: pydyf.Stream, shape: Shape) -> None:
    content.push_state()
    shades = (part / 255 for part in bytes.fromhex(colour(shape.paint)[1:]))
    content.set_color_rgb(*shades, stroke=isinstance(shape, Line))
    match shape:
        case Box(x, y, width, height):
            content.rectangle(x, y, width, height)
            content.fill()
        case Line(x, y, to_x, to_y, _, weight):
            content.set_line_width(weight)
            content.move_to(x, y)
            content.line_to(to_x, to_y)
            content.stroke()
        case Dot(x, y, radius, _, opacity):
            content.set_state(_state(opacity))
            content.set_matrix(radius, 0, 0, radius, x, y)
            content.move_to(1, 0)
            for across, down in ((1, 0), (0, 1), (-1, 0), (0, -1)):
                first = across - HANDLE * down, down + HANDLE * across
                content.curve_to(*first, HANDLE * across - down, HANDLE * down + across, -down, across)
            content.fill()
        case Label(x, _, text, anchor):
            glyphs = [_font().get_nominal_glyph(ord(letter)) for letter in _printable(text)]
            width = sum(map(_font().get_glyph_h_advance, glyphs)) * FONT_SIZE / EM
            content.begin_text()
            content.set_font_size("F", FONT_SIZE)
            content.set_text_matrix(
                1, 0, 0, -1, x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor], shape.baseline
            )
            content.show_text(f"<{''.join(f'{glyph:04x}' for glyph in glyphs)}>")
            content.end_text()
    content.pop_state()


def _state(opacity: float) -> str:
    return f"A{opacity * 100:.0f}"


def _printable(text: str) -> str:
    """Transliterate each letter that the font lacks."""
    letters = unicodedata.normalize("NFC", text)
    return "".join(each if _font().get_nominal_glyph(ord(each)) else anyascii(each) for each in letters)


def _added(document: pydyf.PDF, part: pydyf.Object) -> bytes:
    document.add_object(part)
    return bytes(part.reference)


def _embedded(document: pydyf.PDF, letters: list[str]) -> bytes:
    """Embed the font with only these letters. Glyphs keep their numbers, by which the page names them."""
    font, wanted = _font(), uharfbuzz.SubsetInput()
    glyphs = {font.get_nominal_glyph(ord(letter)): letter for letter in letters}
    wanted.unicode_set.update(map(ord, letters))
    wanted.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    program = uharfbuzz.subset(font.face, wanted).blob.data
    extents = font.get_font_extents("ltr")
    descriptor = {
        "Type": "/FontDescriptor",
        "FontName": FONT_NAME,
        "Flags": 4,
        "FontBBox": pydyf.Array([-EM, extents.descender, 2 * EM, extents.ascender]),
        "ItalicAngle": 0,
        "Ascent": extents.ascender,
        "Descent": extents.descender,
        "CapHeight": extents.ascender,
        "StemV": 80,
        "FontFile2": _added(document, pydyf.Stream([program], {"Length1": len(program)}, compress=True)),
    }
    system = {"Registry": pydyf.String("Adobe"), "Ordering": pydyf.String("Identity"), "Supplement": 0}
    outlines = {
        "Type": "/Font",
        "Subtype": "/CIDFontType2",
        "BaseFont": FONT_NAME,
        "CIDSystemInfo": pydyf.Dictionary(system),
        "CIDToGIDMap": "/Identity",
        "W": pydyf.Array([f"{glyph} [{font.get_glyph_h_advance(glyph)}]" for glyph in sorted(glyphs)]),
        "FontDescriptor": _added(document, pydyf.Dictionary(descriptor)),
    }
    composite = {
        "Type": "/Font",
        "Subtype": "/Type0",
        "BaseFont": FONT_NAME,
        "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([_added(document, pydyf.Dictionary(outlines))]),
        "ToUnicode": _added(document, _letters_of(glyphs)),
    }
    return _added(document, pydyf.Dictionary(composite))


def _letters_of(glyphs: dict[int, str]) -> pydyf.Stream:
    """Map glyphs back to their letters, so that the text can be searched and copied."""
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <ffff> endcodespacerange",
        *(
            f"1 beginbfchar <{glyph:04x}> <{letter.encode('utf-16-be').hex()}> endbfchar"
            for glyph, letter in glyphs.items()
        ),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    return pydyf.Stream(lines, compress=True)
