"""Sums over the rows of each cluster. Those of a table's parts add up to the exact figures of the whole."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Floats, Ints
from ...datasets.tables.table import listed
from .membership import DOUBTFUL
from .preparation.fitted import Preparation

NAMED_ROWS = 8  # of those that are skipped


class Placed(NamedTuple):
    """Rows among a model's clusters."""

    points: Floats  # prepared, shape (n, d)
    labels: Ints
    probabilities: Floats | None  # of the labels, if the clusters are ovals
    distances: Floats | None = None  # from their clusters
    far: np.ndarray | None = None  # whether a row is beyond the reach of every cluster


@dataclass(frozen=True)
class Totals:
    """Weighted sums for each of k clusters and d coordinates. Offsets are from the model's centroids."""

    centroids: Floats  # among the prepared points, shape (k, d)
    row_count: int  # with those that are skipped
    first_skipped: list[int]  # from 1
    sizes: np.ndarray  # shape (k,)
    masses: Floats  # shape (k,)
    offsets: Floats  # of the prepared points, shape (k, d)
    squares: Floats  # of those offsets, shape (k, d)
    value_sums: Floats  # of the rows in their own units, without gaps and extreme values, shape (k, d)
    value_masses: Floats  # and the weights that those have, shape (k, d)
    doubtful: int
    far: int
    with_gaps: int

    @classmethod
    def of(
        cls,
        preparation: Preparation,
        centroids: Floats,
        values: Floats,
        placed: Placed,
        weights: Floats | None,
        used: np.ndarray,
    ) -> Self:
        """Add up some rows. `used` is a mask of all. `values`, `placed` and `weights` are of those it picks."""
        k = len(centroids)
        labels = placed.labels
        masses = np.bincount(labels, weights, k).astype(float)
        offsets = placed.points - centroids[labels]
        is_gap = np.isnan(values)
        is_left_out = is_gap | preparation.extremes(values)
        value_masses = np.repeat(masses[:, None], values.shape[1], axis=1)
        if is_left_out.any():
            value_masses = _by_cluster(~is_left_out, labels, weights, k)
            values = np.where(is_left_out, 0, values)
        return cls(
            centroids=centroids,
            row_count=len(used),
            first_skipped=(np.flatnonzero(~used)[:NAMED_ROWS] + 1).tolist(),
            sizes=np.bincount(labels, minlength=k),
            masses=masses,
            offsets=_by_cluster(offsets, labels, weights, k),
            squares=_by_cluster(np.square(offsets, out=offsets), labels, weights, k),
            value_sums=_by_cluster(values, labels, weights, k),
            value_masses=value_masses,
            doubtful=0 if placed.probabilities is None else int(np.sum(placed.probabilities < DOUBTFUL)),
            far=0 if placed.far is None else int(placed.far.sum()),
            with_gaps=int(is_gap.any(axis=1).sum()) if is_gap.any() else 0,
        )

    def __add__(self, later: "Totals") -> "Totals":
        """Join the totals of the rows that come after these."""
        sums = {field.name: getattr(self, field.name) + getattr(later, field.name) for field in fields(self)}
        skipped = self.first_skipped + [self.row_count + row for row in later.first_skipped]
        return Totals(**sums | {"centroids": self.centroids, "first_skipped": skipped[:NAMED_ROWS]})

    @property
    def skipped(self) -> int:
        """How many rows have no cluster."""
        return self.row_count - int(self.sizes.sum())

    @property
    def mean_points(self) -> Floats:
        """The mean of each cluster's prepared points, shape (k, d). An empty one has its centroid."""
        return self.centroids + self.offsets / np.where(self.masses > 0, self.masses, 1)[:, None]

    @property
    def means(self) -> Floats:
        """The means of each cluster and then of all rows in their own units, shape (k + 1, d). NaN stands for none."""
        sums = np.vstack([self.value_sums, self.value_sums.sum(axis=0)])
        masses = np.vstack([self.value_masses, self.value_masses.sum(axis=0)])
        return sums / np.where(masses > 0, masses, np.nan)

    @property
    def sse(self) -> float:
        """The sum of squared distances from the prepared points to the means of their clusters."""
        return max(float(self.squares.sum() - (self.offsets * (self.mean_points - self.centroids)).sum()), 0.0)

    @property
    def moments(self) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of each coordinate of all the prepared points."""
        mean = np.average(self.mean_points, axis=0, weights=self.masses)
        shifts = self.centroids - mean
        squares = self.squares + 2 * shifts * self.offsets + self.masses[:, None] * shifts**2
        return mean, np.sqrt(squares.sum(axis=0).clip(min=0) / self.masses.sum())

    def skipped_notes(self) -> list[str]:
        """Return a note that names the first rows without a cluster, if there are any."""
        if not self.skipped:
            return []
        subject = "1 row was" if self.skipped == 1 else f"{self.skipped:,} rows were"
        rows = [f"row {row:,}" for row in self.first_skipped]
        if self.skipped > len(rows):
            rows.append(f"{self.skipped - len(rows):,} more")
        return [f"{subject} skipped: {listed(rows, len(rows))}. Such a row lacks values, or holds totals."]


def _by_cluster(values: np.ndarray, labels: Ints, weights: Floats | None, k: int) -> Floats:
    """Add up each cluster's rows, by their weights."""
    from scipy.sparse import csc_array  # which a browser lacks, and never needs

    n = len(labels)
    membership = csc_array((np.ones(n) if weights is None else weights, labels, np.arange(n + 1)), shape=(k, n))
    return np.asarray(membership @ values)
