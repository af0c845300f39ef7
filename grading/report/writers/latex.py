"""The report as a LaTeX document that holds all its tables."""

from grading.report.structure import Report
from ordering.output.latex import table_latex
from ordering.output.latex_text import escaped, stand_ins

PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,iftex}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\sloppy
"""


def report_latex(report: Report) -> str:
    blocks = [rf"\section*{{{escaped(report.title)}}}"]
    blocks += [
        rf"\noindent\emph{{{escaped(warning)}}}" for warning in (report.reading, *report.warnings) if warning
    ]
    blocks += [rf"\paragraph{{{escaped(claim)}}} {escaped(detail)}" for claim, detail in report.findings]
    blocks.append(rf"\paragraph{{Methods.}} {escaped(report.methods)}")
    for section in report.sections:
        blocks += [rf"\clearpage\section*{{{section.title}}}", *map(escaped, section.notes)]
        # LaTeX can hold back only so many floats.
        for table in section.tables:
            blocks += [table_latex(table, report.stamp), *[r"\clearpage"] * table.is_detail]
    body = "\n\n".join(blocks)
    return f"{PREAMBLE}\\begin{{document}}\n{stand_ins(body)}{body}\n\\end{{document}}\n"
