"""The clusters of one step, in the units of their table."""

from typing import Any

import numpy as np

from ...core import Step
from ...core.arrays import Floats, Ints
from ...core.evaluation import scores
from ...core.lazy import cached_property
from .study import Study

Anchors = list[list[Any]]  # each a row of the table, and a name for whichever cluster holds that row
LONGEST_NAME = 80
EXAMPLES = 3  # of each kind in each cluster


class Clusters:
    def __init__(self, study: Study, step: Step, labels: Ints | None = None) -> None:
        self.study = study
        self.step = step
        self.k = len(step.centroids)
        self.labels = step.labels if labels is None else labels
        self.weights = np.ones(study.n) if study.data.weights is None else study.data.weights
        self.sizes = np.bincount(self.labels, minlength=self.k)
        self.masses = np.bincount(self.labels, self.weights / self.weights.max(), self.k)
        self.shares = self.masses / self.masses.sum()

    def _means_of(self, column: Floats) -> Floats:
        """Each cluster's mean of a column, and then that of all rows. NaN counts for nothing."""
        is_known = ~np.isnan(column)
        weights = np.where(is_known, self.weights / self.weights.max(), 0)
        origin = column[is_known.argmax()]  # sums of small offsets keep their digits
        sums = np.bincount(self.labels, weights * np.where(is_known, column - origin, 0), self.k)
        masses = np.bincount(self.labels, weights, self.k)
        sums = np.append(sums, sums.sum())
        masses = np.append(masses, masses.sum())
        return origin + sums / np.where(masses > 0, masses, np.nan)

    @cached_property
    def _own_means(self) -> Floats:
        values = self.study.values
        is_extreme = self.study.preparation.extremes(values)
        columns = (np.where(extreme, np.nan, column) for column, extreme in zip(values.T, is_extreme.T))
        return np.column_stack([self._means_of(column) for column in columns])

    @property
    def means(self) -> Floats:
        """In the table's own units, without gaps and extreme values. NaN where a cluster has no other value."""
        return self._own_means[:-1]

    @property
    def overall(self) -> Floats:
        """The same of all rows."""
        return self._own_means[-1]

    @property
    def centroids(self) -> Floats:
        """In the table's own units. After a logarithm or the like a centroid is no mean, and the means stand for it."""
        preparation = self.study.preparation
        unscaled = preparation.in_own_units(self.step.centroids)
        return unscaled if preparation.is_linear else np.where(np.isnan(self.means), unscaled, self.means)

    @cached_property
    def deviations(self) -> Floats:
        """How far each cluster lies from the mean of all points, in standard deviations of each coordinate."""
        found = np.zeros((self.k, self.study.d))
        for i, column in enumerate(self.study.data.points.T):
            if self.study.filled is not None:
                column = np.where(self.study.filled[:, i], np.nan, column)
            means = self._means_of(column)
            variance = self._means_of((column - means[-1]) ** 2)[-1]
            if variance > 0:
                found[:, i] = np.nan_to_num((means[:-1] - means[-1]) / np.sqrt(variance))
        # On a logarithmic scale, a cluster can be high whose plain mean is not.
        return np.where(np.sign(found) == np.sign(self.means - self.overall), found, 0)

    @cached_property
    def distances(self) -> Floats:
        """From each point to its own centroid."""
        points = self.study.data.points
        centroids = self.step.centroids
        size = 1 + 10**6 // self.study.d
        parts = (slice(first, first + size) for first in range(0, len(points), size))
        return np.concatenate([np.linalg.norm(points[part] - centroids[self.labels[part]], axis=1) for part in parts])

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The points of each cluster, from the nearest to the farthest."""
        return np.split(np.lexsort((self.distances, self.labels)), np.cumsum(self.sizes)[:-1])

    def ends(self, cluster: int) -> tuple[list[int], list[int]]:
        """The most typical points of a cluster, and the farthest of the others. A typical one has no filled gap."""
        members = self.members[cluster]
        count = min(EXAMPLES, (len(members) + 1) // 2)
        by_merit = members
        if self.study.filled is not None:
            by_merit = members[np.argsort(self.study.filled[members].any(axis=1), kind="stable")]
        typical = by_merit[:count].tolist()
        farthest = [point for point in members[::-1][: 2 * count].tolist() if point not in typical]
        return typical, farthest[:count]

    @cached_property
    def against_classes(self) -> np.ndarray | None:
        """How many points of each cluster are in each class. Those that have no class are left out."""
        if (classes := self.study.data.labels) is None:
            return None
        np.add.at(table := np.zeros((self.k, classes.max() + 2), int), (self.labels, classes + 1), 1)
        return table[:, 1:]

    @property
    def ari(self) -> float | None:
        return None if self.against_classes is None else scores.adjusted_rand(self.against_classes)

    def names(self, anchors: Anchors) -> list[str]:
        """Empty for a cluster that has none. One that has taken in several has them all."""
        found = [dict[str, None]() for _ in range(self.k)]
        for (_, name), j in zip(anchors, self._holders(anchors)):
            if j is not None:
                found[j][name] = None
        return [" + ".join(names) for names in found]

    def renamed(self, anchors: Anchors, cluster: int, name: str) -> Anchors:
        """The name goes with the cluster's most typical row, so that it outlasts another seed, k or algorithm."""
        if not self.sizes[cluster]:
            raise ValueError(f"cluster {cluster} has no points, and so nothing to name")
        others = [anchor for anchor, j in zip(anchors, self._holders(anchors)) if j != cluster]
        row = int(self.study.table_rows[self.members[cluster][0]])
        name = checked_name(name)
        return [*others, [row, name]] if name else others

    def _holders(self, anchors: Anchors) -> list[int | None]:
        rows = self.study.table_rows
        points = np.searchsorted(rows, [row for row, _ in anchors]).clip(max=len(rows) - 1)
        return [int(self.labels[i]) if rows[i] == row else None for i, (row, _) in zip(points, anchors)]


def checked_name(name: object) -> str:
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise ValueError(f"a cluster's name must be text of up to {LONGEST_NAME} letters")
    return " ".join(name.split())
