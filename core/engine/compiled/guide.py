"""The arithmetic of guided swap: `interface.Guidance`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import REMOVAL, REMOVAL_DOUBT, SPLIT, SPLIT_DOUBT
from ..simd.vector_ops import at
from .jit import kernel


def removal_costs(centroids: Floats, weights: Floats) -> Floats:
    costs = np.full(len(centroids), np.inf)
    _lower_costs(centroids, weights, costs)
    return costs


@kernel
def _lower_costs(centroids: Floats, weights: Floats, costs: Floats) -> None:
    """Offer each cluster as a partner to all the others. The inner loops have no branch, and so become vector code."""
    k, d = centroids.shape
    columns = np.empty((d, k))
    squares = np.empty(k)
    for j in range(k):
        for axis in range(d):
            columns[axis, j] = centroids[j, axis]
    for partner in range(k):
        weight = weights[partner]
        if weight == 0:  # an empty cluster is free to lose, but no partner
            continue
        for j in range(k):
            squares[j] = 0.0
        squares[partner] = np.inf
        for axis in range(d):
            x = centroids[partner, axis]
            for j in range(k):
                squares[j] += (at(columns, (axis, j)) - x) ** 2
        for j in range(k):
            cost = weight * weights[j] / (weight + weights[j]) * squares[j]
            costs[j] = cost if cost < costs[j] else costs[j]


def choose_pairs(costs: Floats, errors: Floats, doubts: Floats, count: int) -> Ints:
    pairs = np.empty((count, 2), np.int32)
    _fill_pairs(costs, errors, doubts, pairs)
    return pairs


@kernel
def _fill_pairs(costs: Floats, errors: Floats, doubts: Floats, pairs: Ints) -> None:
    for i in range(len(pairs)):
        split = 0
        for j in range(len(errors)):
            if errors[j] / doubts[SPLIT, j] > errors[split] / doubts[SPLIT, split]:
                split = j
        removed = -1
        for j in range(len(costs)):
            if j == split:
                continue
            if removed < 0 or costs[j] * doubts[REMOVAL, j] < costs[removed] * doubts[REMOVAL, removed]:
                removed = j
        doubts[REMOVAL, removed] += REMOVAL_DOUBT
        doubts[SPLIT, split] += SPLIT_DOUBT
        pairs[i, 0] = removed
        pairs[i, 1] = split
