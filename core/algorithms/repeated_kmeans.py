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
from .start import checked_init, init_for_retries, place_centroids, start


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
    """Run k-means from many starts, and keep the result with the lowest SSE.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        repeats: The number of tries.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
            An array or "corner" starts only the first try, and the others start at random.

    Returns:
        The run. Each try after the first begins with a `restart` step, and each ends in `keep` or `discard`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    init = checked_init(task, init)
    repeats = validation.integer("repeats", repeats, 1)
    return Run(task, _steps(task, init, repeats))


def _steps(task: Task, init: str | Floats, repeats: int) -> Steps:
    first = yield from start(task, init)
    _, best = yield from attempt(task, 1, None, lambda task: converge(task, first))
    for done in range(1, repeats):
        task.share = done / repeats
        next_try = partial(retry, init, done, MAX_ITERATIONS)
        _, best = yield from attempt(task, done + 1, best, next_try)
    return best


def retry(init: str | Floats, number: int, iterations: int, task: Task) -> Steps:
    """Run k-means from a new start, which depends only on the run's seed and on `number`."""
    centroids = place_centroids(task, init_for_retries(init), branch(task.seed, number))
    solution = Solution(task.engine, centroids)
    yield task.step(Phase.RESTART, solution)
    return (yield from converge(task, solution, iterations))
