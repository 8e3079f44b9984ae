"""Work on every pair of two sets: `interface.FullSearch`."""

import numpy as np

from ...arrays import Floats, Ints, frozen
from .jit import helper, kernel


@helper
def square_between(a: Floats, i: int, b: Floats, j: int) -> float:
    """Return the squared distance between two rows, added up axis by axis."""
    square = 0.0
    for axis in range(a.shape[1]):
        square += (a[i, axis] - b[j, axis]) ** 2
    return square


def votes(voters: Floats, candidates: Floats) -> Ints:
    counts = np.zeros(len(candidates), np.int32)
    _count_votes(voters, candidates, counts)
    return counts


@kernel
def _count_votes(voters: Floats, candidates: Floats, counts: Ints) -> None:
    covered = np.zeros(len(candidates), np.bool_)  # by a voter at the very same place
    for i in range(len(voters)):
        choice = 0
        nearest = np.inf
        for j in range(len(candidates)):
            square = square_between(voters, i, candidates, j)
            if square < nearest or (square == 0 and covered[choice]):  # each of several twins has its own
                choice = j
                nearest = square
        counts[choice] += 1
        if nearest == 0:
            covered[choice] = True


def removal_rises(points: Floats, centroids: Floats, labels: Ints) -> Floats:
    rises = np.empty(len(points))
    _fill_rises(frozen(points), frozen(centroids), frozen(labels), rises)  # all read-only, so it is compiled only once
    return rises


@kernel
def _fill_rises(points: Floats, centroids: Floats, labels: Ints, rises: Floats) -> None:
    for i in range(len(points)):
        own_square = 0.0
        nearest_other = np.inf
        for j in range(len(centroids)):
            square = square_between(points, i, centroids, j)
            if j == labels[i]:
                own_square = square
            else:
                nearest_other = min(nearest_other, square)
        rises[i] = nearest_other - own_square


def sums_by_cluster(distances: Floats, labels: np.ndarray, k: int) -> Floats:
    sums = np.zeros((k, len(labels)))
    _add_by_cluster(distances, labels, sums)
    return sums


@kernel
def _add_by_cluster(distances: Floats, labels: np.ndarray, sums: Floats) -> None:
    for i in range(len(labels)):
        cluster_sums = sums[labels[i]]
        row = distances[i]
        for j in range(len(row)):
            cluster_sums[j] += row[j]
