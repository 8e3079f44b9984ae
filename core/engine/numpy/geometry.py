"""Neighbours, without SciPy: `interface.Geometry`."""

from itertools import combinations

import numpy as np

from ...arrays import Floats
from .distances import nearest, squares


def nearest_neighbours(points: Floats, others: Floats) -> tuple[Floats, np.ndarray]:
    partners = nearest(points, others)
    return np.sqrt(squares(points, others[partners])), partners


def voronoi(centroids: Floats) -> set[tuple[int, int]] | None:
    if centroids.shape[1] != 2:
        return None
    return {(a, b) for a, b in combinations(range(len(centroids)), 2) if _cells_touch(centroids, a, b)}


def _cells_touch(centroids: Floats, a: int, b: int) -> bool:
    """Tell whether the other centroids leave to a and b a stretch of the line that is equally far from both."""
    middle = (centroids[a] + centroids[b]) / 2
    x, y = centroids[b] - centroids[a]
    others = np.delete(centroids, [a, b], axis=0) - middle
    # At middle + t · (−y, x), another centroid is farther than a and b as long as t · slope < room.
    room = (others**2).sum(axis=1) - (x * x + y * y) / 4
    slopes = 2 * others @ (-y, x)
    start = (room[slopes < 0] / slopes[slopes < 0]).max(initial=-np.inf)
    end = (room[slopes > 0] / slopes[slopes > 0]).min(initial=np.inf)
    return bool(start < end and (room[slopes == 0] > 0).all())
