"""The clusters of one step, in the units of their table."""

from typing import Any

import numpy as np

from ...core import Step
from ...core.arrays import Floats, Ints
from ...core.evaluation import scores
from ...core.lazy import cached_property
from ...core.run.driver import responsible_of
from . import membership
from .study import Study

Anchors = list[list[Any]]  # each a row of the table, and a name for whichever cluster holds that row
LONGEST_NAME = 80
EXAMPLES = 3  # of each kind in each cluster


class Clusters:
    """A solution together with its data. Each measure of it is worked out when it is first asked for.

    `sizes` counts the points of each cluster. `masses` and `shares` go by their weights. If the study has `totals`,
    then these, the means and the MSE are those of the whole table, and not of its sketch.
    """

    def __init__(self, study: Study, step: Step, labels: Ints | None = None) -> None:
        """Take the solution of a step. `labels`, shape (n,), saves asking the step for them."""
        self.study = study
        self.step = step
        self.k = len(step.centroids)
        self.mixture = responsible_of(step)  # the ovals that give the labels, or None if the clusters are round
        self.labels = step.labels if labels is None else labels
        self.weights = np.ones(study.n) if study.data.weights is None else study.data.weights
        if study.totals:
            self.sizes = study.totals.sizes
            self.masses = study.totals.masses
        else:
            self.sizes = np.bincount(self.labels, minlength=self.k)
            self.masses = np.bincount(self.labels, self.weights / self.weights.max(), self.k)
        self.shares = self.masses / self.masses.sum()

    @property
    def nmse(self) -> float:
        """The mean squared error of the prepared points."""
        totals = self.study.totals
        return totals.sse / (totals.masses.sum() * self.study.d) if totals else self.step.nmse

    @property
    def doubtful(self) -> int:
        """How many rows of ovals have a low probability."""
        totals = self.study.totals
        return totals.doubtful if totals else int(np.sum(self.probabilities < membership.DOUBTFUL))

    def _means_of(self, column: Floats) -> Floats:
        """Return each cluster's mean of a column, and then that of all rows. NaN counts for nothing."""
        is_known = ~np.isnan(column)
        weights = np.where(is_known, self.weights / self.weights.max(), 0)
        origin = column[is_known.argmax()]  # sums of small offsets keep their digits
        sums = np.bincount(self.labels, weights * np.where(is_known, column - origin, 0), self.k)
        masses = np.bincount(self.labels, weights, self.k)
        sums = np.append(sums, sums.sum())
        masses = np.append(masses, masses.sum())
        return origin + sums / np.where(masses > 0, masses, np.nan)

    @cached_property
    def _ordinary_means(self) -> Floats:
        """The means of each cluster and then of all rows, without gaps and extreme values, shape (k + 1, d)."""
        if self.study.totals:
            return self.study.totals.means
        values = self.study.values
        is_extreme = self.study.preparation.extremes(values)
        columns = (np.where(extreme, np.nan, column) for column, extreme in zip(values.T, is_extreme.T))
        return np.column_stack([self._means_of(column) for column in columns])

    @property
    def means(self) -> Floats:
        """Each cluster's means in the table's own units, shape (k, d).

        Gaps and extreme values are left out. A mean is NaN where the cluster has no other value.
        """
        return self._ordinary_means[:-1]

    @property
    def overall(self) -> Floats:
        """The means of all rows, taken as `means` are, shape (d,)."""
        return self._ordinary_means[-1]

    @property
    def centroids(self) -> Floats:
        """The centroids in the table's own units, shape (k, d).

        After a logarithm or the like, a centroid is no mean of its rows, and so the means stand for it.
        """
        preparation = self.study.preparation
        totals = self.study.totals
        unscaled = preparation.in_own_units(totals.mean_points if totals else self.step.centroids)
        if preparation.is_linear:
            return unscaled
        return np.where(np.isnan(self.means), unscaled, self.means)

    @cached_property
    def deviations(self) -> Floats:
        """How far each cluster lies from the mean of all points, in standard deviations of each coordinate."""
        deviations = np.zeros((self.k, self.study.d))
        for i, column in enumerate(self.study.data.points.T):
            if self.study.filled is not None:
                column = np.where(self.study.filled[:, i], np.nan, column)
            means = self._means_of(column)
            variance = self._means_of((column - means[-1]) ** 2)[-1]
            if variance > 0:
                deviations[:, i] = np.nan_to_num((means[:-1] - means[-1]) / np.sqrt(variance))
        # On a logarithmic scale, a cluster can be high whose plain mean is not.
        agrees_with_mean = np.sign(deviations) == np.sign(self.means - self.overall)
        return np.where(agrees_with_mean, deviations, 0)

    @cached_property
    def distances(self) -> Floats:
        """The distance from each prepared point to its centroid, shape (n,). In an oval it counts deviations."""
        return membership.own_distances(self.study.data.points, self.labels, self.step.centroids, self.mixture)

    @cached_property
    def probabilities(self) -> Floats:
        """The probability that each point belongs to its cluster, shape (n,)."""
        points = self.study.data.points
        if self.mixture:
            _, probabilities = membership.oval_probabilities(points, self.mixture)
            return probabilities
        return membership.round_probabilities(points, self.labels, self.step.centroids, self.step.nmse)

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The points of each cluster, from the nearest to the farthest."""
        by_cluster_and_distance = np.lexsort((self.distances, self.labels))
        ends = np.cumsum(np.bincount(self.labels, minlength=self.k))
        return np.split(by_cluster_and_distance, ends[:-1])

    def ends(self, cluster: int) -> tuple[list[int], list[int]]:
        """Return a cluster's most typical points, and the farthest of the others. Gaps and no weight come last."""
        members = self.members[cluster]
        count = min(EXAMPLES, (len(members) + 1) // 2)
        is_doubtful = self.weights[members] == 0
        if self.study.filled is not None:
            is_doubtful |= self.study.filled[members].any(axis=1)
        by_merit = members[np.argsort(is_doubtful, kind="stable")]
        typical = by_merit[:count].tolist()
        farthest_first = members[::-1]
        farthest = [point for point in farthest_first[: 2 * count].tolist() if point not in typical]
        return typical, farthest[:count]

    @cached_property
    def against_classes(self) -> np.ndarray | None:
        """How many points of each cluster are in each class. Those that have no class are left out."""
        classes = self.study.data.labels
        if classes is None:
            return None
        counts = np.zeros((self.k, classes.max() + 2), int)  # the first column is for −1, which is no class
        rows = self.study.counts
        np.add.at(counts, (self.labels, classes + 1), 1 if rows is None else rows.astype(int))
        return counts[:, 1:]

    @property
    def ari(self) -> float | None:
        """The adjusted Rand index against the known classes, if there are any."""
        return None if self.against_classes is None else scores.adjusted_rand(self.against_classes)

    def names(self, anchors: Anchors) -> list[str]:
        """Return each cluster's name, or "" if it has none. One that holds several anchors has all their names."""
        by_cluster: list[list[str]] = [[] for _ in range(self.k)]
        for (_, name), j in zip(anchors, self._holders(anchors)):
            if j is not None and name not in by_cluster[j]:
                by_cluster[j].append(name)
        return [" + ".join(names) for names in by_cluster]

    def renamed(self, anchors: Anchors, cluster: int, name: str) -> Anchors:
        """Return the anchors with a new name for one cluster, or with none for it if the name is empty.

        The name goes with the cluster's most typical row, so that it outlasts another seed, k or algorithm.

        Raises:
            ValueError: If the cluster has no points, or the name is unfit.
        """
        if not self.sizes[cluster]:
            raise ValueError(f"cluster {cluster} has no points, and so nothing to name")
        others = [anchor for anchor, j in zip(anchors, self._holders(anchors)) if j != cluster]
        row = int(self.study.table_rows[self.members[cluster][0]])
        name = checked_name(name)
        return [*others, [row, name]] if name else others

    def _holders(self, anchors: Anchors) -> list[int | None]:
        """Find the cluster of each anchor's row, or None if that row is no point."""
        rows = self.study.table_rows
        wanted = [row for row, _ in anchors]
        points = np.searchsorted(rows, wanted).clip(max=len(rows) - 1)
        return [int(self.labels[point]) if rows[point] == row else None for point, row in zip(points, wanted)]


def checked_name(name: object) -> str:
    """Return a cluster's name with its spaces tidied, or raise ValueError if it is no short text."""
    if not isinstance(name, str) or len(name) > LONGEST_NAME:
        raise ValueError(f"a cluster's name must be text of up to {LONGEST_NAME} letters")
    return " ".join(name.split())
