"""Measures of a clustering."""

import math

import numpy as np

from .arrays import Floats, Ints
from .engine import Engine
from .engine.jit import kernel

FLAT_SAMPLE, SAMPLE, NUMBERS = 20_000, 10_000, 10**6  # points that are measured at most, and their coordinates
PAIRED = 2000  # points whose distances from each other are measured, at most


def sample(n: int, size: int) -> np.ndarray:
    """Rows in order: all, or so many, and always the same ones."""
    return np.arange(n) if n <= size else np.sort(np.random.RandomState(0).permutation(n)[:size])


def sampled(engine: Engine) -> tuple[np.ndarray, Floats, Floats]:
    """The rows that have weight, or a sample if they are many; their points, and their weights."""
    values, weights = engine.points[:2]
    rows = np.flatnonzero(weights) if len(weights) else np.arange(engine.n)
    rows = rows[sample(len(rows), FLAT_SAMPLE if engine.walks else min(max(NUMBERS // engine.d, 1000), SAMPLE))]
    return rows, values[rows].astype(np.float64), weights[rows] if len(weights) else np.ones(len(rows))


def squares(a: Floats, b: Floats) -> Floats:
    """The squared distance from each row of `a` to each of `b`, but for rounding."""
    a, b = a - (middle := b.mean(axis=0)), b - middle
    found = (-2 * a) @ b.T
    found += (a * a).sum(axis=1)[:, None]
    found += (b * b).sum(axis=1)
    return np.maximum(found, 0, out=found)


def effective(weights: Floats) -> Floats:
    """Scaled so that they add up to the number of plain points that would tell as much (Kish, 1965)."""
    weights = weights / weights.max()
    return weights * (weights.sum() / (weights @ weights))


def principal_axes(centred: Floats, most: int) -> Floats:
    """As columns, the widest first. Among very many dimensions they are approximate (Halko et al., 2011)."""
    basis = np.eye(d) if (d := centred.shape[1]) <= 4 * most else np.random.RandomState(0).normal(size=(d, 2 * most))
    for _ in range(3 * (d > 4 * most)):
        basis = np.linalg.qr(centred.T @ (centred @ basis)).Q
    turned = centred @ basis
    return basis @ np.linalg.eigh(turned.T @ turned).eigenvectors[:, ::-1][:, :most]


class Silhouettes:
    """Rousseeuw's (1987), among some of the points, for any number of ways to label them."""

    def __init__(self, points: Floats, weights: Floats) -> None:
        self._distances, self._weights = np.sqrt(squares(points, points)), weights
        np.fill_diagonal(self._distances, 0)

    def each(self, labels: Ints) -> Floats:
        """0 for a point that is alone in its cluster, and NaN where there is one cluster."""
        (present, own), rows = np.unique(labels, return_inverse=True), np.arange(len(labels))
        if len(present) < 2:
            return np.full(len(labels), math.nan)
        _add_by_cluster(self._distances, own, self._weights, sums := np.zeros((len(present), len(labels))))
        masses = np.bincount(own, self._weights)
        others = masses[own] - self._weights
        within = sums[own, rows] / np.where(others > 0, others, 1)
        sums[own, rows] = np.inf
        nearest = (sums / masses[:, None]).min(axis=0)
        larger = np.maximum(within, nearest)
        return np.divide(nearest - within, larger, out=np.zeros(len(labels)), where=(others > 0) & (larger > 0))

    def mean(self, labels: Ints) -> float:
        return float(np.average(self.each(labels), weights=self._weights))


@kernel
def _add_by_cluster(distances: Floats, labels: np.ndarray, weights: Floats, sums: Floats) -> None:
    for i in range(len(labels)):
        own, row, weight = sums[labels[i]], distances[i], weights[i]
        for j in range(len(row)):
            own[j] += weight * row[j]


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
