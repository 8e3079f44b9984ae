"""Squared distances and nearest sites, added up in the order that the kernels keep."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats, Ints
from ..common import WIDTH

BLOCK_SIZE = 60_000  # numbers in a table of distances, which then stays in the cache
# A product pays only with more dimensions and sites than these.
FEW_DIMENSIONS = 4
FEW_SITES = 8
# More than a product can lose: by rounding, relative to the squared norms, and by underflow.
ROUNDING = 1e-9
UNDERFLOW = 1e-300


def sum_in_order(terms: Floats) -> Floats:
    """Add up along the last axis from left to right, as a loop does and `np.sum` does not."""
    return np.cumsum(terms, axis=-1)[..., -1]


def squares(a: Floats, b: Floats) -> Floats:
    """Return squared distances between points along the last axis, which are broadcast along the others."""
    total = (a[..., 0] - b[..., 0]) ** 2
    for axis in range(1, a.shape[-1]):
        total += (a[..., axis] - b[..., axis]) ** 2
    return total


def row_squares(a: Floats, b: Floats) -> Floats:
    """Return the same in the order of Hartigan's kernels: sixteen sums side by side, folded, and then the rest."""
    d = a.shape[-1]
    if d < WIDTH:
        return squares(np.asarray(a, np.float64), b)
    terms = (np.asarray(a, np.float64) - b) ** 2
    sums = terms[..., :WIDTH]
    for axis in range(WIDTH, d - WIDTH + 1, WIDTH):
        sums = sums + terms[..., axis : axis + WIDTH]
    while (half := sums.shape[-1] // 2) > 0:
        sums = sums[..., :half] + sums[..., half:]
    total = sums[..., 0]
    for axis in range(d - d % WIDTH, d):
        total = total + terms[..., axis]
    return total


def take_rows(points: Floats, rows: np.ndarray) -> Floats:
    """Return `points[rows]`, a column at a time, which is several times quicker in WebAssembly."""
    return np.array([column[rows] for column in points.T]).T


def blocks(count: int, width: int) -> Iterator[slice]:
    """Cut `count` rows into stretches, so that a table with `width` numbers for each row stays small."""
    size = 1 + BLOCK_SIZE // width
    return (slice(start, start + size) for start in range(0, count, size))


def nearer_labels(labels: Ints, own_squares: Floats, rivals: np.ndarray, rival_squares: Floats) -> np.ndarray:
    """Choose between each point's label and a rival. Of two that are equally near, the lower wins."""
    rival_wins = (rival_squares < own_squares) | ((rival_squares == own_squares) & (rivals < labels))
    return np.where(rival_wins, rivals, labels)


def nearest(points: Floats, sites: Floats) -> Ints:
    """Return each point's nearest site. Of equals, the first wins."""
    if points.shape[1] > FEW_DIMENSIONS and len(points) > 1 and len(sites) > FEW_SITES:
        return _nearest_by_product(points, sites)
    return _nearest_by_search(points, sites)


def _nearest_by_product(points: Floats, sites: Floats) -> Ints:
    """A matrix product is quicker in many dimensions. Whatever its rounding leaves in doubt is searched for."""
    labels = np.empty(len(points), np.int32)
    shifted_points = points - sites[0]
    shifted_sites = sites - sites[0]
    point_norms = (shifted_points * shifted_points).sum(axis=1)
    site_norms = (shifted_sites * shifted_sites).sum(axis=1)
    for block in blocks(len(points), len(sites)):
        table = site_norms - 2 * np.einsum("id,jd->ij", np.ascontiguousarray(shifted_points[block]), shifted_sites)
        bar = table.min(axis=1) + ROUNDING * (point_norms[block] + site_norms.max()) + UNDERFLOW
        is_clear = (table <= bar[:, None]).sum(axis=1) == 1
        labels[block] = np.where(is_clear, table.argmin(axis=1), -1)
    in_doubt = labels < 0
    labels[in_doubt] = _nearest_by_search(points[in_doubt], sites)
    return labels


def _nearest_by_search(points: Floats, sites: Floats) -> Ints:
    labels = np.empty(len(points), np.int32)
    for block in blocks(len(points), len(sites)):
        labels[block] = squares(points[block], sites[:, None]).argmin(axis=0)
    return labels
