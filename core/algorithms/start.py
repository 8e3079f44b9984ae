"""Where the centroids start."""

from collections.abc import Generator
from typing import Any

import numpy as np

from .. import validation
from ..arrays import Floats
from ..engine import Solution
from ..engine.operations.greedy_start import greedy
from ..run.protocol import Item, Steps, Task, busy, complete
from ..run.step import Phase

STARTS = ("random", "k-means++", "corner", "greedy")


def checked_init(task: Task, init: Any) -> str | Floats:
    """Check the option `init`, which is the name of a start or k centroids."""
    if isinstance(init, str):
        if init not in STARTS:
            raise ValueError(f"init must be centroids or one of {', '.join(map(repr, STARTS))}, not {init!r}")
        return init
    centroids = validation.centroids("init", init, task.engine.d)
    if len(centroids) != task.k:
        raise ValueError(f"init has {len(centroids)} centroids, but k = {task.k}")
    return centroids


def start(task: Task, init: str | Floats) -> Steps:
    """Place the centroids, and give every point to its nearest."""
    centroids = yield from seed_centroids(task, init)
    solution = Solution(task.engine, centroids)
    yield task.step(Phase.INIT, solution)
    return solution


def seed_centroids(task: Task, init: str | Floats, sample: int | None = None) -> Generator[Item, None, Floats]:
    """Return the first centroids, and yield a `seed` step for each if they are drawn one by one.

    The greedy start picks its centroids from so many points as `sample` says, or from all.
    """
    if not isinstance(init, str):
        return init
    if init == "k-means++":
        centroids = np.empty(0)
        for centroids in task.engine.seeds(task.k, task.seed, spread_out=True):
            yield task.step(Phase.SEED, Solution(task.engine, centroids))
        return centroids
    if init == "greedy":
        centroids = yield from busy(greedy(task.engine, task.k, task.seed, sample, task.threads))
        for count in range(1, task.k + 1):
            yield task.step(Phase.SEED, Solution(task.engine, centroids[:count]))
        return centroids
    return place_centroids(task, init, task.seed)


def place_centroids(task: Task, init: str | Floats, seed: int) -> Floats:
    """Return the first centroids at once, with no steps."""
    if not isinstance(init, str):
        return init
    if init == "corner":
        return _corner(task)
    if init == "greedy":
        return complete(greedy(task.engine, task.k, seed, None, task.threads))
    *_, centroids = task.engine.seeds(task.k, seed, spread_out=init == "k-means++")
    return centroids


def init_for_retries(init: str | Floats) -> str:
    """Return the start of further tries. There is no point in repeating a start that is not random."""
    if isinstance(init, str) and init != "corner":
        return init
    return "random"


def overall_mean(task: Task) -> Floats:
    """Return the mean of all points, shape (1, d), as the first centroid of an algorithm that adds the others."""
    any_point = task.engine.points_at(task.engine.weighty[:1])
    return Solution(task.engine, any_point).updated().centroids


def _corner(task: Task) -> Floats:
    """The k distinct points nearest to the low corner of the data."""
    points = task.engine.points_at(task.engine.weighty)
    squares = ((points - points.min(axis=0)) ** 2).sum(axis=1)
    chosen: dict[tuple[float, ...], None] = {}  # a set that keeps its order
    for row in np.argsort(squares, kind="stable"):
        chosen[tuple(points[row])] = None
        if len(chosen) == task.k:
            break
    return np.array(list(chosen))
