"""Random choices, from SplitMix64."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import Floats, Ints

START, TRIAL, BRANCH, ORDER = range(4)
_BITS = 2**64 - 1
Chance = Callable[[int], float]  # that a row is taken, once it is drawn


def mix(key: int, number: Any) -> Any:
    """Of one number, or of an array of uint64."""
    z = ((number + 1) * 0x9E3779B97F4A7C15 + int(key)) & _BITS
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _BITS
    return z ^ (z >> 31)


def uniform(key: int, number: Any) -> Any:
    return (mix(key, number) >> 11) / 2.0**53


def branch(seed: int, number: int) -> int:
    return mix(mix(seed, BRANCH), int(number)) & (2**63 - 1) if number else seed


def _fill_uniforms(seed: int, numbers: Floats) -> None:
    numbers[:] = uniform(mix(seed, ORDER), np.arange(len(numbers), dtype=np.uint64))


def is_free(points: Floats, centroids: Floats) -> Chance:
    return lambda row: not (centroids == points[row]).all(axis=1).any()


def draw(flat: Any, rows: Any, key: int, chance: Chance) -> int:
    """A row by weight × chance."""
    n = len(rows.places)
    totals = rows.cumulative
    for attempt in range(n + 64):
        u = uniform(key, 2 * attempt)
        row = min(int(np.searchsorted(totals, u * totals[-1], "right")), n - 1) if len(totals) else int(u * n)
        if uniform(key, 2 * attempt + 1) < chance(row):
            return row
    masses = flat.weights * np.array([*map(chance, range(n))])  # those that have a chance weigh too little to be hit
    hits = uniform(key, 2 * (n + 64) + np.arange(n, dtype=np.uint64)) * np.cumsum(masses) < masses
    return int(np.flatnonzero(hits).max(initial=0))


def random_swaps(flat: Any, rows: Any, seed: int, centroids: Floats, trial: int, swaps: Ints) -> None:
    for i in range(len(swaps)):
        key = mix(mix(seed, TRIAL), trial + i)
        swaps[i] = int(uniform(key, 0) * len(centroids)), draw(flat, rows, mix(key, 1), is_free(flat.points, centroids))
