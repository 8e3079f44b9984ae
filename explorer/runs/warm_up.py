"""Having kernels compiled before a run needs them, so that the wait can be shown and is not timed."""

from collections.abc import Callable, Iterator

import numpy as np

from ... import core
from ...core.arrays import Floats

_warm: set[tuple[Callable[..., core.Run], int]] = set()  # the stages that are done, with their dimensions


def warm_up(algorithms: list[Callable[..., core.Run]], d: int) -> Iterator[float]:
    """Run each algorithm on a few points of d dimensions, and yield the share that is done."""
    stages = [stage for stage in (_build_tree, _label_steps, *algorithms) if (stage, d) not in _warm]
    for done, stage in enumerate(stages):
        yield done / len(stages)
        points = np.arange(8.0 * d).reshape(8, d)
        stage(points, 2, truth=points).finish()
        _warm.add((stage, d))


def _build_tree(points: Floats, k: int, truth: Floats) -> core.Run:
    return core.kmeans(points, k, max_iterations=0)


def _label_steps(points: Floats, k: int, truth: Floats) -> core.Run:
    run = core.try_swap(points, points[:k], 0, points[-1], truth=truth)
    for step in run:
        _ = step.labels
    return run
