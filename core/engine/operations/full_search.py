"""Nearest neighbours by a full search, where the tree would not pay."""

import numpy as np

from ...arrays import Floats, Ints, frozen
from ..jit import kernel


def votes(a: Floats, b: Floats) -> Ints:
    """For each row of `b`, how many rows of `a` have it as their nearest."""
    _vote(a, b, counts := np.zeros(len(b), np.int32))
    return counts


@kernel
def _vote(a: Floats, b: Floats, counts: Ints) -> None:
    covered = np.zeros(len(b), np.bool_)  # by a row of `a` at the very same place
    for i in range(len(a)):
        best, nearest = 0, np.inf
        for j in range(len(b)):
            square = 0.0
            for axis in range(a.shape[1]):
                square += (a[i, axis] - b[j, axis]) ** 2
            if square < nearest or (square == 0 and covered[best]):  # each of several twins has its own
                best, nearest = j, square
        counts[best] += 1
        if nearest == 0:
            covered[best] = True


def removal_rises(points: Floats, centroids: Floats, labels: Ints) -> Floats:
    """How much farther, in squares, each point is from the nearest centroid other than its own."""
    _rise(frozen(points), frozen(centroids), frozen(labels), rises := np.empty(len(points)))
    return rises


@kernel
def _rise(points: Floats, centroids: Floats, labels: Ints, rises: Floats) -> None:
    for i in range(len(points)):
        own, other = 0.0, np.inf
        for j in range(len(centroids)):
            square = 0.0
            for axis in range(points.shape[1]):
                square += (points[i, axis] - centroids[j, axis]) ** 2
            own, other = (square, other) if j == labels[i] else (own, min(other, square))
        rises[i] = other - own
