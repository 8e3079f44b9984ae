"""A data set made ready for clustering."""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from ..arrays import Floats, Ints, frozen
from ..lazy import cached_property
from .hartigan.shortlists import Points
from .jit import twinned
from .lloyd import activity, tree_walk
from .lloyd.build_tree import build
from .lloyd.tree import Partition, Tree
from .operations import draws
from .simd.vector_ops import WIDTH
from .threads import interruptibly

Error = TypeVar("Error", float, Floats)

_NO_LABELS = np.empty(0, np.int32)
_NO_MEMO = np.empty((0, 3, WIDTH))


def _points(values: Any, weights: Floats | None) -> Points:
    centre = values[:: 1 + len(values) // 256].mean(axis=0, dtype=np.float64)
    reach = max(float(values.max()) - centre.min(), centre.max() - float(values.min()), 1e-150)
    return Points(values, np.empty(0) if weights is None else weights, centre, math.ldexp(1.0, -math.frexp(reach)[1]))


class Engine:
    """Holds its own copy of the points and never changes, so any number of runs and threads can share it.

    Inside, weights are divided by `scale`, a power of two, which keeps weight x coordinate from overflowing.
    """

    def __init__(
        self, points: Any, weights: Floats | None = None, walks: bool | None = None, lazy: bool = False
    ) -> None:
        """A `lazy` one copies the rows, perhaps of float32, and builds its tree only if that is asked for."""
        self.n, self.d = points.shape
        self.walks = self.d <= 3 if walks is None else walks
        self.scale = 1.0
        if weights is not None:
            self.scale = math.ldexp(1.0, math.frexp(weights.max())[1] - 1)
            weights = weights / self.scale
        if lazy:
            self.points = _points(np.array(points, order="C"), weights)
            self.total_weight = float(self.n) if weights is None else math.fsum(weights)
        else:
            self._build(points, weights)
            self.total_weight = float(self.tree.moments[0, 0])

    @twinned
    def _build(self, points: Any, weights: Floats | None) -> None:
        points = frozen(np.asarray(points, np.float64))
        tree, places = interruptibly(100 * points.size, build, points, weights, 8 if self.walks else 4)
        self.tree = tree
        self.rows = draws.Rows(places, np.empty(0) if weights is None else np.cumsum(weights))

    @cached_property
    def tree(self) -> Tree:
        self._build(self.points.values, self.points.weights if len(self.points.weights) else None)
        return self.tree

    @cached_property
    def rows(self) -> draws.Rows:
        _ = self.tree
        return self.rows

    @cached_property
    def points(self) -> Points:
        """In the order of their rows."""
        places = self.rows.places
        return _points(self.points_at(places), self.weights_at(places) if len(self.rows.cumulative) else None)

    @cached_property
    def given_points(self) -> Floats:
        """For users' own code: read-only, in float64."""
        return frozen(np.asarray(self.points.values, np.float64))

    @cached_property
    def given_weights(self) -> Floats:
        return frozen(self.points.weights * self.scale if len(self.points.weights) else np.ones(self.n))

    def first_points(self, count: int) -> Floats:
        """Of those that have weight."""
        if "points" not in vars(self):
            return self.points_at(self.weighty[:count])
        values, weights = self.points[:2]
        return values[np.flatnonzero(weights)[:count]] if len(weights) else values[:count]

    @twinned
    def points_at(self, places: Ints | int) -> Floats:
        return self.tree.tiles[places // WIDTH, :, places % WIDTH]

    @twinned
    def weights_at(self, places: Ints) -> Floats:
        return self.tree.weights.reshape(-1)[places] if len(self.rows.cumulative) else np.ones(len(places))

    @cached_property
    def weighty(self) -> Ints:
        """The places of the points that have weight, in the order of their rows."""
        places = self.rows.places
        return places[self.weights_at(places) > 0] if len(self.rows.cumulative) else places

    @twinned
    def seeds(self, k: int, seed: int, spread_out: bool, first: Floats | None = None) -> Iterator[Floats]:
        """Distinct points drawn by weight, or by k-means++ if `spread_out`: the first, the first two, and so on."""
        centroids = np.empty((k, self.d))
        squares = np.empty((len(self.tree.tiles) if spread_out else 0, WIDTH))
        reach = np.empty(len(self.tree.leaves) if spread_out else 0)
        for j in range(k):
            if j or first is None:
                draws.add_seed(self.tree, self.rows, seed, centroids, j, squares, reach)
            else:
                centroids[0] = first
            yield centroids[: j + 1]

    @twinned
    def partition(self, sites: Floats, near: Partition | None) -> Partition:
        """The partition by `sites`. It is the same from any `near`, but comes sooner the fewer sites differ."""
        if near is None:  # start with every point at site 0, and the other sites out of reach
            absent = np.full_like(sites, np.inf)
            sums = np.zeros((len(sites), *self.tree.sums.shape[1:]))
            absent[0] = np.nextafter(sites[0], np.inf)
            sums[0] = self.tree.sums[0]
            memo = _NO_MEMO if self.walks else np.zeros((len(self.tree.tiles), 3, WIDTH))
            near = Partition(absent, sums, memo, math.nan, math.nan, True)
        sums = near.sums.copy()
        memo = np.empty_like(near.memo)
        repartition = tree_walk.repartition if self.walks else activity.repartition
        return Partition(
            sites, sums, memo, *interruptibly(self.cost(sites), repartition, self.tree, near, sites, sums, memo)
        )

    def cost(self, sites: Floats) -> float:
        """Of a partition, at worst, in multiplications."""
        return 0 if self.walks else 10 * self.n * sites.size

    def labels(self, sites: Floats, near: Partition | None) -> Ints:
        """Each point's nearest site, in the tree's order."""
        if self.walks:
            labels = np.empty(len(self.tree.tiles) * WIDTH, np.int32)
            tree_walk.survey(self.tree, sites, sites, labels, np.zeros((2, len(sites))))
            return labels
        partition = near if near is not None and near.sites is sites else self.partition(sites, near)
        return partition.memo[:, activity.LABEL].astype(np.int32).reshape(-1)

    def survey(self, sites: Floats, centroids: Floats) -> Floats:
        """As `tally` for the labels by `sites`, without making them."""
        tree_walk.survey(self.tree, sites, centroids, _NO_LABELS, tally := np.zeros((2, len(sites))))
        return tally

    @twinned
    def tally(self, labels: Ints, centroids: Floats) -> Floats:
        """Two rows: each cluster's SSE, and its weight."""
        activity.tally(self.tree, labels, centroids, tally := np.zeros((2, len(centroids))))
        return tally

    def nmse(self, error: Error) -> Error:
        return error / (self.d * self.total_weight)
