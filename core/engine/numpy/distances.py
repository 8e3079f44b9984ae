"""Squared distances, added up in the order that the kernels keep."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints
from ..simd.widths import WIDTH


def squares(a: Floats, b: Floats) -> Floats:
    """Between points along the last axis, which are broadcast along the others."""
    total = (a[..., 0] - b[..., 0]) ** 2
    for axis in range(1, a.shape[-1]):
        total += (a[..., axis] - b[..., axis]) ** 2
    return total


def row_squares(a: Floats, b: Floats) -> Floats:
    """The same in the order of `products.square`: sixteen sums side by side, folded, and then the rest."""
    if (d := a.shape[-1]) < WIDTH:
        return squares(np.asarray(a, np.float64), b)
    terms = (np.asarray(a, np.float64) - b) ** 2
    sums = sum((terms[..., i : i + WIDTH] for i in range(WIDTH, d - WIDTH + 1, WIDTH)), terms[..., :WIDTH])
    while (half := sums.shape[-1] // 2) > 0:
        sums = sums[..., :half] + sums[..., half:]
    return sum((terms[..., i] for i in range(d - d % WIDTH, d)), sums[..., 0])


def picked(points: Floats, rows: np.ndarray) -> Floats:
    """`points[rows]`, a column at a time, which is several times quicker in WebAssembly."""
    return np.array([column[rows] for column in points.T]).T


def blocks(count: int, width: int) -> Iterator[slice]:
    """Stretches of rows, so that a table of distances stays small."""
    size = 1 + 60_000 // width
    return (slice(first, first + size) for first in range(0, count, size))


def nearest(points: Floats, sites: Floats) -> Ints:
    """Of equals, the first."""
    if points.shape[1] > 4 and len(points) > 1 and len(sites) > 8:
        return _shortlisted(points, sites)
    return _searched(points, sites)


def _shortlisted(points: Floats, sites: Floats) -> Ints:
    """A matrix product is quicker in many dimensions. Whatever its rounding leaves in doubt is searched for."""
    labels = np.empty(len(points), np.int32)
    a = points - sites[0]
    b = sites - sites[0]
    own = (a * a).sum(axis=1)
    theirs = (b * b).sum(axis=1)
    for some in blocks(len(points), len(sites)):
        table = theirs - 2 * np.einsum("id,jd->ij", np.ascontiguousarray(a[some]), b)
        bar = table.min(axis=1) + 1e-9 * (own[some] + theirs.max()) + 1e-300
        labels[some] = np.where((table <= bar[:, None]).sum(axis=1) == 1, table.argmin(axis=1), -1)
    labels[labels < 0] = _searched(points[labels < 0], sites)
    return labels


def _searched(points: Floats, sites: Floats) -> Ints:
    labels = np.empty(len(points), np.int32)
    for some in blocks(len(points), len(sites)):
        labels[some] = squares(points[some], sites[:, None]).argmin(axis=0)
    return labels
