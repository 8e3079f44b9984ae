"""Centroids with a partition, and the operations that lead from one solution to the next."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..lazy import cached_property
from .common import IMPROVEMENT, SSE, Labelling
from .engine import Engine
from .interface import Partition, TrialRunner


class Solution:
    """Centroids and their clusters. Each operation returns a new solution, and nothing is computed until asked for.

    Args:
        engine: The data.
        centroids: Shape (k, d).
        sites: The centroids as they stood when the points were assigned, shape (k, d). A point's label is its nearest
            site. By default they are the centroids.
        near: A partition by similar sites, from which this solution's is found sooner.
        released: A cluster whose points have gone to their nearest centroid, whatever their nearest site is.
    """

    ids: Ints | None = None  # where centroids come and go: a number for each that it keeps from step to step
    weights: Floats | None = None  # where the clusters' weights are not those of all their points

    def __init__(
        self,
        engine: Engine,
        centroids: Floats,
        sites: Floats | None = None,
        near: Partition | None = None,
        released: int | None = None,
    ) -> None:
        self.engine = engine
        self.centroids = centroids
        self.released = released
        self.sites = centroids if sites is None else sites
        self._near = near
        self._tally: Floats | None = None

    def moved(self, index: int, position: Floats) -> "Solution":
        """Put one centroid at a new position, shape (d,). No label changes."""
        centroids = self.centroids.copy()
        centroids[index] = position
        return Solution(self.engine, centroids, self.sites, self.partition)

    def reallocated(self, index: int) -> "Solution":
        """Give the points of one cluster to their nearest centroids."""
        return Solution(self.engine, self.centroids, self.sites, self._near, released=index)

    def assigned(self) -> "Solution":
        """Give every point to its nearest centroid."""
        return Solution(self.engine, self.centroids, near=self.partition)

    def updated(self) -> "Solution":
        """Move every centroid to the mean of its cluster. No label changes."""
        partition = self.partition
        return Solution(self.engine, self.engine.store.means(partition, self.centroids), self.sites, partition)

    def beats(self, other: "Solution") -> bool:
        """Tell whether this SSE is lower than the other's by more than rounding."""
        return self.error < other.error * (1 - IMPROVEMENT)

    def light(self) -> "Solution":
        """Return the same solution without its partition, which may take memory for every point."""
        copy = Solution(self.engine, self.centroids, self.sites, released=self.released)
        copy._tally = self._tally
        copy.ids = self.ids
        copy.weights = self.weights
        return copy

    @property
    def partition(self) -> Partition:
        """Every point with its nearest site."""
        near = self._near
        if near is not None and near.sites is self.sites:
            return near
        partition = self.engine.store.partition(self.sites, near)
        self._near = partition
        return partition

    @property
    def tally(self) -> Floats:
        """Each cluster's SSE and weight, shape (2, k), in the engine's scale."""
        if self._tally is None:
            self._tally = self.engine.store.tally(self.labelling())
        return self._tally

    @cached_property
    def error(self) -> float:
        """The SSE, in the engine's scale."""
        return float(self.tally[SSE].sum())

    def labels(self) -> Ints:
        """Work out each row's label, shape (n,). The solution holds on to nothing that this takes."""
        return self.engine.store.labels(self.light().labelling())

    def labelling(self) -> Labelling:
        """Describe the clusters as the engine's store wants them."""
        partition = self.partition if self.engine.store.needs_partition else None
        return Labelling(self.sites, self.centroids, self.released, partition)

    def random_swaps(self, seed: int, trial: int, count: int) -> Ints:
        """Draw the swaps of `count` trials, from number `trial` on.

        Returns:
            For each trial, a centroid and the place of a point that has no centroid on it, shape (count, 2).
        """
        return self.engine.store.random_swaps(seed, self.centroids, trial, count)

    def rejections(self, indices: Ints, positions: Floats, iterations: int, bar: float | None = None) -> Floats:
        """Try swaps on this solution, whose points must be assigned, and stop before the first that may succeed.

        Args:
            indices: The centroid that each trial moves, shape (m,).
            positions: Where it moves to, shape (m, d).
            iterations: Of k-means after each swap, at most.
            bar: The SSE to beat, in the engine's scale. By default it is this solution's.

        Returns:
            The SSEs of the trials that surely fail, shape (at most m,). They may be close estimates.
        """
        if bar is None:
            bar = self.error
        return self._trial_runner.rejections(indices, positions, iterations, bar)

    @cached_property
    def _trial_runner(self) -> TrialRunner:
        return self.engine.store.trial_runner(self.partition, self.error)


class Labelled(Solution):
    """A solution whose labels need not be a partition by nearest site. `make` returns them, shape (n,), by row."""

    def __init__(
        self, engine: Engine, centroids: Floats, make: Callable[[], Ints], sites: Floats | None = None
    ) -> None:
        super().__init__(engine, centroids, sites)
        self._make = make

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_make": partial(np.array, self._make())}  # a closure cannot be pickled

    def light(self) -> "Labelled":
        return self

    def labels(self) -> Ints:
        return self._make()

    @property
    def tally(self) -> Floats:
        if self._tally is None:
            self._tally = self.engine.store.tally_of_labels(self._make(), self.centroids)
        return self._tally
