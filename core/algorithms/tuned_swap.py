"""Tuned swap: a greedy start, swaps between clusters, and Hartigan's moves between neighbours."""

from collections.abc import Generator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..engine import Solution
from ..engine.operations.far_swaps import FarSwaps
from ..engine.operations.point_moves import Clustering
from ..run.protocol import Item, Run, Steps, Task, busy
from ..run.step import Phase
from .guided_swap import guide
from .hartigan import MAX_PASSES, begin, centre, end, one_pass, settle
from .kmeans import converge
from .merge_and_split import regroup
from .start import checked_init, seeded
from .swap_trial import improve

EFFORTS = ("quick", "fast", "thorough")
SMALL_FLAT = 400_000  # n × k², up to which fast adds random swaps in three dimensions or fewer
SMALL = 10**8  # the same for n × d × k², in more dimensions
TRIALS, WORK = 11_000, 13 * 10**8  # thorough's random swaps: so many at most, and fewer as n × k grows
LARGE = 2 * 10**9  # n × k × d, past which trials that measure every point cost more than they give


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
    """The solver to use in any dimension.

    `effort` is "fast"; or "thorough", for the lowest error; or "quick", which may get stuck on a small table.
    `threads` defaults to as many as NumPy uses, and changes no result.
    """
    if not isinstance(effort, str) or effort not in EFFORTS:
        raise ValueError(f"effort must be 'quick', 'fast' or 'thorough', not {effort!r}")
    task = Task.checked(points, k, weights, seed, truth, threads=threads)
    return Run(task, _steps(task, checked_init(task, init), effort))


def _steps(task: Task, init: str | Floats, effort: str) -> Steps:
    centroids = yield from seeded(task, init, sample=300 + 8 * task.k)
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
    kept = yield from converge(task, kept, 1)
    kept = yield from guide(task, kept, max(10, task.k // 4), iterations=2)
    if effort == "thorough":
        return (yield from _search(task, kept))
    return (yield from converge(task, kept, 5))


def _in_many_dimensions(task: Task, centroids: Floats, effort: str) -> Steps:
    engine, k = task.engine, task.k
    clustering = yield from begin(task, centroids)
    yield from centre(task, clustering)
    # Large clusters take many passes of small gains to find their shape.
    yield from _descend(task, clustering, min(max(0.1 * k / engine.n, 1.5e-4), 2e-3), patience=5)
    is_large = engine.n * engine.d * k > LARGE
    if effort == "thorough" and is_large:
        yield from _descend(task, clustering, 1e-6, patience=max(10, k // 4))
    yield from end(task, clustering)
    if effort == "thorough" and not is_large:
        return (yield from _search(task, Solution(engine, clustering.state.centroids.copy())))
    return clustering.snapshot()


def _descend(task: Task, clustering: Clustering, tolerance: float, patience: int) -> Generator[Item, None, None]:
    """Passes and swaps in turn, until a turn gains less than this share of the SSE."""
    for _ in range(MAX_PASSES):
        gain = yield from one_pass(task, clustering, clustering.everyone)
        odds = clustering.odds
        quarter = task.engine.n // 4
        border = np.flatnonzero(odds <= np.partition(odds, quarter)[quarter]).astype(np.int32)
        for _ in range(3 if gain else 0):  # nearly all moves are among these, at a quarter of the cost
            gain += yield from one_pass(task, clustering, border)
        before = clustering.snapshot()
        if (after := (yield from regroup(task, clustering, before, patience))) is not before:
            clustering.update()
        if gain + before.error - after.error <= tolerance * after.error:
            return


def _is_small(task: Task) -> bool:
    """Whether a few dozen random swaps cost little, and are likely to find what the chosen swaps have missed."""
    engine, k = task.engine, task.k
    if engine.walks:
        return k > 1 and engine.n * k * k <= SMALL_FLAT
    return k > 1 and engine.n * engine.d * k * max(k, 10) <= SMALL


def _escape(task: Task, kept: Solution) -> Steps:
    """Leave a poor local minimum by random swaps. Chosen swaps miss it where k is small or the clusters overlap."""
    last = task.context.trials + 10 * (1 + min(task.k, 10))
    while kept.error > 0 and task.context.trials < last:
        propose = FarSwaps(task.seed, kept, last).swaps
        kept = yield from improve(task, kept, propose, last - task.context.trials, iterations=3)
    return (yield from _polish(task, kept))


def _search(task: Task, kept: Solution) -> Steps:
    """Guided swaps with much patience, then many random ones."""
    engine, k = task.engine, task.k
    kept = yield from guide(task, kept, k)
    last = task.context.trials + min(WORK // (engine.n * k * (1 + engine.d // 32)), TRIALS)
    while k > 1 and kept.error > 0 and task.context.trials < last:
        propose = partial(kept.random_swaps, task.seed)
        kept = yield from improve(task, kept, propose, last - task.context.trials, iterations=2)
    return (yield from _polish(task, kept))


def _polish(task: Task, kept: Solution) -> Steps:
    """Hartigan's moves, until no point moves."""
    clustering = Clustering(task.engine, kept.centroids, task.threads)
    yield from busy(clustering.assign())
    yield from centre(task, clustering)
    yield from settle(task, clustering, MAX_PASSES)
    return clustering.snapshot()
