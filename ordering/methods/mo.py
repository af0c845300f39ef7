"""Order sentences as the majority of the documents do (Barzilay, Elhadad and McKeown 2001)."""

from pydantic import Field

from ordering.methods.base import Method, Parameters, Result, Setup
from ordering.methods.criteria import majority
from ordering.search import greedy_order
from ordering.text.analysis import THEME_SIMILARITY, SummaryAnalysis


class MajorityParameters(Parameters):
    theme_similarity: float = Field(
        default=THEME_SIMILARITY,
        gt=0,
        le=1,
        title="Theme similarity",
        description="The cosine from which a source sentence belongs to a sentence's theme.",
    )


def order(summary: SummaryAnalysis, setup: Setup[MajorityParameters]) -> Result:
    return Result(greedy_order(majority(summary, setup.parameters.theme_similarity)))


METHOD = Method(
    title="Majority",
    description="Themes go in the order that most documents give them (Barzilay 2001).",
    order=order,
    parameters=MajorityParameters,
)
