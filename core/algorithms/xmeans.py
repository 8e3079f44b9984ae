"""X-means (Pelleg and Moore, 2000)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine import Engine, Labelled, Solution
from ..engine.operations.draws import branch
from ..run.driver import Stepper, solution_of
from ..run.protocol import Busy, Run, Steps, Task
from ..run.step import Phase
from .kmeans import converge
from .start import at_mean, start


class Split(NamedTuple):
    cluster: int
    before: float  # the BIC of its points as one cluster
    after: float  # and as two
    forced: bool


def xmeans(
    points: ArrayLike,
    k_max: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    persist: bool = True,
) -> Run:
    """Find k as well: split each cluster whose points have a higher BIC as two, and return the best BIC seen.

    Evenly spread clusters are no better as two than as one. So when nothing splits, a run that may `persist` splits
    the half of its clusters with the highest errors anyway, and looks on up to `k_max`.
    """
    task = Task.checked(points, 1, weights, seed, truth)
    k_max = validation.integer("k_max", k_max, 1)
    total = task.engine.total_weight * task.engine.scale
    if not min(k_max, len(task.engine.weighty)) <= total < 1e290:
        raise ValueError(f"weights count as numbers of points in the BIC, but add up to {total:g}; rescale them")
    return Run(task, _steps(task, k_max, validation.flag("persist", persist)))


def bic(solution: Solution, scale: float = 1.0) -> float:
    """Higher is better. Weights count as numbers of points; `scale` is what these were divided by beforehand."""
    k = len(solution.centroids)
    d = solution.engine.d
    scale = scale * solution.engine.scale
    sizes = [weight * scale for weight in solution.tally[1].tolist() if weight > 0]
    if (n := sum(sizes)) <= k:  # no variance can be estimated
        return -math.inf
    if solution.error == 0:
        return math.inf
    log_variance = math.log(solution.error) + math.log(scale) - math.log(d * (n - k))
    fit = sum(size * (math.log(size) - math.log(n)) for size in sizes) - n * d / 2 * (
        math.log(2 * math.pi) + log_variance
    )
    return fit - d * (n - k) / 2 - k * (d + 1) / 2 * math.log(n)


def _steps(task: Task, k_max: int, persist: bool) -> Steps:
    best = solution = yield from start(task, at_mean(task))
    while len(solution.centroids) < k_max:
        split = yield from _sweep(task, solution, k_max, forced=False)
        if split is solution and persist:
            split = yield from _sweep(task, solution, k_max, forced=True)
        if split is solution:
            break
        task.note(round=task.context.round + 1, attempt=0, detail=None)
        yield task.step(Phase.ASSIGN, solution := Solution(task.engine, split.centroids))
        solution = yield from converge(task, solution)
        best = max(best, solution, key=bic)
        task.share = len(solution.centroids) / k_max
    return best


def _sweep(task: Task, solution: Solution, k_max: int, forced: bool) -> Steps:
    """Try to split each cluster, from the highest error down."""
    engine = task.engine
    labels = solution.labels()
    kept = solution
    twins = np.arange(len(solution.centroids))
    for j in np.argsort(-solution.tally[0], kind="stable")[: (len(twins) + 1) // 2 if forced else None].tolist():
        places = engine.rows.places[labels == j]
        points = engine.points_at(places)
        weights = engine.weights_at(places)
        if len(kept.centroids) == k_max or not weights.any() or not np.ptp(points[weights > 0], axis=0).any():
            continue
        task.note(round=task.context.round + 1, attempt=j + 1, iteration=0)
        own = Task(Engine(points, weights, engine.walks), 2, branch(task.seed, task.context.round), None, hurried=True)
        stepper = Stepper(run := Run(own, _two_means(own)))
        while stepper.advance():
            yield Busy()
        whole = Solution(own.engine, solution.centroids[j : j + 1])
        halves = solution_of(run.finish())
        task.note(detail=(verdict := Split(j, bic(whole, engine.scale), bic(halves, engine.scale), forced)))
        centroids = np.vstack([kept.centroids, halves.centroids[1]])
        new_twins = twins.copy()
        centroids[j] = halves.centroids[0]
        new_twins[j] = len(kept.centroids)
        yield task.step(Phase.SPLIT, new := _divided(solution.light(), centroids, new_twins))
        if forced or verdict.after > verdict.before:
            kept, twins = new, new_twins
        yield task.step(Phase.KEEP if kept is new else Phase.DISCARD, kept)
    return kept


def _two_means(task: Task) -> Steps:
    return (yield from converge(task, (yield from start(task, "k-means++"))))


def _divided(whole: Solution, centroids: Floats, twins: np.ndarray) -> Solution:
    """Each point of cluster j is with the nearer of centroids j and `twins[j]`."""

    def labels() -> Ints:
        points = whole.engine.points_at(whole.engine.rows.places)
        own = whole.labels()
        first, second = (((points - centroids[choice]) ** 2).sum(axis=1) for choice in (own, twins[own]))
        return np.where(second < first, twins[own], own).astype(np.int32)

    return Labelled(whole.engine, centroids, labels)
