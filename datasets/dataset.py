"""A data set, and what is known about it."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """Points, one per row. Whatever else is not known is None."""

    points: Floats
    weights: Floats | None = None
    labels: Ints | None = None  # the true cluster of each point, from 0; -1 for an outlier
    centroids: Floats | None = None  # the true centroids
    k: int | None = None

    def __repr__(self) -> str:
        return f"Dataset({len(self.points):,} points, d={self.points.shape[1]}, k={self.k})"


def labelled(points: Floats, labels: Ints) -> Dataset:
    """A set whose true centroids are the means of its classes."""
    sizes = np.bincount(labels)
    centroids = np.column_stack([np.bincount(labels, column) / sizes for column in points.T])
    return Dataset(points=points, labels=labels.astype(np.int32), centroids=centroids, k=len(sizes))
