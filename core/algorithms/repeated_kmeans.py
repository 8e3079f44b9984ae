"""k-means from many starts."""

from functools import partial

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Solution
from ..engine.operations.draws import branch
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .keep_best import attempt
from .kmeans import MAX_ITERATIONS, converge
from .start import again, checked_init, placed, start


def repeated_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    repeats: int = 100,
    init: str | ArrayLike = "random",
) -> Run:
    """Run k-means `repeats` times, and keep the lowest SSE. Given centroids, or "corner", start only the first try."""
    task = Task.checked(points, k, weights, seed, truth)
    return Run(task, _steps(task, checked_init(task, init), validation.integer("repeats", repeats, 1)))


def _steps(task: Task, init: str | Floats, repeats: int) -> Steps:
    first = yield from start(task, init)
    _, best = yield from attempt(task, 1, None, lambda task: converge(task, first))
    for done in range(1, repeats):
        task.share = done / repeats
        _, best = yield from attempt(task, done + 1, best, partial(retry, init, done, MAX_ITERATIONS))
    return best


def retry(init: str | Floats, number: int, iterations: int, task: Task) -> Steps:
    centroids = placed(task, again(init), branch(task.seed, number))
    yield task.step(Phase.RESTART, solution := Solution(task.engine, centroids))
    return (yield from converge(task, solution, iterations))
