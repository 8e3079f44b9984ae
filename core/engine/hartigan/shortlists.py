"""Products of points and centroids in float32, with a bound on their error.

They only tell which distances are worth measuring exactly, so no result depends on how a processor rounds them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH, Points
from ..compiled.jit import helper, kernel
from ..simd.alignment import aligned_empty
from ..simd.matrix_product import COLUMNS, ROWS, multiply
from ..simd.vector_ops import Lanes, at, broadcast, lane_sum, load, store

CHUNK = 4 * ROWS  # points that meet each group of centroids while it is in the cache
BELOW, ABOVE = -1.0, 1.0  # the sides of a bound
FLOAT32_EPSILON = 2.0**-23
OTHER_ROUNDINGS = 8  # more than there are besides the one for each axis
UNDERFLOW = 1e-30  # more than underflow can lose
LARGEST = 1e15  # coordinates are clipped here, so that no product overflows; past it, the norm decides


class PackedCentroids(NamedTuple):
    """Centroids in float32, centred and zoomed as the points are, in groups of COLUMNS."""

    values: Any  # (group, axis, column)
    norms: Floats  # squared; infinite for the columns that fill up the last group


def room_for_centroids(k: int, d: int) -> PackedCentroids:
    groups = math.ceil(k / COLUMNS)
    values = aligned_empty((groups, d, COLUMNS), np.float32)
    values.fill(0)
    return PackedCentroids(values, np.full(groups * COLUMNS, np.inf))


@kernel
def pack(points: Points, centroids: Floats, stale: Ints, packed: PackedCentroids) -> None:
    """Copy the centroids that are marked as stale into `packed`, and clear their marks."""
    for j in range(len(centroids)):
        if stale[j]:
            stale[j] = 0
            norm = 0.0
            for axis in range(centroids.shape[1]):
                x = (centroids[j, axis] - points.centre[axis]) * points.zoom
                packed.values[j // COLUMNS, axis, j % COLUMNS] = min(max(x, -LARGEST), LARGEST)
                norm += x * x
            packed.norms[j] = norm


@helper
def multiply_chunk(
    points: Points, rows: Ints, start: int, packed: PackedCentroids, chunk: Any, norms: Floats, products: Any
) -> int:
    """Fill `norms` and `products` for the next CHUNK of the rows, by way of `chunk`. Returns how many there were."""
    count = min(CHUNK, len(rows) - start)
    d = points.values.shape[1]
    for i in range(count):
        row = rows[start + i]
        squares = broadcast(0.0)
        for axis in range(0, d - WIDTH + 1, WIDTH):
            xs = (load(points.values, (row, axis)) - load(points.centre, (axis,))) * points.zoom
            store(chunk, (i, axis), xs)
            squares = squares + xs * xs
        rest = 0.0
        for axis in range(d - d % WIDTH, d):
            x = (at(points.values, (row, axis)) - at(points.centre, (axis,))) * points.zoom
            chunk[i, axis] = x
            rest += x * x
        norms[i] = rest + lane_sum(squares)
    for group in range(len(packed.values)):
        for i in range(0, count, ROWS):
            multiply(chunk, i, packed.values, group, products)
    return count


@helper
def bound(norms: Lanes, products: Lanes, d: int, side: float) -> Lanes:
    """Bound squared distances × zoom² from BELOW or ABOVE, given the sums of two squared norms and the products."""
    relative_error = side * (d + OTHER_ROUNDINGS) * FLOAT32_EPSILON
    return norms * (1 + relative_error) - 2.0 * products + side * UNDERFLOW


@helper
def row_square(a: Any, i: int, b: Any, j: int) -> float:
    """Return the squared distance between two rows, in float64 and in an order that is the same everywhere."""
    d = a.shape[1]
    squares = broadcast(0.0)
    for axis in range(0, d - WIDTH + 1, WIDTH):
        gaps = load(a, (i, axis)) - load(b, (j, axis))
        squares = squares + gaps * gaps
    result = lane_sum(squares) if d >= WIDTH else 0.0
    for axis in range(d - d % WIDTH, d):
        gap = np.float64(at(a, (i, axis))) - np.float64(at(b, (j, axis)))
        result += gap * gap
    return float(result)


@helper
def weight_of(points: Points, row: int) -> float:
    return at(points.weights, (row,)) if len(points.weights) else 1.0
