"""Filling gaps from similar rows. A column's mean would make a spike, which passes for a cluster."""

from typing import Any

import numpy as np

from ....core import tuned_swap, validation
from ....core.arrays import Floats
from ....core.engine import Engine
from ....core.evaluation.sample import Makeup, sampled

MOST_DONORS = 50
LEAST_DONORS = 3
ROWS_PER_DONOR = 8
MOST_NUMBERS = 10_000  # in all the donors together
ALWAYS_ALLOWED = 10  # donors, however many numbers they have
FULLEST_SHARE = 0.2  # of the rows at least, those with the fewest gaps, make the donors
ROWS_AT_ONCE = 20_000


def donors(points: Floats, weights: Floats | None) -> Floats:
    """Find the means of small groups of similar rows, to fill gaps from. A model keeps these, and not the rows.

    Args:
        points: Scaled rows with NaN for a gap, shape (n, d).
        weights: One for each row, or None.

    Returns:
        The means, which have no gaps, shape (m, d).
    """
    is_gap = np.isnan(points)
    gap_counts = is_gap.sum(axis=1)
    counted = np.ones(len(points), bool) if weights is None else weights > 0
    most_gaps = np.quantile(gap_counts[counted], FULLEST_SHARE)
    fullest = np.flatnonzero(counted & (gap_counts <= most_gaps))
    means = _known_means(points, np.zeros(points.shape[1]))
    roughly_filled = np.where(is_gap[fullest], means, points[fullest])
    whole = Engine(roughly_filled, None if weights is None else weights[fullest], lazy=True)
    sample = sampled(whole, Makeup(is_gap[fullest]))

    engine: Any = Engine(sample.points, lazy=True)
    wanted = max(engine.n // ROWS_PER_DONOR, LEAST_DONORS)
    affordable = max(MOST_NUMBERS // engine.d, ALWAYS_ALLOWED)
    count = validation.distinct(engine, min(wanted, affordable, MOST_DONORS))
    groups = tuned_swap(engine, count, seed=1, effort="quick", threads=1).finish().labels
    known = np.where(sample.filled, np.nan, sample.points)
    return np.array([_known_means(known[groups == group], means) for group in np.unique(groups)])


def fill(points: Floats, donors: Floats) -> None:
    """Give each gap the value of the donor that is nearest in the row's other columns. Changes `points`."""
    rows = np.flatnonzero(np.isnan(points).any(axis=1))
    middle = donors.mean(axis=0)
    centred = donors - middle
    for part in np.array_split(rows, 1 + len(rows) // ROWS_AT_ONCE):
        is_known = ~np.isnan(points[part])
        offsets = np.where(is_known, points[part] - middle, 0)
        # These are the squared distances, but for a term that is the same for every donor.
        distances = is_known @ (centred * centred).T - 2 * offsets @ centred.T
        points[part] = np.where(is_known, points[part], donors[distances.argmin(axis=1)])


def _known_means(points: Floats, otherwise: Floats) -> Floats:
    """Average each column without its gaps. One that has nothing else takes its value from `otherwise`."""
    counts = np.count_nonzero(~np.isnan(points), axis=0)
    return np.where(counts > 0, np.nansum(points, axis=0) / np.maximum(counts, 1), otherwise)
