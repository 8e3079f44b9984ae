"""Ball k-means (Ostrovsky, Rabani, Schulman and Swamy, 2006), with the options of Apache Mahout's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine import Engine, Solution
from ..engine.operations.balls import METRICS, Balls
from ..engine.operations.draws import branch, uniforms
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .keep_best import attempt
from .kmeans import MAX_ITERATIONS
from .start import checked_init, init_for_retries, place_centroids

TRIM_FRACTION = 0.9


def ball_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    trim_fraction: float = TRIM_FRACTION,
    init: str | ArrayLike = "k-means++",
    correct_weights: bool = True,
    test_fraction: float = 0.0,
    runs: int = 1,
    metric: str = "euclidean",
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """Cluster by a k-means that moves each centroid to the mean of only the points near it, so outliers do not pull.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        trim_fraction: The radius of a centroid's ball, as a share of the distance to the next centroid. Only the
            points strictly inside count in its mean.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
            Here "k-means++" favours points far from the mean for its first centroid too.
        correct_weights: Whether `cluster_weights` counts all points. If not, it counts those that were last averaged.
        test_fraction: The share of the points that is held out of fitting, from 0 to below 1. They still get labels.
        runs: The number of tries. The one with the least weighted sum of distances is kept. If points are held out,
            the sum is over those.
        metric: "euclidean", "sqeuclidean", "manhattan" or "cosine". It applies to the labels, the balls and that sum.
            The start and the SSE stay Euclidean.
        max_iterations: The most passes in a try. It ends sooner once a pass has the same labels as the one before.

    Returns:
        The run. Each pass is a `trim`, an `update` and an `assign` step. The SSE counts all points, so it may rise.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    trim = validation.real("trim_fraction", trim_fraction, lambda value: 0 < value < math.inf, "above 0")
    test_share = validation.real("test_fraction", test_fraction, lambda value: 0 <= value < 1, "from 0 to below 1")
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"metric must be one of {', '.join(map(repr, METRICS))}, not {metric!r}")
    held_out = _held_out_rows(task, test_share)
    balls = Balls(task.engine, metric, trim, held_out)
    fitting = _fitting_task(task, balls) if len(held_out) else task
    max_iterations = validation.integer("max_iterations", max_iterations, 0)
    correct_weights = validation.flag("correct_weights", correct_weights)
    init = checked_init(task, init)
    runs = validation.integer("runs", runs, 1)

    task.note(detail=balls)
    passes = _BallPasses(balls, correct_weights, max_iterations)
    return Run(task, _steps(task, passes, fitting, init, runs))


def _held_out_rows(task: Task, share: float) -> Ints:
    n = task.engine.n
    if not share:
        return np.empty(0, np.int32)
    count = math.floor(share * n)
    if not count:
        raise ValueError(f"test_fraction = {share} holds out none of the {n} points")
    shuffled = np.argsort(uniforms(branch(task.seed, -1), n), kind="stable")
    return shuffled[:count].astype(np.int32)


def _fitting_task(task: Task, balls: Balls) -> Task:
    """The same task on only the points that are not held out. The starts are drawn from it."""
    weights = balls.weights[balls.fitted]
    if not weights.any():
        raise ValueError("test_fraction holds out every point that has weight")
    engine = Engine(balls.points[balls.fitted], weights)
    validation.cluster_count("k", task.k, engine, " that test_fraction leaves")
    return replace(task, engine=engine)


@dataclass(frozen=True)
class _BallPasses:
    """The passes of one try, with the options that they need."""

    balls: Balls
    correct_weights: bool
    max_iterations: int

    def converge(self, solution: Solution, task: Task) -> Steps:
        """Make passes until one has the same labels as the one before."""
        labels_before = None
        for iteration in range(1, self.max_iterations + 1):
            task.begin(iteration=iteration)
            centroids = solution.centroids
            labels = solution.labels()
            means, ball_weights = self.balls.means(centroids, labels)
            yield task.step(Phase.TRIM, self.solution(centroids, centroids, ball_weights))
            yield task.step(Phase.UPDATE, self.solution(means, centroids, ball_weights))
            solution = self.solution(means, means, ball_weights)
            yield task.step(Phase.ASSIGN, solution)
            if labels_before is not None and np.array_equal(labels_before, labels[self.balls.fitted]):
                break
            labels_before = labels[self.balls.fitted]
        return solution

    def solution(self, centroids: Floats, sites: Floats, ball_weights: Floats | None = None) -> Solution:
        """Make a solution with these centroids, in which each point has the label of its nearest site."""
        solution = self.balls.solution(centroids, sites)
        if not self.correct_weights:
            if ball_weights is None:
                _, ball_weights = self.balls.means(sites, solution.labels())
            solution.weights = ball_weights
        return solution


def _steps(task: Task, passes: _BallPasses, fitting: Task, init: str | Floats, runs: int) -> Steps:
    def retry(seed: int, task: Task) -> Steps:
        *_, centroids = _seeds(fitting, init_for_retries(init), seed)
        solution = passes.solution(centroids, centroids)
        yield task.step(Phase.RESTART, solution)
        return (yield from passes.converge(solution, task))

    def beats(new: Solution, best: Solution) -> bool:
        return passes.balls.cost(new) < passes.balls.cost(best)

    centroids = np.empty(0)
    for centroids in _seeds(fitting, init, task.seed):
        if _is_plus_plus(init):
            yield task.step(Phase.SEED, passes.balls.solution(centroids, centroids))
    first = passes.solution(centroids, centroids)
    yield task.step(Phase.INIT, first)
    if runs == 1:
        return (yield from passes.converge(first, task))

    _, best = yield from attempt(task, 1, None, partial(passes.converge, first))
    for done in range(1, runs):
        task.share = done / runs
        next_try = partial(retry, branch(task.seed, done))
        _, best = yield from attempt(task, done + 1, best, next_try, beats)
    return best


def _is_plus_plus(init: str | Floats) -> bool:
    return isinstance(init, str) and init == "k-means++"


def _seeds(fitting: Task, init: str | Floats, seed: int) -> Iterator[Floats]:
    """The starting centroids: for k-means++ the first, the first two and so on, and for other starts all at once."""
    if not _is_plus_plus(init):
        return iter([place_centroids(fitting, init, seed)])
    first = _first_seed(fitting.engine, seed)
    return fitting.engine.seeds(fitting.k, seed, spread_out=True, first=first)


def _first_seed(engine: Engine, seed: int) -> Floats:
    """Draw one of a pair of points, where a pair's chance goes by its squared distance."""
    points = engine.points_at(engine.weighty)
    weights = engine.weights_at(engine.weighty)
    mean = np.average(points, axis=0, weights=weights)
    squares = ((points - mean) ** 2).sum(axis=1)
    variance = np.average(squares, weights=weights)
    cumulative_odds = np.cumsum(weights * (variance + squares))
    draw = uniforms(seed, 1)[0] * cumulative_odds[-1]
    row = int(np.searchsorted(cumulative_odds, draw, side="right"))
    return points[min(row, len(points) - 1)]
