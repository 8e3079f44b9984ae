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

FIRST_SHUFFLES, MOST_SHUFFLES = 4, 19  # it stops between the two once the answer is obvious
ROWS, NUMBERS = 2000, 200_000  # at most
CUTS = (2, 4, 8)
CLEAR = 3.0  # standard deviations of the shuffled errors
WORTH = 0.01  # the least share of the error that the structure must save


def beats_shuffles(sample: Sample, groups: Ints | None = None, cuts: tuple[int, ...] = CUTS) -> Work[bool]:
    """Whether clusters fit the sample clearly better than they fit its shuffled copies.

    Args:
        sample: The rows.
        groups: A label for each row. Values then stay in their group, which tests for structure within the groups.
        cuts: The k at which the errors are compared.
    """
    if len(sample.columns) == 1:
        return False
    random = np.random.RandomState(0)
    rows = np.flatnonzero(sample.is_witness)
    rows = rows[some_rows(len(rows), min(ROWS, max(NUMBERS // sample.points.shape[1], 200)))]
    groups = np.zeros(len(rows), np.int32) if groups is None else groups[rows]
    parts = [_without_fillings(sample, rows[groups == group], random) for group in np.unique(groups)]

    own = yield from _log_error(np.vstack(parts), cuts)
    others = []
    while True:
        shuffled = np.vstack([_shuffled(part, sample.columns, random) for part in parts])
        others.append((yield from _log_error(shuffled, cuts)))
        if len(others) < FIRST_SHUFFLES:
            continue
        lead = float(np.mean(others)) - own
        noise = float(np.std(others, ddof=1))
        is_obvious = lead < max(noise, WORTH / 2) or lead > 4 * max(CLEAR * noise, WORTH)
        if is_obvious or len(others) == MOST_SHUFFLES:
            return lead > max(CLEAR * noise, WORTH)


def _without_fillings(sample: Sample, rows: np.ndarray, random: np.random.RandomState) -> Floats:
    """A filled gap was made from its row's other columns, and so would pass for structure."""
    points = sample.points[rows]
    for column in sample.columns:
        points[:, column] = rounding.redrawn(points[:, column], sample.filled[rows, column[0]], random)
    return points


def _shuffled(points: Floats, columns: list[list[int]], random: np.random.RandomState) -> Floats:
    shuffled = np.empty_like(points)
    for column in columns:
        shuffled[:, column] = random.permutation(points[:, column])
    return shuffled


def _log_error(points: Floats, cuts: tuple[int, ...]) -> Work[float]:
    """The mean logarithm of the error at a few k."""
    engine: Any = Engine(points, lazy=True)
    least = 1e-6 * points.var(axis=0).mean() + 1e-300
    logarithms = []
    for k in cuts:
        run = tuned_swap(engine, validation.distinct(engine, k), seed=1, effort="quick", threads=1)
        step = yield from finished(run)
        logarithms.append(math.log(max(step.nmse, least)))
    return float(np.mean(logarithms))
