"""Order sentences at random, which is the floor that any method must beat."""

from ordering.methods.base import Method, Parameters, Result, Setup
from ordering.text.analysis import SummaryAnalysis


def order(summary: SummaryAnalysis, setup: Setup[Parameters]) -> Result:
    return Result(setup.random.permutation(len(summary)).tolist())


METHOD = Method(
    title="Random",
    description="A seeded shuffle, different for each summary.",
    order=order,
    parameters=Parameters,
    needs_sources=False,
)
