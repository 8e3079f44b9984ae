"""A data set made ready for clustering."""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..lazy import cached_property
from .backend import BACKEND
from .common import Points, Rows
from .interface import PointStore

Error = TypeVar("Error", float, Floats)

WALK_DIMENSIONS = 3  # beyond these, activity detection is faster than the tree walk
CENTRE_SAMPLE = 256  # about so many rows tell where the middle of the data is
SMALLEST_EXTENT = 1e-150  # so that the square of the zoom stays finite


class Engine:
    """Holds its own copy of the points and never changes, so any number of runs and threads can share it.

    Args:
        points: Shape (n, d).
        weights: Shape (n,), or None if all are 1.
        walks: Whether to find nearest centroids by the tree walk, rather than by activity detection. By default it
            does so in up to three dimensions.
        lazy: Whether to copy the rows as they are, perhaps in float32, and build the store only when it is needed.

    Attributes:
        scale: A power of two. Inside the engine, weights and SSEs are divided by it, which keeps weight × coordinate
            from overflowing.
    """

    def __init__(
        self, points: Any, weights: Floats | None = None, walks: bool | None = None, lazy: bool = False
    ) -> None:
        self.n, self.d = points.shape
        self.walks = self.d <= WALK_DIMENSIONS if walks is None else walks
        self.scale = 1.0
        if weights is not None:
            self.scale = math.ldexp(1.0, math.frexp(weights.max())[1] - 1)
            weights = weights / self.scale
        if lazy:
            self.points = _as_points(np.array(points, order="C"), weights)
            self.total_weight = float(self.n) if weights is None else math.fsum(weights)
        else:
            self.store = BACKEND.point_store(points, weights, self.walks)
            self.total_weight = self.store.total_weight

    @cached_property
    def store(self) -> PointStore[Any]:
        """The points as the back end arranges them for k-means."""
        weights = self.points.weights if len(self.points.weights) else None
        return BACKEND.point_store(self.points.values, weights, self.walks)

    @property
    def tree(self) -> PointStore[Any]:
        """The store, for `distance_counts.walked`, which counts on it being a tree."""
        return self.store

    @property
    def rows(self) -> Rows:
        """The place of each row in the store."""
        return self.store.rows

    @cached_property
    def points(self) -> Points:
        """The points in the order of their rows."""
        places = self.rows.places
        weights = self.weights_at(places) if len(self.rows.cumulative) else None
        return _as_points(self.points_at(places), weights)

    @cached_property
    def given_points(self) -> Floats:
        """The points for users' own code: shape (n, d), read-only, in float64."""
        return frozen(np.asarray(self.points.values, np.float64))

    @cached_property
    def given_weights(self) -> Floats:
        """The weights for users' own code: shape (n,), read-only, in the scale that they came in."""
        if len(self.points.weights):
            return frozen(self.points.weights * self.scale)
        return frozen(np.ones(self.n))

    @cached_property
    def weighty(self) -> Ints:
        """The places of the points that have weight, in the order of their rows."""
        places = self.rows.places
        if len(self.rows.cumulative):
            return places[self.weights_at(places) > 0]
        return places

    def first_points(self, count: int) -> Floats:
        """Return the first `count` points that have weight, from whichever copy of the points exists already."""
        if "points" not in vars(self):
            return self.points_at(self.weighty[:count])
        if len(self.points.weights):
            return self.points.values[np.flatnonzero(self.points.weights)[:count]]
        return self.points.values[:count]

    def points_at(self, places: Ints | int) -> Floats:
        """Return the points at m places, shape (m, d); or the point at one place, shape (d,)."""
        return self.store.points_at(places)

    def weights_at(self, places: Ints) -> Floats:
        """Return the weights at m places, shape (m,), in the engine's scale."""
        return self.store.weights_at(places)

    def seeds(self, k: int, seed: int, spread_out: bool, first: Floats | None = None) -> Iterator[Floats]:
        """Draw k distinct points to start from.

        Args:
            k: How many to draw.
            seed: Fixes the draws.
            spread_out: Whether to draw by k-means++, rather than by weight alone.
            first: A point, shape (d,), to take the place of the first draw.

        Returns:
            An iterator over the first point, shape (1, d), then the first two, and so on.
        """
        return self.store.seeds(k, seed, spread_out, first)

    def nmse(self, error: Error) -> Error:
        """Turn an SSE in the engine's scale into the mean squared error per dimension."""
        return error / (self.d * self.total_weight)


def _as_points(values: Any, weights: Floats | None) -> Points:
    stride = 1 + len(values) // CENTRE_SAMPLE
    centre = values[::stride].mean(axis=0, dtype=np.float64)
    above = float(values.max()) - centre.min()
    below = centre.max() - float(values.min())
    extent = max(above, below, SMALLEST_EXTENT)
    zoom = math.ldexp(1.0, -math.frexp(extent)[1])  # a power of two, so that zooming rounds nothing
    return Points(values, np.empty(0) if weights is None else weights, centre, zoom)
