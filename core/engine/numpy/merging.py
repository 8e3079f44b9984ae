"""Merging clusters by Ward's cost: `interface.WardMerging`."""

import numpy as np

from ...arrays import Floats, Ints
from .distances import squares

STEPS_PER_TURN = 50  # searches and merges
UNKNOWN = -1  # as a partner; and as a cost, below any real one, so that the cluster is searched first


class FlatMerging:
    """Keeps each cluster at its first row, with its cheapest partner and the cost of that merge.

    An outdated cost is a lower bound, so it is renewed only once it is the lowest.
    """

    def __init__(self, points: Floats, weights: Floats, count: int) -> None:
        self._centroids = points.copy("F")
        self._weights = weights.copy()
        self._costs = np.where(weights > 0, UNKNOWN, np.inf)
        self._partners = np.full(len(points), UNKNOWN)
        self._ids = np.arange(len(points), dtype=np.int32)
        self._merges = list[tuple[int, int]]()  # the earlier and the later first row of each
        self._first_count = count
        self.count = count
        self.share = 0.0

    def merge_toward(self, count: int) -> None:
        for _ in range(STEPS_PER_TURN):
            if self.count <= count:
                break
            cheapest = int(self._costs.argmin())
            partner = int(self._partners[cheapest])
            if partner == UNKNOWN:
                self._find_partner(cheapest)
            else:
                self._merge(cheapest, partner)
        self.share = 1 - self.count / self._first_count

    def state(self) -> tuple[Floats, Ints, Ints]:
        rows = np.flatnonzero(self._weights).astype(np.int32)
        return np.ascontiguousarray(self._centroids[rows]), rows, self._ids[rows]

    def labels(self, rows: Ints) -> Ints:
        labels = np.full(len(self._weights), -1, np.int32)
        labels[rows] = np.arange(len(rows))
        for early, late in reversed(self._merges[: self._first_count - len(rows)]):
            labels[late] = labels[early]
        return labels

    def _find_partner(self, cluster: int) -> None:
        weights = self._weights
        weight = weights[cluster]
        costs = weight * weights / (weight + weights) * squares(self._centroids, self._centroids[cluster])
        costs = np.where(weights > 0, costs, np.inf)
        costs[cluster] = np.inf
        self._costs[cluster] = costs.min()
        self._partners[cluster] = costs.argmin()

    def _merge(self, a: int, b: int) -> None:
        centroids = self._centroids
        weights = self._weights
        early, late = sorted((a, b))
        if weights[b] > weights[a]:  # the heavier one moves, and keeps its id
            a, b = b, a
        merged_weight = weights[a] + weights[b]
        centroids[early] = centroids[a] + weights[b] / merged_weight * (centroids[b] - centroids[a])
        weights[early] = merged_weight
        weights[late] = 0
        self._ids[early] = self._ids[a]
        self._partners[(self._partners == a) | (self._partners == b)] = UNKNOWN
        self._partners[early] = UNKNOWN
        self._costs[early] = UNKNOWN
        self._costs[late] = np.inf
        self._merges.append((early, late))
        self.count -= 1
