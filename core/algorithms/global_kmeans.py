"""Global k-means (Likas, Vlassis and Verbeek, 2003)."""

from collections.abc import Generator
from time import perf_counter

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Ints
from ..engine import Solution
from ..engine.operations.draws import branch, uniforms
from ..engine.operations.gains import Gains
from ..run.protocol import Busy, Run, Steps, Task
from ..run.step import Phase
from .kmeans import MAX_ITERATIONS, converge
from .start import at_mean, start
from .swap_trial import next_batch


def global_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    exact: bool = False,
    candidates: int | None = None,
) -> Run:
    """Grow from one centroid to k: add one on the best candidate point, and run k-means.

    If `exact`, k-means runs from every candidate to find the best; else it is the one with the largest sure gain.
    `candidates` caps their number, by a random sample for each new centroid.
    """
    task = Task.checked(points, k, weights, seed, truth)
    cap = None if candidates is None else validation.integer("candidates", candidates, 1)
    return Run(task, _steps(task, validation.flag("exact", exact), cap))


def _steps(task: Task, exact: bool, cap: int | None) -> Steps:
    solution = yield from start(task, at_mean(task))
    for count in range(1, task.k):
        task.begin(iteration=0)
        gains = Gains(solution)
        places = gains.free()
        if cap is not None:
            places = places[np.sort(np.argsort(uniforms(branch(task.seed, count), len(places)))[:cap])]
        search = _best_tried(solution, places) if exact else gains.best(places)
        try:
            while True:
                task.share = (count - 1 + next(search)) / (task.k - 1)
                yield Busy()
        except StopIteration as end:
            task.note(detail=len(places))
            yield task.step(Phase.ADD, solution := _with(solution, end.value))
        solution = yield from converge(task, solution)
    return solution


def _with(solution: Solution, place: int) -> Solution:
    return Solution(solution.engine, np.vstack([solution.centroids, solution.engine.points_at(place)]))


def _best_tried(solution: Solution, places: Ints) -> Generator[float, None, int]:
    """To the engine each candidate is a swap of a spare centroid, which is empty as it is a twin of the first."""
    spare = Solution(solution.engine, np.vstack([solution.centroids, solution.centroids[0]]))
    best = None
    chosen = 0
    done = 0
    batch = 1
    while done < len(places):
        began = perf_counter()
        tried = solution.engine.points_at(places[done : done + batch])
        indices = np.full(len(tried), len(solution.centroids), np.int32)
        passed = 0 if best is None else len(spare.rejections(indices, tried, MAX_ITERATIONS, best.error))
        done = done + passed
        batch = next_batch(batch, passed + 1, began)
        if passed < len(tried):
            new = _converged(_with(solution, places[done]))
            if best is None or new.beats(best):
                best = new
                chosen = int(places[done])
            done += 1
        yield done / len(places)
    return chosen


def _converged(solution: Solution) -> Solution:
    for _ in range(MAX_ITERATIONS):
        if not (solution := solution.updated().assigned()).partition.changed:
            break
    return solution
