"""What the explorer knows about each algorithm: one entry each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

from .. import core
from ..core import Phase, Run
from . import narration
from .narration import Sentence


@dataclass(frozen=True)
class Algorithm:
    """A line of `code` is lit by the phases that it maps to; a phase inside a trial has `trial-` before its name."""

    title: str
    about: str
    function: Callable[..., Run]
    round: str  # what a round of it is called
    code: dict[str, str]
    sentences: dict[Phase, Sentence] = field(default_factory=dict)  # where the usual ones do not fit
    swaps: bool = False

    @property
    def options(self) -> dict[str, Any]:
        """Its own options, with their defaults."""
        parameters = list(signature(self.function).parameters.values())[2:]
        return {p.name: p.default for p in parameters if p.name not in ("weights", "seed", "truth")}


_START = {"place k centroids, assign the points": "seed init"}
_REPAIR = {
    "  hand its old points to their nearest": "trial-reallocate",
    "  let it attract the points near it": "trial-attract",
    "  k-means: move centroids to the means": "trial-update",
    "  k-means: assign points to the nearest": "trial-assign",
    "  keep the result if the MSE fell": "trial-accept trial-reject",
}

ALGORITHMS = {
    "random_swap": Algorithm(
        "Random Swap",
        "Tries moving one centroid far away, and keeps what helps.",
        core.random_swap,
        "trial",
        {**_START, "repeat for each trial": "", "  move any centroid to a random point": "trial-swap", **_REPAIR},
        swaps=True,
    ),
    "kmeans": Algorithm(
        "k-means",
        "Only ever moves a centroid to the mean of its own points.",
        core.kmeans,
        "iteration",
        {
            **_START,
            "repeat": "",
            "  move each centroid to its points' mean": "update",
            "  assign each point to its nearest": "assign",
            "until no point changes cluster": "done",
        },
        {Phase.DONE: narration.kmeans_done},
    ),
    "guided_swap": Algorithm(
        "Guided swap",
        "Chooses each swap instead of drawing it: the fast solver.",
        core.guided_swap,
        "round",
        {
            **_START,
            "run k-means, before the swaps and after": "update assign",
            "repeat until too many fail in a row": "",
            "  move a cheap centroid to a high error": "trial-swap",
            **_REPAIR,
        },
        swaps=True,
    ),
}
