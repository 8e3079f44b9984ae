"""Hartigan's method."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ..lloyd.skip_trials import IMPROVEMENT
from .distances import blocks, row_squares
from .shortlists import weights_of


def _stay_cost(state: Any, sources: Any, weights: Any, distances: Any) -> Any:
    masses = state.masses[sources]
    leaves = (state.counts[sources] > 1) & (masses > weights)
    return np.where(weights == 0, distances, leaves * (distances * masses / np.where(leaves, masses - weights, 1)))


def _join_cost(masses: Any, weights: Any, distances: Any) -> Any:
    return np.where(weights == 0, distances, distances * (masses / np.where(weights == 0, 1, masses + weights)))


def choose(points: Any, rows: Ints, state: Any, panel: Any, nearest: bool, targets: Ints, odds: Floats) -> None:
    for some in blocks(len(rows), state.centroids.size):
        costs = row_squares(points.values[rows[some], None], state.centroids)
        each = np.arange(len(costs))
        stay = np.ones(len(costs))
        if not nearest:
            sources = state.labels[rows[some]]
            weights = weights_of(points)[rows[some]]
            stay = _stay_cost(state, sources, weights, costs[each, sources])
            (costs := _join_cost(state.masses, weights[:, None], costs))[each, sources] = np.inf
        targets[some] = costs.argmin(axis=1)
        odds[some] = np.where(stay > 0, costs[each, targets[some]] / np.where(stay > 0, stay, 1), np.inf)


def move(points: Any, rows: Ints, targets: Ints, state: Any, limit: int) -> tuple[int, int, float]:
    moved = 0
    gain = 0.0
    weights = weights_of(points)
    for i, (row, target) in enumerate(zip(rows.tolist(), targets.tolist())):
        source = int(state.labels[row])
        weight = weights[row]
        point = points.values[row].astype(np.float64)
        own, other = row_squares(point, state.centroids[[source, target]])
        stay = _stay_cost(state, source, weight, own)
        join = _join_cost(state.masses[target], weight, other)
        if join < stay * (1 - IMPROVEMENT):
            state.labels[row] = target
            for j, sign in [(source, -1), (target, 1)] * bool(weight):
                state.sums[j] += point * (sign * weight)
                state.masses[j] += sign * weight
                state.counts[j] += sign
                state.centroids[j] = state.sums[j] / state.masses[j]
            moved = moved + bool(weight)
            gain = gain + float(weight * (stay - join))
            if weight and moved == limit:
                return i + 1, moved, gain
    return len(rows), moved, gain


def _sums(values: Any, weights: Floats, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """Of each cluster's weighted points, and of their weights."""
    sums = np.column_stack([np.bincount(labels, column * weights, k) for column in values.T])
    return sums.astype(float), np.bincount(labels, weights, k).astype(float)


def average(points: Any, state: Any, low: int, high: int) -> None:
    weights = weights_of(points)
    k = len(state.centroids)
    state.sums[:], state.masses[:] = _sums(points.values, weights, state.labels, k)
    state.counts[:] = np.bincount(state.labels[weights > 0], minlength=k)
    np.divide(state.sums, state.masses[:, None], out=state.centroids, where=state.counts[:, None] > 0)


def _tally(values: Any, weights: Floats, labels: Ints, centroids: Floats) -> list[Any]:
    errors = weights * row_squares(values, centroids[labels])
    return [np.bincount(labels, terms, len(centroids)) for terms in (errors, weights)]


def tally(points: Any, labels: Ints, centroids: Floats, result: Floats, low: int, high: int) -> None:
    result[:] = _tally(points.values, weights_of(points), labels, centroids)


def halve(points: Any, rows: Ints, pair: Floats, sides: Ints, iterations: int, result: Floats) -> None:
    values = points.values[rows]
    weights = weights_of(points)[rows]
    for _ in range(iterations):
        sides[:] = row_squares(values, pair[1]) < row_squares(values, pair[0])
        sums, masses = _sums(values, weights, sides, 2)
        np.divide(sums, masses[:, None], out=pair, where=masses[:, None] > 0)
    result[:] = _tally(values, weights, sides, pair)


def merge_costs_of(centroids: Floats, masses: Floats, a: int, costs: Floats) -> None:
    costs[:] = masses[a] * masses / (masses[a] + masses) * row_squares(centroids, centroids[a])
    costs[a] = np.inf
