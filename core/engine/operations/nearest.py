"""Nearest centroids of points that are seen only once, so that neither a copy nor a tree of them would pay."""

import math

import numpy as np

from ...arrays import Floats, Ints
from ..backend import BACKEND
from ..common import Points, State
from ..engine import SMALLEST_EXTENT


class Assignment:
    """Points with their nearest centroids.

    Args:
        points: Shape (n, d), in float32 or float64. They need not have been checked.
        centroids: Shape (k, d).
        threads: The most to use, or None for the usual number. It changes no result.

    Attributes:
        labels: Shape (n,).
        squares: The squared distances, shape (n,). That of a point which is not finite is not finite either.
    """

    def __init__(self, points: Floats, centroids: Floats, threads: int | None) -> None:
        k, d = centroids.shape
        centre = centroids.mean(axis=0)
        extent = max(float(np.abs(centroids - centre).max()), SMALLEST_EXTENT) if k > 1 else 1.0
        zoom = math.ldexp(1.0, -math.frexp(extent)[1])
        self._threads = threads
        self._points = Points(np.require(points, requirements=("C", "W", "E")), np.empty(0), centre, zoom)
        self._state = State(
            labels=np.zeros(0, np.int32),
            centroids=np.array(centroids, np.float64, order="C"),
            sums=np.zeros((k, d)),
            masses=np.zeros(k),
            counts=np.zeros(k, np.int32),
            stale=np.ones(k, np.int32),
        )
        rows = np.arange(len(points), dtype=np.int32)
        found: tuple[Ints, Floats] = BACKEND.target_finder(k, d, threads).nearest(self._points, self._state, rows)
        self.labels, self.squares = found

    def means(self, weights: Floats | None) -> tuple[Floats, Floats]:
        """Return each cluster's weight, shape (k,), and its mean, shape (k, d). An empty one has its centroid."""
        points = self._points if weights is None else self._points._replace(weights=np.array(weights))
        state = self._state._replace(labels=self.labels, centroids=self._state.centroids.copy())
        BACKEND.moves.average(points, state, self._threads)
        return state.masses.copy(), state.centroids
