"""Write the report as a LaTeX document with all its tables, and its main parts as a two-column paper."""

from grading.report.prose import as_latex, cited_in, works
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
PAPER = r"""% Run pdflatex paper, bibtex paper, and pdflatex paper twice more.
\documentclass[twocolumn,a4paper]{article}
\usepackage[margin=2.5cm,columnsep=0.6cm]{geometry}
\usepackage{booktabs,graphicx}
\sloppy
\begin{document}
\section{Methods}
\input{methods}
FLOATS
\bibliographystyle{plain}
\bibliography{references}
\end{document}
"""


def report_latex(report: Report) -> str:
    blocks = [rf"\section*{{{escaped(report.title)}}}"]
    blocks += [
        rf"\noindent\emph{{{escaped(warning)}}}" for warning in (report.reading, *report.warnings) if warning
    ]
    blocks += [rf"\paragraph{{{escaped(claim)}}} {escaped(detail)}" for claim, detail in report.findings]
    blocks.append(rf"\paragraph{{Methods.}} {as_latex(report.methods_paragraphs)}")
    blocks.append(_references(report))
    for section in report.sections:
        blocks += [rf"\clearpage\section*{{{section.title}}}", *map(escaped, section.notes)]
        # LaTeX can hold back only so many floats.
        for table in section.tables:
            blocks += [table_latex(table, report.stamp), *[r"\clearpage"] * table.is_detail]
    body = "\n\n".join(blocks)
    return f"{PREAMBLE}\\begin{{document}}\n{stand_ins(body)}{body}\n\\end{{document}}\n"


def _references(report: Report) -> str:
    """List what Methods cites, so that the document needs no other file."""
    items = [rf"\bibitem{{{key}}} {works()[key].in_full}" for key in cited_in(report.methods_paragraphs)]
    return "\n".join([r"\begin{thebibliography}{99}", *items, r"\end{thebibliography}"])


def paper_latex(report: Report) -> str:
    """Write `paper.tex`, which sets the other files of the folder `paper` as a paper would."""
    floats = [r"\input{table}"] if report.headline_table else []
    if figure := report.headline_figure:
        caption = escaped(f"{figure.title}. {figure.explanation}")
        floats += [
            r"\begin{figure}[htbp]",
            r"\includegraphics[width=\columnwidth]{figure.pdf}",
            rf"{stand_ins(caption)}\caption{{{caption}}}",
            r"\end{figure}",
        ]
    stamp = f"% {report.stamp}\n" * bool(report.stamp)
    return stamp + PAPER.replace("FLOATS", "\n".join(floats))
