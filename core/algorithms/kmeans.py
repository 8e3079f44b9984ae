"""k-means (Lloyd's algorithm)."""

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Solution
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .start import checked_init, start

MAX_ITERATIONS = 300


def kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    init: str | ArrayLike = "random",
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Cluster by k-means: move centroids to the means and points to their nearest centroid, until no label changes.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        max_iterations: It stops after so many iterations, even if labels still change.

    Returns:
        The run. Each iteration is an `update` step and an `assign` step.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    init = checked_init(task, init)
    max_iterations = validation.integer("max_iterations", max_iterations, 0)
    return Run(task, _steps(task, init, max_iterations))


def _steps(task: Task, init: str | Floats, max_iterations: int) -> Steps:
    solution = yield from start(task, init)
    return (yield from converge(task, solution, max_iterations))


def converge(task: Task, solution: Solution, max_iterations: int = MAX_ITERATIONS) -> Steps:
    """Run k-means from a solution until no label changes, or for `max_iterations`."""
    for iteration in range(1, max_iterations + 1):
        task.begin(iteration=iteration, swap=None)
        solution = solution.updated()
        yield task.step(Phase.UPDATE, solution)
        solution = solution.assigned()
        yield task.step(Phase.ASSIGN, solution)
        if not solution.partition.changed:
            break
    return solution
