"""The sure gain of a new centroid: `interface.GainSearch`."""

from collections.abc import Generator

import numpy as np

from ...arrays import Floats, Ints
from .distances import blocks, squares


class FlatGainSearch:
    """Measures every candidate against every point. `own_centroids` has each point's centroid, shape (n, d)."""

    def __init__(self, points: Floats, weights: Floats, own_centroids: Floats) -> None:
        self._points = points
        self._weights = weights
        self._own_centroids = own_centroids
        self._own_squares = squares(points, own_centroids)

    def free(self, places: Ints) -> Ints:
        is_free = self._own_squares[places] > 0
        if not is_free.any():  # any others are so near that their squares underflow
            is_free = (self._points != self._own_centroids).any(axis=1)[places]
        return places[is_free]

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        gains = np.empty(len(candidates))
        for block in blocks(len(candidates), len(self._points)):
            falls = self._own_squares - squares(self._points[candidates[block], None], self._points)
            np.maximum(falls, 0, out=falls)
            gains[block] = (falls * self._weights).sum(axis=1)
            yield block.start / len(candidates)
        return int(candidates[gains.argmax()])
