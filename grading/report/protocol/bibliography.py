"""BibTeX for the methods that a report really used."""

import re
from importlib.resources import files

from grading.questions import Graded
from grading.questions.ready import has_yues_levels
from grading.report.methods import Analysis
from grading.stats.comparisons import Panel

# The papers behind built-in methods, by their ids.
METHOD_SOURCES = {
    "chnno": "yue2017",
    "mo": "barzilay2002",
    "co": "barzilay2002",
    "pro": "okazaki2004",
    "agl": "bollegala2010",
}


def bibliography(analysis: Analysis) -> str:
    data, primary, tested = analysis.data, analysis.primary, analysis.ranking.tested
    has_alpha, has_levels = analysis.alpha.value is not None, bool(primary.units().scale.categories)
    annotated = any(len(data.references_of(summary)) > 1 for summary in data.summaries)
    used = {
        "shimorina2022": bool(analysis.judges),
        "krippendorff2004": has_alpha or any(each.agreement for each in analysis.own_figures.values()),
        "gwet2008": has_alpha and has_levels,
        "holm1979": len(tested) > 1,
        "cameron2011": bool(tested) and len(analysis.judges) > 1,
        "satterthwaite1946": bool(tested) and primary.panel == Panel.SAMPLED,
        "bradley1952": bool(primary.strengths),
        "yue2017": bool(analysis.judges) and any(has_yues_levels(each.scale) for each in analysis.measures),
        "lapata2006": bool(analysis.scored) or annotated,
        "bollegala2010": bool(analysis.scored) or annotated,
        "kemeny1959": annotated,
    }
    keys = {key for key, is_used in used.items() if is_used}
    keys |= {METHOD_SOURCES.get(system.method, "") for system in data.built_in.values()}
    keys |= {each.citation for each in data.questions.values() if isinstance(each, Graded)}
    entries = (files(__package__) / "references.bib").read_text(encoding="utf-8").strip().split("\n\n")
    return "".join(f"{entry}\n\n" for entry in entries if re.split("[{,]", entry)[1] in keys)
