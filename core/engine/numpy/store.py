"""The points as one flat array: `interface.PointStore`. There is no tree, so the place of a point is its row."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..common import IMPROVEMENT, SSE, START_STREAM, TRIAL_STREAM, Labelling, Rows
from . import exact_sums
from .activity import relabel
from .distances import nearest, squares, sum_in_order, take_rows
from .draws import draw_row, mix, uniform
from .gains import FlatGainSearch
from .merging import FlatMerging


class FlatPartition(NamedTuple):
    """Every point with its nearest site."""

    sites: Floats
    sums: Floats  # (cluster, axis + 1, limb): see exact_sums.py
    labels: Ints
    changed: bool


class FlatStore:
    """Keeps the points in the order of their rows, a column at a time."""

    def __init__(self, points: Any, weights: Floats | None, walks: bool) -> None:
        n = len(points)
        self._points = np.array(points, np.float64, order="F")
        self._weights = np.ones(n) if weights is None else weights
        self._limbs = exact_sums.cut_into_limbs(self._points, self._weights)
        self._latest: FlatPartition | None = None  # a good guess for the next, which changes no result
        cumulative = np.empty(0) if weights is None else np.cumsum(weights)
        self.rows = Rows(np.arange(n, dtype=np.int32), cumulative)
        self.total_weight = math.fsum(self._weights)
        self.needs_partition: bool = True

    def points_at(self, places: Ints | int) -> Floats:
        return np.array(self._points[places], order="C")

    def weights_at(self, places: Ints) -> Floats:
        return self._weights[places]

    def partition(self, sites: Floats, near: FlatPartition | None) -> FlatPartition:
        k = len(sites)
        guess = self._latest if near is None else near
        if guess is None or len(guess.sites) != k:
            labels = nearest(self._points, sites)
            sums = exact_sums.add_up(self._limbs, labels, k)
        else:
            labels = relabel(self._points, guess.sites, guess.labels, sites)
            sums = exact_sums.transfer(guess.sums, self._limbs, guess.labels, labels)
        changed = near is None or not np.array_equal(labels, near.labels)
        partition = FlatPartition(sites, sums, labels, changed)
        self._latest = partition
        return partition

    def means(self, partition: FlatPartition, centroids: Floats) -> Floats:
        return exact_sums.means(partition.sums, centroids)

    def labels(self, labelling: Labelling) -> Ints:
        sites, centroids, released, partition = labelling
        if released is None or centroids is sites:
            return partition.labels.copy()
        by_centroid = self.partition(centroids, partition).labels
        return np.where(partition.labels == released, by_centroid, partition.labels)

    def tally(self, labelling: Labelling) -> Floats:
        return self.tally_of_labels(self.labels(labelling), labelling.centroids)

    def tally_of_labels(self, labels: Ints, centroids: Floats) -> Floats:
        k = len(centroids)
        errors = self._weights * squares(self._points, take_rows(centroids, labels))
        return np.array([np.bincount(labels, errors, k), np.bincount(labels, self._weights, k)], float)

    def seeds(self, k: int, seed: int, spread_out: bool, first: Floats | None) -> Iterator[Floats]:
        centroids = np.empty((k, self._points.shape[1]))
        nearest_squares = np.where(self._weights == 0, 0.0, np.inf)  # each point's D²
        for j in range(k):
            chance = partial(self._is_free, centroids[:j])
            if j and spread_out:
                nearest_squares = np.minimum(nearest_squares, squares(self._points, centroids[j - 1]))
                if largest := nearest_squares.max():
                    chance = (nearest_squares / largest).item
            if j == 0 and first is not None:
                centroids[0] = first
            else:
                key = mix(mix(seed, START_STREAM), j)
                centroids[j] = self._points[draw_row(self._weights, self.rows.cumulative, key, chance)]
            yield centroids[: j + 1]

    def random_swaps(self, seed: int, centroids: Floats, first_trial: int, count: int) -> Ints:
        swaps = np.empty((count, 2), np.int32)
        is_free = partial(self._is_free, centroids)
        for i in range(count):
            key = mix(mix(seed, TRIAL_STREAM), first_trial + i)
            swaps[i, 0] = int(uniform(key, 0) * len(centroids))
            swaps[i, 1] = draw_row(self._weights, self.rows.cumulative, mix(key, 1), is_free)
        return swaps

    def draw_in_clusters(self, seed: int, centroids: Floats, first_trial: int, clusters: Ints) -> Ints:
        places = np.empty(len(clusters), np.int32)
        for i, cluster in enumerate(clusters):
            key = mix(mix(seed, TRIAL_STREAM), first_trial + i)
            is_inside = partial(self._is_inside, centroids, cluster)
            places[i] = draw_row(self._weights, self.rows.cumulative, mix(key, 1), is_inside)
        return places

    def trial_runner(self, partition: FlatPartition, error: float) -> "FlatTrialRunner":
        return FlatTrialRunner(self, partition)

    def gain_search(self, labelling: Labelling) -> FlatGainSearch:
        return FlatGainSearch(self._points, self._weights, labelling.centroids[self.labels(labelling)])

    def ward_merging(self, weighty: Ints) -> FlatMerging:
        return FlatMerging(self._points, self._weights, len(weighty))

    def count_walk(self, old_sites: Floats, sites: Floats) -> int:
        raise NotImplementedError("the NumPy back end has no tree to walk")

    def _is_free(self, centroids: Floats, row: int) -> bool:
        """Tell whether no centroid is on this point."""
        return not (centroids == self._points[row]).all(axis=1).any()

    def _is_inside(self, centroids: Floats, cluster: int, row: int) -> bool:
        """Tell whether the point is in this cluster, and not at its centroid."""
        to_centroids = sum_in_order((centroids - self._points[row]) ** 2)
        return to_centroids.argmin() == cluster and to_centroids[cluster] > 0


class FlatTrialRunner:
    """Plays each trial in full, so its SSEs are exact."""

    def __init__(self, store: FlatStore, kept: FlatPartition) -> None:
        self._store = store
        self._kept = kept

    def rejections(self, indices: Ints, positions: Floats, iterations: int, bar: float) -> Floats:
        errors = []
        for index, position in zip(indices, positions):
            error = self._error_after(index, position, iterations)
            if error < bar * (1 - IMPROVEMENT / 2):
                break
            errors.append(error)
        return np.array(errors)

    def _error_after(self, index: int, position: Floats, iterations: int) -> float:
        store = self._store
        sites = self._kept.sites.copy()
        sites[index] = position
        partition = store.partition(sites, self._kept)
        for _ in range(iterations):
            partition = store.partition(store.means(partition, partition.sites), partition)
            if not partition.changed:
                break
        return float(store.tally_of_labels(partition.labels, partition.sites)[SSE].sum())
