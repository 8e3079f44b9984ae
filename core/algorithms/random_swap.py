"""Random Swap (Fränti and Kivijärvi, 2000)."""

from functools import partial

from numpy.typing import ArrayLike

from .. import checks
from ..arrays import Floats
from ..run import Run, Steps, Task
from .start import checked_init, start
from .trial import checked_iterations, improve


def random_swap(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    swaps: int = 5000,
    iterations: int | None = 2,
    init: str | ArrayLike = "random",
) -> Run:
    """Move a random centroid onto a random point, tune, and keep the result if it is better; `swaps` times.

    `iterations` is the number of k-means iterations in a trial, or None for as many as it takes to converge.
    """
    task = Task.checked(points, k, weights, seed, truth)
    options = checked_init(task, init), checks.integer("swaps", swaps, 0), checked_iterations(iterations)
    return Run(task, _steps(task, *options))


def _steps(task: Task, init: str | Floats, swaps: int, iterations: int | None) -> Steps:
    task.planned = swaps
    kept = yield from start(task, init)
    while task.context.trials < swaps and kept.error > 0:
        propose = partial(kept.random_swaps, task.seed)
        kept = yield from improve(task, kept, propose, swaps - task.context.trials, iterations)
    return kept
