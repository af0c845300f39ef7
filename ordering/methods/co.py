"""Order sentences chronologically (Yue 2017, table 4)."""

from ordering.methods.base import Method, Parameters, Result, Setup
from ordering.methods.criteria import chronological_order
from ordering.text.analysis import SummaryAnalysis


def order(summary: SummaryAnalysis, setup: Setup[Parameters]) -> Result:
    return Result(chronological_order(summary, setup.random))


METHOD = Method(
    title="Chronological",
    description="By the time when each sentence's document was published, then by position in the document.",
    order=order,
    parameters=Parameters,
)
