"""Filling gaps from similar rows. A column's mean would make a spike, which passes for a cluster."""

from typing import Any

import numpy as np

from ....core import tuned_swap, validation
from ....core.arrays import Floats
from ....core.engine import Engine
from ....core.evaluation.sample import Makeup, sampled

MOST_DONORS = 50
ROWS_PER_DONOR = 8
MOST_NUMBERS = 10_000  # in all the donors together, unless that leaves fewer than ten


def donors(points: Floats, weights: Floats | None) -> Floats:
    """The means of small groups of similar rows, from which gaps are filled. A model keeps these, and not the rows.

    Args:
        points: Scaled rows with NaN for a gap, shape (n, d).
        weights: One for each row, or None.
    """
    is_gap = np.isnan(points)
    gaps = is_gap.sum(axis=1)
    counted = np.ones(len(points), bool) if weights is None else weights > 0
    fullest = np.flatnonzero(counted & (gaps <= np.quantile(gaps[counted], 0.2)))
    means = _known_means(points, np.zeros(points.shape[1]))
    rough = np.where(is_gap[fullest], means, points[fullest])
    whole = Engine(rough, None if weights is None else weights[fullest], lazy=True)
    sample = sampled(whole, Makeup(is_gap[fullest]))

    engine: Any = Engine(sample.points, lazy=True)
    most = min(MOST_DONORS, max(MOST_NUMBERS // engine.d, 10))
    count = validation.distinct(engine, min(max(engine.n // ROWS_PER_DONOR, 3), most))
    groups = tuned_swap(engine, count, seed=1, effort="quick", threads=1).finish().labels
    known = np.where(sample.filled, np.nan, sample.points)
    return np.array([_known_means(known[groups == group], means) for group in np.unique(groups)])


def fill(points: Floats, donors: Floats) -> None:
    """Give each gap the value of the donor that is nearest in the row's other columns."""
    rows = np.flatnonzero(np.isnan(points).any(axis=1))
    middle = donors.mean(axis=0)
    centred = donors - middle
    for part in np.array_split(rows, 1 + len(rows) // 20_000):
        is_known = ~np.isnan(points[part])
        offsets = np.where(is_known, points[part] - middle, 0)
        distances = is_known @ (centred * centred).T - 2 * offsets @ centred.T  # but for a term of the row alone
        points[part] = np.where(is_known, points[part], donors[distances.argmin(axis=1)])


def _known_means(points: Floats, otherwise: Floats) -> Floats:
    counts = np.count_nonzero(~np.isnan(points), axis=0)
    return np.where(counts > 0, np.nansum(points, axis=0) / np.maximum(counts, 1), otherwise)
