"""Whether the points thin out between two clusters. In one cloud they never do, however it is cut.

The points near two centroids, whatever their labels, are laid along the direction that best tells the two clusters
apart. They are then counted at each centroid, and between.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from . import rounding
from .sample import Sample
from .scores import principal_axes, squares

DIMENSIONS = 64  # at most
NEIGHBOURS = 3  # of a cluster, at most
AROUND = 4  # how many of a cluster's nearest may have points in its valleys
FOLDS = 5
SHALLOW = 0.85  # of the density at a centroid; a dip that keeps more is no valley, however many rows attest it
BETWEEN = ((0.36, 0.64), (0.2, 0.5), (0.5, 0.8), (0.2, 0.8))  # where a valley may lie, from one centroid to the other


class Valley(NamedTuple):
    """The least certain one between a cluster and its neighbours."""

    neighbour: int
    evidence: float  # in standard errors


class Terrain:
    """A sample's points, made fit to look for valleys in."""

    def __init__(self, sample: Sample) -> None:
        random = np.random.RandomState(0)
        rows = np.flatnonzero(sample.is_witness)
        points = np.column_stack([_as_one_column(sample.points[:, column]) for column in sample.columns])[rows]
        filled = sample.filled[:, [column[0] for column in sample.columns]][rows]
        spikes = np.column_stack([rounding.spike(*pair) for pair in zip(points.T, filled.T)])
        is_sure = ~(filled | spikes).any(axis=1)
        if is_sure.sum() >= max(len(rows) / 6, min(len(rows) / 3, 40)):
            rows, points = rows[is_sure], points[is_sure]
        else:  # many columns have gaps, and so a row's few fillings weigh little
            points = np.column_stack([rounding.redrawn(*pair, random) for pair in zip(points.T, spikes.T)])

        if not rounding.are_few_points(points):
            points = np.column_stack([rounding.untied(column, random) for column in points.T])
        points -= points.mean(axis=0)
        points /= np.abs(points).max() or 1
        self._rows = rows
        self._points = points @ principal_axes(points, DIMENSIONS)
        self._folds = random.permutation(len(rows)) % FOLDS

    def valleys(self, labels: Ints) -> dict[int, Valley]:
        """The valley of each cluster that has points and a neighbour. `labels` has one for each row of the sample."""
        present, own = np.unique(labels[self._rows], return_inverse=True)
        k = len(present)
        if k < 2:
            return {}
        clusters = _Clusters(self._points, own, self._folds)
        evidence = np.full((k, k), np.inf)
        for a, b in clusters.neighbours():
            evidence[a, b] = evidence[b, a] = clusters.evidence(a, b)
        weakest = evidence.argmin(axis=1)
        return {int(present[j]): Valley(int(present[i]), float(evidence[j, i])) for j, i in enumerate(weakest)}


class _Clusters:
    """One way to label the points. Every cluster has some."""

    def __init__(self, points: Floats, labels: np.ndarray, folds: np.ndarray) -> None:
        sizes = np.bincount(labels)
        self._labels = labels
        self._members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
        centroids = _sums(points, labels, len(sizes)) / sizes[:, None]
        self._apart = squares(centroids, centroids)
        np.fill_diagonal(self._apart, np.inf)
        self._nearest = np.argsort(self._apart, axis=1, kind="stable")[:, : len(sizes) - 1]
        self._likeness = _likeness(points, labels, centroids, folds)
        # Directions in which no centroids differ would only make every tube wide.
        span = np.linalg.svd(centroids - centroids.mean(axis=0), full_matrices=False).Vh[: len(sizes) - 1].T
        self._reach = squares(centroids @ span, points @ span)

    def neighbours(self) -> set[tuple[int, int]]:
        """Each cluster with its nearest few, unless a third lies between them."""
        pairs = set[tuple[int, int]]()
        for a, nearest in enumerate(self._nearest[:, :NEIGHBOURS].tolist()):
            for b in nearest:
                if (self._apart[a] + self._apart[b]).min() >= self._apart[a, b]:
                    pairs.add((min(a, b), max(a, b)))
        return pairs

    def evidence(self, a: int, b: int) -> float:
        """How clearly the points thin out between two clusters, in standard errors."""
        others = sorted({*self._nearest[a, :AROUND].tolist(), *self._nearest[b, :AROUND].tolist()} - {a, b})
        rows = np.concatenate([self._members[j] for j in (a, b, *others)])
        size = len(self._members[a])
        ends = slice(size), slice(size, size + len(self._members[b]))

        along = self._likeness[b, rows] - self._likeness[a, rows]
        start, stop = (along[end].mean() for end in ends)
        if stop <= start:
            return 0.0
        along = (along - start) / (stop - start)
        halves = [min(max(1.2 * along[end].std(), 0.04), 0.2) for end in ends]

        # A wide tube has more points to go by, and a narrow one fewer of other clusters.
        aside = self._aside(a, b, rows)
        moments = [(aside[end].mean(), aside[end].std()) for end in ends]
        radii = [max(mean + width * spread for mean, spread in moments) for width in (0, 2)]
        return max(_dip(np.sort(along[aside <= radius + 1e-9]), halves) for radius in radii)

    def _aside(self, a: int, b: int, rows: np.ndarray) -> Floats:
        """The squared distance of these rows from the line through two centroids, in units of that between the two."""
        length = max(self._apart[a, b], 1e-24)
        from_a = self._reach[a, rows] / length
        from_b = self._reach[b, rows] / length
        return from_a - ((from_a - from_b + 1) / 2) ** 2


def _as_one_column(coordinates: Floats) -> Floats:
    """Categories are numbered. As corners of a simplex they would have a valley between any two."""
    if coordinates.shape[1] == 1:
        return coordinates[:, 0]
    return coordinates.argmax(axis=1) * np.ptp(coordinates, axis=0).max()


def _sums(points: Floats, labels: np.ndarray, k: int) -> Floats:
    return np.column_stack([np.bincount(labels, column, k) for column in points.T]).astype(np.float64)


def _likeness(points: Floats, labels: np.ndarray, centroids: Floats, folds: np.ndarray) -> Floats:
    """Fisher's score of each point for each cluster, shape (k, n).

    A point's scores are fitted without its own fold. A direction that is fitted and tested on the same rows finds a gap
    in anything.
    """
    k, d = centroids.shape
    residuals = points - centroids[labels]
    scatter = residuals.T @ residuals
    noise = (0.02 + d / len(points)) * np.trace(scatter) / d + 1e-12  # lest a direction that hardly varies be taken
    likeness = np.empty((k, len(points)))
    for fold in range(FOLDS):
        held = folds == fold
        sizes = np.bincount(labels[~held], minlength=k)
        means = centroids - _sums(residuals[held], labels[held], k) / np.maximum(sizes, 1)[:, None]
        covariance = scatter - residuals[held].T @ residuals[held] + noise * np.eye(d)
        directions = np.linalg.solve(covariance, means.T).T
        likeness[:, held] = directions @ points[held].T - (directions * means).sum(axis=1, keepdims=True) / 2
    return likeness


def _dip(along: Floats, halves: list[float]) -> float:
    """The best evidence that some stretch between 0 and 1 is thinner than both ends. `along` is sorted."""
    stretches = [(-halves[0], halves[0]), (1 - halves[1], 1 + halves[1]), *BETWEEN]
    counts = np.diff(np.searchsorted(along, stretches)).ravel().tolist()
    widths = [stop - start for start, stop in stretches]
    first, second, *middles = zip(counts, widths)
    return max(min(_thinner(*middle, *first), _thinner(*middle, *second)) for middle in middles)


def _thinner(count: int, width: float, other_count: int, other_width: float) -> float:
    """By how many standard errors one stretch is thinner than another: the signed root of a G-test."""
    density = (count + other_count) / (width + other_width)
    parts = (count, width), (other_count, other_width)
    ratio = sum(n * math.log(n / (density * size)) for n, size in parts if n)
    evidence = math.copysign(math.sqrt(2 * max(ratio, 0)), other_count / other_width - count / width)
    is_shallow = count / width > SHALLOW * other_count / other_width
    return min(evidence, 0) if is_shallow else evidence
