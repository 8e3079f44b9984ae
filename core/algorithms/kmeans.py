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
    """Move centroids to the means and points to their nearest centroid, until no label changes.

    `init` is "random", "k-means++", "corner" (a terrible start) or k centroids.
    """
    task = Task.checked(points, k, weights, seed, truth)
    return Run(task, _steps(task, checked_init(task, init), validation.integer("max_iterations", max_iterations, 0)))


def _steps(task: Task, init: str | Floats, max_iterations: int) -> Steps:
    solution = yield from start(task, init)
    return (yield from converge(task, solution, max_iterations))


def converge(task: Task, solution: Solution, max_iterations: int = MAX_ITERATIONS) -> Steps:
    for iteration in range(1, max_iterations + 1):
        task.begin(iteration=iteration, swap=None)
        yield task.step(Phase.UPDATE, solution := solution.updated())
        yield task.step(Phase.ASSIGN, solution := solution.assigned())
        if not solution.partition.changed:
            break
    return solution
