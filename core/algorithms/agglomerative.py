"""Agglomerative clustering by the pairwise nearest neighbour method (PNN), which is Ward's."""

from numpy.typing import ArrayLike

from ..arrays import Ints
from ..engine import Labelled, Solution
from ..engine.operations.merging import Merger
from ..run.protocol import Busy, Run, Steps, Task
from ..run.step import Phase

SINGLE_MERGES = 30  # the last so many merges are a step each


def agglomerative(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
) -> Run:
    """Start with a cluster per point, and merge the pair that adds least to the SSE until k are left.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Has no effect, since nothing is drawn.
        truth: The true centroids, shape (m, d). They are used only to score the steps.

    Returns:
        The run. Each of the last 30 merges is a `merge` step, and an earlier one stands for many merges. At the end,
        `assign` gives each point to its nearest centroid.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    return Run(task, _steps(task))


def _steps(task: Task) -> Steps:
    merger = Merger(task.engine)
    merged = _current_solution(task, merger)
    yield task.step(Phase.INIT, merged)

    while merger.count > task.k:
        task.begin()
        early_merges_left = merger.count - task.k - SINGLE_MERGES
        goal = merger.count - max(1, early_merges_left // 4)
        while merger.count > goal:
            merger.merge_toward(goal)
            task.share = merger.share
            yield Busy()
        merged = _current_solution(task, merger)
        yield task.step(Phase.MERGE, merged)

    task.begin()
    result = Solution(task.engine, merged.centroids)
    result.ids = merged.ids
    yield task.step(Phase.ASSIGN, result)
    return result


def _current_solution(task: Task, merger: Merger) -> Solution:
    centroids, rows, ids = merger.state()

    def make_labels() -> Ints:
        labels = merger.labels(rows)
        is_weightless = labels < 0  # such points take no part in merging, and go to their nearest centroid
        if is_weightless.any():
            labels[is_weightless] = Solution(task.engine, centroids).labels()[is_weightless]
        return labels

    solution = Labelled(task.engine, centroids, make_labels)
    solution.ids = ids
    return solution
