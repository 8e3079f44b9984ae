"""Where the centroids start."""

from typing import Any

import numpy as np

from .. import checks
from ..arrays import Floats
from ..engine import Solution
from ..run import Steps, Task
from ..step import Phase

STARTS = ("random", "k-means++", "corner")


def checked_init(task: Task, init: Any) -> str | Floats:
    if isinstance(init, str):
        if init not in STARTS:
            raise ValueError(f"init must be centroids or one of {', '.join(map(repr, STARTS))}, not {init!r}")
        return init
    centroids = checks.centroids("init", init, task.engine.d)
    if len(centroids) != task.k:
        raise ValueError(f"init has {len(centroids)} centroids, but k = {task.k}")
    return centroids


def start(task: Task, init: str | Floats) -> Steps:
    """Place the centroids, and give every point to its nearest."""
    if isinstance(init, str) and init == "k-means++":
        for seeds in task.engine.seeds(task.k, task.seed, spread_out=True):
            yield task.step(Phase.SEED, Solution(task.engine, init := seeds))
    yield task.step(Phase.INIT, solution := Solution(task.engine, placed(task, init, task.seed)))
    return solution


def placed(task: Task, init: str | Floats, seed: int) -> Floats:
    if not isinstance(init, str):
        return init
    if init == "corner":
        return _corner(task)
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
