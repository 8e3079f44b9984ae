"""Random choices from SplitMix64: `interface.RandomDraws`, and the draws of points that the store makes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Floats
from ..common import BRANCH_STREAM, SPARE_ATTEMPTS, UNIFORM_STREAM

_64_BITS = 2**64 - 1
Chance = Callable[[int], float]  # that a row is taken, once it is drawn


def mix(key: int, number: Any) -> Any:
    """Return output `number` of the generator that starts from `key`. The number may be an array of uint64."""
    z = ((number + 1) * 0x9E3779B97F4A7C15 + int(key)) & _64_BITS
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _64_BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _64_BITS
    return z ^ (z >> 31)


def uniform(key: int, number: Any) -> Any:
    """Turn the top 53 bits of that output into a float in [0, 1)."""
    return (mix(key, number) >> 11) / 2.0**53


def branch(seed: int, number: int) -> int:
    if not number:
        return seed
    return mix(mix(seed, BRANCH_STREAM), int(number)) & (2**63 - 1)


def uniforms(seed: int, count: int) -> Floats:
    return uniform(mix(seed, UNIFORM_STREAM), np.arange(count, dtype=np.uint64))


def draw_row(weights: Floats, cumulative: Floats, key: int, chance: Chance) -> int:
    """Draw a row by weight × chance. `cumulative` is the running total of the weights, or empty if all are 1."""
    n = len(weights)
    attempts = n + SPARE_ATTEMPTS
    for attempt in range(attempts):
        row = _weighted_row(n, cumulative, uniform(key, 2 * attempt))
        if uniform(key, 2 * attempt + 1) < chance(row):
            return row
    # The rows that have a chance weigh too little to be hit, so go through all of them, once.
    masses = weights * np.array([chance(row) for row in range(n)])
    draws = uniform(key, 2 * attempts + np.arange(n, dtype=np.uint64))
    hits = draws * np.cumsum(masses) < masses
    return int(np.flatnonzero(hits).max(initial=0))


def _weighted_row(n: int, cumulative: Floats, fraction: float) -> int:
    if len(cumulative) == 0:
        return int(fraction * n)
    return min(int(np.searchsorted(cumulative, fraction * cumulative[-1], "right")), n - 1)
