"""The rows on which a clustering is judged: plain ones without weights, and not too many."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..engine import Engine

FLAT_ROWS = 20_000  # the most rows of a sample in up to three dimensions
MOST_ROWS = 10_000  # the most in more dimensions
MOST_CELLS = 10**6  # a wide table gets fewer rows, so as to stay within this
FEWEST_ROWS = 1000  # but no fewer than these, however wide it is
LARGEST_COUNT = 1e12  # the most rows that one weight can stand for
FEW_LEVELS = 12  # a column with no more values than this is coarse


class Makeup(NamedTuple):
    """What a table's preparation has put into its points. The tests must not take it for structure."""

    filled: np.ndarray | None = None  # which cells were gaps, shape (n, d)
    categories: tuple[range, ...] = ()  # the coordinates that together stand for one column of categories


class Sample(NamedTuple):
    """Rows drawn by weight, so that counts given as weights make the same sample as repeated rows do."""

    rows: np.ndarray  # their numbers in the data, in order; a heavy row comes several times
    points: Floats  # their coordinates
    filled: np.ndarray  # which of their cells were gaps
    columns: list[list[int]]  # the coordinates of each of the table's columns
    is_witness: np.ndarray  # false for a mere copy of a row, which is no further evidence
    is_partial: bool  # whether the data have more rows than are measured


def some_rows(n: int, size: int) -> np.ndarray:
    """Pick `size` of n rows at random, or all of them if there are no more.

    Returns:
        Their numbers, in rising order. The same arguments always give the same rows.
    """
    if n <= size:
        return np.arange(n)
    return np.sort(np.random.RandomState(0).permutation(n)[:size])


def as_counts(weights: Floats) -> Floats:
    """Say how many rows each weight stands for. Whole numbers are counts already; else the median weight is one row."""
    if weights.max() < LARGEST_COUNT and np.array_equal(weights, np.round(weights)):
        return weights
    return np.minimum(weights / np.median(weights[weights > 0]), LARGEST_COUNT)


def sampled(engine: Engine, makeup: Makeup) -> Sample:
    """Draw the sample of an engine's points. It is the same every time."""
    most = FLAT_ROWS if engine.walks else min(max(MOST_CELLS // engine.d, FEWEST_ROWS), MOST_ROWS)
    if len(engine.points.weights):
        rows, counts, is_partial = _weighted_rows(engine.given_weights, most)
    else:
        rows = some_rows(engine.n, most)
        counts = np.ones(len(rows))
        is_partial = engine.n > most
    rows, is_witness = _repeat_by_counts(engine.points.values, rows, counts, most)

    points = engine.points.values[rows].astype(np.float64)
    filled = np.zeros(points.shape, bool) if makeup.filled is None else makeup.filled[rows]
    return Sample(rows, points, filled, _table_columns(engine.d, makeup), is_witness, is_partial)


def _repeat_by_counts(values: Floats, rows: np.ndarray, counts: Floats, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Pool the counts of equal rows, and repeat the first of them so often. Returns these rows, and `is_witness`."""
    distinct, first, distinct_of = np.unique(values[rows], axis=0, return_index=True, return_inverse=True)
    counts = np.bincount(distinct_of.ravel(), counts).astype(np.float64)
    # Measurements do not come out equal in every column by chance. Steps and common values, such as zeros, do.
    may_recur = np.logical_and.reduce([is_coarse(column) | _is_common(column) for column in distinct.T])
    if not may_recur.all():
        counts = counts / np.median(counts)
    drawn = _repeated_indices(counts, most)
    drawn = drawn[np.argsort(first[drawn], kind="stable")]
    rows = rows[first[drawn]]
    is_first_copy = np.diff(rows, prepend=-1) > 0
    return rows, may_recur[drawn] | is_first_copy


def _table_columns(d: int, makeup: Makeup) -> list[list[int]]:
    """Group the d coordinates by the table's columns. A column of categories has several, and any other has one."""
    columns = [list(category) for category in makeup.categories]
    for coordinate in range(d):
        if not any(coordinate in category for category in makeup.categories):
            columns.append([coordinate])
    return columns


def is_coarse(column: Floats) -> bool:
    """Tell whether a column moves in steps, as ratings, counts and rounded numbers do."""
    levels = np.unique(column)
    if len(levels) <= max(FEW_LEVELS, len(column) // 2):
        return True
    steps = np.diff(levels)
    return bool(np.median(steps) < 1.01 * steps.min())


def _is_common(column: Floats) -> np.ndarray:
    """Which cells hold a value that a good share of the column has."""
    _, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    return counts[level_of] >= max(len(column) / 20, 3)


def _weighted_rows(weights: Floats, most: int) -> tuple[np.ndarray, Floats, bool]:
    """The rows that have weight, or a draw of them; how many rows each stands for; and whether it is a draw."""
    counts = as_counts(weights)
    rows = np.flatnonzero(counts)
    if len(rows) <= most:
        return rows, counts[rows], False
    rows = np.sort(np.random.RandomState(0).choice(len(counts), most, p=counts / counts.sum()))
    return rows, np.ones(most), True


def _repeated_indices(counts: Floats, most: int) -> np.ndarray:
    """Each index as often as its count says, with all counts scaled down if they add up to over `most`."""
    ends = np.cumsum(counts) * min(1, most / counts.sum())
    marks = np.arange(max(round(ends[-1]), 1)) + 0.5
    return np.searchsorted(ends, marks).clip(max=len(counts) - 1)
