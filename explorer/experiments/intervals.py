"""The 95% intervals of measurements, and what they say about a prediction."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ..runs.notation import plain
from .sheet import Sheet

Z = 1.96  # so many standard deviations each way hold 95% of a normal distribution
BORNE_OUT = "which the measurement bears out"
TINY = 1e-300  # stands in for 0 in a divisor or a logarithm


def half_interval(values: Any) -> float:
    """Return half the width of the 95% interval of the values' mean, which is 0 for a single value."""
    if len(values) <= 1:
        return 0.0
    return Z * float(np.std(values, ddof=1)) / len(values) ** 0.5


def wilson(hits: ArrayLike, tries: ArrayLike) -> tuple[Floats, Floats]:
    """Return the lower and the upper end of Wilson's 95% interval for the share `hits / tries`."""
    hits = np.asarray(hits, float)
    tries = np.asarray(tries, float)
    middle = hits + Z * Z / 2
    half = Z * np.sqrt(hits * (tries - hits) / tries + Z * Z / 4)
    total = tries + Z * Z
    return ((middle - half) / total).clip(0), (middle + half) / total


class GroupMeans(NamedTuple):
    """The mean of each group of rows, with its 95% interval. Each field is an array of shape (groups,)."""

    keys: Any  # in ascending order
    mean: Any
    low: Any
    high: Any


def group_means(table: Sheet, key: str, column: str) -> GroupMeans:
    """Group the rows by their value of `key`, and take the mean of `column` in each group."""
    mean = table.by(key, column, np.mean)
    half = table.by(key, column, half_interval)
    return GroupMeans(np.array(list(table.groups(key))), mean, mean - half, mean + half)


def against(low: float, high: float, predicted: float) -> str:
    """Judge a prediction by the 95% interval of a measurement, in words that can follow it in a sentence."""
    if low <= predicted <= high:
        if 3 * low >= high:  # an interval that spans more than a factor of three would bear out almost anything
            return BORNE_OUT
        return "and these runs cannot tell whether that is right"

    if predicted > high:
        direction = "high"
        least = predicted / max(high, TINY)
        most = predicted / max(low, TINY)
    else:
        direction = "low"
        least = low / predicted
        most = high / predicted

    if most < 1.5:
        return f"which is too {direction} by {least - 1:.0%} to {most - 1:.0%}"
    at_least = plain(math.floor(10 * least) / 10)
    at_most = f"to {plain(round(most, 1))}" if low > 0 else "or more"
    return f"which is too {direction} by a factor of {at_least} {at_most}"
