"""Order sentences by a continuous Hopfield neural network (Yue et al. 2017)."""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from ordering.methods.base import Method, Result, Setup, Training
from ordering.methods.criteria import chronological_order
from ordering.methods.distances import EQUAL_WEIGHTS, fit_distances, gather_evidence, path_cost
from ordering.methods.hopfield import NetworkParameters, PathCost, Settled, settle
from ordering.text.analysis import SummaryAnalysis
from ordering.text.clusters import clusters

SAME_THEME = 0.5


class ChnnoParameters(NetworkParameters):
    distances: Literal["fitted", "equal"] = Field(
        default="fitted",
        title="Distances",
        description="Whether majority order, time and topic have fitted weights, or all count the same.",
    )
    overall_weight: float = Field(
        default=4.0,
        ge=0,
        le=100,
        title="Weight of the overall order",
        description="Higher keeps each theme near its expected place. Lower keeps related themes together.",
    )
    theme_similarity: float = Field(
        default=SAME_THEME,
        gt=0,
        le=1,
        title="Theme similarity",
        description="The mean cosine from which sentences form one theme, and so stay together.",
    )


def themes_and_cost(
    summary: SummaryAnalysis, setup: Setup[ChnnoParameters]
) -> tuple[list[list[int]], PathCost]:
    """Return the network's input: themes, with their sentences in chronological order, and distances."""
    parameters = setup.parameters
    turn = np.argsort(chronological_order(summary, setup.random)).tolist()
    groups = clusters(summary.similarity, parameters.theme_similarity, "average")
    themes = [sorted(group, key=turn.__getitem__) for group in groups]
    model = setup.model if parameters.distances == "fitted" else EQUAL_WEIGHTS
    return themes, path_cost(gather_evidence(summary).by_theme(themes), model, parameters.overall_weight)


def order(summary: SummaryAnalysis, setup: Setup[ChnnoParameters]) -> Result:
    themes, cost = themes_and_cost(summary, setup)
    settled = settle(cost, setup.parameters, setup.random)
    sentences = [sentence for theme in settled.path for sentence in themes[theme]]
    return Result(sentences, _details(settled), {"themes": themes})


def _details(settled: Settled) -> dict[str, Any]:
    """Describe the network's run. `neurons` lists [theme, position, output] for those that are not off."""
    active = np.argwhere(settled.neurons >= 0.01).tolist()
    return {
        "iterations": settled.iterations,
        "restarts": settled.restarts,
        "path": settled.path,
        "path_length": round(settled.length, 4),
        "valid_share": round(settled.valid_share, 4),
        "energy": [[step, round(value, 4)] for step, value in settled.energy],
        "neurons": [
            [theme, place, round(float(settled.neurons[theme, place]), 2)] for theme, place in active
        ],
    }


METHOD = Method(
    title="Hopfield network (CHNNO)",
    description="A network finds a short path through the themes, by majority, time and topic (Yue 2017).",
    order=order,
    parameters=ChnnoParameters,
    training=Training(
        examples=lambda summary, reference, _: gather_evidence(summary).in_order(reference),
        fit=lambda references, _: fit_distances(references),
    ),
)
