"""Hartigan's method: `interface.HartiganMoves` and `interface.TargetFinder`. All of it runs on one thread."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..common import IMPROVEMENT, Points, State
from .distances import blocks, row_squares


class PlainTargetFinder:
    """Measures every row against every centroid."""

    def __init__(self, k: int, d: int, threads: int | None) -> None:
        self._numbers_per_row = k * d

    def nearest(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        targets = np.empty_like(rows)
        squares = np.empty(len(rows))
        for block in blocks(len(rows), self._numbers_per_row):
            table = row_squares(points.values[rows[block], None], state.centroids)
            targets[block] = table.argmin(axis=1)
            squares[block] = table[np.arange(len(table)), targets[block]]
        return targets, squares

    def best_moves(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        targets = np.empty_like(rows)
        odds = np.empty(len(rows))
        all_weights = weights_of(points)
        for block in blocks(len(rows), self._numbers_per_row):
            table = row_squares(points.values[rows[block], None], state.centroids)
            each = np.arange(len(table))
            sources = state.labels[rows[block]]
            weights = all_weights[rows[block]]
            stay = _stay_cost(state, sources, weights, table[each, sources])
            join = _join_cost(state.masses, weights[:, None], table)
            join[each, sources] = np.inf
            targets[block] = join.argmin(axis=1)
            cheapest = join[each, targets[block]]
            odds[block] = np.divide(cheapest, stay, out=np.full(len(table), np.inf), where=stay > 0)
        return targets, odds


def move(points: Points, state: State, rows: Ints, targets: Ints, limit: int) -> tuple[int, int, float]:
    moved = 0
    gain = 0.0
    weights = weights_of(points)
    for i, (row, target) in enumerate(zip(rows.tolist(), targets.tolist())):
        source = int(state.labels[row])
        weight = float(weights[row])
        point = points.values[row].astype(np.float64)
        to_source, to_target = row_squares(point, state.centroids[[source, target]])
        stay = _stay_cost(state, source, weight, to_source)
        join = _join_cost(state.masses[target], weight, to_target)
        if not join < stay * (1 - IMPROVEMENT):
            continue
        state.labels[row] = target
        if weight:
            _add_point(state, source, point, weight, sign=-1)
            _add_point(state, target, point, weight, sign=1)
            moved += 1
            gain += float(weight * (stay - join))
            if moved == limit:
                return i + 1, moved, gain
    return len(rows), moved, gain


def average(points: Points, state: State, threads: int | None) -> None:
    weights = weights_of(points)
    k = len(state.centroids)
    state.sums[:], state.masses[:] = _sums(points.values, weights, state.labels, k)
    state.counts[:] = np.bincount(state.labels[weights > 0], minlength=k)
    np.divide(state.sums, state.masses[:, None], out=state.centroids, where=state.counts[:, None] > 0)


def tally(points: Points, labels: Ints, centroids: Floats, threads: int | None) -> Floats:
    return _tally(points.values, weights_of(points), labels, centroids)


def halve(points: Points, rows: Ints, pair: Floats, iterations: int) -> tuple[Ints, Floats]:
    values = points.values[rows]
    weights = weights_of(points)[rows]
    sides = np.empty_like(rows)
    for _ in range(iterations):
        sides[:] = row_squares(values, pair[1]) < row_squares(values, pair[0])
        sums, masses = _sums(values, weights, sides, 2)
        np.divide(sums, masses[:, None], out=pair, where=masses[:, None] > 0)
    return sides, _tally(values, weights, sides, pair)


def merge_costs(centroids: Floats, masses: Floats, cluster: int) -> Floats:
    mass = masses[cluster]
    costs = mass * masses / (mass + masses) * row_squares(centroids, centroids[cluster])
    costs[cluster] = np.inf
    return costs


def weights_of(points: Points) -> Floats:
    """Return each row's weight, which is 1 if the data has none."""
    return points.weights if len(points.weights) else np.ones(len(points.values))


def _stay_cost(state: State, sources: Any, weights: Any, squares: Any) -> Any:
    """Return what the SSE falls by when a point leaves, per unit of its weight. The last of a cluster stays."""
    masses = state.masses[sources]
    may_leave = (state.counts[sources] > 1) & (masses > weights)
    falls = squares * masses / np.where(may_leave, masses - weights, np.inf)
    return np.where(weights == 0, squares, falls)


def _join_cost(masses: Any, weights: Any, squares: Any) -> Any:
    """Return what the SSE rises by when a point joins, per unit of its weight."""
    is_weightless = weights == 0
    factors = masses / np.where(is_weightless, 1, masses + weights)
    return np.where(is_weightless, squares, squares * factors)


def _add_point(state: State, cluster: int, point: Floats, weight: float, sign: int) -> None:
    """Put a point into a cluster, or with a sign of -1 take it out."""
    state.sums[cluster] += point * (sign * weight)
    state.masses[cluster] += sign * weight
    state.counts[cluster] += sign
    state.centroids[cluster] = state.sums[cluster] / state.masses[cluster]


def _sums(values: Any, weights: Floats, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """Add up each cluster's weighted points, and their weights."""
    sums = np.column_stack([np.bincount(labels, column * weights, k) for column in values.T])
    return sums.astype(float), np.bincount(labels, weights, k).astype(float)


def _tally(values: Any, weights: Floats, labels: Ints, centroids: Floats) -> Floats:
    k = len(centroids)
    errors = weights * row_squares(values, centroids[labels])
    return np.array([np.bincount(labels, errors, k), np.bincount(labels, weights, k)], float)
