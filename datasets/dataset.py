"""A data set, and what is known about it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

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
    columns: tuple[str, ...] | None = None  # the name of each dimension
    skipped: tuple[int, ...] = ()  # the lines of its file that are rows of data, and yet no points
    notes: tuple[str, ...] = ()  # how its file was understood
    _origin: Any = None  # the `Selection` or `Image` that the points come from
    _files: tuple[Any, ...] = ()  # and the `File`s that that comes from

    @property
    def set_aside(self) -> dict[int, str]:
        """Each line of its file that is neither the header nor a point, with the reason."""
        return self._origin.set_aside() if hasattr(self._origin, "set_aside") else {}

    def __repr__(self) -> str:
        skipped = f", {len(self.skipped):,} skipped" * bool(self.skipped)
        return f"Dataset({len(self.points):,} points, d={self.points.shape[1]}, k={self.k}{skipped})"


def origin_of(data: Dataset) -> Any:
    return data._origin


def files_of(data: Dataset) -> tuple[Any, ...]:
    return data._files


def traced(data: Dataset, origin: Any, files: Iterable[Any]) -> Dataset:
    """The same points, known to come from there."""
    return replace(data, _origin=origin, _files=tuple(files))


def class_means(points: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """Points labelled −1 belong to no class."""
    masses = np.ones(len(points)) if weights is None else weights / weights.max()
    sums = np.column_stack([np.bincount(labels + 1, masses * column)[1:] for column in (*points.T, 1.0)])
    return sums[:, :-1] / sums[:, -1:]


def labelled(points: Floats, labels: Ints) -> Dataset:
    """A set whose true centroids are the means of its classes."""
    centroids = class_means(points, labels)
    return Dataset(points=points, labels=labels.astype(np.int32), centroids=centroids, k=len(centroids))
