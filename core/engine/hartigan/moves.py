"""The kernels of Hartigan's method, on rows as they were given."""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..lloyd.skip_trials import IMPROVEMENT
from ..simd.vector_ops import ALL, WIDTH, at, first, least, lesser, load, spread, store, where
from .shortlists import CHUNK, Panel, Points, bound, products_of, square, weight_of


class State(NamedTuple):
    labels: Ints
    centroids: Floats
    sums: Floats  # of weight × coordinate
    masses: Floats  # filled up to the panel's width
    counts: Ints  # of the points that have weight
    stale: Ints  # 1 for a centroid that has moved since it was put in the panel


@helper
def _stay_cost(state: State, source: int, weight: float, distance: float) -> float:
    """What the SSE falls by when a point leaves, per unit of its weight. The last of a cluster stays."""
    mass = state.masses[source]
    if weight == 0:
        return distance
    return distance * mass / (mass - weight) if state.counts[source] > 1 and mass > weight else 0.0


@helper
def _join_cost(state: State, target: int, weight: float, distance: float) -> float:
    return distance * (state.masses[target] / (state.masses[target] + weight)) if weight else distance


@kernel
def choose(points: Points, rows: Ints, state: State, panel: Panel, nearest: bool, targets: Ints, odds: Floats) -> None:
    """For each row, the other cluster that is cheapest to join, and that cost over the cost of staying.

    With `nearest`, its nearest centroid and the squared distance to it. Of equals, the first wins.
    """
    k, d = state.centroids.shape
    width = len(panel.norms)
    chunk = np.zeros((CHUNK, d + WIDTH), np.float32)
    norms = np.empty(CHUNK)
    products = np.empty((CHUNK, width), np.float32)
    floors = np.empty(width)
    shares = np.ones(width)
    shared = 0.0
    for start in range(0, len(rows), CHUNK):
        for i in range(products_of(points, rows, start, panel, chunk, norms, products)):
            row = rows[start + i]
            ceiling = spread(np.inf)
            source, weight = (-1, 0.0) if nearest else (int(state.labels[row]), weight_of(points, row))
            if weight != shared:
                for j in range(k):
                    shares[j] = _join_cost(state, j, weight, 1.0)
                shared = weight
            for j in range(0, k, WIDTH):
                both = load(panel.norms, (j,)) + norms[i]
                product = load(products, (i, j))
                share = load(shares, (j,))
                own = 1 << (source - j) if 0 <= source - j < WIDTH else 0
                store(floors, (j,), bound(both, product, d, -1.0) * share)
                ceiling = lesser(where(own, np.inf, bound(both, product, d, 1.0) * share), ceiling)
            best = np.inf
            target = max(source, 0)
            bar = least(ceiling)
            for group in range(0, k, WIDTH):
                waiting = ALL ^ (bar < load(floors, (group,)))
                while waiting:
                    j = group + first(waiting)
                    waiting = waiting & (waiting - 1)
                    if j != source and j < k:
                        cost = _join_cost(state, j, weight, square(points.values, row, state.centroids, j))
                        best, target = (cost, j) if cost < best else (best, target)
            if not nearest:
                stay = _stay_cost(state, source, weight, square(points.values, row, state.centroids, source))
                best = best / stay if stay else np.inf
            targets[start + i] = target
            odds[start + i] = best


@helper
def _add(points: Points, row: int, weight: float, sums: Floats, j: int) -> None:
    d = sums.shape[1]
    for axis in range(0, d - WIDTH + 1, WIDTH):
        store(sums, (j, axis), load(sums, (j, axis)) + load(points.values, (row, axis)) * weight)
    for axis in range(d - d % WIDTH, d):
        sums[j, axis] += at(points.values, (row, axis)) * weight


@helper
def _centre(state: State, j: int) -> None:
    d = state.sums.shape[1]
    mass = state.masses[j]
    state.stale[j] = 1
    for axis in range(0, d - WIDTH + 1, WIDTH):
        store(state.centroids, (j, axis), load(state.sums, (j, axis)) / mass)
    for axis in range(d - d % WIDTH, d):
        state.centroids[j, axis] = state.sums[j, axis] / mass


@kernel
def move(points: Points, rows: Ints, targets: Ints, state: State, limit: int) -> tuple[int, int, float]:
    """Move each row whose move still lowers the SSE, until `limit` have moved: the rows seen, those moved, the gain."""
    moved, gain = 0, 0.0
    for i in range(len(rows)):
        row = rows[i]
        target = int(targets[i])
        source = int(state.labels[row])
        weight = weight_of(points, row)
        stay = _stay_cost(state, source, weight, square(points.values, row, state.centroids, source))
        join = _join_cost(state, target, weight, square(points.values, row, state.centroids, target))
        if join < stay * (1 - IMPROVEMENT):
            state.labels[row] = target
            if weight:
                for j, sign in (source, -1), (target, 1):
                    _add(points, row, sign * weight, state.sums, j)
                    state.masses[j] += sign * weight
                    state.counts[j] += sign
                    _centre(state, j)
                moved = moved + 1
                gain = gain + weight * (stay - join)
                if moved == limit:
                    return i + 1, moved, gain
    return len(rows), moved, gain


@kernel
def average(points: Points, state: State, low: int, high: int) -> None:
    """Make the centroids of these clusters their means, afresh. One without weight keeps its centroid."""
    for j in range(low, high):
        state.masses[j] = 0.0
        state.counts[j] = 0
        for axis in range(state.sums.shape[1]):
            state.sums[j, axis] = 0.0
    for row in range(len(state.labels)):
        j = state.labels[row]
        weight = weight_of(points, row)
        if low <= j < high and weight:
            _add(points, row, weight, state.sums, j)
            state.masses[j] += weight
            state.counts[j] += 1
    for j in range(low, high):
        if state.counts[j]:
            _centre(state, j)


@kernel
def tally(points: Points, labels: Any, centroids: Floats, result: Floats, low: int, high: int) -> None:
    """Add the SSE and the weight of these clusters to `result`."""
    for row in range(len(labels)):
        j = labels[row]
        weight = weight_of(points, row)
        if low <= j < high:
            result[0, j] += weight * square(points.values, row, centroids, j)
            result[1, j] += weight


@kernel
def halve(points: Points, rows: Ints, pair: Floats, sides: Ints, iterations: int, result: Floats) -> None:
    """2-means on these rows, from a pair of centroids. `result` gets the SSE and the weight of both halves."""
    sums = np.empty_like(pair)
    for _ in range(iterations):
        for side in range(2):
            result[0, side] = result[1, side] = 0.0
            for axis in range(pair.shape[1]):
                sums[side, axis] = 0.0
        for i in range(len(rows)):
            sides[i] = square(points.values, rows[i], pair, 1) < square(points.values, rows[i], pair, 0)
            _add(points, rows[i], weight_of(points, rows[i]), sums, sides[i])
            result[1, sides[i]] += weight_of(points, rows[i])
        for side in range(2):
            for axis in range(pair.shape[1] if result[1, side] else 0):
                pair[side, axis] = sums[side, axis] / result[1, side]
    for i in range(len(rows)):
        result[0, sides[i]] += weight_of(points, rows[i]) * square(points.values, rows[i], pair, sides[i])


@kernel
def merge_costs_of(centroids: Floats, masses: Floats, a: int, costs: Floats) -> None:
    """The rise in SSE from merging cluster `a` with each other."""
    for b in range(len(costs)):
        costs[b] = masses[a] * masses[b] / (masses[a] + masses[b]) * square(centroids, a, centroids, b)
    costs[a] = np.inf
