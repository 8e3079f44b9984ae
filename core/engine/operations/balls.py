"""The arithmetic of ball k-means, under any of its metrics."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ..engine import Engine
from ..jit import helper, kernel
from ..solution import Labelled, Solution

METRICS = ("euclidean", "sqeuclidean", "manhattan", "cosine")
EUCLIDEAN, SQUARED, MANHATTAN, COSINE = range(4)


def distances(points: Floats, centroids: Floats, metric: str) -> Floats:
    """From every point to every centroid."""
    _table(points, centroids, METRICS.index(metric), table := np.empty((len(points), len(centroids))))
    return table


def nearest(points: Floats, centroids: Floats, metric: str) -> Ints:
    _nearest(points, centroids, METRICS.index(metric), labels := np.empty(len(points), np.int32))
    return labels


class Balls:
    """Each site has a ball, of `trim` times the distance to the nearest other site. Held-out points are in none."""

    def __init__(self, engine: Engine, metric: str, trim: float, held_out: Ints) -> None:
        self.engine = engine
        self.metric = metric
        self.trim = trim
        self.held_out = held_out
        self.points = engine.points_at(engine.rows.places)
        self.weights = engine.weights_at(engine.rows.places)
        self.fitted = np.ones(engine.n, bool)
        self.fitted[held_out] = False

    def solution(self, centroids: Floats, sites: Floats) -> Solution:
        if self.metric.endswith("euclidean"):
            return Solution(self.engine, centroids, sites)
        return Labelled(self.engine, centroids, lambda: nearest(self.points, sites, self.metric), sites)

    def radii(self, sites: Floats) -> Floats:
        _nearest_other(sites, METRICS.index(self.metric), gaps := np.full(len(sites), np.inf))
        return self.trim * gaps

    def inside(self, sites: Floats, labels: Ints) -> np.ndarray:
        return self.fitted & (self._to_own(sites, labels) < self.radii(sites)[labels])

    def means(self, sites: Floats, labels: Ints) -> tuple[Floats, Floats]:
        """The mean of the points in each ball, or the site of an empty one; and their weight."""
        means = np.zeros_like(sites)
        weights = np.zeros(len(sites))
        _average(self.points, self.weights * self.inside(sites, labels), labels, sites, means, weights)
        return means, weights

    def cost(self, solution: Solution) -> float:
        """The weighted sum of distances, over the held-out points if there are any."""
        rows = self.held_out if len(self.held_out) else slice(None)
        return float((self.weights * self._to_own(solution.centroids, solution.labels()))[rows].sum())

    def _to_own(self, sites: Floats, labels: Ints) -> Floats:
        _own(self.points, sites, labels, METRICS.index(self.metric), result := np.empty(len(labels)))
        return result


@helper
def _distance(a: Floats, i: int, b: Floats, j: int, metric: int) -> float:
    total = a_square = b_square = 0.0
    for axis in range(a.shape[1]):
        x, y = a[i, axis], b[j, axis]
        if metric == COSINE:
            total = total + x * y
            a_square = a_square + x * x
            b_square = b_square + y * y
        else:
            total += abs(x - y) if metric == MANHATTAN else (x - y) * (x - y)
    if metric == COSINE:  # a zero vector has no direction, and is at right angles to everything
        return max(1 - total / (math.sqrt(a_square) * math.sqrt(b_square)), 0.0) if a_square and b_square else 1.0
    return math.sqrt(total) if metric == EUCLIDEAN else total


@kernel
def _table(points: Floats, centroids: Floats, metric: int, table: Floats) -> None:
    for i in range(len(points)):
        for j in range(len(centroids)):
            table[i, j] = _distance(points, i, centroids, j, metric)


@kernel
def _nearest(points: Floats, centroids: Floats, metric: int, labels: Ints) -> None:
    for i in range(len(points)):
        best, label = np.inf, 0
        for j in range(len(centroids)):
            distance = _distance(points, i, centroids, j, SQUARED if metric == EUCLIDEAN else metric)
            best, label = (distance, j) if distance < best else (best, label)
        labels[i] = label


@kernel
def _nearest_other(sites: Floats, metric: int, gaps: Floats) -> None:
    for i in range(len(sites)):
        for j in range(i):
            distance = _distance(sites, i, sites, j, metric)
            gaps[i], gaps[j] = min(gaps[i], distance), min(gaps[j], distance)


@kernel
def _own(points: Floats, sites: Floats, labels: Ints, metric: int, result: Floats) -> None:
    for i in range(len(points)):
        result[i] = _distance(points, i, sites, labels[i], metric)


@kernel
def _average(points: Floats, weights: Floats, labels: Ints, sites: Floats, means: Floats, totals: Floats) -> None:
    """Adds up offsets from the sites, which keeps the digits of data far from the origin."""
    for i in range(len(points)):
        totals[labels[i]] += weights[i]
        for axis in range(points.shape[1]):
            means[labels[i], axis] += weights[i] * (points[i, axis] - sites[labels[i], axis])
    for j in range(len(sites)):
        for axis in range(points.shape[1]):
            means[j, axis] = sites[j, axis] + (means[j, axis] / totals[j] if totals[j] else 0.0)
