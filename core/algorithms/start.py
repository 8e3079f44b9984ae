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
    solution = Solution(task.engine, (yield from seeded(task, init)))
    yield task.step(Phase.INIT, solution)
    return solution


def seeded(task: Task, init: str | Floats, sample: int | None = None) -> Generator[Item, None, Floats]:
    """The centroids, with a step for each where they are drawn one by one. Greedy ones may come from a `sample`."""
    if isinstance(init, str) and init == "k-means++":
        for seeds in task.engine.seeds(task.k, task.seed, spread_out=True):
            yield task.step(Phase.SEED, Solution(task.engine, init := seeds))
    elif isinstance(init, str) and init == "greedy":
        init = yield from busy(greedy(task.engine, task.k, task.seed, sample, task.threads))
        for count in range(1, task.k + 1):
            yield task.step(Phase.SEED, Solution(task.engine, init[:count]))
    return placed(task, init, task.seed)


def placed(task: Task, init: str | Floats, seed: int) -> Floats:
    if not isinstance(init, str):
        return init
    if init == "corner":
        return _corner(task)
    if init == "greedy":
        return complete(greedy(task.engine, task.k, seed, None, task.threads))
    *_, centroids = task.engine.seeds(task.k, seed, spread_out=init == "k-means++")
    return centroids


def again(init: str | Floats) -> str:
    """How further tries start: there is no point in repeating a start that is not random."""
    return init if isinstance(init, str) and init != "corner" else "random"


def at_mean(task: Task) -> Floats:
    """One centroid, for the algorithms that add the others."""
    return Solution(task.engine, task.engine.points_at(task.engine.weighty[:1])).updated().centroids


def _corner(task: Task) -> Floats:
    """The k distinct points nearest to the low corner of the data."""
    points = task.engine.points_at(task.engine.weighty)
    order = np.argsort(((points - points.min(axis=0)) ** 2).sum(axis=1), kind="stable")
    chosen: dict[tuple[float, ...], None] = {}
    for row in order:
        chosen[tuple(points[row])] = None
        if len(chosen) == task.k:
            break
    return np.array(list(chosen))
