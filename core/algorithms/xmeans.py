"""X-means (Pelleg and Moore, 2000)."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine import Engine, Labelled, Solution
from ..engine.operations.draws import branch
from ..run.driver import Stepper, solution_of
from ..run.protocol import Busy, Item, Run, Steps, Task
from ..run.step import Phase
from .kmeans import converge
from .start import overall_mean, start

HEAVIEST = 1e290  # a total weight from which the BIC could overflow


class Split(NamedTuple):
    """The detail of the steps that try to split one cluster."""

    cluster: int
    before: float  # the BIC of its points as one cluster
    after: float  # and as two
    forced: bool  # whether the split is kept whatever these say


def xmeans(
    points: ArrayLike,
    k_max: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    persist: bool = True,
) -> Run:
    """Find k as well as the clusters: split each cluster whose points have a higher BIC as two than as one.

    Args:
        points: One row per point, shape (n, d).
        k_max: The most clusters that it may make.
        weights: One for each point, shape (n,). They count as numbers of points, so must add up to at least `k_max`.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        persist: Whether it goes on up to `k_max` when no split raises the BIC, by splitting the half of the clusters
            with the highest errors anyway. Many evenly spread clusters need this, as they are no better as two groups
            than as one.

    Returns:
        The run. Each `split` step is followed by `keep` or `discard`, and each sweep of these by k-means. The `done`
        step has the solution with the best BIC that was seen.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, 1, weights, seed, truth)
    k_max = validation.integer("k_max", k_max, 1)
    total = task.engine.total_weight * task.engine.scale
    most_clusters = min(k_max, len(task.engine.weighty))
    if not most_clusters <= total < HEAVIEST:
        raise ValueError(f"weights count as numbers of points in the BIC, but add up to {total:g}; rescale them")
    persist = validation.flag("persist", persist)
    return Run(task, _steps(task, k_max, persist))


def bic(solution: Solution, scale: float = 1.0) -> float:
    """Compute the Bayesian information criterion of a solution, for which higher is better.

    Weights count as numbers of points. `scale` is what they were divided by before the solution's engine got them.
    """
    k = len(solution.centroids)
    d = solution.engine.d
    scale = scale * solution.engine.scale
    sizes = [weight * scale for weight in solution.tally[1].tolist() if weight > 0]
    n = sum(sizes)
    if n <= k:  # no variance can be estimated
        return -math.inf
    if solution.error == 0:
        return math.inf
    log_variance = math.log(solution.error) + math.log(scale) - math.log(d * (n - k))
    log_shares = sum(size * (math.log(size) - math.log(n)) for size in sizes)
    log_likelihood = log_shares - n * d / 2 * (math.log(2 * math.pi) + log_variance) - d * (n - k) / 2
    parameters = k * (d + 1)
    return log_likelihood - parameters / 2 * math.log(n)


def _steps(task: Task, k_max: int, persist: bool) -> Steps:
    solution = yield from start(task, overall_mean(task))
    best = solution
    while len(solution.centroids) < k_max:
        split = yield from _split_clusters(task, solution, k_max, forced=False)
        if split is solution and persist:
            split = yield from _split_clusters(task, solution, k_max, forced=True)
        if split is solution:
            break
        task.note(round=task.context.round + 1, attempt=0, detail=None)
        solution = Solution(task.engine, split.centroids)
        yield task.step(Phase.ASSIGN, solution)
        solution = yield from converge(task, solution)
        best = max(best, solution, key=bic)
        task.share = len(solution.centroids) / k_max
    return best


def _split_clusters(task: Task, solution: Solution, k_max: int, forced: bool) -> Steps:
    """Try to split each cluster, from the highest error down. Returns `solution` itself if no split is kept."""
    engine = task.engine
    labels = solution.labels()
    worst_first = np.argsort(-solution.tally[0], kind="stable").tolist()
    if forced:
        worst_first = worst_first[: math.ceil(len(worst_first) / 2)]
    kept = solution
    twins = np.arange(len(solution.centroids))  # the other half of each cluster, or itself if it is not split
    for j in worst_first:
        places = engine.rows.places[labels == j]
        points = engine.points_at(places)
        weights = engine.weights_at(places)
        if len(kept.centroids) == k_max or not _can_be_split(points, weights):
            continue
        task.note(round=task.context.round + 1, attempt=j + 1, iteration=0)
        cluster = Engine(points, weights, engine.walks)
        halves = yield from _two_means(cluster, branch(task.seed, task.context.round))
        whole = Solution(cluster, solution.centroids[j : j + 1])
        bic_as_one = bic(whole, engine.scale)
        bic_as_two = bic(halves, engine.scale)
        task.note(detail=Split(j, bic_as_one, bic_as_two, forced))

        centroids = np.vstack([kept.centroids, halves.centroids[1]])
        centroids[j] = halves.centroids[0]
        new_twins = twins.copy()
        new_twins[j] = len(kept.centroids)
        candidate = _divide(solution.light(), centroids, new_twins)
        yield task.step(Phase.SPLIT, candidate)

        if forced or bic_as_two > bic_as_one:
            kept = candidate
            twins = new_twins
            yield task.step(Phase.KEEP, kept)
        else:
            yield task.step(Phase.DISCARD, kept)
    return kept


def _can_be_split(points: Floats, weights: Floats) -> bool:
    """Whether there are two distinct points with weight."""
    return bool(weights.any() and np.ptp(points[weights > 0], axis=0).any())


def _two_means(cluster: Engine, seed: int) -> Generator[Item, None, Solution]:
    """Run k-means with two centroids on the points of one cluster, in a run apart whose steps are not shown."""
    task = Task(cluster, 2, seed, None, hurried=True)

    def steps() -> Steps:
        solution = yield from start(task, "k-means++")
        return (yield from converge(task, solution))

    run = Run(task, steps())
    stepper = Stepper(run)
    while stepper.advance():
        yield Busy()
    return solution_of(run.finish())


def _divide(whole: Solution, centroids: Floats, twins: np.ndarray) -> Solution:
    """Make a solution in which each point of cluster j is with the nearer of centroids j and `twins[j]`."""

    def make_labels() -> Ints:
        points = whole.engine.points_at(whole.engine.rows.places)
        labels = whole.labels()
        to_centroid = ((points - centroids[labels]) ** 2).sum(axis=1)
        to_twin = ((points - centroids[twins[labels]]) ** 2).sum(axis=1)
        return np.where(to_twin < to_centroid, twins[labels], labels).astype(np.int32)

    return Labelled(whole.engine, centroids, make_labels)
