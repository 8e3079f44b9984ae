"""The arithmetic of guided swap: `interface.Guidance`."""

import numpy as np

from ...arrays import Floats, Ints
from ..common import REMOVAL, REMOVAL_DOUBT, SPLIT, SPLIT_DOUBT
from .distances import squares


def removal_costs(centroids: Floats, weights: Floats) -> Floats:
    table = squares(centroids[:, None], np.asfortranarray(centroids))
    np.fill_diagonal(table, np.nan)  # which `fmin` passes over
    has_weight = weights > 0
    partner_weights = weights[has_weight, None]
    costs = partner_weights * weights / (partner_weights + weights) * table[has_weight]
    return np.fmin.reduce(costs, initial=np.inf)


def choose_pairs(costs: Floats, errors: Floats, doubts: Floats, count: int) -> Ints:
    pairs = np.empty((count, 2), np.int32)
    for i in range(count):
        split = int((errors / doubts[SPLIT]).argmax())
        removed = _cheapest_except(costs * doubts[REMOVAL], split)
        doubts[REMOVAL, removed] += REMOVAL_DOUBT
        doubts[SPLIT, split] += SPLIT_DOUBT
        pairs[i] = removed, split
    return pairs


def _cheapest_except(costs: Floats, excluded: int) -> int:
    """Return the index of the lowest cost but for one, or -1 if there is no other."""
    others = np.flatnonzero(np.arange(len(costs)) != excluded)
    if len(others) == 0:
        return -1
    return int(others[costs[others].argmin()])
