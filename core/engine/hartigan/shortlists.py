"""Products of points and centroids in float32, with a bound on their error.

They only tell which distances are worth measuring exactly, so no result depends on how a processor rounds them.
"""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..jit import helper, kernel
from ..simd.vector_ops import WIDTH, Lanes, at, load, multiply, spread, store, total
from ..simd.widths import COLUMNS, ROWS

CHUNK = 4 * ROWS  # points that meet each group of centroids while it is in the cache
_TINY = 1e-30  # more than underflow can lose


class Points(NamedTuple):
    values: Any  # (row, axis), in float32 or float64
    weights: Floats  # empty without weights
    centre: Floats  # the products are of (value − centre) × zoom, which is near 1 at most
    zoom: float


class Panel(NamedTuple):
    """Centroids, ready for products."""

    values: Any  # (group, axis, column)
    norms: Floats  # squared; infinite for the columns that fill up the last group


def panel_for(k: int, d: int) -> Panel:
    groups = -(-k // COLUMNS)
    spare = np.zeros(groups * d * COLUMNS + WIDTH, np.float32)
    start = -spare.ctypes.data % 64 // 4  # so that no vector lies on two cache lines
    return Panel(
        spare[start : start + len(spare) - WIDTH].reshape(groups, d, COLUMNS), np.full(groups * COLUMNS, np.inf)
    )


@helper
def weight_of(points: Points, row: int) -> float:
    return at(points.weights, (row,)) if len(points.weights) else 1.0


@helper
def square(a: Any, i: int, b: Any, j: int) -> float:
    """The squared distance between two rows, in float64 and in an order that is the same everywhere."""
    d = a.shape[1]
    squares = spread(0.0)
    for axis in range(0, d - WIDTH + 1, WIDTH):
        gap = load(a, (i, axis)) - load(b, (j, axis))
        squares = squares + gap * gap
    result = total(squares) if d >= WIDTH else 0.0
    for axis in range(d - d % WIDTH, d):
        rest = np.float64(at(a, (i, axis))) - np.float64(at(b, (j, axis)))
        result += rest * rest
    return float(result)


@kernel
def pack(points: Points, centroids: Floats, stale: Ints, panel: Panel) -> None:
    """Bring the centroids that are marked as stale into the panel."""
    for j in range(len(centroids)):
        if stale[j]:
            stale[j], norm = 0, 0.0
            for axis in range(centroids.shape[1]):
                x = (centroids[j, axis] - points.centre[axis]) * points.zoom
                panel.values[j // COLUMNS, axis, j % COLUMNS] = min(max(x, -1e15), 1e15)  # past that, the norm decides
                norm += x * x
            panel.norms[j] = norm


@helper
def products_of(points: Points, rows: Ints, first: int, panel: Panel, chunk: Any, norms: Floats, products: Any) -> int:
    """Of the next CHUNK rows with every centroid. Returns how many rows there were."""
    count = min(CHUNK, len(rows) - first)
    d = points.values.shape[1]
    for i in range(count):
        row = rows[first + i]
        squares = spread(0.0)
        norm = 0.0
        for axis in range(0, d - WIDTH + 1, WIDTH):
            xs = (load(points.values, (row, axis)) - load(points.centre, (axis,))) * points.zoom
            store(chunk, (i, axis), xs)
            squares = squares + xs * xs
        for axis in range(d - d % WIDTH, d):
            chunk[i, axis] = x = (at(points.values, (row, axis)) - at(points.centre, (axis,))) * points.zoom
            norm += x * x
        norms[i] = norm + total(squares)
    for group in range(len(panel.values)):
        for i in range(0, count, ROWS):
            multiply(chunk, i, panel.values, group, products)
    return count


@helper
def bound(norms: Lanes, products: Lanes, d: int, side: float) -> Lanes:
    """Below (side −1) or above (+1) a squared distance × zoom², from the sum of two squared norms and the product."""
    return norms * (1 + side * (d + 8) * 2.0**-23) - 2.0 * products + side * _TINY
