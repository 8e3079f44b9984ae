"""`TunedSwap`, the estimator that also takes more rows than fit in memory."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, Ints
from ..engine.engine import WALK_DIMENSIONS
from ..engine.operations.draws import branch
from ..sketch.levels import FAN_IN
from ..sketch.passes import ChunkSums, as_rows, assigned, chunk_sums
from ..sketch.sketch import Sketch
from . import chunks
from .centroids import Clusterer, Init
from .inputs import checked_rows, checked_weights, new_rows, seed_of

# For each effort: the least size of the sketch, and its rows for each cluster.
SKETCHES = {"quick": (8000, 30), "fast": (30_000, 120), "thorough": (100_000, 400)}
WORTH_A_SKETCH = 6  # times its size, in rows
ENOUGH_FOR_A_MEAN = 250  # rows of a sketch, whose mean leaves the SSE about 0.5% above that of the exact one

_RESULTS = ("cluster_centers_", "cluster_weights_", "labels_", "inertia_", "n_iter_", "_n_features_out")


class TunedSwap(Clusterer):
    """The solver to use in place of KMeans. The options are those of `core.tuned_swap`.

    Many rows are solved on a `core.Sketch`, so they need not fit in memory: X may be memory-mapped or a Dask array, or
    come in chunks through `partial_fit`.

    Args:
        n_clusters: The number of clusters.
        effort: "fast"; or "thorough", for the lowest error; or "quick", which may get stuck on a small table.
        threads: How many threads it uses. By default, as many as NumPy does. It changes no result.
        init: "random", "k-means++", "greedy", "corner", an array of shape (n_clusters, n_features), or a function of
            `X`, `n_clusters` and `random_state` that returns one.
        random_state: A whole number is the library's `seed`. From a `RandomState`, or NumPy's global one, it is drawn.
        n_init: The number of runs, of which the one with the lowest SSE is kept. "auto" means 1.
        max_iter: If this or `tol` is given, the fit ends with k-means iterations: so many at most, or else 300.
        tol: These stop when the centres move less than this, measured as in `KMeans`. With only `max_iter`, 1e-4.

    Attributes:
        cluster_centers_: Shape (n_clusters, n_features).
        cluster_weights_: Each cluster's total weight, shape (n_clusters,).
        labels_: Each row's cluster, shape (n_samples,).
        inertia_: The SSE.
        n_iter_: The number of the run's rounds, or that of the closing k-means iterations if there were any.
    """

    _algorithm = tuned_swap
    _keeps_rows = True

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        effort: str = "fast",
        init: Init = "greedy",
        threads: int | None = None,
        random_state: Any = None,
        n_init: int | str = 1,
        max_iter: int | None = None,
        tol: float | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.effort = effort
        self.init = init
        self.threads = threads

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X.

        With fewer distinct rows than clusters, it warns and repeats a centre, as KMeans does.

        Args:
            X: Shape (n_samples, n_features). A large memory-mapped or Dask array is read a chunk at a time, and
                `labels_` of a Dask array is one too. Sparse input is made dense, and may have up to 250 million cells.
            y: Ignored.
            sample_weight: One for each row, shape (n_samples,), or one number for all. By default each is 1.

        Returns:
            The estimator itself.

        Raises:
            ValueError: If X, the weights or a parameter is unfit.
        """
        vars(self).pop("_stream", None)
        size = self._sketch_size()
        if chunks.is_stored(X):
            array = chunks.by_whole_rows(X)
            if len(array) >= WORTH_A_SKETCH * size:
                checked_rows(self, np.zeros((1, array.shape[1])))  # which notes the number of features
                return self._fit_by_chunks(array, _weights_of_many(sample_weight, len(array)), size)

        points = checked_rows(self, X, dtype=[np.float64, np.float32])
        weights = checked_weights(sample_weight, len(points))
        wants_every_row = self.effort == "thorough" or self.max_iter is not None or self.tol is not None
        is_quick_anyway = points.shape[1] <= WALK_DIMENSIONS
        if len(points) >= WORTH_A_SKETCH * size and not wants_every_row and not is_quick_anyway:
            return self._fit_by_chunks(points, weights, size)
        self._solve(points, weights)
        if chunks.is_dask(X):
            self.labels_ = self.predict(X)
        return self

    def partial_fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Add rows to those that are clustered. Their order does not matter.

        This only adds them to a sketch, which is solved when a result is next asked for. `labels_` are then those
        of the latest rows, and `inertia_` is an estimate for all. After `fit`, its centres stand for its rows.

        Args:
            X: Shape (n_samples, n_features).
            y: Ignored.
            sample_weight: One for each row, shape (n_samples,), or one number for all. By default each is 1.

        Returns:
            The estimator itself.

        Raises:
            ValueError: If X, the weights or a parameter is unfit. The estimator is then as it was.
        """
        size = self._sketch_size()
        is_first = "_stream" not in vars(self) and "cluster_centers_" not in vars(self)
        points = checked_rows(self, X, dtype=[np.float64, np.float32], reset=is_first, copy=True)
        weights = checked_weights(sample_weight, len(points))
        if "_stream" in vars(self):
            sketch, _ = self._stream
        else:
            sketch = Sketch(size, seed_of(self.random_state), self.threads)
            if not is_first:
                sketch.add(self.cluster_centers_, self.cluster_weights_)
        self._stream = sketch.add(points, weights), points
        for name in _RESULTS:
            vars(self).pop(name, None)
        return self

    def predict(self, X: ArrayLike) -> Any:
        """Find each row's nearest centre.

        Args:
            X: Shape (n_samples, n_features). A memory-mapped array is read a chunk at a time.

        Returns:
            The labels, shape (n_samples,). Those of a Dask array are one too, and are not computed yet.

        Raises:
            NotFittedError: If neither `fit` nor `partial_fit` has been called.
            ValueError: If X is unfit, or has other features than in `fit`.
        """
        if not chunks.is_stored(X):
            return super().predict(X)
        array: Any = X
        new_rows(self, np.zeros((1, array.shape[1])))
        if chunks.is_dask(array):
            label = partial(_labels_of_block, centroids=self._centres())
            return array.rechunk({1: -1}).map_blocks(label, drop_axis=1, meta=np.empty(0, np.int32))
        labels, _, _ = self._measured(array, None)
        return labels

    def __getattr__(self, name: str) -> Any:
        """Solve the rows of `partial_fit`, when a result is asked for that is not there."""
        if name not in _RESULTS or "_stream" not in vars(self):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        sketch, latest = self._stream
        self._solve_sketch(sketch)
        self.labels_ = assigned(latest, self._centres(), self.threads).labels
        return vars(self)[name]

    def _sketch_size(self) -> int:
        k = validation.integer("n_clusters", self.n_clusters, 1)
        if not isinstance(self.effort, str) or self.effort not in SKETCHES:
            raise ValueError(f"effort must be 'quick', 'fast' or 'thorough', not {self.effort!r}")
        least, for_each_cluster = SKETCHES[self.effort]
        return max(least, for_each_cluster * k)

    def _solve_sketch(self, sketch: Sketch) -> None:
        points = sketch.points
        weights = sketch.weights
        if not len(points):
            raise ValueError("weights are all zero")
        self._solve(points.copy(), weights.copy())

    def _fit_by_chunks(self, array: Any, weights: Any, size: int) -> Self:
        """Solve a sketch. Where it pays, another pass makes the centres exact means. A last one gives the labels."""
        seed = seed_of(self.random_state)
        sketch = Sketch(size, seed, self.threads)
        job = partial(_sketch_of_chunk, size=size, seed=seed)
        for points, point_weights in chunks.over_chunks(job, array, weights, self.threads, least_rows=FAN_IN * size):
            sketch.add(points, point_weights)
        self._solve_sketch(sketch)

        has_few_for_each = size < ENOUGH_FOR_A_MEAN * self.n_clusters
        if self.effort == "thorough" or (self.effort == "fast" and has_few_for_each):
            sums = self._sums(array, weights)
            self.cluster_centers_ = self._centres() + sums.offsets / np.maximum(sums.masses, 1e-300)[:, None]
        if chunks.is_dask(array):
            self.cluster_weights_, _, self.inertia_ = self._sums(array, weights)
            self.labels_ = self.predict(array)
        else:
            self.labels_, self.cluster_weights_, self.inertia_ = self._measured(array, weights)
        return self

    def _sums(self, array: Any, weights: Any) -> ChunkSums:
        job = partial(_sums_of_chunk, centroids=self._centres())
        total = ChunkSums(np.zeros(self.n_clusters), np.zeros(self.cluster_centers_.shape), 0.0)
        for sums in chunks.over_chunks(job, array, weights, self.threads):
            total = ChunkSums(total.masses + sums.masses, total.offsets + sums.offsets, total.sse + sums.sse)
        return total

    def _measured(self, array: Any, weights: Any) -> tuple[Ints, Floats, float]:
        """Return the label of each row of an array that is not Dask's, the clusters' weights, and the SSE."""
        centroids = self._centres()
        labels = np.empty(len(array), np.int32)
        masses = np.zeros(len(centroids))
        sse = 0.0
        first = 0

        def job(_: int, points: Floats, own_weights: Floats | None) -> tuple[Ints, Floats, Floats | None]:
            assignment = assigned(points, centroids, threads=1)
            return assignment.labels, assignment.squares, own_weights

        for own_labels, squares, own_weights in chunks.over_chunks(job, array, weights, self.threads):
            labels[first : first + len(own_labels)] = own_labels
            first += len(own_labels)
            masses += np.bincount(own_labels, own_weights, len(centroids))
            sse += float((squares if own_weights is None else own_weights * squares).sum())
        return labels, masses, sse


def _weights_of_many(sample_weight: Any, n: int) -> Any:
    """Check the shape of weights without loading them. Their values are checked a chunk at a time."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        return np.broadcast_to(sample_weight, n)
    weights = sample_weight if chunks.is_dask(sample_weight) else np.asarray(sample_weight)
    if weights.shape != (n,):
        raise ValueError(f"weights must hold one number for each of the {n} points, but its shape is {weights.shape}")
    return weights


def _sketch_of_chunk(
    number: int, points: Floats, weights: Floats | None, size: int, seed: int
) -> tuple[Floats, Floats]:
    sketch = Sketch(size, branch(seed, -1 - number), threads=1).add(points, weights)
    return sketch.points, sketch.weights


def _sums_of_chunk(_: int, points: Floats, weights: Floats | None, centroids: Floats) -> ChunkSums:
    return chunk_sums(points, weights, centroids, threads=1)


def _labels_of_block(block: Any, centroids: Floats) -> Ints:
    return assigned(as_rows("X", block), centroids, threads=1).labels if len(block) else np.empty(0, np.int32)
