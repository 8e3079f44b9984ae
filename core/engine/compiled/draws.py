"""Random numbers from SplitMix64: `interface.RandomDraws`."""

import numpy as np

from ...arrays import Floats
from ..common import BRANCH_STREAM, UNIFORM_STREAM
from .jit import helper, kernel


@helper
def mix(key: int, number: int) -> int:
    """Return output `number` of the generator that starts from `key`."""
    z = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(z ^ (z >> np.uint64(31)))  # pyright: ignore[reportReturnType]


@helper
def uniform(key: int, number: int) -> float:
    """Turn the top 53 bits of that output into a float in [0, 1)."""
    return ((mix(key, number) >> 11) & (2**53 - 1)) / 2.0**53


@kernel
def branch(seed: int, number: int) -> int:
    if not number:
        return seed
    return mix(mix(seed, BRANCH_STREAM), number) & (2**63 - 1)


def uniforms(seed: int, count: int) -> Floats:
    numbers = np.empty(count)
    _fill_uniforms(seed, numbers)
    return numbers


@kernel
def _fill_uniforms(seed: int, numbers: Floats) -> None:
    for i in range(len(numbers)):
        numbers[i] = uniform(mix(seed, UNIFORM_STREAM), i)
