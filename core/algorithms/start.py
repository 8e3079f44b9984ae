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
    if not isinstance(init, str):
        centroids = init
    elif init == "corner":
        centroids = _corner(task)
    elif init == "random":
        *_, centroids = task.engine.seeds(task.k, task.seed, spread_out=False)
    else:
        centroids = np.empty(0)
        for centroids in task.engine.seeds(task.k, task.seed, spread_out=True):
            yield task.step(Phase.SEED, Solution(task.engine, centroids))
    yield task.step(Phase.INIT, solution := Solution(task.engine, centroids))
    return solution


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
