"""EM for a mixture of Gaussians (Dempster, Laird and Rubin, 1977)."""

import math
from collections.abc import Callable, Generator
from typing import Any

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine.gaussians import COVARIANCES
from ..engine.operations.mixture_fit import MixtureFit, MixtureSolution
from ..run.protocol import Item, Run, Steps, Task
from ..run.step import Phase
from .start import checked_init, seed_centroids

MAX_ITERATIONS = 500
TOLERANCE = 1e-5  # the gain in log-likelihood per point below which EM has converged

MixtureSteps = Generator[Item, None, MixtureSolution]


def em(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    init: str | ArrayLike = "random",
    covariance: str = "full",
    pooling: float = 0,
    max_iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
    threads: int | None = None,
) -> Run:
    """Fit a mixture of Gaussians: share the points out by their densities, and fit each component to its share.

    Args:
        points: One row per point, shape (n, d).
        k: The number of components.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        init: Where the means start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        covariance: "full", "tied" for one that all share, "diagonal" or "spherical".
        pooling: Each covariance is drawn towards the pooled one, as if so many more rows had that.
        max_iterations: It stops after so many iterations, even if the likelihood still rises.
        tolerance: It stops once an iteration gains less log-likelihood per point than this.
        threads: How many to use. By default as many as NumPy does. The result does not depend on it.

    Returns:
        The run. Each iteration is a `maximise` step and an `expect` step.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth, threads=threads)
    init = checked_init(task, init)
    fit = checked_fit(task, covariance, pooling)
    max_iterations = validation.integer("max_iterations", max_iterations, 0)
    tolerance = checked_tolerance(tolerance)

    def steps() -> Steps:
        solution, moments = yield from start(task, fit, init)
        return (yield from converge(task, solution, moments, max_iterations, lambda _, gain: gain < tolerance))

    return Run(task, steps())


def checked_fit(task: Task, covariance: Any, pooling: Any) -> MixtureFit:
    """Check the options that say which mixtures are fitted."""
    if not isinstance(covariance, str) or covariance not in COVARIANCES:
        raise ValueError(f"covariance must be one of {', '.join(map(repr, COVARIANCES))}, not {covariance!r}")
    pooling = validation.real("pooling", pooling, lambda value: 0 <= value < math.inf, "of at least 0")
    return MixtureFit(task.engine, covariance, pooling, task.threads)


def checked_tolerance(tolerance: Any) -> float:
    """Check the gain below which EM has converged."""
    return validation.real("tolerance", tolerance, lambda value: value >= 0, "of at least 0")


def start(task: Task, fit: MixtureFit, init: str | Floats) -> Generator[Item, None, tuple[MixtureSolution, Floats]]:
    """Place the components, and share the points out. Return that solution with its moments."""
    centroids = yield from seed_centroids(task, init)
    solution, moments = fit.start(centroids).expected()
    yield task.step(Phase.INIT, solution)
    return solution, moments


def converge(
    task: Task,
    solution: MixtureSolution,
    moments: Floats,
    max_iterations: int,
    is_over: Callable[[float, float], bool],
) -> MixtureSteps:
    """Run EM until `is_over(log_likelihood, gain)` says so, or for `max_iterations`."""
    for iteration in range(1, max_iterations + 1):
        if task.context.swap:  # a trial is one round
            task.note(iteration=iteration)
        else:
            task.begin(iteration=iteration)
        before = solution.log_likelihood
        solution = solution.maximised(moments)
        yield task.step(Phase.MAXIMISE, solution)
        solution, moments = solution.expected()
        yield task.step(Phase.EXPECT, solution)
        if is_over(solution.log_likelihood, solution.log_likelihood - before):
            break
    return solution
