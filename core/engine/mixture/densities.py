"""The densities of a block of rows under every component of a mixture."""

import numpy as np

from ...arrays import Floats
from ..common import WIDTH, Gaussians
from ..compiled.jit import helper
from ..simd.vector_ops import Lanes, at, broadcast, load, maximum, store, where

BLOCK = 4 * WIDTH  # rows that are worked on together
NEGLIGIBLE = -32.0  # the logarithm of a density's share of the highest, below which it counts as 0
_HALVINGS = 8
_TERMS = 9  # of the series for exp


@helper
def subtract_mean(blocks: Floats, block: int, means: Floats, j: int, offsets: Floats) -> None:
    """Write each row's offset from the mean of component j into `offsets`, shape (d, BLOCK)."""
    for axis in range(means.shape[1]):
        mean = at(means, (j, axis))
        for first in range(0, BLOCK, WIDTH):
            store(offsets, (axis, first), load(blocks, (block, axis, first)) - mean)


@helper
def log_densities(
    blocks: Floats, block: int, gaussians: Gaussians, offsets: Floats, logs: Floats, highest: Floats
) -> None:
    """Fill `logs`, shape (k, BLOCK), with log(mixing weight × density), and `highest` with each row's highest."""
    k, d = gaussians.means.shape
    for first in range(0, BLOCK, WIDTH):
        store(highest, (first,), broadcast(-np.inf))
    for j in range(k):
        subtract_mean(blocks, block, gaussians.means, j, offsets)
        for first in range(0, BLOCK, WIDTH):
            square = broadcast(0.0)
            for row in range(d):
                white = load(offsets, (row, first)) * at(gaussians.whiteners, (j, row, row))
                for axis in range(0 if gaussians.is_diagonal else row):
                    white = white + load(offsets, (axis, first)) * at(gaussians.whiteners, (j, row, axis))
                square = square + white * white
            value = at(gaussians.log_factors, (j,)) - 0.5 * square
            store(logs, (j, first), value)
            store(highest, (first,), maximum(value, load(highest, (first,))))


@helper
def exp(x: Lanes) -> Lanes:
    """Return e to the power of numbers up to 0, to about 13 digits. Below `NEGLIGIBLE` it is 0."""
    small = maximum(x, NEGLIGIBLE) * 0.5**_HALVINGS
    result = broadcast(1.0)
    for term in range(_TERMS, 0, -1):
        result = 1.0 + result * (small * (1.0 / term))
    for _ in range(_HALVINGS):
        result = result * result
    return where(x < NEGLIGIBLE, 0.0, result)
