"""The sure gain of a new centroid, for global k-means."""

from collections.abc import Generator
from typing import Any

import numpy as np

from ...arrays import Ints
from .distances import blocks, squares


class Gains:
    def __init__(self, solution: Any) -> None:
        self._points, self._weights = solution.engine.tree[:2]
        self._own = solution.centroids[solution.tree_labels()]
        self._squares = squares(self._points, self._own)

    def free(self) -> Ints:
        apart = (self._squares > 0) & (self._weights > 0)
        apart = apart if apart.any() else (self._points != self._own).any(axis=1) & (self._weights > 0)
        return np.flatnonzero(apart).astype(np.int32)

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        gains = np.empty(len(candidates))
        for some in blocks(len(candidates), len(self._points)):
            won = self._squares - squares(self._points[candidates[some], None], self._points)
            gains[some] = (np.maximum(won, 0, out=won) * self._weights).sum(axis=1)
            yield some.start / len(candidates)
        return int(candidates[gains.argmax()])
