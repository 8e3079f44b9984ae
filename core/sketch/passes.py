"""What one chunk of points adds to a pass over all of them."""

from typing import Any, NamedTuple

import numpy as np

from .. import validation
from ..arrays import Floats
from ..engine.operations.nearest import Assignment

CHUNK_NUMBERS = 4 * 10**6
CHUNK_ROWS = 500_000


class UnfitRow(ValueError):
    """A chunk has a row that is not finite, or is too large."""

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row

    def __str__(self) -> str:
        return f"points must be finite and below {validation.LARGEST:g}, but row {self.row:,} is not"


class ChunkSums(NamedTuple):
    """What the points of a chunk add to each cluster."""

    masses: Floats  # shape (k,)
    offsets: Floats  # the weighted sums of their offsets from the centroid, shape (k, d)
    sse: float


def as_rows(name: str, chunk: Any, d: int | None = None) -> Floats:
    """Check the shape and the type of a chunk, but leave its values to `assigned`, which reads them anyway."""
    if isinstance(chunk, np.ndarray) and not np.ma.is_masked(chunk) and chunk.ndim == 2 and chunk.size:
        is_fit = chunk.dtype in (np.float32, np.float64) and d in (None, chunk.shape[1])
        if is_fit:
            return np.asarray(chunk)
    return validation.table(name, chunk, d, keep_float32=True)


def check_values(points: Floats) -> None:
    """Raise `UnfitRow` for the first row that is not finite, or is too large."""
    is_fit = np.abs(points) <= np.float64(validation.LARGEST)
    if not is_fit.all():
        raise UnfitRow(int(is_fit.all(axis=1).argmin()))


def assigned(points: Floats, centroids: Floats, threads: int | None) -> Assignment:
    """Give each point to its nearest centroid, or raise `UnfitRow`."""
    with np.errstate(all="ignore"):
        assignment = Assignment(points, centroids, threads)
    if not assignment.squares.max(initial=0) < validation.LARGEST:  # only then can a value be unfit
        check_values(points)
    return assignment


def chunk_sums(points: Floats, weights: Floats | None, centroids: Floats, threads: int | None) -> ChunkSums:
    """Give each point to its nearest centroid, and add up what the clusters' means need."""
    assignment = assigned(points, centroids, threads)
    masses, means = assignment.means(weights)
    sse = (assignment.squares if weights is None else weights * assignment.squares).sum()
    return ChunkSums(masses, masses[:, None] * (means - centroids), float(sse))


def chunk_rows(d: int, least: int) -> int:
    """Return how many rows of d coordinates to work on at a time."""
    return max(least, min(CHUNK_NUMBERS // d, CHUNK_ROWS))
