"""Write drawings as SVG, for pages and files."""

from html import escape

from grading.report.drawing import FONT_SIZE, PAINTS, WIDTH, Box, Dot, Label, Line, Shape, colour
from grading.report.structure import Figure


def figure_svg(figure: Figure, stamp: str = "") -> str:
    """Write a figure as SVG. Colours are attributes, as a strict CSP allows, with classes to restyle."""
    drawing = figure.drawing.stamped(stamp)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {drawing.height:g}" width="{WIDTH}" '
        f'height="{drawing.height:g}" role="img" font-size="{FONT_SIZE}" '
        'font-family="Helvetica, Arial, sans-serif">'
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
        case Label(x, y, text, anchor):
            place = f'x="{x:.1f}" y="{shape.baseline:.1f}" text-anchor="{anchor}"'
            return f"<text {place} {paint}>{escape(text)}</text>"
