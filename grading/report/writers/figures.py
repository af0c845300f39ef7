"""Drawings as SVG, for pages and files, and as PDF."""

import io
import warnings
from html import escape

from grading.report.drawing import PAINTS, WIDTH, Box, Dot, Drawing, Label, Line, Shape, colour
from grading.report.structure import Figure

# One column of a two-column paper is about this wide.
PDF_INCHES = 3.5


def figure_svg(figure: Figure, stamp: str = "") -> str:
    """Colours are attributes, which a strict CSP allows. Classes let a page restyle them."""
    drawing = figure.drawing.stamped(stamp)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {drawing.height:g}" width="{WIDTH}" '
        f'height="{drawing.height:g}" role="img" font-family="Helvetica, Arial, sans-serif">'
        f"<title>{escape(figure.title)}</title>\n" + "\n".join(map(_element, drawing.shapes)) + "\n</svg>\n"
    )


def _element(shape: Shape) -> str:
    paint = f'{"stroke" if isinstance(shape, Line) else "fill"}="{colour(shape.paint)}"'
    if shape.paint in PAINTS:
        paint += f' class="paint-{shape.paint}"'
    match shape:
        case Box(x, y, width, height):
            return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" {paint}/>'
        case Line(x, y, to_x, to_y, _, weight):
            ends = f'x1="{x:.1f}" y1="{y:.1f}" x2="{to_x:.1f}" y2="{to_y:.1f}"'
            return f'<line {ends} stroke-width="{weight}" {paint}/>'
        case Dot(x, y, radius, _, opacity):
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" opacity="{opacity}" {paint}/>'
        case Label(x, y, text, anchor, _, size):
            place = f'x="{x:.1f}" y="{_baseline(shape):.1f}" text-anchor="{anchor}"'
            return f'<text {place} font-size="{size}" {paint}>{escape(text)}</text>'


def _baseline(label: Label) -> float:
    return label.y + 0.35 * label.size


def figure_pdf(figure: Figure, stamp: str) -> bytes:
    import matplotlib as mpl

    file = io.BytesIO()
    # Publishers refuse Type 3 fonts. A letter that the font lacks is drawn as a box, which is warning enough.
    with mpl.rc_context({"pdf.fonttype": 42}), warnings.catch_warnings(action="ignore", category=UserWarning):
        _draw(figure.drawing.stamped(stamp), file)
    return file.getvalue()


def _draw(drawing: Drawing, file: io.BytesIO) -> None:
    from matplotlib import figure, lines, patches, transforms

    inches = PDF_INCHES / WIDTH
    points = 72 * inches
    page = figure.Figure(figsize=(PDF_INCHES, drawing.height * inches))
    to_page = transforms.Affine2D().scale(1 / WIDTH, -1 / drawing.height).translate(0, 1) + page.transFigure
    for shape in drawing.shapes:
        match shape:
            case Box(x, y, width, height):
                artist = page.add_artist(patches.Rectangle((x, y), width, height, linewidth=0))
            case Line(x, y, to_x, to_y, _, weight):
                artist = page.add_artist(lines.Line2D([x, to_x], [y, to_y], linewidth=weight * points))
            case Dot(x, y, radius, _, opacity):
                artist = page.add_artist(patches.Circle((x, y), radius, linewidth=0, alpha=opacity))
            case Label(x, y, text, anchor, _, size):
                align = {"start": "left", "middle": "center", "end": "right"}[anchor]
                artist = page.text(
                    x, _baseline(shape), text, ha=align, size=size * points * 0.92, parse_math=False
                )
        artist.set(color=colour(shape.paint), transform=to_page, zorder=1)
    page.savefig(file, format="pdf", metadata={"CreationDate": None})
