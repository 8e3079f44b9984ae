"""Tuned swap: a greedy start, swaps between clusters, and Hartigan's moves between neighbours."""

from collections.abc import Generator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..engine import Solution
from ..engine.operations.far_swaps import FarSwaps
from ..engine.operations.point_moves import Clustering
from ..run.protocol import Item, Run, Steps, Task, busy
from ..run.step import Phase
from .guided_swap import guided_trials, usual_patience
from .hartigan import MAX_PASSES, finish_clustering, one_pass, settle, start_clustering, update_means
from .kmeans import converge
from .merge_and_split import regroup
from .start import checked_init, seed_centroids
from .swap_trial import improve

EFFORTS = ("quick", "fast", "thorough")
SMALL_FLAT = 400_000  # n × k², up to which fast adds random swaps in three dimensions or fewer
SMALL = 10**8  # the same for n × d × k², in more dimensions
TRIALS = 11_000  # the most random swaps that thorough makes
WORK = 13 * 10**8  # it makes fewer if their number times n × k would be over this
LARGE = 2 * 10**9  # n × k × d, past which trials that measure every point cost more than they give
BORDER_PASSES = 3  # after each pass over all points, so many visit only those near a border


def tuned_swap(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    effort: str = "fast",
    init: str | ArrayLike = "greedy",
    threads: int | None = None,
) -> Run:
    """Find a good clustering quickly, in any dimension. This is the algorithm to use if you only want a result.

    It combines a greedy start, guided and random swaps, and Hartigan's moves. docs/algorithms.md says how.

    Args:
        points: One row per point, shape (n, d). float32 is not widened, which saves memory.
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        effort: "fast" suits most uses. "thorough" searches much longer for the lowest error. "quick" leaves out the
            random swaps that "fast" makes on small data, and so may get stuck there.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        threads: How many threads it uses. By default, as many as NumPy does. It changes no result.

    Returns:
        The run. On large data it may stop while k-means could still gain a little, so the last centroids need not be
        the exact means of their clusters.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise ValueError(f"effort must be 'quick', 'fast' or 'thorough', not {effort!r}")
    task = Task.checked(points, k, weights, seed, truth, threads=threads, by_rows=True)
    init = checked_init(task, init)
    return Run(task, _steps(task, init, effort))


def _steps(task: Task, init: str | Floats, effort: str) -> Steps:
    centroids = yield from seed_centroids(task, init, sample=300 + 8 * task.k)
    if task.engine.walks:
        kept = yield from _in_few_dimensions(task, centroids, effort)
    else:
        kept = yield from _in_many_dimensions(task, centroids, effort)
    if effort == "fast" and _is_small(task):
        kept = yield from _escape(task, Solution(task.engine, kept.centroids))
    return kept


def _in_few_dimensions(task: Task, centroids: Floats, effort: str) -> Steps:
    kept = Solution(task.engine, centroids)
    yield task.step(Phase.INIT, kept)
    kept = yield from converge(task, kept, max_iterations=1)
    kept = yield from guided_trials(task, kept, usual_patience(task.k), iterations=2)
    if effort == "thorough":
        return (yield from _search_thoroughly(task, kept))
    return (yield from converge(task, kept, max_iterations=5))


def _in_many_dimensions(task: Task, centroids: Floats, effort: str) -> Steps:
    engine = task.engine
    clustering = yield from start_clustering(task, centroids)
    yield from update_means(task, clustering)
    # Large clusters take many passes of small gains to find their shape.
    tolerance = min(max(0.1 * task.k / engine.n, 1.5e-4), 2e-3)
    yield from _descend(task, clustering, tolerance, patience=5)
    is_large = engine.n * engine.d * task.k > LARGE
    if effort == "thorough" and is_large:
        yield from _descend(task, clustering, tolerance=1e-6, patience=usual_patience(task.k))
    yield from finish_clustering(task, clustering)
    if effort == "thorough" and not is_large:
        return (yield from _search_thoroughly(task, Solution(engine, clustering.state.centroids.copy())))
    return clustering.snapshot()


def _descend(task: Task, clustering: Clustering, tolerance: float, patience: int) -> Generator[Item, None, None]:
    """Make passes and swaps in turn, until a turn gains less than the share `tolerance` of the SSE."""
    for _ in range(MAX_PASSES):
        gain = yield from one_pass(task, clustering, clustering.everyone)
        if gain:
            border = _border_rows(task, clustering)
            for _ in range(BORDER_PASSES):
                gain += yield from one_pass(task, clustering, border)
        before = clustering.snapshot()
        after = yield from regroup(task, clustering, before, patience)
        if after is not before:
            clustering.update()
        if gain + before.error - after.error <= tolerance * after.error:
            return


def _border_rows(task: Task, clustering: Clustering) -> Ints:
    """The quarter of the points that came nearest to moving. Nearly all further moves are among these."""
    odds = clustering.odds
    quarter = task.engine.n // 4
    first_quartile = np.partition(odds, quarter)[quarter]
    return np.flatnonzero(odds <= first_quartile).astype(np.int32)


def _is_small(task: Task) -> bool:
    """Whether a few dozen random swaps cost little, and are likely to find what the chosen swaps have missed."""
    engine = task.engine
    k = task.k
    if k == 1:
        return False
    if engine.walks:
        return engine.n * k * k <= SMALL_FLAT
    return engine.n * engine.d * k * max(k, 10) <= SMALL


def _escape(task: Task, kept: Solution) -> Steps:
    """Leave a poor local minimum by random swaps. Chosen swaps miss it where k is small or the clusters overlap."""
    trials = 10 * (1 + min(task.k, 10))
    last = task.context.trials + trials
    while kept.error > 0 and task.context.trials < last:
        propose = FarSwaps(task.seed, kept, last).swaps
        kept = yield from improve(task, kept, propose, last - task.context.trials, iterations=3)
    return (yield from _polish(task, kept))


def _search_thoroughly(task: Task, kept: Solution) -> Steps:
    """Try guided swaps with much patience, and then many random ones."""
    engine = task.engine
    k = task.k
    kept = yield from guided_trials(task, kept, patience=k)
    work_per_trial = engine.n * k * (1 + engine.d // 32)
    last = task.context.trials + min(WORK // work_per_trial, TRIALS)
    while k > 1 and kept.error > 0 and task.context.trials < last:
        propose = partial(kept.random_swaps, task.seed)
        kept = yield from improve(task, kept, propose, last - task.context.trials, iterations=2)
    return (yield from _polish(task, kept))


def _polish(task: Task, kept: Solution) -> Steps:
    """Make Hartigan's passes until no point moves."""
    clustering = Clustering(task.engine, kept.centroids, task.threads)
    yield from busy(clustering.assign())
    yield from update_means(task, clustering)
    yield from settle(task, clustering, MAX_PASSES)
    return clustering.snapshot()
