"""Centroids with a partition, and the operations that lead from one solution to the next."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..lazy import cached_property
from .backend import COMPILED
from .engine import Engine
from .jit import twinned
from .lloyd import skip_trials
from .lloyd.build_tree import by_row
from .lloyd.exact_sums import means
from .lloyd.tree import Partition
from .operations import draws
from .simd.vector_ops import WIDTH
from .threads import interruptibly


class Solution:
    """A value: each operation returns a new one, and nothing is computed until it is asked for.

    A point's label is its nearest site, but the points of cluster `released` have gone to their nearest centroid.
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
        centroids = self.centroids.copy()
        centroids[index] = position
        return Solution(self.engine, centroids, self.sites, self.partition)

    def reallocated(self, index: int) -> "Solution":
        return Solution(self.engine, self.centroids, self.sites, self._near, released=index)

    def assigned(self) -> "Solution":
        return Solution(self.engine, self.centroids, near=self.partition)

    def updated(self) -> "Solution":
        return Solution(self.engine, means(self.partition.sums, self.centroids), self.sites, self.partition)

    def beats(self, other: "Solution") -> bool:
        return self.error < other.error * (1 - skip_trials.IMPROVEMENT)

    def light(self) -> "Solution":
        """The same solution without its partition, which may take memory for every point."""
        copy = Solution(self.engine, self.centroids, self.sites, released=self.released)
        copy._tally = self._tally
        copy.ids = self.ids
        copy.weights = self.weights
        return copy

    @property
    def partition(self) -> Partition:
        if self._near is None or self._near.sites is not self.sites:
            self._near = self.engine.partition(self.sites, self._near)
        return self._near

    @property
    def tally(self) -> Floats:
        """Each cluster's SSE and weight, in the engine's scale."""
        if self._tally is None:
            if COMPILED and self.engine.walks and self.released is None:
                self._tally = self.engine.survey(self.sites, self.centroids)
            else:
                self._tally = self.engine.tally(self.tree_labels(), self.centroids)
        return self._tally

    @cached_property
    def error(self) -> float:
        """The SSE, in the engine's scale."""
        return float(self.tally[0].sum())

    def labels(self) -> Ints:
        labels = self.light().tree_labels()
        places = self.engine.rows.places
        if len(self.centroids) >= 2**15:
            return labels[places]
        by_row(labels, places)
        return labels[: len(places)]

    @twinned
    def tree_labels(self) -> Ints:
        near = None if self.engine.walks else self.partition
        labels = self.engine.labels(self.sites, near)
        if self.released is None:
            return labels
        return np.where(labels == self.released, self.engine.labels(self.centroids, near), labels)

    def random_swaps(self, seed: int, trial: int, count: int) -> Ints:
        """A row for each trial from `trial` on: a centroid, and the place of a point that has none."""
        swaps = np.empty((count, 2), np.int32)
        draws.random_swaps(self.engine.tree, self.engine.rows, seed, self.centroids, trial, swaps)
        return swaps

    @twinned
    def rejections(self, indices: Ints, positions: Floats, iterations: int, bar: float | None = None) -> Floats:
        """The errors that these swaps lead to, up to the first that may beat `bar`, which is by default this one's."""
        engine = self.engine
        errors = np.empty(len(indices))
        bar = self.error if bar is None else bar
        swaps = indices, np.ascontiguousarray(positions)
        given = engine.tree, self._outlook, *swaps, iterations, bar, engine.walks or None, errors
        return errors[: interruptibly(engine.cost(self.sites), skip_trials.rejections, *given)]

    @cached_property
    def _outlook(self) -> tuple[Partition, ...]:
        outlook = [self.partition._replace(estimate=self.error, slack=0.0)]
        for _ in range(2):
            outlook.append(self.engine.partition(means(outlook[-1].sums, outlook[-1].sites), outlook[-1]))
        return tuple(outlook)


class Labelled(Solution):
    """Centroids whose labels are not a partition by nearest site. `make` gives them, in the order of the rows."""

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
            labels = np.zeros(self.engine.n + -self.engine.n % WIDTH * COMPILED, np.int32)  # whole tiles
            labels[self.engine.rows.places] = self._make()
            self._tally = self.engine.tally(labels, self.centroids)
        return self._tally
