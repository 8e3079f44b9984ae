"""A data set, and what is known about it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset:
    """Points to cluster, as `read` and `load` return them. Whatever else is not known is None.

    Attributes:
        points: One point in each row, shape (n, d).
        weights: The weight of each point, shape (n,).
        labels: The true cluster of each point, shape (n,). They count from 0, and an outlier has −1.
        centroids: The means of the true clusters, shape (k, d).
        k: The number of true clusters. A picture and some sets that have none give a usual number to ask for.
        columns: The name of each dimension.
        skipped: The lines of its file that are rows of data and yet no points: totals, and rows that lack a number.
        notes: Sentences on how its file was understood.
    """

    points: Floats
    weights: Floats | None = None
    labels: Ints | None = None
    centroids: Floats | None = None
    k: int | None = None
    columns: tuple[str, ...] | None = None
    skipped: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    _origin: Any = None  # the `Selection` or `ImagePoints` that the points come from
    _files: tuple[Any, ...] = ()  # and the `File`s that that comes from

    @property
    def set_aside(self) -> dict[int, str]:
        """The reason for each line of its file that is neither the header nor a point, by the line's number."""
        return self._origin.set_aside() if hasattr(self._origin, "set_aside") else {}

    def __repr__(self) -> str:
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        return f"Dataset({len(self.points):,} points, d={self.points.shape[1]}, k={self.k}{skipped})"


def origin_of(data: Dataset) -> Any:
    """Return the `Selection` of a table or the `ImagePoints` that the points come from, or None."""
    return data._origin


def files_of(data: Dataset) -> tuple[Any, ...]:
    """Return the `File`s that the points were read from."""
    return data._files


def traced(data: Dataset, origin: Any, files: Iterable[Any]) -> Dataset:
    """Return the same data set, with this origin and these files."""
    return replace(data, _origin=origin, _files=tuple(files))


def class_means(points: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """Return the weighted mean of each class, shape (k, d). Points labelled −1 belong to no class."""
    bins = labels.astype(np.intp) + 1
    masses = None if weights is None else weights / weights.max()  # so that no sum overflows
    terms = points if masses is None else points * masses[:, None]
    sums = np.column_stack([np.bincount(bins, column)[1:] for column in terms.T])
    return sums / np.bincount(bins, masses)[1:, None]


def labelled(points: Floats, labels: Ints) -> Dataset:
    """Make a data set whose true centroids are the means of its classes."""
    centroids = class_means(points, labels)
    return Dataset(points=points, labels=labels.astype(np.int32), centroids=centroids, k=len(centroids))
