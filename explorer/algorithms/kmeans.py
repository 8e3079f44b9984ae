"""k-means: plain, from k-means++, and repeated."""

import param

from ... import core
from ...core import Phase
from ...core.algorithms.kmeans import MAX_ITERATIONS
from ..runs.moment import Moment
from ..runs.notation import count
from ..runs.setup import Setup
from ..runs.source import OWN
from .entry import START, Algorithm, Button
from .narration import has_misplaced_centroids, standing
from .overlay import Overlay, best_so_far
from .swaps import RANDOM


def _done(run: Setup, moment: Moment) -> str:
    iterations = count(moment.round - 1, "iteration")
    result = standing(run, moment)
    if not moment.converged:
        return f"k-means stops at its limit of {iterations}, with {result}."
    if run.source.stand_in:
        return f"k-means converges after {iterations}, with {result}."
    if moment.step.ci == 0:
        return f"From this start k-means misses no cluster: after {iterations} it has {result}."
    outcome = "is stuck" if has_misplaced_centroids(run, moment) else "can do no more"
    return f"k-means {outcome} after {iterations}, with {result}."


def _onward(run: Setup, moment: Moment) -> Button | None:
    """Offer Random Swap where k-means is stuck."""
    if not moment.converged or moment.step.ci == 0 or run.k == 1:
        return None
    changes = {"algorithm": RANDOM.name, "kmeans_first": True}
    if run.options["init"] != OWN:
        changes["init"] = run.options["init"]
    return f"Continue with {RANDOM.title}", changes


def _best_of_all(run: Setup, moment: Moment) -> str:
    winner = moment.earlier[-1].round
    return f"The best of {count(moment.round - 1, 'try')} was number {winner}, with {standing(run, moment)}."


_LOOP = {
    "repeat": "",
    "  move each centroid to its points' mean": "update",
    "  assign each point to its nearest": "assign",
    "until no point changes cluster": "done",
}

PLAIN = Algorithm(
    name="kmeans",
    title="k-means",
    initials="KM",
    about="Only ever moves a centroid to the mean of its own points.",
    function=core.kmeans,
    round="iteration",
    code=START | _LOOP,
    settings={
        "max_iterations": param.Integer(
            MAX_ITERATIONS,
            bounds=(0, 10_000),
            label="Iteration limit",
            doc="Stop here, even if points still change cluster.",
        )
    },
    sentences={Phase.DONE: _done},
    onward=_onward,
)

PLUS_PLUS = Algorithm(
    name="kmeans_plus_plus",
    title="k-means++",
    initials="++",
    about="k-means from a start that favours points far from the centroids so far.",
    function=core.kmeans,
    round="iteration",
    code={"draw k centroids, each with a chance ∝ D²": "seed", "assign each point": "init", **_LOOP},
    fixed={"init": "k-means++"},
    sentences={Phase.DONE: _done},
    onward=_onward,
)

REPEATED = Algorithm(
    name="repeated_kmeans",
    title="Repeated k-means",
    initials="RK",
    about="Starts k-means afresh many times, and hopes for a lucky start.",
    function=core.repeated_kmeans,
    round="try",
    code={
        "repeat for each try": "",
        "  place k centroids, assign the points": "seed init restart",
        "  k-means: move centroids to the means": "update",
        "  k-means: assign points to the nearest": "assign",
        "  keep the result if it is the best so far": "keep discard",
    },
    settings={"repeats": param.Integer(100, bounds=(1, 10_000), label="Tries", doc="How often k-means starts afresh.")},
    sentences={Phase.DONE: _best_of_all},
    lead=lambda moment: f"Try {moment.round:,}",
    picture=lambda run, moment: Overlay(insets=best_so_far(moment)),
    judges=True,
    planned="repeats",
)
