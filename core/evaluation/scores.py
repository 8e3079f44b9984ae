"""Measures of a clustering."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..engine.backend import BACKEND

PAIRED = 2000  # points whose distances from each other are measured, at most
POWER_ITERATIONS = 3


def squares(a: Floats, b: Floats) -> Floats:
    """Return the squared distance from each row of `a`, shape (m, d), to each of `b`, shape (k, d), as a table (m, k).

    A matrix product makes it fast, at the price of some rounding.
    """
    middle = b.mean(axis=0)
    a = a - middle
    b = b - middle
    table = (-2 * a) @ b.T
    table += (a * a).sum(axis=1)[:, None]
    table += (b * b).sum(axis=1)
    return np.maximum(table, 0, out=table)


def principal_axes(centred: Floats, most: int) -> Floats:
    """Find the directions in which points vary most.

    With more than 4 × `most` dimensions they are approximate, from a randomised search (Halko et al., 2011). Its seed
    is fixed, so the same points always give the same axes.

    Args:
        centred: The points less their mean, shape (n, d). To weigh them, multiply each by the root of its weight.
        most: How many axes are wanted.

    Returns:
        Orthogonal unit vectors as columns, shape (d, min(most, d)), the one with the largest variance first. Their
        signs are arbitrary. `centred @ axes` projects the points on them.
    """
    d = centred.shape[1]
    if d <= 4 * most:
        basis = np.eye(d)
    else:
        basis = np.random.RandomState(0).normal(size=(d, 2 * most))
        for _ in range(POWER_ITERATIONS):
            basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    projected = centred @ basis
    narrowest_first = np.linalg.eigh(projected.T @ projected).eigenvectors
    return basis @ narrowest_first[:, ::-1][:, :most]


class Silhouettes:
    """Rousseeuw's (1987) silhouettes of some points, shape (m, d), for any number of ways to label them."""

    def __init__(self, points: Floats) -> None:
        self._distances = np.sqrt(squares(points, points))
        np.fill_diagonal(self._distances, 0)

    def each(self, labels: Ints) -> Floats:
        """Return each point's silhouette under these labels, shape (m,), from -1 to 1.

        It is 0 for a point that is alone in its cluster, and NaN where there is only one cluster.
        """
        _, clusters, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return np.full(len(labels), math.nan)
        rows = np.arange(len(labels))
        sums = BACKEND.full_search.sums_by_cluster(self._distances, clusters, len(sizes))
        companions = sizes[clusters] - 1
        within = sums[clusters, rows] / np.maximum(companions, 1)
        sums[clusters, rows] = np.inf
        nearest_other = (sums / sizes[:, None]).min(axis=0)
        larger = np.maximum(within, nearest_other)
        is_defined = (companions > 0) & (larger > 0)
        return np.divide(nearest_other - within, larger, out=np.zeros(len(labels)), where=is_defined)


def calinski_harabasz(sse: float, total: float, k: int, n: float) -> float:
    """Return the variance between clusters over that within them. Higher is better.

    Args:
        sse: Of the clustering.
        total: The SSE of all the points as one cluster, in the same units.
        k: The number of clusters. With one, the result is NaN.
        n: The number of points.
    """
    if k == 1:
        return math.nan
    if not sse:
        return math.inf
    return (total - sse) * (n - k) / (sse * (k - 1))


def bic(nmse: float, masses: np.ndarray, d: int, n: float) -> float:
    """Return the Bayesian information criterion for round Gaussians of one variance and hard labels. Lower is better.

    Args:
        nmse: The mean squared error per dimension.
        masses: The clusters' weights, shape (k,). Empty clusters do not count.
        d: The number of dimensions.
        n: The number of points.
    """
    shares = masses[masses > 0] / masses.sum()
    misfit = n * d * (math.log(2 * math.pi * nmse) + 1) if nmse else -math.inf
    label_fit = 2 * n * float(shares @ np.log(shares))
    parameters = len(shares) * (d + 1)
    return misfit - label_fit + parameters * math.log(n)


def adjusted_rand(table: np.ndarray) -> float:
    """Return Hubert and Arabie's (1985) index: 1 for equal partitions, and about 0 for unrelated ones.

    Args:
        table: How many points each cluster has of each class, shape (clusters, classes).
    """
    in_same_cell = _ordered_pairs(table)
    in_same_row = _ordered_pairs(table.sum(axis=1))
    in_same_column = _ordered_pairs(table.sum(axis=0))
    all_pairs = _ordered_pairs(table.sum())
    by_chance = in_same_row * in_same_column / (all_pairs or 1)
    best_above_chance = (in_same_row + in_same_column) / 2 - by_chance
    if not best_above_chance:
        return 1.0
    return (in_same_cell - by_chance) / best_above_chance


def _ordered_pairs(counts: np.ndarray) -> float:
    """Count the ordered pairs within groups of these sizes."""
    return float((counts * (counts - 1.0)).sum())
