"""Ball k-means (Ostrovsky, Rabani, Schulman and Swamy, 2006), with the options of Apache Mahout's."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Engine, Solution
from ..engine.operations.balls import METRICS, Balls
from ..engine.operations.draws import branch, uniforms
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .keep_best import attempt
from .kmeans import MAX_ITERATIONS
from .start import again, checked_init, placed


def ball_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    trim_fraction: float = 0.9,
    init: str | ArrayLike = "k-means++",
    correct_weights: bool = True,
    test_fraction: float = 0.0,
    runs: int = 1,
    metric: str = "euclidean",
    max_iterations: int = MAX_ITERATIONS,
) -> Run:
    """k-means that moves each centroid to the mean of only the points near it, so that outliers do not pull."""
    task = Task.checked(points, k, weights, seed, truth)
    trim = validation.real("trim_fraction", trim_fraction, lambda value: 0 < value < math.inf, "above 0")
    share = validation.real("test_fraction", test_fraction, lambda value: 0 <= value < 1, "from 0 to below 1")
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"metric must be one of {', '.join(map(repr, METRICS))}, not {metric!r}")
    engine = task.engine
    count = math.floor(share * task.engine.n)
    if share and not count:
        raise ValueError(f"test_fraction = {share} holds out none of the {engine.n} points")
    held_out = np.argsort(uniforms(branch(task.seed, -1), engine.n if count else 0), kind="stable")[:count]
    balls = Balls(engine, metric, trim, held_out.astype(np.int32))
    fitting = replace(task, engine=Engine(balls.points[balls.fitted], _fitted_weights(balls))) if count else task
    if count:
        validation.cluster_count("k", k, fitting.engine, " that test_fraction leaves")
    limit = validation.integer("max_iterations", max_iterations, 0)
    correct = validation.flag("correct_weights", correct_weights)
    task.note(detail=balls)
    options = checked_init(task, init), validation.integer("runs", runs, 1)
    return Run(task, _steps(task, _Passes(balls, correct, limit), fitting, *options))


def _fitted_weights(balls: Balls) -> Floats:
    if not (weights := balls.weights[balls.fitted]).any():
        raise ValueError("test_fraction holds out every point that has weight")
    return weights


class _Passes:
    def __init__(self, balls: Balls, correct: bool, limit: int) -> None:
        self.balls = balls
        self.correct = correct
        self.limit = limit

    def solution(self, centroids: Floats, sites: Floats, in_balls: Floats | None = None) -> Solution:
        solution = self.balls.solution(centroids, sites)
        if not self.correct:
            solution.weights = self.balls.means(sites, solution.labels())[1] if in_balls is None else in_balls
        return solution

    def __call__(self, solution: Solution, task: Task) -> Steps:
        before = None
        for iteration in range(1, self.limit + 1):
            task.begin(iteration=iteration)
            sites = solution.centroids
            labels = solution.labels()
            means, in_balls = self.balls.means(sites, labels)
            yield task.step(Phase.TRIM, self.solution(sites, sites, in_balls))
            yield task.step(Phase.UPDATE, self.solution(means, sites, in_balls))
            yield task.step(Phase.ASSIGN, solution := self.solution(means, means, in_balls))
            if before is not None and np.array_equal(before, labels[self.balls.fitted]):
                break
            before = labels[self.balls.fitted]
        return solution


def _steps(task: Task, passes: _Passes, fitting: Task, init: str | Floats, runs: int) -> Steps:
    def retry(seed: int, task: Task) -> Steps:
        *_, centroids = _seeds(fitting, again(init), seed)
        yield task.step(Phase.RESTART, solution := passes.solution(centroids, centroids))
        return (yield from passes(solution, task))

    def beats(new: Solution, best: Solution) -> bool:
        return passes.balls.cost(new) < passes.balls.cost(best)

    centroids = np.empty(0)
    for centroids in _seeds(fitting, init, task.seed):
        if isinstance(init, str) and init == "k-means++":
            yield task.step(Phase.SEED, passes.balls.solution(centroids, centroids))
    yield task.step(Phase.INIT, first := passes.solution(centroids, centroids))
    if runs == 1:
        return (yield from passes(first, task))
    _, best = yield from attempt(task, 1, None, partial(passes, first))
    for done in range(1, runs):
        task.share = done / runs
        _, best = yield from attempt(task, done + 1, best, partial(retry, branch(task.seed, done)), beats)
    return best


def _seeds(fitting: Task, init: str | Floats, seed: int) -> Iterator[Floats]:
    """As k-means++, but the first seed is drawn as one of a pair that is drawn by its squared distance."""
    if not isinstance(init, str) or init != "k-means++":
        return iter([placed(fitting, init, seed)])
    engine = fitting.engine
    points = engine.points_at(engine.weighty)
    weights = engine.weights_at(engine.weighty)
    squares = ((points - np.average(points, axis=0, weights=weights)) ** 2).sum(axis=1)
    odds = np.cumsum(weights * (np.average(squares, weights=weights) + squares))
    row = min(int(np.searchsorted(odds, uniforms(seed, 1)[0] * odds[-1], side="right")), len(points) - 1)
    return engine.seeds(fitting.k, seed, spread_out=True, first=points[row])
