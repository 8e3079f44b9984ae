"""The genetic algorithm."""

from typing import TYPE_CHECKING

import numpy as np
import param

from ... import core
from ...core import Phase
from ...core.algorithms.genetic import Family
from ..narration import standing
from ..picture import Picture, best_so_far
from ..recording import Moment
from .entry import Algorithm

if TYPE_CHECKING:
    from ..lane import Lane


def _family(moment: Moment) -> Family:
    return moment.step._context.detail or Family(0)


def _pool(lane: "Lane", moment: Moment) -> str:
    a, b = (rank + 1 for rank in _family(moment).ranks)
    return (
        f"The solutions ranked {a} and {b} pool their centroids, and each point joins the nearest of the {2 * lane.k}."
    )


def _merge(lane: "Lane", moment: Moment) -> str:
    empty = np.sum(moment.before.cluster_weights == 0)
    return f"Without the {empty} that got no point, the cheapest pairs merge until {lane.k} clusters are left."


def _discard(lane: "Lane", moment: Moment) -> str:
    own, best = lane.unit.pair(moment.so_far[-2].nmse, moment.step.nmse)
    return f"It joins the population with an MSE of {own}, no lower than the best, {best}."


def _picture(lane: "Lane", moment: Moment) -> Picture:
    family = _family(moment)
    if not family.parents or moment.step.phase == Phase.DONE:
        return Picture(insets=best_so_far(moment))
    return Picture(insets={f"Parent, rank {rank + 1}": parent for rank, parent in zip(family.ranks, family.parents)})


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
        Phase.DONE: lambda lane, moment: f"The best of {moment.round - 1:,} solutions has {standing(lane, moment)}.",
    },
    lead=_lead,
    counters=lambda moment: {"Generation": _family(moment).generation, "Solutions": moment.rounds_begun},
    picture=_picture,
    judges=True,
)
