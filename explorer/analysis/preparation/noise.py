"""Finding columns of noise beside columns with groups. At full weight, k-means would cut along the noise."""

from typing import Any

import numpy as np

from ....core import tuned_swap, validation
from ....core.arrays import Floats
from ....core.engine import Engine
from ....core.evaluation.sample import Makeup, sampled, some_rows
from ....core.evaluation.verdicts import Judge
from .scales import Scale

WEIGHT = 0.25  # of a column of noise, in distances
MOST_COLUMNS = 60
LEAST_ROWS = 40
ROWS = 1000  # that are tested, at most
POOL = 100 * ROWS  # from which those are drawn by weight
BINS = 4  # of a column, in the search for links
LINKED = 4.0  # standard errors of chi-squared, from which two columns are linked
CORRELATED = 3.0  # the same for the correlation of their ranks
MOST_GROUPS = 4  # that are looked for in one column


def noise_columns(columns: list[tuple[Floats, Scale]], weights: Floats | None) -> list[int]:
    """Find the columns that have no valley and no link to another.

    Args:
        columns: The values of each column with NaN for a gap, and its scale.
        weights: One for each row, or None.

    Returns:
        Their places in `columns`. There are none, unless some other column has a valley.
    """
    if not 2 <= len(columns) <= MOST_COLUMNS:
        return []
    points = _sample(columns, weights)
    if len(points) < LEAST_ROWS:
        return []
    is_linked = _links(points).any(axis=1)
    if is_linked.all():
        return []
    has_valley = np.array([_has_valley(column[~np.isnan(column)]) for column in points.T])
    if not has_valley.any():
        return []
    return np.flatnonzero(~is_linked & ~has_valley).tolist()


def _sample(columns: list[tuple[Floats, Scale]], weights: Floats | None) -> Floats:
    """Draw some rows by weight, and scale them. A gap stays NaN."""
    n = len(columns[0][0])
    counted = np.arange(n) if weights is None else np.flatnonzero(weights)
    rows = counted[some_rows(len(counted), POOL)]
    points = np.column_stack([scale.scaled(scale.capped(values[rows])) for values, scale in columns])
    engine = Engine(np.nan_to_num(points), None if weights is None else weights[rows], lazy=True)
    sample = sampled(engine, Makeup())
    witnesses = sample.rows[sample.is_witness]
    return points[witnesses[some_rows(len(witnesses), ROWS)]]


def _links(points: Floats) -> np.ndarray:
    """Find the pairs of columns that are linked, by their ranks' correlation or by their quarters. Shape (d, d)."""
    n, d = points.shape
    in_bin = np.zeros((n, d, BINS))
    centred = np.zeros((n, d))  # the ranks of each column, with mean 0 and length 1
    for i, column in enumerate(points.T):
        rows = np.flatnonzero(~np.isnan(column))
        ordered = np.sort(column[rows])
        # Ranks are doubled, so that equal values share a whole number. Their mean is then the number of rows.
        ranks = np.searchsorted(ordered, column[rows], "left") + np.searchsorted(ordered, column[rows], "right")
        in_bin[rows, i, BINS * ranks // (2 * len(rows))] = 1
        offsets = ranks - len(rows)
        centred[rows, i] = offsets / (np.linalg.norm(offsets) or 1)

    are_correlated = np.abs(centred.T @ centred) * np.sqrt(n) > CORRELATED
    is_linked = are_correlated | _are_dependent(in_bin)
    np.fill_diagonal(is_linked, False)
    return is_linked


def _are_dependent(in_bin: Floats) -> np.ndarray:
    """Make a chi-squared test of each pair of columns. `in_bin` has a 1 for each value's bin, shape (n, d, BINS)."""
    n, d, _ = in_bin.shape
    flat = in_bin.reshape(n, d * BINS)
    counts = (flat.T @ flat).reshape(d, BINS, d, BINS).transpose(0, 2, 1, 3)  # a table of bins for each pair
    across = counts.sum(axis=3, keepdims=True)
    down = counts.sum(axis=2, keepdims=True)
    expected = across * down / np.maximum(counts.sum(axis=(2, 3), keepdims=True), 1)
    chi_squared = ((counts - expected) ** 2 / np.maximum(expected, 1e-9)).sum(axis=(2, 3))
    freedom = (np.count_nonzero(across, axis=(2, 3)) - 1) * (np.count_nonzero(down, axis=(2, 3)) - 1)
    standard_error = np.sqrt(2 * np.maximum(freedom, 1))
    return chi_squared - freedom > LINKED * standard_error


def _has_valley(column: Floats) -> bool:
    """Tell whether the values of one column fall into groups."""
    if len(column) < LEAST_ROWS:
        return False
    engine: Any = Engine(column[:, None], lazy=True)
    judge = Judge(engine)
    for k in range(2, validation.distinct(engine, MOST_GROUPS) + 1):
        labels = tuned_swap(engine, k, seed=1, effort="quick").finish().labels
        verdicts = judge.verdicts(labels[judge.sample.rows], k)
        if any(verdict.is_plain for verdict in verdicts):
            return True
    return False
