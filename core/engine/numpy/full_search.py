"""Work on every pair of two sets: `interface.FullSearch`."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import blocks, squares


def votes(voters: Floats, candidates: Floats) -> Ints:
    counts = np.zeros(len(candidates), np.int32)
    covered = np.zeros(len(candidates), bool)  # by a voter at the very same place
    for block in blocks(len(voters), len(candidates)):
        table = squares(voters[block, None], candidates)
        choices = table.argmin(axis=1)
        for i in np.flatnonzero(table.min(axis=1) == 0):
            twins = np.flatnonzero(table[i] == 0)
            uncovered = twins[~covered[twins]]
            choices[i] = uncovered[0] if len(uncovered) else twins[-1]
            covered[choices[i]] = True
        np.add.at(counts, choices, 1)
    return counts


def removal_rises(points: Floats, centroids: Floats, labels: Ints) -> Floats:
    rises = np.empty(len(points))
    for block in blocks(len(points), len(centroids)):
        table = squares(points[block], centroids[:, None])
        own_cells = labels[block], np.arange(table.shape[1])
        own_squares = table[own_cells]
        table[own_cells] = np.inf
        rises[block] = table.min(axis=0) - own_squares
    return rises


def sums_by_cluster(distances: Floats, labels: np.ndarray, k: int) -> Floats:
    sums = np.empty((k, len(labels)))
    for cluster in range(k):
        sums[cluster] = distances[labels == cluster].sum(axis=0)
    return sums
