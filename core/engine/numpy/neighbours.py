"""Neighbours, without SciPy."""

from itertools import combinations
from typing import Any

import numpy as np

from ...arrays import Floats
from .distances import nearest, squares


def _nearest(points: Floats, others: Floats) -> Any:
    partners = nearest(points, others)
    return np.sqrt(squares(points, others[partners])), partners


def voronoi(centroids: Floats) -> set[tuple[int, int]] | None:
    """In the plane alone: two cells touch if the other centroids leave a stretch of the line between them."""
    if centroids.shape[1] != 2:
        return None

    def touch(a: int, b: int) -> bool:
        middle = (centroids[a] + centroids[b]) / 2
        x, y = centroids[b] - centroids[a]
        others = np.delete(centroids, [a, b], axis=0) - middle
        room = (others**2).sum(axis=1) - (x * x + y * y) / 4
        slopes = 2 * others @ (-y, x)
        low, high = (room[side] / slopes[side] for side in (slopes < 0, slopes > 0))
        return bool(low.max(initial=-np.inf) < high.min(initial=np.inf) and (room[slopes == 0] > 0).all())

    return {pair for pair in combinations(range(len(centroids)), 2) if touch(*pair)}
