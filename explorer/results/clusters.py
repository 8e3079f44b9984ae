"""The clusters of one step, in the units of their table."""

from typing import Any

import numpy as np

from ...core import Step, scores
from ...core.arrays import Floats, Ints
from ...core.lazy import cached_property
from ..runs.source import Source

Anchors = list[list[Any]]  # each a row of the table, and a name for whichever cluster holds that row
LONGEST_NAME = 80


class Clusters:
    def __init__(self, source: Source, step: Step, labels: Ints | None = None) -> None:
        self.source, self.step, self.k = source, step, len(step.centroids)
        self.labels = step.labels if labels is None else labels
        self.weights = np.ones(source.n) if source.data.weights is None else source.data.weights
        self.sizes = np.bincount(self.labels, minlength=self.k)
        self.masses = np.bincount(self.labels, self.weights / self.weights.max(), self.k)
        self.shares = self.masses / self.masses.sum()

    @cached_property
    def _moments(self) -> tuple[Floats, Floats, Floats]:
        """Each cluster's means; and the mean and the deviation of all."""
        shares, sums, spreads = self.weights / self.weights.max() / self.masses.sum(), [], []
        middle = shares @ (points := self.source.data.points)
        for column, mean in zip(points.T, middle):
            sums.append(np.bincount(self.labels, shares * (centred := column - mean), self.k))
            spreads.append(np.sqrt(shares @ (centred * centred)) if np.ptp(column) else np.inf)
        return (
            middle + np.transpose(sums) / np.where(self.shares, self.shares, np.nan)[:, None],
            middle,
            np.array(spreads),
        )

    @property
    def means(self) -> Floats:
        """NaN for a cluster that has no weight."""
        return self.source.in_own_units(self._moments[0])

    @property
    def overall(self) -> Floats:
        return self.source.in_own_units(self._moments[1])

    @cached_property
    def deviations(self) -> Floats:
        """How far each mean lies from that of all rows, in standard deviations of its column."""
        means, middle, spreads = self._moments
        return np.nan_to_num((means - middle) / spreads)

    @cached_property
    def distances(self) -> Floats:
        """From each point to its own centroid."""
        points, centroids, size = self.source.data.points, self.step.centroids, 1 + 10**6 // self.source.d
        parts = (slice(first, first + size) for first in range(0, len(points), size))
        return np.concatenate([np.linalg.norm(points[part] - centroids[self.labels[part]], axis=1) for part in parts])

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The points of each cluster, from the nearest to the farthest."""
        return np.split(np.lexsort((self.distances, self.labels)), np.cumsum(self.sizes)[:-1])

    @cached_property
    def against_classes(self) -> np.ndarray | None:
        """How many points of each cluster are in each class. Those that have no class are left out."""
        if (classes := self.source.data.labels) is None:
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
        row, name = int(self.source.table_rows[self.members[cluster][0]]), checked_name(name)
        return [*others, [row, name]] if name else others

    def _holders(self, anchors: Anchors) -> list[int | None]:
        rows = self.source.table_rows
        points = np.searchsorted(rows, [row for row, _ in anchors]).clip(max=len(rows) - 1)
        return [int(self.labels[i]) if rows[i] == row else None for i, (row, _) in zip(points, anchors)]


def checked_name(name: object) -> str:
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise ValueError(f"a cluster's name must be text of up to {LONGEST_NAME} letters")
    return " ".join(name.split())
