"""Hartigan's method, on rows as they were given: `interface.HartiganMoves`."""

from functools import partial

import numpy as np

from ...arrays import Floats, Ints
from ..common import IMPROVEMENT, SSE, WEIGHT, WIDTH, Points, State
from ..compiled.jit import helper, kernel
from ..simd.vector_ops import at, load, store
from ..threads import share
from .shortlists import row_square, weight_of

READ_COST = 10  # multiplications that take as long as fetching a coordinate from memory


@helper
def stay_cost(state: State, source: int, weight: float, square: float) -> float:
    """Return what the SSE falls by when a point leaves, per unit of its weight. The last of a cluster stays."""
    mass = state.masses[source]
    if weight == 0:
        return square
    if state.counts[source] > 1 and mass > weight:
        return square * mass / (mass - weight)
    return 0.0


@helper
def join_cost(state: State, target: int, weight: float, square: float) -> float:
    """Return what the SSE rises by when a point joins, per unit of its weight."""
    if weight == 0:
        return square
    mass = state.masses[target]
    return square * (mass / (mass + weight))


@kernel
def move(points: Points, state: State, rows: Ints, targets: Ints, limit: int) -> tuple[int, int, float]:
    moved = 0
    gain = 0.0
    for i in range(len(rows)):
        row = rows[i]
        target = int(targets[i])
        source = int(state.labels[row])
        weight = weight_of(points, row)
        stay = stay_cost(state, source, weight, row_square(points.values, row, state.centroids, source))
        join = join_cost(state, target, weight, row_square(points.values, row, state.centroids, target))
        if join < stay * (1 - IMPROVEMENT):
            state.labels[row] = target
            if weight:
                for j, sign in (source, -1), (target, 1):
                    _add_row(points, row, sign * weight, state.sums, j)
                    state.masses[j] += sign * weight
                    state.counts[j] += sign
                    _move_to_mean(state, j)
                moved += 1
                gain += weight * (stay - join)
                if moved == limit:
                    return i + 1, moved, gain
    return len(rows), moved, gain


def average(points: Points, state: State, threads: int | None) -> None:
    k = len(state.centroids)
    share(partial(_average, points, state), k, READ_COST * points.values.size / k, threads)


@kernel
def _average(points: Points, state: State, low: int, high: int) -> None:
    """Do the clusters from `low` up to `high`. Threads share clusters, not rows, so each sum keeps its order."""
    for j in range(low, high):
        state.masses[j] = 0.0
        state.counts[j] = 0
        for axis in range(state.sums.shape[1]):
            state.sums[j, axis] = 0.0
    for row in range(len(state.labels)):
        j = state.labels[row]
        weight = weight_of(points, row)
        if low <= j < high and weight:
            _add_row(points, row, weight, state.sums, j)
            state.masses[j] += weight
            state.counts[j] += 1
    for j in range(low, high):
        if state.counts[j]:
            _move_to_mean(state, j)


def tally(points: Points, labels: Ints, centroids: Floats, threads: int | None) -> Floats:
    k = len(centroids)
    result = np.zeros((2, k))
    share(partial(_add_to_tally, points, labels, centroids, result), k, READ_COST * points.values.size / k, threads)
    return result


@kernel
def _add_to_tally(points: Points, labels: Ints, centroids: Floats, result: Floats, low: int, high: int) -> None:
    for row in range(len(labels)):
        j = labels[row]
        weight = weight_of(points, row)
        if low <= j < high:
            result[SSE, j] += weight * row_square(points.values, row, centroids, j)
            result[WEIGHT, j] += weight


def halve(points: Points, rows: Ints, pair: Floats, iterations: int) -> tuple[Ints, Floats]:
    sides = np.empty_like(rows)
    result = np.zeros((2, 2))
    _halve(points, rows, pair, iterations, sides, result)
    return sides, result


@kernel
def _halve(points: Points, rows: Ints, pair: Floats, iterations: int, sides: Ints, result: Floats) -> None:
    d = pair.shape[1]
    sums = np.empty_like(pair)
    for _ in range(iterations):
        for side in range(2):
            result[WEIGHT, side] = 0.0
            for axis in range(d):
                sums[side, axis] = 0.0
        for i in range(len(rows)):
            row = rows[i]
            weight = weight_of(points, row)
            sides[i] = row_square(points.values, row, pair, 1) < row_square(points.values, row, pair, 0)
            _add_row(points, row, weight, sums, sides[i])
            result[WEIGHT, sides[i]] += weight
        for side in range(2):
            if result[WEIGHT, side]:
                for axis in range(d):
                    pair[side, axis] = sums[side, axis] / result[WEIGHT, side]
    for i in range(len(rows)):
        result[SSE, sides[i]] += weight_of(points, rows[i]) * row_square(points.values, rows[i], pair, sides[i])


def merge_costs(centroids: Floats, masses: Floats, cluster: int) -> Floats:
    costs = np.empty(len(centroids))
    _fill_merge_costs(centroids, masses, cluster, costs)
    return costs


@kernel
def _fill_merge_costs(centroids: Floats, masses: Floats, a: int, costs: Floats) -> None:
    for b in range(len(costs)):
        costs[b] = masses[a] * masses[b] / (masses[a] + masses[b]) * row_square(centroids, a, centroids, b)
    costs[a] = np.inf


@helper
def _add_row(points: Points, row: int, weight: float, sums: Floats, j: int) -> None:
    d = sums.shape[1]
    for axis in range(0, d - WIDTH + 1, WIDTH):
        store(sums, (j, axis), load(sums, (j, axis)) + load(points.values, (row, axis)) * weight)
    for axis in range(d - d % WIDTH, d):
        sums[j, axis] += at(points.values, (row, axis)) * weight


@helper
def _move_to_mean(state: State, j: int) -> None:
    d = state.sums.shape[1]
    mass = state.masses[j]
    state.stale[j] = 1
    for axis in range(0, d - WIDTH + 1, WIDTH):
        store(state.centroids, (j, axis), load(state.sums, (j, axis)) / mass)
    for axis in range(d - d % WIDTH, d):
        state.centroids[j, axis] = state.sums[j, axis] / mass
