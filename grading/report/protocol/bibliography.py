"""BibTeX for the methods that a report really used."""

from grading.questions.ready import has_yues_levels
from grading.report.analysis import Analysis
from grading.report.prose import Paragraph, cited_in, works


def bibliography(analysis: Analysis, methods: list[Paragraph]) -> str:
    """Give the works that Methods cites, and those behind the datasheet and the further tables."""
    data, primary = analysis.data, analysis.primary
    annotated = any(len(data.references_of(summary)) > 1 for summary in data.annotated)
    further = {
        "shimorina2022": bool(analysis.judges),
        "gwet2008": analysis.alpha.value is not None and bool(primary.units().scale.categories),
        "cameron2011": bool(analysis.ranking.tested) and len(analysis.judges) > 1,
        "yue2017": bool(analysis.judges) and any(has_yues_levels(each.scale) for each in analysis.measures),
        **dict.fromkeys(("lapata2006", "bollegala2010", "kemeny1959"), annotated),
    }
    keys = {*cited_in(methods), *(key for key, is_used in further.items() if is_used)}
    return "\n".join(f"{works()[key].bibtex}\n" for key in sorted(keys))
