"""Whether the points thin out between two clusters. In one cloud they never do, however it is cut.

Points are counted in a tube around the line through two centroids, whatever their labels: at each one, and between.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .scores import effective, principal_axes, squares

CLEAR = 2.0  # standard errors, from which a valley counts
DIMENSIONS, NEIGHBOURS, AROUND = 64, 3, 4  # at most; the last are the clusters whose points may lie in a tube
BINS, MARGIN = 50, 10  # from one centroid to the other, and beyond each
BETWEEN = np.array([(18, 32), (10, 25), (25, 40), (10, 40)])  # the bins in which a valley is looked for


class Valley(NamedTuple):
    """The least certain one between a cluster and its neighbours."""

    neighbour: int
    evidence: float  # in standard errors


class Terrain:
    def __init__(self, points: Floats, weights: Floats) -> None:
        centred = _unrounded(points) - np.average(points, axis=0, weights=weights)
        centred /= np.abs(centred).max() or 1
        self._points, self._weights = centred @ principal_axes(centred, DIMENSIONS), effective(weights)

    def valleys(self, labels: Ints) -> dict[int, Valley]:
        """For each cluster that has points and a neighbour."""
        present, own = np.unique(labels, return_inverse=True)
        if (k := len(present)) < 2:
            return {}
        # With many dimensions for each point, k-means finds a direction in which any cloud has a gap.
        points, weights = self._points[:, : max(k - 1, 2, len(labels) // (25 * k))], self._weights
        masses = np.bincount(own, weights)
        centroids = np.column_stack([np.bincount(own, weights * column) for column in points.T]) / masses[:, None]
        apart = squares(centroids, centroids)
        np.fill_diagonal(apart, np.inf)
        nearest, pairs = np.argsort(apart, axis=1, kind="stable"), np.zeros((k, k), bool)
        for others in nearest[:, : min(NEIGHBOURS, k - 1)].T:  # unless a third lies between them
            pairs[np.arange(k), others] = (apart + apart[others]).min(axis=1) >= apart[np.arange(k), others]
        np.put_along_axis(around := np.eye(k, dtype=bool), nearest[:, :AROUND], True, axis=1)
        a, b = np.nonzero(np.triu(pairs | pairs.T))
        (pair, cluster), sizes = np.nonzero(around[a] | around[b]), np.bincount(own)
        shifts = np.repeat(sizes.cumsum()[cluster] - sizes[cluster].cumsum(), sizes[cluster])
        pair, row = np.repeat(pair, sizes[cluster]), np.argsort(own, kind="stable")[np.arange(len(shifts)) + shifts]
        reach, length = squares(centroids, points), np.maximum(apart[a, b], 1e-24)[pair]
        along = ((first := reach[a[pair], row]) - reach[b[pair], row]) / (2 * length) + 0.5
        ends = own[row] == a[pair], own[row] == b[pair]
        evidence = np.full((k, k), np.inf)
        found = _valleys(len(a), pair, along, first / length - along * along, weights[row], ends)
        evidence[a, b] = evidence[b, a] = found
        return {
            int(present[j]): Valley(int(present[i]), float(evidence[j, i]))
            for j, i in enumerate(evidence.argmin(axis=1))
        }


def _unrounded(points: Floats) -> Floats:
    """Whole numbers, such as ratings, have a gap after each value. Spread them over it."""
    gaps, steps = np.diff(np.sort(points, axis=0), axis=0), np.zeros(points.shape[1])
    for i, column in enumerate(gaps.T):
        if 3 <= len(between := column[column > 0]) <= len(points) / 2 and np.median(between) < 1.01 * between.min():
            steps[i] = between.min()
    return points + steps * np.random.RandomState(0).uniform(-0.5, 0.5, points.shape) if steps.any() else points


def _valleys(
    count: int, pair: np.ndarray, along: Floats, aside: Floats, weights: Floats, ends: tuple[np.ndarray, np.ndarray]
) -> Floats:
    """The evidence of each pair, from its points' places along its line and squared distances from it."""

    def moments(values: Floats, members: np.ndarray) -> tuple[Floats, Floats]:
        which, masses, values = pair[members], weights[members], values[members]
        total, first, second = (np.bincount(which, masses * values**power, count) for power in range(3))
        return first / total, np.sqrt(np.maximum(second / total - (first / total) ** 2, 0))

    def counted(radius: Floats) -> Floats:
        """In a tube, up to each bin."""
        inside = (aside <= radius[pair] + 1e-9) & (bins >= 0) & (bins < size)
        counts = np.bincount(pair[inside] * size + bins[inside].astype(int), weights[inside], count * size)
        return np.pad(counts.reshape(count, size).cumsum(axis=1), ((0, 0), (1, 0)))

    # A wide tube has more points to go by, and a narrow one fewer of other clusters.
    means, spreads = np.stack([moments(aside, members) for members in ends], axis=1)
    bins, size = np.floor(along * BINS) + MARGIN, BINS + 2 * MARGIN
    tubes = [counted((means + width * spreads).max(axis=0)) for width in (0, 2)]
    halves = np.array([np.rint(1.2 * BINS * moments(along, members)[1]) for members in ends]).clip(2, MARGIN)
    return np.hstack([_dips(below, halves.astype(int)) for below in tubes]).max(axis=1)


def _dips(below: Floats, halves: np.ndarray) -> Floats:
    """The evidence for each pair and each of `BETWEEN`, against `halves` bins around each centroid."""
    each, middles = np.arange(len(below)), np.array([[MARGIN], [MARGIN + BINS]])
    peaks, spans = (below[each, middles + halves] - below[each, middles - halves])[..., None], 2 * halves[..., None]
    lows, widths = below[:, MARGIN + BETWEEN[:, 1]] - below[:, MARGIN + BETWEEN[:, 0]], np.ptp(BETWEEN, axis=1)
    mean = np.maximum((peaks + lows) / (spans + widths), 1e-300)
    ratio = sum(n * np.log(np.where(n > 0, n / (mean * span), 1)) for n, span in ((peaks, spans), (lows, widths)))
    return (np.sign(peaks / spans - lows / widths) * np.sqrt(2 * np.maximum(ratio, 0))).min(axis=0)  # of a G-test
