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

DIMENSIONS = 64  # the most principal axes that are kept
NEIGHBOURS = 3  # how many of a cluster's nearest may be its neighbours
AROUND = 4  # how many of a cluster's nearest may have points in its valleys
FOLDS = 5  # a direction is fitted to all but one of so many parts of the rows, and tested on that one
SHALLOW = 0.85  # of the density at a centroid; a dip that keeps more is no valley, however many rows attest it
BETWEEN = ((0.36, 0.64), (0.2, 0.5), (0.5, 0.8), (0.2, 0.8))  # where a valley may lie, from one centroid to the other


class Valley(NamedTuple):
    """The least certain of the valleys between a cluster and its neighbours."""

    neighbour: int
    evidence: float  # in standard errors


class Terrain:
    """A sample's points, made fit to look for valleys in."""

    def __init__(self, sample: Sample) -> None:
        random = np.random.RandomState(0)
        rows, points = _trusted_points(sample, random)
        if not rounding.are_few_points(points):
            points = np.column_stack([rounding.spread_ties(column, random) for column in points.T])
        points -= points.mean(axis=0)
        points /= np.abs(points).max() or 1
        self._rows = rows
        self._points = points @ principal_axes(points, DIMENSIONS)
        self._folds = random.permutation(len(rows)) % FOLDS

    def valleys(self, labels: Ints) -> dict[int, Valley]:
        """Find the valley of each cluster that has points and a neighbour, from a label for each row of the sample."""
        present, renumbered = np.unique(labels[self._rows], return_inverse=True)
        k = len(present)
        if k < 2:
            return {}
        clusters = _ClusterPairs(self._points, renumbered, self._folds)
        evidence = np.full((k, k), np.inf)
        for a, b in clusters.neighbours():
            evidence[a, b] = evidence[b, a] = clusters.evidence(a, b)
        valleys = {}
        for j, weakest in enumerate(evidence.argmin(axis=1)):
            valleys[int(present[j])] = Valley(int(present[weakest]), float(evidence[j, weakest]))
        return valleys


def _trusted_points(sample: Sample, random: np.random.RandomState) -> tuple[np.ndarray, Floats]:
    """The rows to go by, and their points with one coordinate for each of the table's columns.

    Filled gaps and spikes make peaks that are no groups. So their rows are left out, if enough others remain.
    """
    rows = np.flatnonzero(sample.is_witness)
    points = np.column_stack([_as_one_column(sample.points[:, column]) for column in sample.columns])[rows]
    first_coordinates = [column[0] for column in sample.columns]
    filled = sample.filled[:, first_coordinates][rows]
    spikes = np.column_stack([rounding.spike_cells(column, is_filled) for column, is_filled in zip(points.T, filled.T)])
    is_sure = ~(filled | spikes).any(axis=1)
    enough = max(len(rows) / 6, min(len(rows) / 3, 40))
    if is_sure.sum() >= enough:
        return rows[is_sure], points[is_sure]
    # Many columns have gaps, and so a row's few fillings weigh little.
    columns = [rounding.redraw(column, is_spike, random) for column, is_spike in zip(points.T, spikes.T)]
    return rows, np.column_stack(columns)


class _ClusterPairs:
    """Measures the valleys between the clusters of one labelling, in which every cluster has points."""

    def __init__(self, points: Floats, labels: np.ndarray, folds: np.ndarray) -> None:
        sizes = np.bincount(labels)
        k = len(sizes)
        self._members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
        centroids = _sums(points, labels, k) / sizes[:, None]
        self._between = squares(centroids, centroids)
        np.fill_diagonal(self._between, np.inf)
        self._nearest = np.argsort(self._between, axis=1, kind="stable")[:, : k - 1]
        self._likeness = _likeness(points, labels, centroids, folds)
        # Directions in which no centroids differ would only make every tube wide.
        span = np.linalg.svd(centroids - centroids.mean(axis=0), full_matrices=False).Vh[: k - 1].T
        self._to_points = squares(centroids @ span, points @ span)

    def neighbours(self) -> set[tuple[int, int]]:
        """Pair each cluster with its nearest few, unless a third lies between them."""
        pairs = set[tuple[int, int]]()
        for a, nearest in enumerate(self._nearest[:, :NEIGHBOURS].tolist()):
            for b in nearest:
                if (self._between[a] + self._between[b]).min() >= self._between[a, b]:
                    pairs.add((min(a, b), max(a, b)))
        return pairs

    def evidence(self, a: int, b: int) -> float:
        """Measure how clearly the points thin out between two clusters, in standard errors."""
        others = sorted({*self._nearest[a, :AROUND].tolist(), *self._nearest[b, :AROUND].tolist()} - {a, b})
        rows = np.concatenate([self._members[j] for j in (a, b, *others)])
        in_a = slice(len(self._members[a]))
        in_b = slice(in_a.stop, in_a.stop + len(self._members[b]))

        # Lay the rows along a line on which the mean of a is at 0, and that of b at 1.
        along = self._likeness[b, rows] - self._likeness[a, rows]
        start = along[in_a].mean()
        stop = along[in_b].mean()
        if stop <= start:
            return 0.0
        along = (along - start) / (stop - start)
        half_widths = [_peak_half_width(along[members]) for members in (in_a, in_b)]

        # Count only the rows in a tube around that line. A wide tube has more points to go by, and a narrow one fewer
        # of other clusters.
        aside = self._aside(a, b, rows)
        moments = [(aside[members].mean(), aside[members].std()) for members in (in_a, in_b)]
        narrow = max(mean for mean, _ in moments)
        wide = max(mean + 2 * spread for mean, spread in moments)
        return max(_dip(np.sort(along[aside <= radius + 1e-9]), half_widths) for radius in (narrow, wide))

    def _aside(self, a: int, b: int, rows: np.ndarray) -> Floats:
        """The squared distance of these rows from the line through two centroids, in units of that between the two."""
        length = max(self._between[a, b], 1e-24)
        from_a = self._to_points[a, rows] / length
        from_b = self._to_points[b, rows] / length
        return from_a - ((from_a - from_b + 1) / 2) ** 2


def _peak_half_width(along: Floats) -> float:
    """How far to each side of a cluster's mean its density is measured, where the other cluster is 1 away."""
    return min(max(1.2 * along.std(), 0.04), 0.2)


def _as_one_column(coordinates: Floats) -> Floats:
    """Number the categories of a column. As corners of a simplex they would have a valley between any two."""
    if coordinates.shape[1] == 1:
        return coordinates[:, 0]
    return coordinates.argmax(axis=1) * np.ptp(coordinates, axis=0).max()


def _sums(points: Floats, labels: np.ndarray, k: int) -> Floats:
    """The sum of each cluster's points, shape (k, d)."""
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


def _dip(along: Floats, half_widths: list[float]) -> float:
    """The best evidence that some stretch between 0 and 1 is thinner than both ends. `along` is sorted."""
    half_a, half_b = half_widths
    stretches = [(-half_a, half_a), (1 - half_b, 1 + half_b), *BETWEEN]
    counts = np.diff(np.searchsorted(along, stretches)).ravel().tolist()
    widths = [stop - start for start, stop in stretches]
    peak_a, peak_b, *middles = zip(counts, widths)
    return max(min(_thinner(*middle, *peak_a), _thinner(*middle, *peak_b)) for middle in middles)


def _thinner(count: int, width: float, other_count: int, other_width: float) -> float:
    """By how many standard errors one stretch is thinner than another: the signed root of a G-test."""
    pooled_density = (count + other_count) / (width + other_width)
    stretches = [(count, width), (other_count, other_width)]
    log_ratio = sum(n * math.log(n / (pooled_density * size)) for n, size in stretches if n)
    evidence = math.copysign(math.sqrt(2 * max(log_ratio, 0)), other_count / other_width - count / width)
    is_shallow = count / width > SHALLOW * other_count / other_width
    return min(evidence, 0) if is_shallow else evidence
