"""The genetic algorithm."""

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.genetic import Family
from ..runs.moment import Moment
from ..runs.setup import Setup
from .entry import Algorithm
from .narration import standing
from .overlay import Overlay, best_so_far


def _family(moment: Moment) -> Family:
    return moment.context.detail or Family(generation=0)


def _pool(run: Setup, moment: Moment) -> str:
    first, second = _family(moment).ranks
    parents = f"The solutions ranked {first + 1} and {second + 1}"
    return f"{parents} pool their centroids, and each point joins the nearest of the {2 * run.k}."


def _merge(run: Setup, moment: Moment) -> str:
    empty = np.sum(moment.before.cluster_weights == 0)
    return f"Without the {empty} that got no point, the cheapest pairs merge until {run.k} clusters are left."


def _discard(run: Setup, moment: Moment) -> str:
    tried, best = run.unit.pair(moment.tried, moment.step.nmse)
    return f"It joins the population with an MSE of {tried}, no lower than the best, {best}."


def _picture(run: Setup, moment: Moment) -> Overlay:
    family = _family(moment)
    if not family.parents or moment.step.phase == Phase.DONE:
        return Overlay(insets=best_so_far(moment))
    parents = {f"Parent, rank {rank + 1}": parent for rank, parent in zip(family.ranks, family.parents)}
    return Overlay(insets=parents, jumps=moment.step.phase == Phase.POOL)


def _lead(moment: Moment) -> str:
    generation = _family(moment).generation
    return f"A child in generation {generation}" if generation else f"Founder {moment.round}"


ENTRY = Algorithm(
    name="genetic",
    title="Genetic algorithm",
    initials="GA",
    about="Breeds solutions: a child takes the best centroids of two parents.",
    function=core.genetic,
    round="solution",
    code={
        "found a population from random starts": "seed init restart",
        "for each child of each generation": "",
        "  pool the centroids of two good parents": "pool",
        "  merge the clusters down to k": "merge",
        "  k-means: move centroids to the means": "update",
        "  k-means: assign points to the nearest": "assign",
        "  the best so far always survives": "keep discard",
    },
    settings={
        "population": param.Integer(8, bounds=(2, 100), label="Population", doc="The solutions in each generation."),
        "generations": param.Integer(10, bounds=(0, 100), label="Generations", doc="How often the population breeds."),
    },
    sentences={
        Phase.POOL: _pool,
        Phase.MERGE: _merge,
        Phase.DISCARD: _discard,
        Phase.DONE: lambda run, moment: f"The best of {moment.round - 1:,} solutions has {standing(run, moment)}.",
    },
    lead=_lead,
    counters=lambda moment: {"Generation": _family(moment).generation, "Solutions": moment.rounds_begun},
    picture=_picture,
    judges=True,
)
