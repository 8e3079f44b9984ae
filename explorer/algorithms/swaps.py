"""Random Swap and guided swap."""

import param

from ... import core
from ...core.algorithms.random_swap import resumed
from ...core.custom.swap_rules import Choose
from ..runs.setup import Setup
from .entry import START, Algorithm


def resume(run: Setup, step: core.Step, choose: Choose | None = None) -> core.Run:
    """Go on with Random Swap from the last step of a round. A rule may `choose` the swaps that are not by hand."""
    truth = run.source.data.centroids
    return resumed(step, run.seed, truth, run.options["swaps"], run.options["iterations"], run.chosen, choose)


_REPAIR = {
    "  hand its old points to their nearest": "trial-reallocate",
    "  let it attract the points near it": "trial-attract",
    "  k-means: move centroids to the means": "trial-update",
    "  k-means: assign points to the nearest": "trial-assign",
    "  keep the result if the MSE fell": "trial-accept trial-reject",
}

RANDOM = Algorithm(
    name="random_swap",
    title="Random Swap",
    initials="RS",
    about="Tries moving one centroid far away, and keeps what helps.",
    function=core.random_swap,
    round="trial",
    code={**START, "repeat for each trial": "", "  move any centroid to a random point": "trial-swap", **_REPAIR},
    settings={
        "swaps": param.Integer(5000, bounds=(0, 100_000), label="Trials", doc="How many swaps to try."),
        "iterations": param.Selector(
            objects={**{str(count): count for count in (0, 1, 2, 3, 4, 5, 10)}, "All": None},
            default=2,
            label="k-means iterations",
            doc="How often k-means tunes the result of a swap before it is judged. All means until it converges.",
        ),
    },
    swaps=True,
    planned="swaps",
    follows_kmeans=True,
    resume=resume,
)

GUIDED = Algorithm(
    name="guided_swap",
    title="Guided swap",
    initials="GS",
    about="Chooses each swap instead of drawing it, and so needs few.",
    function=core.guided_swap,
    round="round",
    code={
        **START,
        "run k-means, before the swaps and after": "update assign",
        "repeat until too many fail in a row": "",
        "  move a cheap centroid to a high error": "trial-swap",
        **_REPAIR,
    },
    settings={
        "patience": param.Integer(
            None,
            bounds=(0, 1000),
            label="Patience",
            doc="Stop after so many failed swaps in a row. Left empty, it is k / 4 and at least 10.",
        )
    },
    swaps=True,
)
