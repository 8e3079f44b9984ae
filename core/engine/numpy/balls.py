"""The arithmetic of ball k-means: `interface.BallArithmetic`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import COSINE, EUCLIDEAN, MANHATTAN, SQUARED
from .distances import blocks, squares, sum_in_order


def distances(points: Floats, centroids: Floats, metric: int) -> Floats:
    table = _distance(points[:, None], centroids, metric)
    return np.ascontiguousarray(table, np.float64)


def nearest(points: Floats, centroids: Floats, metric: int) -> Ints:
    if metric == EUCLIDEAN:
        metric = SQUARED  # the root changes no order
    labels = np.empty(len(points), np.int32)
    for block in blocks(len(points), centroids.size):
        labels[block] = _distance(points[block, None], centroids, metric).argmin(axis=1)
    return labels


def gaps(sites: Floats, metric: int) -> Floats:
    result = np.empty(len(sites))
    for i, site in enumerate(sites):
        to_others = np.delete(_distance(sites, site, metric), i)
        result[i] = to_others.min(initial=np.inf)
    return result


def own_distances(points: Floats, sites: Floats, labels: Ints, metric: int) -> Floats:
    return _distance(points, sites[labels], metric)


def means(points: Floats, weights: Floats, labels: Ints, sites: Floats) -> tuple[Floats, Floats]:
    k = len(sites)
    totals = np.bincount(labels, weights, k).astype(float)
    offsets = points - sites[labels]
    sums = np.column_stack([np.bincount(labels, weights * column, k) for column in offsets.T])
    return sites + sums / np.where(totals > 0, totals, 1)[:, None], totals


def _distance(a: Floats, b: Floats, metric: int) -> Floats:
    """Measure between points along the last axis, which are broadcast along the others."""
    if metric == COSINE:
        lengths = np.sqrt(sum_in_order(a * a)) * np.sqrt(sum_in_order(b * b))
        return np.maximum(1 - sum_in_order(a * b) / np.where(lengths > 0, lengths, 1), 0)
    if metric == MANHATTAN:
        return sum_in_order(np.abs(a - b))
    if metric == SQUARED:
        return squares(a, b)
    return np.sqrt(squares(a, b))
