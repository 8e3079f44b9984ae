"""Which clusters are near enough for k-means to move a centroid from one to the other."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..engine import Engine, Solution
from ..engine.jit import twinned

VORONOI_DIMENSIONS = 5  # beyond these, a Delaunay triangulation can take minutes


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
        return self.gap < self.reach


def size(found: Iterable[Pair], k: int) -> float:
    return 1 + 2 * sum(pair.neighbours for pair in found) / k


def pairs(engine: Engine, centroids: Floats) -> Iterator[Pair]:
    """Empty clusters and points without weight take no part."""
    places = engine.rows.places
    labels = Solution(engine, centroids).labels()
    labels = np.where(engine.weights_at(places) > 0, labels, len(centroids))
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels, minlength=len(centroids))))
    squares = np.array([((centroids - one) ** 2).sum(axis=1) for one in centroids])
    for a in range(len(centroids)):
        nearest = (squares[a] + squares[a + 1 :]).argmin(axis=1)  # which rises with the distance from the midpoint
        for b, winner in enumerate(nearest.tolist(), a + 1):
            if winner in (a, b) and len(members[a]) and len(members[b]):
                own, other = (engine.points_at(places[members[j]]) - centroids[a] for j in (a, b))
                i, j = _closest(own, other, way := centroids[b] - centroids[a])
                gap, *reaches = np.linalg.norm([own[i] - other[j], own[i], other[j] - way], axis=1).tolist()
                yield Pair(a, b, int(members[a][i]), int(members[b][j]), gap, min(reaches))


def _closest(own: Floats, other: Floats, way: Floats) -> tuple[int, int]:
    """Two points are at least as far apart as they are along the `way` between their clusters, which rules out most."""
    here, there = (points @ (way / np.linalg.norm(way)) for points in (own, other))
    bound = 1.000001 * np.linalg.norm(other - own[here.argmax()], axis=1).min()
    near = np.flatnonzero(there.min() - here <= bound)
    far = np.flatnonzero(there - here.max() <= bound)
    gaps, partners = _nearest(own[near], other[far])
    return int(near[best := gaps.argmin()]), int(far[partners[best]])


@twinned
def _nearest(points: Floats, others: Floats) -> Any:
    """For each point, the distance to the nearest of the others, and which that is."""
    from scipy.spatial import KDTree

    return KDTree(others).query(points)


@twinned
def voronoi(centroids: Floats) -> set[tuple[int, int]] | None:
    """The pairs whose cells touch, or None in too many dimensions."""
    from scipy.spatial import Delaunay

    rank = np.linalg.matrix_rank(spread := centroids - centroids[0])
    flat = spread @ np.linalg.svd(spread, full_matrices=False).Vh[: max(rank, 1)].T
    if rank == len(centroids) - 1:
        cells = [range(len(centroids))]
    elif rank <= 1:
        cells = zip(order := np.argsort(flat[:, 0]).tolist(), order[1:])
    elif rank <= VORONOI_DIMENSIONS:
        cells = Delaunay(flat / np.abs(flat).max()).simplices.tolist()
    else:
        return None
    return {pair for cell in cells for pair in combinations(sorted(cell), 2)}
