"""The arithmetic of ball k-means: `interface.BallArithmetic`."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ..common import COSINE, EUCLIDEAN, MANHATTAN, SQUARED
from .jit import helper, kernel


@helper
def _distance(a: Floats, i: int, b: Floats, j: int, metric: int) -> float:
    total = 0.0
    a_square = 0.0
    b_square = 0.0
    for axis in range(a.shape[1]):
        x = a[i, axis]
        y = b[j, axis]
        if metric == COSINE:
            total += x * y
            a_square += x * x
            b_square += y * y
        elif metric == MANHATTAN:
            total += abs(x - y)
        else:
            total += (x - y) * (x - y)
    if metric == COSINE:
        if a_square == 0 or b_square == 0:  # a zero vector has no direction, and is at right angles to everything
            return 1.0
        return max(1 - total / (math.sqrt(a_square) * math.sqrt(b_square)), 0.0)
    return math.sqrt(total) if metric == EUCLIDEAN else total


def distances(points: Floats, centroids: Floats, metric: int) -> Floats:
    table = np.empty((len(points), len(centroids)))
    _fill_distances(points, centroids, metric, table)
    return table


@kernel
def _fill_distances(points: Floats, centroids: Floats, metric: int, table: Floats) -> None:
    for i in range(len(points)):
        for j in range(len(centroids)):
            table[i, j] = _distance(points, i, centroids, j, metric)


def nearest(points: Floats, centroids: Floats, metric: int) -> Ints:
    labels = np.empty(len(points), np.int32)
    _fill_nearest(points, centroids, metric, labels)
    return labels


@kernel
def _fill_nearest(points: Floats, centroids: Floats, metric: int, labels: Ints) -> None:
    rootless_metric = SQUARED if metric == EUCLIDEAN else metric  # the root changes no order
    for i in range(len(points)):
        shortest = np.inf
        label = 0
        for j in range(len(centroids)):
            distance = _distance(points, i, centroids, j, rootless_metric)
            if distance < shortest:
                shortest = distance
                label = j
        labels[i] = label


def gaps(sites: Floats, metric: int) -> Floats:
    result = np.full(len(sites), np.inf)
    _lower_gaps(sites, metric, result)
    return result


@kernel
def _lower_gaps(sites: Floats, metric: int, result: Floats) -> None:
    for i in range(len(sites)):
        for j in range(i):
            distance = _distance(sites, i, sites, j, metric)
            result[i] = min(result[i], distance)
            result[j] = min(result[j], distance)


def own_distances(points: Floats, sites: Floats, labels: Ints, metric: int) -> Floats:
    result = np.empty(len(labels))
    _fill_own_distances(points, sites, labels, metric, result)
    return result


@kernel
def _fill_own_distances(points: Floats, sites: Floats, labels: Ints, metric: int, result: Floats) -> None:
    for i in range(len(points)):
        result[i] = _distance(points, i, sites, labels[i], metric)


def means(points: Floats, weights: Floats, labels: Ints, sites: Floats) -> tuple[Floats, Floats]:
    result = np.zeros_like(sites)
    totals = np.zeros(len(sites))
    _fill_means(points, weights, labels, sites, result, totals)
    return result, totals


@kernel
def _fill_means(points: Floats, weights: Floats, labels: Ints, sites: Floats, result: Floats, totals: Floats) -> None:
    """Add up offsets from the sites, which keeps the digits of data far from the origin."""
    for i in range(len(points)):
        totals[labels[i]] += weights[i]
        for axis in range(points.shape[1]):
            result[labels[i], axis] += weights[i] * (points[i, axis] - sites[labels[i], axis])
    for j in range(len(sites)):
        for axis in range(points.shape[1]):
            mean_offset = result[j, axis] / totals[j] if totals[j] else 0.0
            result[j, axis] = sites[j, axis] + mean_offset
