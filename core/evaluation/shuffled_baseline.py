"""Whether a table has more structure than its columns have when each is shuffled on its own."""

import math
from typing import Any

import numpy as np

from .. import validation
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, Ints
from ..engine import Engine
from ..run.driver import finished
from ..run.protocol import Work
from . import rounding
from .sample import Sample, some_rows

FIRST_SHUFFLES = 4  # after so many, it stops as soon as the answer is obvious
MOST_SHUFFLES = 19
MOST_ROWS = 2000
MOST_CELLS = 200_000  # a wide table gets fewer rows, so as to stay within this
FEWEST_ROWS = 200  # but no fewer than these, however wide it is
CUTS = (2, 4, 8)  # the k at which errors are compared
CLEAR = 3.0  # the least lead over the shuffled errors, in their standard deviations
WORTH = 0.01  # the least share of the error that the structure must save


def beats_shuffles(sample: Sample, groups: Ints | None = None, cuts: tuple[int, ...] = CUTS) -> Work[bool]:
    """Test whether clusters fit the sample clearly better than they fit its shuffled copies.

    Args:
        sample: The rows.
        groups: A label for each row. Values then stay in their group, which tests for structure within the groups.
        cuts: The k at which the errors are compared.
    """
    if len(sample.columns) == 1:
        return False
    random = np.random.RandomState(0)
    rows = np.flatnonzero(sample.is_witness)
    size = min(MOST_ROWS, max(MOST_CELLS // sample.points.shape[1], FEWEST_ROWS))
    rows = rows[some_rows(len(rows), size)]
    groups = np.zeros(len(rows), np.int32) if groups is None else groups[rows]
    parts = [_without_fillings(sample, rows[groups == group], random) for group in np.unique(groups)]

    real_error = yield from _log_error(np.vstack(parts), cuts)
    shuffled_errors = []
    while True:
        shuffled = np.vstack([_shuffle_columns(part, sample.columns, random) for part in parts])
        error = yield from _log_error(shuffled, cuts)
        shuffled_errors.append(error)
        if len(shuffled_errors) < FIRST_SHUFFLES:
            continue
        lead = float(np.mean(shuffled_errors)) - real_error
        noise = float(np.std(shuffled_errors, ddof=1))
        needed = max(CLEAR * noise, WORTH)
        is_obvious = lead < max(noise, WORTH / 2) or lead > 4 * needed
        if is_obvious or len(shuffled_errors) == MOST_SHUFFLES:
            return lead > needed


def _without_fillings(sample: Sample, rows: np.ndarray, random: np.random.RandomState) -> Floats:
    """Redraw the gaps that were filled. A filling comes from its row's other columns, and would pass for structure."""
    points = sample.points[rows]
    for column in sample.columns:
        points[:, column] = rounding.redraw(points[:, column], sample.filled[rows, column[0]], random)
    return points


def _shuffle_columns(points: Floats, columns: list[list[int]], random: np.random.RandomState) -> Floats:
    shuffled = np.empty_like(points)
    for column in columns:
        shuffled[:, column] = random.permutation(points[:, column])
    return shuffled


def _log_error(points: Floats, cuts: tuple[int, ...]) -> Work[float]:
    """The mean logarithm of the error at a few k."""
    engine: Any = Engine(points, lazy=True)
    least = 1e-6 * points.var(axis=0).mean() + 1e-300  # stands for no error, which has no logarithm
    logarithms = []
    for k in cuts:
        run = tuned_swap(engine, validation.distinct(engine, k), seed=1, effort="quick", threads=1)
        step = yield from finished(run)
        logarithms.append(math.log(max(step.nmse, least)))
    return float(np.mean(logarithms))
