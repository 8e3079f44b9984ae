"""Streaming k-means (Shindler, Wong and Meyerson, 2011), followed by ball k-means as in Apache Mahout."""

import math
from collections.abc import Generator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..engine import Engine, Solution
from ..engine.operations.draws import branch, uniforms
from ..run.driver import context_of, finished, solution_of
from ..run.protocol import Busy, Item, Run, Steps, Task, busy
from ..run.step import Phase
from .arrivals import BATCHES, arrival_order
from .ball_kmeans import ball_kmeans

OVERSHOOT = 2  # times the number of centroids that it aims at, from which they collapse
GROWTH = 1.3  # of the cutoff, whenever a collapse leaves too many
TRIES = 20  # of ball k-means
POINTS_PER_PAUSE = 200


class Stream(NamedTuple):
    """Where a stream stands. It is the detail of each step."""

    rows: np.ndarray  # all of them, in the order of their arrival
    arrived: int  # how many have
    centroids: Floats  # of the sketch, shape (m, d)
    weights: Floats  # that each stands for, shape (m,)
    ids: Ints  # a number for each that it keeps


class _Centroids:
    """The sketch: weighted centroids, which a new point either joins or adds to."""

    def __init__(self, room: int, d: int, cutoff: float) -> None:
        self.cutoff = cutoff
        self.count = 0
        self._places = np.empty((room, d))
        self._weights = np.empty(room)
        self._ids = np.empty(room, np.int32)

    def take(self, point: Floats, weight: float, id: int, draw: float) -> None:
        """The point becomes a centroid with the chance weight × D² / cutoff, and else it joins the nearest."""
        if self.count:
            squares = self.squares_from(point)
            nearest = squares.argmin()
            if weight * squares[nearest] <= draw * self.cutoff:
                self._weights[nearest] += weight
                self._places[nearest] += (point - self._places[nearest]) * (weight / self._weights[nearest])
                return
        self._places[self.count] = point
        self._weights[self.count] = weight
        self._ids[self.count] = id
        self.count += 1

    def squares_from(self, point: Floats) -> Floats:
        return ((self._places[: self.count] - point) ** 2).sum(axis=1)

    def arrays(self) -> tuple[Floats, Floats, Ints]:
        """Return copies of the places, the weights and the ids."""
        return self._places[: self.count].copy(), self._weights[: self.count].copy(), self._ids[: self.count].copy()

    def collapsed(self, cutoff: float, seed: int) -> Generator[Item, None, "_Centroids"]:
        """Stream the centroids themselves through the same rule, in a random order."""
        places, weights, ids = self.arrays()
        order = np.argsort(uniforms(seed, self.count), kind="stable")
        fewer = _Centroids(len(self._places), places.shape[1], cutoff)
        for done, (j, draw) in enumerate(zip(order, uniforms(branch(seed, 1), self.count)), 1):
            fewer.take(places[j], float(weights[j]), int(ids[j]), draw)
            if done % POINTS_PER_PAUSE == 0:
                yield Busy()
        return fewer


def streaming_kmeans(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    order: str = "given",
) -> Run:
    """Cluster a stream in one pass: sum it up in about k ln n weighted centroids, and run ball k-means on those.

    This is the sketch to watch. For large data use `Sketch`, which is far quicker.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        order: In which the points arrive: "given", "shuffled", or "sorted" by their first coordinate.

    Returns:
        The run. Its `arrive` and `collapse` steps have the sketch's centroids. From `reduce` on there are k, and each
        pass of ball k-means is `trim`, `update` and `assign`. Labels and SSE are always of all the points.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    rows = arrival_order(task, order)

    def steps() -> Steps:
        stream = yield from _sketch(task, rows)
        return (yield from _reduce(task, stream))

    return Run(task, steps())


def _sketch(task: Task, rows: np.ndarray) -> Generator[Item, None, Stream]:
    engine = task.engine
    aim = math.ceil(task.k * max(math.log(len(rows)), 2))
    sketch = _Centroids(OVERSHOOT * aim + 1, engine.d, cutoff=0)  # so that at first every new place is a centroid
    batch = math.ceil(len(rows) / BATCHES)
    draws = uniforms(task.seed, len(rows))
    weights = engine.given_weights / engine.scale

    def shown(phase: Phase, arrived: int) -> Item:
        stream = Stream(rows, arrived, *sketch.arrays())
        if phase == Phase.INIT:
            task.note(detail=stream)
        else:
            task.begin(detail=stream)
        solution = Solution(engine, stream.centroids)
        solution.ids = stream.ids
        return task.step(phase, solution)

    for arrived, (row, draw) in enumerate(zip(rows, draws), 1):
        sketch.take(engine.given_points[row], float(weights[row]), arrived - 1, draw)
        is_full = sketch.count > OVERSHOOT * aim
        if arrived == 1:
            yield shown(Phase.INIT, arrived)
        elif is_full or arrived % batch == 0 or arrived == len(rows):
            task.share = arrived / len(rows)
            yield shown(Phase.ARRIVE, arrived)
        elif arrived % POINTS_PER_PAUSE == 0:
            yield Busy()
        if is_full:
            sketch = yield from _collapse(sketch, aim, task.k, branch(task.seed, arrived))
            yield shown(Phase.COLLAPSE, arrived)
    return task.context.detail


def _collapse(sketch: _Centroids, aim: int, k: int, seed: int) -> Generator[Item, None, _Centroids]:
    """Collapse the centroids, with a growing cutoff, until there are at most `aim`. At least k are left."""
    cutoff = sketch.cutoff or _first_cutoff(sketch)
    while sketch.count > aim:
        seed = branch(seed, 2)
        fewer = yield from sketch.collapsed(cutoff, seed)
        if fewer.count < k:
            cutoff /= GROWTH
            continue
        sketch = fewer
        cutoff *= GROWTH
    return sketch


def _first_cutoff(sketch: _Centroids) -> float:
    """Return the usual cost of joining a centroid to its nearest."""
    places, weights, _ = sketch.arrays()
    stride = 1 + len(places) // POINTS_PER_PAUSE
    squares = [np.partition(sketch.squares_from(place), 1)[1] for place in places[::stride]]
    return max(float(np.median(weights[::stride] * squares)), np.finfo(float).tiny)


def _reduce(task: Task, stream: Stream) -> Steps:
    """Run ball k-means on the sketch from several starts, and take the steps of the one that fits it best."""
    sketch: Any = Engine(stream.centroids, stream.weights)
    errors = {}
    for number in range(TRIES):
        seed = branch(task.seed, -2 - number)
        errors[seed] = (yield from busy(finished(ball_kmeans(sketch, task.k, seed=seed, init="greedy")))).sse

    lowest = min(errors.values()) * (1 + 1e-9)  # so that rounding does not choose among equal results
    best_seed = next(seed for seed, error in errors.items() if error <= lowest)

    solution = Solution(task.engine, stream.centroids)
    for step in ball_kmeans(sketch, task.k, seed=best_seed, init="greedy"):
        on_sketch = solution_of(step)
        solution = Solution(task.engine, on_sketch.centroids, on_sketch.sites)
        if step.phase in (Phase.INIT, Phase.TRIM):
            task.begin(iteration=context_of(step).iteration)
        if step.phase != Phase.DONE:
            yield task.step(Phase.REDUCE if step.phase == Phase.INIT else step.phase, solution)
    return solution
