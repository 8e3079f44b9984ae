"""Which clusters are near enough for k-means to move a centroid from one to the other."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..engine import Engine, Solution
from ..engine.backend import BACKEND

ROUNDING_MARGIN = 1.000001


class Pair(NamedTuple):
    """Two clusters with no other centroid nearer to their midpoint."""

    a: int
    b: int
    point_a: int  # the rows of the closest two points across them
    point_b: int
    gap: float  # between those points
    reach: float  # the shorter of their distances to their own centroids

    @property
    def neighbours(self) -> bool:
        """Whether the two closest points are nearer to each other than to their centroids."""
        return self.gap < self.reach


def size(found: Iterable[Pair], k: int) -> float:
    """Return the mean size of a cluster's neighbourhood, itself included, from the `pairs` among k clusters."""
    return 1 + 2 * sum(pair.neighbours for pair in found) / k


def pairs(engine: Engine, centroids: Floats) -> Iterator[Pair]:
    """Find the pairs of clusters that may be neighbours. Empty clusters and points without weight take no part.

    Args:
        engine: The data.
        centroids: Shape (k, d).

    Yields:
        Each two clusters, with a < b, that have no other centroid nearer to their midpoint.
    """
    members = _members(engine, centroids)
    squares = np.array([((centroids - centroid) ** 2).sum(axis=1) for centroid in centroids])
    for a in range(len(centroids)):
        # The sum of the squared distances from a and from b rises with the distance from their midpoint.
        nearest_to_midpoints = (squares[a] + squares[a + 1 :]).argmin(axis=1)
        for b, nearest in enumerate(nearest_to_midpoints.tolist(), a + 1):
            if nearest in (a, b) and len(members[a]) and len(members[b]):
                yield _measure_pair(engine, centroids, members, a, b)


def voronoi(centroids: Floats) -> set[tuple[int, int]] | None:
    """Find the centroids, shape (k, d), whose Voronoi cells touch.

    Returns:
        The pairs (a, b), with a < b. None in more than five dimensions, and in a browser in any but two.
    """
    return BACKEND.geometry.voronoi(centroids)


def _members(engine: Engine, centroids: Floats) -> list[np.ndarray]:
    """List the rows of each cluster. Those without weight come after the last cluster."""
    k = len(centroids)
    labels = Solution(engine, centroids).labels()
    labels = np.where(engine.weights_at(engine.rows.places) > 0, labels, k)
    ends = np.cumsum(np.bincount(labels, minlength=k))
    return np.split(np.argsort(labels, kind="stable"), ends)


def _measure_pair(engine: Engine, centroids: Floats, members: list[np.ndarray], a: int, b: int) -> Pair:
    places = engine.rows.places
    # Everything is measured from centroid a.
    points_a = engine.points_at(places[members[a]]) - centroids[a]
    points_b = engine.points_at(places[members[b]]) - centroids[a]
    centroid_b = centroids[b] - centroids[a]
    i, j = _closest(points_a, points_b, centroid_b)
    offsets = [points_a[i] - points_b[j], points_a[i], points_b[j] - centroid_b]
    gap, reach_a, reach_b = np.linalg.norm(offsets, axis=1).tolist()
    return Pair(a, b, int(members[a][i]), int(members[b][j]), gap, min(reach_a, reach_b))


def _closest(points_a: Floats, points_b: Floats, direction: Floats) -> tuple[int, int]:
    """Find the closest two points across two clusters, of which the second lies in this direction from the first.

    Two points are at least as far apart as they are along that direction, which rules out most of them.
    """
    unit = direction / np.linalg.norm(direction)
    along_a = points_a @ unit
    along_b = points_b @ unit
    foremost = points_a[along_a.argmax()]
    bound = ROUNDING_MARGIN * np.linalg.norm(points_b - foremost, axis=1).min()
    candidates_a = np.flatnonzero(along_b.min() - along_a <= bound)
    candidates_b = np.flatnonzero(along_b - along_a.max() <= bound)
    gaps, partners = BACKEND.geometry.nearest_neighbours(points_a[candidates_a], points_b[candidates_b])
    best = gaps.argmin()
    return int(candidates_a[best]), int(candidates_b[partners[best]])
