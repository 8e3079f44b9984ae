"""Measures of a clustering."""

import math

import numpy as np

from ..arrays import Floats, Ints
from ..engine.jit import kernel

PAIRED = 2000  # points whose distances from each other are measured, at most


def squares(a: Floats, b: Floats) -> Floats:
    """The squared distance from each row of `a` to each of `b`, but for rounding."""
    a = a - (middle := b.mean(axis=0))
    b = b - middle
    found = (-2 * a) @ b.T
    found += (a * a).sum(axis=1)[:, None]
    found += (b * b).sum(axis=1)
    return np.maximum(found, 0, out=found)


def principal_axes(centred: Floats, most: int) -> Floats:
    """As columns, the widest first. Among very many dimensions they are approximate (Halko et al., 2011)."""
    basis = np.eye(d) if (d := centred.shape[1]) <= 4 * most else np.random.RandomState(0).normal(size=(d, 2 * most))
    for _ in range(3 * (d > 4 * most)):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    turned = centred @ basis
    return basis @ np.linalg.eigh(turned.T @ turned).eigenvectors[:, ::-1][:, :most]


class Silhouettes:
    """Rousseeuw's (1987), among some of the points, for any number of ways to label them."""

    def __init__(self, points: Floats) -> None:
        self._distances = np.sqrt(squares(points, points))
        np.fill_diagonal(self._distances, 0)

    def each(self, labels: Ints) -> Floats:
        """0 for a point that is alone in its cluster, and NaN where there is one cluster."""
        present, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(present) < 2:
            return np.full(len(labels), math.nan)
        rows = np.arange(len(labels))
        sums = np.zeros((len(present), len(labels)))
        _add_by_cluster(self._distances, own, sums)
        others = sizes[own] - 1
        within = sums[own, rows] / np.maximum(others, 1)
        sums[own, rows] = np.inf
        nearest = (sums / sizes[:, None]).min(axis=0)
        larger = np.maximum(within, nearest)
        return np.divide(nearest - within, larger, out=np.zeros(len(labels)), where=(others > 0) & (larger > 0))


@kernel
def _add_by_cluster(distances: Floats, labels: np.ndarray, sums: Floats) -> None:
    for i in range(len(labels)):
        own, row = sums[labels[i]], distances[i]
        for j in range(len(row)):
            own[j] += row[j]


def calinski_harabasz(sse: float, total: float, k: int, n: float) -> float:
    """`total` is the SSE of one cluster."""
    return math.nan if k == 1 else (total - sse) * (n - k) / (sse * (k - 1)) if sse else math.inf


def bic(nmse: float, masses: np.ndarray, d: int, n: float) -> float:
    """Of round Gaussians with one variance, where each point belongs to one. Lower is better."""
    shares = masses[masses > 0] / masses.sum()
    fit = n * d * (math.log(2 * math.pi * nmse) + 1) if nmse else -math.inf
    return fit - 2 * n * float(shares @ np.log(shares)) + len(shares) * (d + 1) * math.log(n)


def adjusted_rand(table: np.ndarray) -> float:
    """Hubert and Arabie's (1985), from the counts of clusters against classes."""
    both, rows, columns, whole = (
        float((counts * (counts - 1.0)).sum()) for counts in (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    )
    chance = rows * columns / (whole or 1)
    return (both - chance) / room if (room := (rows + columns) / 2 - chance) else 1.0
