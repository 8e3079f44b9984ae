"""The points as a kd-tree: `interface.PointStore`."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...arrays import Floats, Ints, frozen
from ..common import WIDTH, Labelling, Rows
from ..lloyd import activity, skip_trials, tree_walk
from ..lloyd.build_tree import build_tree
from ..lloyd.exact_sums import move_to_means
from ..lloyd.tree import MASS, TreePartition, points_at
from ..simd.vector_ops import at
from ..threads import interruptibly
from . import point_draws
from .gains import TreeGainSearch
from .jit import kernel
from .merging import TreeMerging

# Tiles in a leaf, at most.
WALK_LEAF_TILES = 8
ACTIVITY_LEAF_TILES = 4
# The time that things take at worst, in multiplications.
BUILD_COST = 100  # for each coordinate
ACTIVITY_COST = 10  # for each coordinate and site
LOOKAHEAD_ITERATIONS = 2
SHORT_LABELS = 2**15  # labels below this fit into half of an int32

_NO_LABELS = np.empty(0, np.int32)
_NO_CACHE = np.empty((0, 3, WIDTH))


class TreeStore:
    """Finds nearest sites by the tree walk if `walks`, and else by activity detection."""

    def __init__(self, points: Any, weights: Floats | None, walks: bool) -> None:
        points = frozen(np.asarray(points, np.float64))
        leaf_tiles = WALK_LEAF_TILES if walks else ACTIVITY_LEAF_TILES
        self.tree, places = interruptibly(BUILD_COST * points.size, build_tree, points, weights, leaf_tiles)
        self.walks = walks
        self.rows = Rows(places, np.empty(0) if weights is None else np.cumsum(weights))
        self.total_weight = float(self.tree.moments[0, MASS])
        self.needs_partition = not walks

    def points_at(self, places: Ints | int) -> Floats:
        return points_at(self.tree, places)

    def weights_at(self, places: Ints) -> Floats:
        if len(self.rows.cumulative):
            return self.tree.weights.reshape(-1)[places]
        return np.ones(len(places))

    def partition(self, sites: Floats, near: TreePartition | None) -> TreePartition:
        if near is None:
            near = self._one_cluster(sites)
        sums = near.sums.copy()
        cache = np.empty_like(near.point_cache)
        repartition = tree_walk.repartition if self.walks else activity.repartition
        cost = self.partition_cost(sites)
        estimate, uncertainty, changed = interruptibly(cost, repartition, self.tree, near, sites, sums, cache)
        return TreePartition(sites, sums, cache, estimate, uncertainty, changed)

    def partition_cost(self, sites: Floats) -> float:
        """Return the multiplications that a partition takes at worst. A walk is never long enough to matter."""
        if self.walks:
            return 0
        return ACTIVITY_COST * len(self.rows.places) * sites.size

    def means(self, partition: TreePartition, centroids: Floats) -> Floats:
        means = centroids.copy()
        move_to_means(partition.sums, means)
        return means

    def labels(self, labelling: Labelling) -> Ints:
        labels = self._labels_by_place(labelling)
        places = self.rows.places
        if len(labelling.centroids) >= SHORT_LABELS:
            return labels[places]
        _reorder_by_row(labels, places)
        return labels[: len(places)]

    def tally(self, labelling: Labelling) -> Floats:
        tally = np.zeros((2, len(labelling.centroids)))
        if self.walks and labelling.released is None:
            tree_walk.survey(self.tree, labelling.sites, labelling.centroids, _NO_LABELS, tally)
        else:
            activity.add_to_tally(self.tree, self._labels_by_place(labelling), labelling.centroids, tally)
        return tally

    def tally_of_labels(self, labels: Ints, centroids: Floats) -> Floats:
        by_place = np.zeros(len(self.tree.tiles) * WIDTH, np.int32)
        by_place[self.rows.places] = labels
        tally = np.zeros((2, len(centroids)))
        activity.add_to_tally(self.tree, by_place, centroids, tally)
        return tally

    def seeds(self, k: int, seed: int, spread_out: bool, first: Floats | None) -> Iterator[Floats]:
        tree = self.tree
        centroids = np.empty((k, tree.tiles.shape[1]))
        squares = np.empty((len(tree.tiles) if spread_out else 0, WIDTH))
        leaf_squares = np.empty(len(tree.leaves) if spread_out else 0)
        for j in range(k):
            if j == 0 and first is not None:
                centroids[0] = first
            else:
                point_draws.add_seed(tree, self.rows, seed, centroids, j, squares, leaf_squares)
            yield centroids[: j + 1]

    def random_swaps(self, seed: int, centroids: Floats, first_trial: int, count: int) -> Ints:
        swaps = np.empty((count, 2), np.int32)
        point_draws.fill_random_swaps(self.tree, self.rows, seed, centroids, first_trial, swaps)
        return swaps

    def draw_in_clusters(self, seed: int, centroids: Floats, first_trial: int, clusters: Ints) -> Ints:
        places = np.empty(len(clusters), np.int32)
        point_draws.fill_from_clusters(self.tree, self.rows, seed, centroids, first_trial, clusters, places)
        return places

    def trial_runner(self, partition: TreePartition, error: float) -> "TreeTrialRunner":
        return TreeTrialRunner(self, partition, error)

    def gain_search(self, labelling: Labelling) -> TreeGainSearch:
        labels = self._labels_by_place(labelling)
        return TreeGainSearch(self.tree, len(self.rows.places), self.walks, labels, labelling.centroids)

    def ward_merging(self, weighty: Ints) -> TreeMerging:
        places = self.rows.places
        return TreeMerging(self.tree, places, self.weights_at(places), weighty, self.walks)

    def count_walk(self, old_sites: Floats, sites: Floats) -> int:
        return tree_walk.count_distances(self.tree, old_sites, sites)

    def _one_cluster(self, sites: Floats) -> TreePartition:
        """Make a partition to start from: every point is at site 0, and each site differs from the one it is to be."""
        old_sites = np.full_like(sites, np.inf)
        old_sites[0] = np.nextafter(sites[0], np.inf)
        sums = np.zeros((len(sites), *self.tree.sums.shape[1:]))
        sums[0] = self.tree.sums[0]
        cache = _NO_CACHE if self.walks else np.zeros((len(self.tree.tiles), 3, WIDTH))
        return TreePartition(old_sites, sums, cache, estimate=math.nan, uncertainty=math.nan, changed=True)

    def _labels_by_place(self, labelling: Labelling) -> Ints:
        sites, centroids, released, partition = labelling
        labels = self._nearest_sites(sites, partition)
        if released is None:
            return labels
        return np.where(labels == released, self._nearest_sites(centroids, partition), labels)

    def _nearest_sites(self, sites: Floats, near: TreePartition | None) -> Ints:
        if self.walks:
            labels = np.empty(len(self.tree.tiles) * WIDTH, np.int32)
            tree_walk.survey(self.tree, sites, sites, labels, np.zeros((2, len(sites))))
            return labels
        if near is None or near.sites is not sites:
            near = self.partition(sites, near)
        return near.point_cache[:, activity.LABEL].astype(np.int32).reshape(-1)


class TreeTrialRunner:
    """Runs trials inside one kernel, which `lloyd/skip_trials.py` describes."""

    def __init__(self, store: TreeStore, kept: TreePartition, error: float) -> None:
        self._store = store
        lookahead = [kept._replace(estimate=error, uncertainty=0.0)]
        for _ in range(LOOKAHEAD_ITERATIONS):
            latest = lookahead[-1]
            lookahead.append(store.partition(store.means(latest, latest.sites), latest))
        self._lookahead = tuple(lookahead)

    def rejections(self, indices: Ints, positions: Floats, iterations: int, bar: float) -> Floats:
        store = self._store
        errors = np.empty(len(indices))
        positions = np.ascontiguousarray(positions)
        walks = True if store.walks else None
        arguments = store.tree, self._lookahead, indices, positions, iterations, bar, walks, errors
        count = interruptibly(store.partition_cost(self._lookahead[0].sites), skip_trials.rejections, *arguments)
        return errors[:count]


@kernel
def _reorder_by_row(labels: Ints, places: Ints) -> None:
    """Turn short labels into `labels[places]` with no second array: the new ones wait in the upper 16 bits."""
    for row in range(len(places)):
        old_label = at(labels, (at(places, (row,)),)) & 0xFFFF
        labels[row] |= old_label << 16
    for row in range(len(places)):
        labels[row] >>= 16
