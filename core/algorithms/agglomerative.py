"""Agglomerative clustering by the pairwise nearest neighbour method (PNN), which is Ward's."""

from numpy.typing import ArrayLike

from ..arrays import Ints
from ..engine import Labelled, Solution
from ..engine.operations.merging import Merger
from ..run.protocol import Busy, Run, Steps, Task
from ..run.step import Phase

SINGLY = 30  # the last so many merges are a step each


def agglomerative(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
) -> Run:
    """Start with a cluster per point, and merge the pair that adds least to the SSE until k are left.

    Nothing is drawn, so the seed has no effect. An early `merge` step stands for many merges.
    """
    task = Task.checked(points, k, weights, seed, truth)
    return Run(task, _steps(task))


def _steps(task: Task) -> Steps:
    merger = Merger(task.engine)
    yield task.step(Phase.INIT, merged := _solution(task, merger))
    while merger.count > task.k:
        task.begin()
        goal = merger.count - max(1, (merger.count - task.k - SINGLY) // 4)
        while merger.count > goal:
            merger.merge_toward(goal)
            task.share = merger.share
            yield Busy()
        yield task.step(Phase.MERGE, merged := _solution(task, merger))
    task.begin()
    result = Solution(task.engine, merged.centroids)
    result.ids = merged.ids
    yield task.step(Phase.ASSIGN, result)
    return result


def _solution(task: Task, merger: Merger) -> Solution:
    centroids, rows, ids = merger.state()

    def labels() -> Ints:
        found = merger.labels(rows)
        if (weightless := found < 0).any():
            found[weightless] = Solution(task.engine, centroids).labels()[weightless]
        return found

    solution = Labelled(task.engine, centroids, labels)
    solution.ids = ids
    return solution
