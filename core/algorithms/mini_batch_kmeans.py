"""Mini-batch k-means (Sculley, 2010), in one pass over a stream."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Engine, Solution
from ..engine.operations.nearest import Assignment
from ..run.protocol import Run, Steps, Task
from ..run.step import Phase
from .arrivals import BATCHES, arrival_order


class Batch(NamedTuple):
    """Where a stream of batches stands. It is the detail of each step."""

    rows: np.ndarray  # all of them, in the order of their arrival
    first: int  # the place in that order where the latest batch begins
    arrived: int  # and where it ends


def mini_batch_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    order: str = "given",
) -> Run:
    """Cluster a stream in 40 batches: each centroid is the running mean of the points that have come to it.

    It starts by k-means++ on the first batch, and so goes wrong if that is unlike the rest.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        order: In which the points arrive: "given", "shuffled", or "sorted" by their first coordinate.

    Returns:
        The run. Each batch is an `arrive` step and an `update` step. Their labels and SSE are of all the points.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    return Run(task, _steps(task, arrival_order(task, order)))


def _steps(task: Task, rows: np.ndarray) -> Steps:
    engine = task.engine
    weights = engine.given_weights / engine.scale
    size = math.ceil(len(rows) / BATCHES)
    centroids, needed = _start(task, rows, size)
    task.note(detail=Batch(rows, 0, needed))
    solution = Solution(engine, centroids)
    yield task.step(Phase.INIT, solution)

    masses = np.zeros(task.k)
    for first in range(0, len(rows), size):
        batch = rows[first : first + size]
        task.begin(iteration=task.context.iteration + 1, detail=Batch(rows, first, first + len(batch)))
        yield task.step(Phase.ARRIVE, solution)
        new_masses, means = Assignment(engine.given_points[batch], centroids, threads=1).means(weights[batch])
        masses += new_masses
        rates = new_masses / np.maximum(masses, np.finfo(float).tiny)
        centroids = centroids + rates[:, None] * (means - centroids)
        solution = Solution(engine, centroids)
        yield task.step(Phase.UPDATE, solution)
    return solution


def _start(task: Task, rows: np.ndarray, size: int) -> tuple[Floats, int]:
    """Draw centroids from the first batch, or from more if it has too few points. Also says how many it took."""
    while True:
        first_rows = rows[:size]
        first = Engine(task.engine.given_points[first_rows], task.engine.given_weights[first_rows])
        if validation.distinct(first, task.k) == task.k:
            *_, centroids = first.seeds(task.k, task.seed, spread_out=True)
            return centroids, len(first_rows)
        size *= 2
