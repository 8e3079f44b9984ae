"""Undoing the gaps and peaks that come from how values were written down, and not from groups."""

import numpy as np

from ..arrays import Floats
from .sample import FEW_LEVELS

LACKING = 8  # if so many rows are expected and not there, that is no chance
SPIKE = 3  # a spike has at least so many times the rows of any other value
SMALLEST_SPIKE = 5  # and at least so many rows
GAP = 2.5  # a step between two values is a real gap if it is over so many times the steps beside it


def spike_cells(column: Floats, is_filled: np.ndarray) -> np.ndarray:
    """Mark the cells that hold a value that is far commoner than any other, such as a mean that was put into gaps."""
    levels, counts = np.unique(column[~is_filled], return_counts=True)
    if len(levels) > FEW_LEVELS:
        second_most, most = np.sort(counts)[-2:]
        if most >= max(SPIKE * second_most, SMALLEST_SPIKE):
            return column == levels[counts.argmax()]
    return np.zeros(len(column), bool)


def redraw(column: Floats, is_doubtful: np.ndarray, random: np.random.RandomState) -> Floats:
    """Make a copy in which each doubtful row has the value of a random row that is not doubtful."""
    rows = np.arange(len(column))
    if is_doubtful.any() and not is_doubtful.all():
        rows[is_doubtful] = random.choice(rows[~is_doubtful], is_doubtful.sum())
    return column[rows]


def are_few_points(points: Floats) -> bool:
    """Tell whether the rows are copies of a few, and lack mixtures of values that independent columns would have."""
    distinct, first = np.unique(points, axis=0, return_index=True)
    if not _are_few(len(distinct), len(points)):
        return False
    chances = np.ones(len(distinct))  # of each distinct row, if the columns were independent
    for column in points.T:
        _, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
        chances *= counts[level_of[first]] / len(column)
    expected_elsewhere = len(points) * (1 - chances.sum())
    return bool(expected_elsewhere >= LACKING)


def spread_ties(column: Floats, random: np.random.RandomState) -> Floats:
    """Spread equal values over the room between their neighbours. Else each step of a rating would be a gap."""
    levels, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    if len(levels) in (1, len(column)):
        return column
    below, above = _room(levels)
    starts = levels - below
    widths = below + above
    if _are_few(len(levels), len(column)):
        starts, widths = _flatten(starts, widths, counts)
    spread = starts[level_of] + widths[level_of] * random.uniform(size=len(column))
    return np.where(counts[level_of] > 1, spread, column)


def undo_rounding(points: Floats) -> tuple[Floats, float]:
    """Spread each value of a column with few values evenly over its step. Also gives the variance that this adds.

    Else a cluster for every mixture of a few ratings would have no error at all, and would look perfect.
    """
    if are_few_points(points):
        return points, 0.0
    steps = np.zeros(points.shape[1])
    for i, column in enumerate(points.T):
        levels = np.unique(column)
        if len(levels) > 1 and _are_few(len(levels), len(column)):
            steps[i] = np.diff(levels).min()
    offsets = steps * np.random.RandomState(0).uniform(-0.5, 0.5, points.shape)
    added_variance = float(np.mean(steps**2) / 12)  # that of an even spread over a step
    return points + offsets, added_variance


def _are_few(values: int, rows: int) -> bool:
    """Whether so many distinct values are few, both in themselves and for so many rows."""
    return values <= min(FEW_LEVELS, rows / 3)


def _room(levels: Floats) -> tuple[Floats, Floats]:
    """How far each level reaches down and up: halfway to the next, unless that step is a real gap."""
    steps = np.diff(levels)
    padded = np.pad(steps, 1)
    beside = np.maximum(padded[:-2], padded[2:])
    is_gap = (steps > GAP * beside) & (beside > 0)
    halves = np.where(is_gap, beside, steps) / 2
    return np.append(halves[0], halves), np.append(halves, halves[-1])


def _flatten(starts: Floats, widths: Floats, counts: np.ndarray) -> tuple[Floats, Floats]:
    """Share out the room of levels that touch by their counts. That 1 and 5 are popular ratings makes no groups."""
    starts = starts.copy()
    widths = widths.copy()
    slack = starts[1:] - (starts + widths)[:-1]
    breaks = np.flatnonzero(slack > 1e-6 * widths[1:]) + 1
    for run in np.split(np.arange(len(starts)), breaks):
        widths[run] = widths[run].sum() * counts[run] / counts[run].sum()
        starts[run] = starts[run[0]] + np.cumsum(widths[run]) - widths[run]
    return starts, widths
