"""Estimators that can be used wherever scikit-learn's KMeans can."""

from collections.abc import Callable
from typing import Any, ClassVar, Self
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning

from .. import validation
from ..algorithms.ball_kmeans import ball_kmeans
from ..algorithms.guided_swap import guided_swap
from ..algorithms.kmeans import MAX_ITERATIONS, kmeans
from ..algorithms.random_swap import random_swap
from ..arrays import Floats, Ints
from ..engine.operations import balls
from ..engine.operations.draws import branch
from ..run.driver import context_of
from ..run.protocol import Run
from ..run.step import Phase, Step
from .inputs import checked_rows, checked_weights, new_rows, seed_of

TOLERANCE = 1e-4  # that of KMeans

Init = str | ArrayLike | Callable[..., ArrayLike]


def _stopping(max_iter: Any, tol: Any) -> tuple[int, float]:
    """The limit and the tolerance of the closing k-means iterations. The limit is 0 if neither is given."""
    if max_iter is None and tol is None:
        return 0, 0.0
    limit = MAX_ITERATIONS if max_iter is None else validation.integer("max_iter", max_iter, 1)
    tolerance = TOLERANCE if tol is None else validation.real("tol", tol, lambda value: value >= 0, "of at least 0")
    return limit, tolerance


def _tries(n_init: Any) -> int:
    if isinstance(n_init, str) and n_init == "auto":
        return 1
    return validation.integer("n_init", n_init, 1)


def _closing_kmeans(engine: Any, centroids: Floats, limit: int, tolerance: float) -> tuple[Step, int]:
    """Run k-means until the centres move less than the tolerance, as KMeans measures it.

    Returns:
        The last step, and the number of iterations.
    """
    enough = tolerance * engine.given_points.var(axis=0).mean()
    run = kmeans(engine, len(centroids), init=centroids, max_iterations=limit)
    iterations = 0
    for step in run:
        if step.phase == Phase.ASSIGN:
            iterations += 1
            if ((step.centroids - centroids) ** 2).sum() <= enough:
                return step, iterations
            centroids = step.centroids
    return run.finish(), iterations


class Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """What the estimators share. A subclass names its algorithm, and takes its options beside those of KMeans."""

    _algorithm: ClassVar[Callable[..., Run]]
    _keeps_rows: ClassVar[bool] = False  # whether the algorithm works on the rows as they are, float32 too
    metric = "euclidean"

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X.

        With fewer distinct rows than clusters, it warns and repeats a centre, as KMeans does.

        Args:
            X: Shape (n_samples, n_features). Sparse input is made dense, and may have up to 250 million cells.
            y: Ignored.
            sample_weight: One for each row, shape (n_samples,), or one number for all. By default each is 1.

        Returns:
            The estimator itself.

        Raises:
            ValueError: If X, the weights or a parameter is unfit.
        """
        points = checked_rows(self, X, dtype=np.float64)
        self._solve(points, checked_weights(sample_weight, len(points)))
        return self

    def _solve(self, points: Floats, weights: Floats | None) -> None:
        """Cluster rows that have been checked, and set the fitted attributes."""
        options = self.get_params()  # once those of KMeans are taken out, the algorithm's are left
        k = options.pop("n_clusters")
        seed = seed_of(options.pop("random_state"))
        n_init = options.pop("n_init")
        limit, tolerance = _stopping(options.pop("max_iter"), options.pop("tol"))
        is_trimmed = isinstance(self, BallKMeans)  # plain k-means at its end would undo the trimming
        if limit and is_trimmed:
            options["max_iterations"] = limit
        if validation.integer("n_clusters", k, 1) > len(points):
            raise ValueError(f"n_samples={len(points)} should be >= n_clusters={k}")

        engine: Any = validation.engine(points, weights, lazy=self._keeps_rows)
        distinct = validation.distinct(engine, k)
        if distinct < k:  # no error, for the sake of searches and small folds
            warn(f"n_clusters={k}, but X has only {distinct} distinct points", ConvergenceWarning, stacklevel=3)
            options["init"] = "random"
            if is_trimmed:
                options["test_fraction"] = 0.0

        seeds = (branch(seed, number) for number in range(_tries(n_init)))
        results = (self._run_once(engine, points, distinct, run_seed, options) for run_seed in seeds)
        done = min(results, key=lambda step: step.sse)
        self.n_iter_ = max(context_of(done).round, 1)
        if limit and not is_trimmed:
            done, self.n_iter_ = _closing_kmeans(engine, done.centroids, limit, tolerance)
        self._store(done, k)

    def predict(self, X: ArrayLike) -> Ints:
        """Find each row's nearest centre.

        Args:
            X: Shape (n_samples, n_features).

        Returns:
            The labels, shape (n_samples,).

        Raises:
            NotFittedError: If `fit` has not been called.
            ValueError: If X is unfit, or has other features than in `fit`.
        """
        return balls.nearest(new_rows(self, X), self._centres(), self.metric)

    def transform(self, X: ArrayLike) -> Floats:
        """Measure each row's distance to every centre.

        Args:
            X: Shape (n_samples, n_features).

        Returns:
            The distances, shape (n_samples, n_clusters).

        Raises:
            NotFittedError: If `fit` has not been called.
            ValueError: If X is unfit, or has other features than in `fit`.
        """
        return balls.distances(new_rows(self, X), self._centres(), self.metric)

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """Measure how well the centres fit the rows of X.

        Args:
            X: Shape (n_samples, n_features).
            y: Ignored.
            sample_weight: One for each row, shape (n_samples,), or one number for all. By default each is 1.

        Returns:
            The negative of the SSE, so that higher is better.

        Raises:
            NotFittedError: If `fit` has not been called.
            ValueError: If X or the weights are unfit.
        """
        squares = ((new_rows(self, X) - self.cluster_centers_[self.predict(X)]) ** 2).sum(axis=1)
        weights = checked_weights(sample_weight, len(squares))
        sse = squares.sum() if weights is None else weights @ squares
        return -float(sse)

    def _run_once(self, engine: Any, points: Any, k: int, seed: int, options: dict[str, Any]) -> Step:
        init = options["init"]
        if callable(init):
            centroids = init(points, k, random_state=np.random.RandomState(seed % 2**32))
            options = options | {"init": centroids}
        return type(self)._algorithm(engine, k, seed=seed, **options).finish()  # noqa: SLF001

    def _store(self, done: Step, k: int) -> None:
        """Set the fitted attributes. If there are fewer than k centroids, the last is repeated, with no weight."""
        missing = k - len(done.centroids)
        self.cluster_centers_ = np.pad(done.centroids, ((0, missing), (0, 0)), "edge")
        self.cluster_weights_ = np.pad(done.cluster_weights, (0, missing))
        self.labels_ = done.labels.copy()
        self.inertia_ = done.sse
        self._n_features_out = k

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _centres(self) -> Floats:
        return np.array(self.cluster_centers_, np.float64, order="C")


class RandomSwap(Clusterer):
    """Random Swap clustering. The options are those of `core.random_swap`.

    Args:
        n_clusters: The number of clusters.
        swaps: The number of trials.
        iterations: The number of k-means iterations in a trial, or None for as many as it takes to converge.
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

    _algorithm = random_swap

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        swaps: int = 5000,
        iterations: int | None = 2,
        init: Init = "random",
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
        self.swaps = swaps
        self.iterations = iterations
        self.init = init


class GuidedSwap(Clusterer):
    """Guided swap. The options are those of `core.guided_swap`.

    Args:
        n_clusters: The number of clusters.
        patience: The swaps end after so many rejections in a row. The default is n_clusters / 4, and at least 10.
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

    _algorithm = guided_swap

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Init = "k-means++",
        patience: int | None = None,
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
        self.init = init
        self.patience = patience


class BallKMeans(Clusterer):
    """Ball k-means. The options are those of `core.ball_kmeans`; `predict` and `transform` use the metric.

    Args:
        n_clusters: The number of clusters.
        trim_fraction: The radius of a centre's ball, as a share of the distance to the next centre.
        correct_weights: Whether `cluster_weights_` counts all rows, and not just those inside the balls.
        test_fraction: The share of the rows that is held out of fitting, to judge the `runs` by.
        runs: The number of tries in each run, of which the one with the least sum of distances is kept.
        metric: "euclidean", "sqeuclidean", "manhattan" or "cosine". `inertia_` and `score` stay Euclidean.
        max_iterations: The most passes in a try.
        init: "random", "k-means++", "greedy", "corner", an array of shape (n_clusters, n_features), or a function of
            `X`, `n_clusters` and `random_state` that returns one.
        random_state: A whole number is the library's `seed`. From a `RandomState`, or NumPy's global one, it is drawn.
        n_init: The number of runs, of which the one with the lowest SSE is kept. "auto" means 1.
        max_iter: If this or `tol` is given, it takes the place of `max_iterations`; None then means 300.
        tol: Its value has no effect, since the passes go on until no label changes.

    Attributes:
        cluster_centers_: Shape (n_clusters, n_features).
        cluster_weights_: Each cluster's total weight, shape (n_clusters,).
        labels_: Each row's cluster, shape (n_samples,).
        inertia_: The SSE.
        n_iter_: The number of the run's rounds.
    """

    _algorithm = ball_kmeans

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        trim_fraction: float = 0.9,
        init: Init = "k-means++",
        correct_weights: bool = True,
        test_fraction: float = 0.0,
        runs: int = 1,
        metric: str = "euclidean",
        max_iterations: int = MAX_ITERATIONS,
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
        self.trim_fraction = trim_fraction
        self.init = init
        self.correct_weights = correct_weights
        self.test_fraction = test_fraction
        self.runs = runs
        self.metric = metric
        self.max_iterations = max_iterations
