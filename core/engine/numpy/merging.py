"""Merging clusters by Ward's cost. A cluster stands at its first row."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from .distances import squares


class Merger:
    """An outdated cost is a lower bound, so it is renewed only once it is the lowest."""

    def __init__(self, engine: Any) -> None:
        self._centroids = engine.tree.points.copy("F")
        self._weights = engine.tree.weights.copy()
        self._costs = np.where(self._weights > 0, -1.0, np.inf)
        self._partners = np.full(engine.n, -1)
        self._ids = np.arange(engine.n, dtype=np.int32)
        self._merges = list[tuple[int, int]]()
        self.count = self._first = len(engine.weighty)
        self.share = 0.0

    def merge_toward(self, count: int) -> None:
        for _ in range(50):
            if self.count > count:
                b = self._partners[a := int(self._costs.argmin())]
                self._search(a) if b < 0 else self._merge(a, int(b))
        self.share = 1 - self.count / self._first

    def _search(self, a: int) -> None:
        weights, own = self._weights, self._weights[a]
        costs = np.where(
            weights > 0, own * weights / (own + weights) * squares(self._centroids, self._centroids[a]), np.inf
        )
        costs[a] = np.inf
        self._costs[a] = costs.min()
        self._partners[a] = costs.argmin()

    def _merge(self, a: int, b: int) -> None:
        centroids = self._centroids
        weights = self._weights
        early, late = sorted((a, b))
        a, b = (b, a) if weights[b] > weights[a] else (a, b)
        centroids[early] = centroids[a] + weights[b] / (weights[a] + weights[b]) * (centroids[b] - centroids[a])
        weights[early] = weights[a] + weights[b]
        weights[late] = 0
        self._ids[early] = self._ids[a]
        self._partners[(self._partners == a) | (self._partners == b)] = -1
        self._costs[early] = -1
        self._partners[early] = -1
        self._costs[late] = np.inf
        self._merges.append((early, late))
        self.count -= 1

    def state(self) -> tuple[Floats, Ints, Ints]:
        rows = np.flatnonzero(self._weights).astype(np.int32)
        return np.ascontiguousarray(self._centroids[rows]), rows, self._ids[rows]

    def labels(self, rows: Ints) -> Ints:
        labels = np.full(len(self._weights), -1, np.int32)
        labels[rows] = np.arange(len(rows))
        for early, late in reversed(self._merges[: self._first - len(rows)]):
            labels[late] = labels[early]
        return labels
