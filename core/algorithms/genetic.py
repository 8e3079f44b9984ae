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

ITERATIONS = 2  # of k-means, for each new solution


class Family(NamedTuple):
    """The detail of a step: where its solution comes from. Those of generation 0 have no parents."""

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
    """Breed solutions: a child pools the centroids of two good parents, and merges them down to k.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        population: The number of solutions in a generation, at least 2. The best so far is always one of them.
        generations: How many generations of children are bred.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
            An array or "corner" starts only the first solution, and the others start at random.

    Returns:
        The run. A child is a `pool` step, a `merge` and two k-means iterations, and ends in `keep` or `discard`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    population = validation.integer("population", population, 2)
    generations = validation.integer("generations", generations, 0)
    init = checked_init(task, init)
    return Run(task, _steps(task, init, population, generations))


def _steps(task: Task, init: str | Floats, size: int, generations: int) -> Steps:
    first = yield from start(task, init)
    task.note(detail=Family(0))
    _, best = yield from attempt(task, 1, None, lambda task: converge(task, first, ITERATIONS))
    population = [best]
    for number in range(1, size):
        founder, best = yield from attempt(task, number + 1, best, partial(retry, init, number, ITERATIONS))
        population.append(founder)

    births = size + generations * (size - 1)
    for generation in range(1, generations + 1):
        ranked = sorted(population, key=lambda solution: solution.error)
        population = [best]
        for a, b in _couples(size - 1):
            task.note(detail=Family(generation, parents=(ranked[a], ranked[b]), ranks=(a, b)))
            task.share = task.context.attempt / births
            crossover = partial(_crossover, ranked[a], ranked[b])
            child, best = yield from attempt(task, task.context.attempt + 1, best, crossover)
            population.append(child)
    return best


def _couples(count: int) -> list[tuple[int, int]]:
    """The ranks of so many pairs of parents, the best first: (0, 1), (0, 2), (1, 2), (0, 3) and so on."""
    couples = []
    worse = 1
    while len(couples) < count:
        couples += [(better, worse) for better in range(worse)]
        worse += 1
    return couples[:count]


def _crossover(mother: Solution, father: Solution, task: Task) -> Steps:
    pool = Solution(task.engine, np.vstack([mother.centroids, father.centroids]))
    yield task.step(Phase.POOL, pool)

    merged = _merge_down(pool, task.k)
    yield task.step(Phase.MERGE, merged)

    child = Solution(task.engine, merged.centroids)
    yield task.step(Phase.ASSIGN, child)
    return (yield from converge(task, child, ITERATIONS))


def _merge_down(pool: Solution, k: int) -> Solution:
    """Merge the clusters that are not empty down to k. If they are too few, empty ones make up the number."""
    means = pool.updated().centroids
    weights = pool.tally[1]
    merger = Merger(Engine(means, weights, pool.engine.walks))
    while merger.count > k:
        merger.merge_toward(k)
    centroids, rows, _ = merger.state()
    merged_into = np.maximum(merger.labels(rows), 0)  # an empty cluster has the label -1
    light = pool.light()
    empty = means[weights == 0]
    centroids = np.vstack([centroids, empty[: k - len(centroids)]])
    return Labelled(pool.engine, centroids, lambda: merged_into[light.labels()])
