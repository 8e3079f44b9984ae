"""Neighbours, by SciPy: `interface.Geometry`. SciPy is slow to import, so that waits until it is needed."""

from itertools import combinations, pairwise
from typing import Any

import numpy as np

from ...arrays import Floats

VORONOI_DIMENSIONS = 5  # beyond these, a Delaunay triangulation can take minutes


def nearest_neighbours(points: Floats, others: Floats) -> tuple[Floats, np.ndarray]:
    from scipy.spatial import KDTree

    distances_and_indices: Any = KDTree(others).query(points)
    return distances_and_indices


def voronoi(centroids: Floats) -> set[tuple[int, int]] | None:
    from scipy.spatial import Delaunay

    # A triangulation needs points that fill their space, so they are turned into the space that they span.
    offsets = centroids - centroids[0]
    rank = np.linalg.matrix_rank(offsets)
    axes = np.linalg.svd(offsets, full_matrices=False).Vh[: max(rank, 1)]
    turned = offsets @ axes.T
    if rank == len(centroids) - 1:
        simplices = [range(len(centroids))]
    elif rank <= 1:
        simplices = pairwise(np.argsort(turned[:, 0]).tolist())
    elif rank <= VORONOI_DIMENSIONS:
        simplices = Delaunay(turned / np.abs(turned).max()).simplices.tolist()
    else:
        return None
    touching = set[tuple[int, int]]()
    for corners in simplices:
        touching.update(combinations(sorted(corners), 2))
    return touching
