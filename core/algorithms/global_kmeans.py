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
from ..run.protocol import Busy, Item, Run, Steps, Task
from ..run.step import Phase
from .kmeans import MAX_ITERATIONS, converge
from .start import overall_mean, start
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

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        exact: Whether k-means runs from every candidate to find the best. If not, the best is the candidate that is
            sure to gain most, which is far quicker to find.
        candidates: For each new centroid, only a random sample of so many points is tried. By default all points are,
            and the seed then has no effect.

    Returns:
        The run. Each new centroid is an `add` step, followed by the steps of k-means.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    if candidates is not None:
        candidates = validation.integer("candidates", candidates, 1)
    exact = validation.flag("exact", exact)
    return Run(task, _steps(task, exact, candidates))


def _steps(task: Task, exact: bool, candidates: int | None) -> Steps:
    solution = yield from start(task, overall_mean(task))
    for count in range(1, task.k):
        task.begin(iteration=0)
        gains = Gains(solution)
        places = gains.free()
        if candidates is not None:
            places = _random_subset(places, candidates, branch(task.seed, count))
        search = _best_by_kmeans(solution, places) if exact else gains.best(places)
        best_place = yield from _with_progress(task, search, count)

        solution = _add_centroid(solution, best_place)
        task.note(detail=len(places))
        yield task.step(Phase.ADD, solution)
        solution = yield from converge(task, solution)
    return solution


def _random_subset(places: Ints, size: int, seed: int) -> Ints:
    """So many of the places, in the order that they have."""
    shuffled = np.argsort(uniforms(seed, len(places)))
    return places[np.sort(shuffled[:size])]


def _with_progress(task: Task, search: Generator[float, None, int], count: int) -> Generator[Item, None, int]:
    """Run the search for the centroid after the first `count`, and turn the shares that it yields into the run's."""
    try:
        while True:
            task.share = (count - 1 + next(search)) / (task.k - 1)
            yield Busy()
    except StopIteration as end:
        return end.value


def _add_centroid(solution: Solution, place: int) -> Solution:
    return Solution(solution.engine, np.vstack([solution.centroids, solution.engine.points_at(place)]))


def _best_by_kmeans(solution: Solution, places: Ints) -> Generator[float, None, int]:
    """Find the place from which a new centroid and k-means reach the lowest SSE. Yields the share that is done.

    The engine can go quickly past swaps that will fail. So each candidate is put to it as the swap of a spare
    centroid, whose cluster is empty because it lies on the first centroid.
    """
    spare = len(solution.centroids)
    with_spare = Solution(solution.engine, np.vstack([solution.centroids, solution.centroids[0]]))
    best = None
    best_place = 0
    done = 0
    batch = 1
    while done < len(places):
        began = perf_counter()
        positions = solution.engine.points_at(places[done : done + batch])
        ruled_out = 0
        if best is not None:
            indices = np.full(len(positions), spare, np.int32)
            ruled_out = len(with_spare.rejections(indices, positions, MAX_ITERATIONS, best.error))
        done += ruled_out
        batch = next_batch(batch, ruled_out + 1, began)
        if ruled_out < len(positions):
            candidate = _kmeans_without_steps(_add_centroid(solution, places[done]))
            if best is None or candidate.beats(best):
                best = candidate
                best_place = int(places[done])
            done += 1
        yield done / len(places)
    return best_place


def _kmeans_without_steps(solution: Solution) -> Solution:
    for _ in range(MAX_ITERATIONS):
        solution = solution.updated().assigned()
        if not solution.partition.changed:
            break
    return solution
