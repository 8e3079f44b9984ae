"""A genetic algorithm with PNN crossover (Fränti, 2000)."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Engine, Labelled, Solution
from ..engine.operations.merging import Merger
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .keep_best import attempt
from .kmeans import converge
from .repeated_kmeans import retry
from .start import checked_init, start

ITERATIONS = 2


class Family(NamedTuple):
    generation: int
    parents: tuple[Solution, ...] = ()
    ranks: tuple[int, ...] = ()  # of the parents in their generation, from 0


def genetic(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    population: int = 8,
    generations: int = 10,
    init: str | ArrayLike = "random",
) -> Run:
    """Breed solutions: a child pools the centroids of two good parents, and merges them down to k."""
    task = Task.checked(points, k, weights, seed, truth)
    sizes = validation.integer("population", population, 2), validation.integer("generations", generations, 0)
    return Run(task, _steps(task, checked_init(task, init), *sizes))


def _steps(task: Task, init: str | Floats, size: int, generations: int) -> Steps:
    first = yield from start(task, init)
    task.note(detail=Family(0))
    _, best = yield from attempt(task, 1, None, lambda task: converge(task, first, ITERATIONS))
    living = [best]
    births = size + generations * (size - 1)
    for number in range(1, size):
        new, best = yield from attempt(task, number + 1, best, partial(retry, init, number, ITERATIONS))
        living.append(new)
    couples = [(a, b) for b in range(size) for a in range(b)][: size - 1]  # the best pair first, then with the third…
    for generation in range(1, generations + 1):
        ranked = sorted(living, key=lambda solution: solution.error)
        living = [best]
        for a, b in couples:
            task.note(detail=Family(generation, (ranked[a], ranked[b]), (a, b)))
            task.share = task.context.attempt / births
            new, best = yield from attempt(task, task.context.attempt + 1, best, partial(_child, ranked[a], ranked[b]))
            living.append(new)
    return best


def _child(mother: Solution, father: Solution, task: Task) -> Steps:
    yield task.step(Phase.POOL, pool := Solution(task.engine, np.vstack([mother.centroids, father.centroids])))
    yield task.step(Phase.MERGE, merged := _merged(pool, task.k))
    yield task.step(Phase.ASSIGN, child := Solution(task.engine, merged.centroids))
    return (yield from converge(task, child, ITERATIONS))


def _merged(pool: Solution, k: int) -> Solution:
    """The clusters that are not empty, merged down to k. If they are too few, empty ones make up the number."""
    means = pool.updated().centroids
    weights = pool.tally[1]
    merger = Merger(Engine(means, weights, pool.engine.walks))
    while merger.count > k:
        merger.merge_toward(k)
    centroids, rows, _ = merger.state()
    groups = np.maximum(merger.labels(rows), 0)
    light = pool.light()
    centroids = np.vstack([centroids, means[weights == 0][: k - len(centroids)]])
    return Labelled(pool.engine, centroids, lambda: groups[light.labels()])
