"""Everything that the engine can do. Each back end implements all of it.

There are two: `compiled/`, on numba, and `numpy/`, for where numba is missing or switched off, as in a browser. Their
centroids and labels are equal bit for bit, while sums of errors may differ in the last digits. Each puts its parts
together in its `assembly.py`, and `backend.py` chooses one. A class implements a protocol below, or else a module does,
with a function for each method.

The words used here:

- There are n points of d dimensions, in k clusters. Numbers are float64, and labels and indices int32.
- A point's *row* is its index in the data as given. Its *place* is its index in a point store, which may reorder them.
- *Sites* are the centroids as they stood when the points were last assigned.
- A *tally* has shape (2, k): each cluster's SSE, and its weight.
- Of several that are equally near or equally good, the first wins.

Operations trust their input, and change no argument unless they say so.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np

from ..arrays import Floats, Ints
from .common import Gaussians, Labelling, Points, Rows, State


class Partition(Protocol):
    """Every point with its nearest site. What else it holds is the business of the store that made it."""

    @property
    def sites(self) -> Floats:
        """The sites, shape (k, d): the very array that it was made from."""
        ...

    @property
    def changed(self) -> bool:
        """Whether any label differs from the partition that this one was made from."""
        ...


StorePartition = TypeVar("StorePartition", bound=Partition)


class PointStore(Protocol[StorePartition]):
    """The points and their weights, arranged for k-means. Any number of runs and threads can share one."""

    rows: Rows
    total_weight: float
    needs_partition: bool  # whether it takes a partition to find labels, so that a `Labelling` must bring one

    def points_at(self, places: Ints | int) -> Floats:
        """Return the points at m places, shape (m, d); or the point at one place, shape (d,)."""
        ...

    def weights_at(self, places: Ints) -> Floats:
        """Return the weights at m places, shape (m,). They are 1 if the data has none."""
        ...

    def partition(self, sites: Floats, near: StorePartition | None) -> StorePartition:
        """Give each point to its nearest site.

        The result is the same from any partition `near` of k sites, but comes sooner the fewer of them differ.
        """
        ...

    def means(self, partition: StorePartition, centroids: Floats) -> Floats:
        """Return each cluster's mean, shape (k, d), from exact sums. A cluster without weight keeps its centroid."""
        ...

    def labels(self, labelling: Labelling) -> Ints:
        """Return each row's label, shape (n,)."""
        ...

    def tally(self, labelling: Labelling) -> Floats:
        """Return the tally of the clusters about their centroids."""
        ...

    def tally_of_labels(self, labels: Ints, centroids: Floats) -> Floats:
        """Return the tally for any labels of the rows, shape (n,), about these centroids."""
        ...

    def seeds(self, k: int, seed: int, spread_out: bool, first: Floats | None) -> Iterator[Floats]:
        """Draw k distinct points by weight, or by k-means++ if `spread_out`. `first` takes the first draw's place.

        Yields the first point, shape (1, d), then the first two, and so on.
        """
        ...

    def random_swaps(self, seed: int, centroids: Floats, first_trial: int, count: int) -> Ints:
        """Draw the swaps of `count` trials, shape (count, 2): a centroid, and the place of a point that has none."""
        ...

    def draw_in_clusters(self, seed: int, centroids: Floats, first_trial: int, clusters: Ints) -> Ints:
        """For each trial, draw by weight a point of its cluster that is not at the centroid. Returns their places."""
        ...

    def trial_runner(self, partition: StorePartition, error: float) -> "TrialRunner":
        """Prepare to try swaps on the solution that has this partition and this SSE."""
        ...

    def gain_search(self, labelling: Labelling) -> "GainSearch":
        """Prepare to look for the best place for one more centroid."""
        ...

    def ward_merging(self, weighty: Ints) -> "WardMerging":
        """Prepare to merge clusters, from one for each of the `weighty` places, which are all that have weight."""
        ...

    def count_walk(self, old_sites: Floats, sites: Floats) -> int:
        """Count the distances that the tree walk takes to get from one partition to the next.

        This is the one gap: the NumPy back end has no tree, and raises NotImplementedError. Ask `COMPILED` first.
        """
        ...


class TrialRunner(Protocol):
    """Runs through Random Swap trials from one solution, where nobody watches their steps."""

    def rejections(self, indices: Ints, positions: Floats, iterations: int, bar: float) -> Floats:
        """Try swaps in turn, and stop before the first whose SSE may be below `bar`.

        Args:
            indices: The centroid that each trial moves, shape (m,).
            positions: Where it moves to, shape (m, d).
            iterations: Of k-means after each swap, at most.
            bar: The SSE to beat.

        Returns:
            The SSEs of the trials that surely fail, shape (at most m,). They may be close estimates.
        """
        ...


class GainSearch(Protocol):
    """Finds where a new centroid surely gains most, for global k-means.

    The gain at x is Σ w · max(D² − ‖x − p‖², 0) over the points p, where D is a point's distance from its centroid.
    """

    def free(self, places: Ints) -> Ints:
        """Keep those of the places whose points have no centroid on them."""
        ...

    def best(self, candidates: Ints) -> Generator[float, None, int]:
        """Return the place with the largest gain among these. On the way, yield the share of the work that is done."""
        ...


class WardMerging(Protocol):
    """Keeps merging the two clusters that raise the SSE least. Clusters stand in the order of their first rows."""

    count: int  # of the clusters that are left
    share: float  # of the work that is done, from 0 to 1

    def merge_toward(self, count: int) -> None:
        """Merge for a few milliseconds, and stop early if only `count` clusters are left."""
        ...

    def state(self) -> tuple[Floats, Ints, Ints]:
        """Return the clusters' centroids, their first rows, and ids that stay with the heavier cluster in a merge."""
        ...

    def labels(self, rows: Ints) -> Ints:
        """Return each row's label, shape (n,), from when these were the first rows; -1 for a point without weight."""
        ...


class GreedySearch(Protocol):
    """Greedy k-means++ under way. `operations/greedy_start.py` describes the method."""

    @property
    def chosen(self) -> Ints:
        """The rows that have become centroids so far."""
        ...

    def advance(self) -> bool:
        """Choose the first centroid, or go through one pool of candidates. False if no point has a chance."""
        ...


class TargetFinder(Protocol):
    """Finds where rows should go, in one clustering whose centroids keep moving."""

    def nearest(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        """Return each row's nearest centroid, and the squared distance to it."""
        ...

    def best_moves(self, points: Points, state: State, rows: Ints) -> tuple[Ints, Floats]:
        """Return the other cluster that is cheapest for each row to join, and that cost over the cost of staying."""
        ...


class HartiganMoves(Protocol):
    """Hartigan's method and the swaps of tuned swap, on the rows as they were given.

    `threads` is how many may share the work, or None for the usual number. It changes no result.
    """

    def move(self, points: Points, state: State, rows: Ints, targets: Ints, limit: int) -> tuple[int, int, float]:
        """Move each row to its target if that lowers the SSE, until `limit` rows have moved. Changes `state`.

        Returns:
            How many rows it looked at, how many with weight it moved, and the fall in SSE.
        """
        ...

    def average(self, points: Points, state: State, threads: int | None) -> None:
        """Work out the rest of `state` afresh from its labels. A cluster without weight keeps its centroid."""
        ...

    def tally(self, points: Points, labels: Ints, centroids: Floats, threads: int | None) -> Floats:
        """Return the tally for these labels, shape (n,), about these centroids."""
        ...

    def halve(self, points: Points, rows: Ints, pair: Floats, iterations: int) -> tuple[Ints, Floats]:
        """Run 2-means on some rows. It moves the `pair` of centroids, shape (2, d), in place.

        Returns:
            The side, 0 or 1, of each of the rows, and the tally of the two halves.
        """
        ...

    def merge_costs(self, centroids: Floats, masses: Floats, cluster: int) -> Floats:
        """Return the rise in SSE from merging one cluster with each, shape (k,). With itself it is infinite."""
        ...


class RandomDraws(Protocol):
    """Random numbers from SplitMix64. Each depends on the seed and its own number, not on earlier draws."""

    def branch(self, seed: int, number: int) -> int:
        """Derive the seed of one of a run's smaller runs. Number 0 keeps the seed, and so starts as k-means would."""
        ...

    def uniforms(self, seed: int, count: int) -> Floats:
        """Draw numbers from [0, 1), shape (count,)."""
        ...


class Guidance(Protocol):
    """The arithmetic of guided swap."""

    def removal_costs(self, centroids: Floats, weights: Floats) -> Floats:
        """Return the rise in SSE from merging each cluster with its cheapest partner that has weight, shape (k,)."""
        ...

    def choose_pairs(self, costs: Floats, errors: Floats, doubts: Floats, count: int) -> Ints:
        """Plan the next trials, as if each of them failed.

        Args:
            costs: What each centroid costs to lose, shape (k,).
            errors: Each cluster's SSE, shape (k,).
            doubts: Factors against removing each centroid and against splitting each cluster, shape (2, k). The
                failures are added to them in place.
            count: How many trials to plan.

        Returns:
            For each trial, the centroid to remove and the cluster to split, shape (count, 2).
        """
        ...


class BallArithmetic(Protocol):
    """The arithmetic of ball k-means. A `metric` is an index into `common.METRICS`."""

    def distances(self, points: Floats, centroids: Floats, metric: int) -> Floats:
        """Return the distance from every point to every centroid, shape (n, k)."""
        ...

    def nearest(self, points: Floats, centroids: Floats, metric: int) -> Ints:
        """Return each point's nearest centroid, shape (n,)."""
        ...

    def gaps(self, sites: Floats, metric: int) -> Floats:
        """Return the distance from each site to the nearest other, shape (k,). It is infinite if there is none."""
        ...

    def own_distances(self, points: Floats, sites: Floats, labels: Ints, metric: int) -> Floats:
        """Return the distance from each point to the site of its cluster, shape (n,)."""
        ...

    def means(self, points: Floats, weights: Floats, labels: Ints, sites: Floats) -> tuple[Floats, Floats]:
        """Return each cluster's mean, shape (k, d), and its weight, shape (k,). One without weight keeps its site."""
        ...


class FullSearch(Protocol):
    """Work on every pair of two sets, where a tree would not pay."""

    def votes(self, voters: Floats, candidates: Floats) -> Ints:
        """Count for each candidate, shape (k, d), the voters, shape (m, d), to whom it is the nearest.

        Voters that lie exactly on several equal candidates take one each.
        """
        ...

    def removal_rises(self, points: Floats, centroids: Floats, labels: Ints) -> Floats:
        """Return how much each point's squared distance would rise if its centroid were removed, shape (n,)."""
        ...

    def sums_by_cluster(self, distances: Floats, labels: np.ndarray, k: int) -> Floats:
        """Add up the rows of a table of distances, shape (m, m), by their labels. The result has shape (k, m)."""
        ...


class TextbookKMeans(Protocol):
    """The two steps of k-means in plain loops, for the experiment that counts distances. No run uses them."""

    def assign(self, points: Floats, centroids: Floats, active: Ints, labels: Ints, errors: Floats) -> int:
        """Update each point's label and squared distance in place, and count the distances that this takes.

        A point meets the `active` centroids, and the others only if its own has moved away. With all of them active,
        that is a full search.
        """
        ...

    def update(self, points: Floats, weights: Floats, labels: Ints, centroids: Floats, active: Ints) -> int:
        """Move the centroids to the means in place. List those that moved at the head of `active`, and count them."""
        ...


class Geometry(Protocol):
    """Questions about neighbouring clusters. The compiled back end leaves them to SciPy, which a browser lacks."""

    def nearest_neighbours(self, points: Floats, others: Floats) -> tuple[Floats, np.ndarray]:
        """Return the distance from each point to the nearest of the others, and which that is."""
        ...

    def voronoi(self, centroids: Floats) -> set[tuple[int, int]] | None:
        """Return the pairs (a, b), with a < b, whose cells touch; or None in dimensions that it cannot handle.

        The compiled back end handles up to five, and the NumPy one only the plane.
        """
        ...


class MixturePass(Protocol):
    """The rows, made ready for the densities of Gaussian mixtures. The back ends agree here to some 12 digits."""

    def moments(self, gaussians: Gaussians, threads: int | None) -> tuple[float, Floats]:
        """Share each row's weight among the components by their densities, and add up what each gets.

        Returns:
            The weighted sum of the rows' log-likelihoods, and the moments, shape (k, d + 1, d + 1). For a component,
            they are the weighted sum of z·zᵀ, where z is 1 followed by a row's offset from its mean. Only the lower
            triangle is filled, and for diagonal components only the first column and the diagonal.
        """
        ...

    def factored(self, means: Floats, covariances: Floats, mixing: Floats, is_diagonal: bool) -> Gaussians:
        """Put components into the form that the others take. Raise `LinAlgError` if one is not positive definite."""
        ...

    def likeliest(self, gaussians: Gaussians) -> Ints:
        """Return each row's likeliest component, shape (n,)."""
        ...


@dataclass(frozen=True)
class Backend:
    """One implementation of all of the above."""

    # From points (n, d), their weights (n,) or None, and whether a tree, if there is one, is to be walked.
    point_store: Callable[[Any, Floats | None, bool], PointStore[Any]]
    # From the points, k, a seed and the threads.
    greedy_search: Callable[[Points, int, int, int | None], GreedySearch]
    # From k, d and the threads.
    target_finder: Callable[[int, int, int | None], TargetFinder]
    # From points (n, d), their weights (n,), and the row at each place of the point store (n,).
    mixture_pass: Callable[[Floats, Floats, Ints], MixturePass]
    moves: HartiganMoves
    draws: RandomDraws
    guide: Guidance
    balls: BallArithmetic
    full_search: FullSearch
    textbook: TextbookKMeans
    geometry: Geometry
