"""Stand-ins for scikit-learn's KMeans."""

from collections.abc import Callable
from numbers import Integral
from typing import Any, ClassVar, Self
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from . import validation
from .algorithms.ball_kmeans import ball_kmeans
from .algorithms.guided_swap import guided_swap
from .algorithms.kmeans import MAX_ITERATIONS, kmeans
from .algorithms.random_swap import random_swap
from .algorithms.tuned_swap import tuned_swap
from .arrays import Floats, Ints
from .engine.operations import balls
from .engine.operations.draws import branch
from .run.driver import context_of
from .run.protocol import Run
from .run.step import Phase, Step

__all__ = ["BallKMeans", "GuidedSwap", "RandomSwap", "TunedSwap"]

SPARSE_CELLS = 250_000_000
TOLERANCE = 1e-4  # that of KMeans

Init = str | ArrayLike | Callable[..., ArrayLike]

_validate: Any = validate_data


def _weights(sample_weight: Any, n: int) -> Floats | None:
    return validation.weights(np.full(n, sample_weight) if np.isscalar(sample_weight) else sample_weight, n)


def _stopping(max_iter: Any, tol: Any) -> tuple[int, float]:
    """The limit and the tolerance of the closing k-means iterations. The limit is 0 if neither is given."""
    if max_iter is None and tol is None:
        return 0, 0.0
    limit = MAX_ITERATIONS if max_iter is None else validation.integer("max_iter", max_iter, 1)
    return limit, TOLERANCE if tol is None else validation.real("tol", tol, lambda value: value >= 0, "of at least 0")


def _converged(engine: Any, centroids: Floats, limit: int, tolerance: float) -> tuple[Step, int]:
    """Run k-means until the centres move less than the tolerance, as KMeans measures it. Counts its iterations too."""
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


class _Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    _algorithm: ClassVar[Callable[..., Run]]
    metric = "euclidean"

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. A whole number as `random_state` is the library's seed."""
        options = self.get_params()
        by_rows = isinstance(self, TunedSwap)
        points = self._checked(X, dtype=[np.float64, np.float32] if by_rows else np.float64)
        k = options.pop("n_clusters")
        seed = options.pop("random_state")
        tries = options.pop("n_init")
        limit, tolerance = _stopping(options.pop("max_iter"), options.pop("tol"))
        is_trimmed = isinstance(self, BallKMeans)  # plain k-means at its end would undo the trimming
        if limit and is_trimmed:
            options["max_iterations"] = limit
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        if validation.integer("n_clusters", k, 1) > len(points):
            raise ValueError(f"n_samples={len(points)} should be >= n_clusters={k}")
        engine: Any = validation.engine(points, _weights(sample_weight, len(points)), lazy=by_rows)
        if (distinct := validation.distinct(engine, k)) < k:  # as KMeans does, for the sake of searches and small folds
            warn(f"n_clusters={k}, but X has only {distinct} distinct points", ConvergenceWarning, stacklevel=2)
            options |= {"init": "random"} | ({"test_fraction": 0.0} if "test_fraction" in options else {})

        def attempt(number: int) -> Step:
            own = branch(validation.seed(seed), number)
            init = options["init"]
            init = init(points, k, random_state=np.random.RandomState(own % 2**32)) if callable(init) else init
            return type(self)._algorithm(engine, distinct, seed=own, **options | {"init": init}).finish()  # noqa: SLF001

        tries = 1 if isinstance(tries, str) and tries == "auto" else validation.integer("n_init", tries, 1)
        done = min(map(attempt, range(tries)), key=lambda step: step.sse)
        self.n_iter_ = max(context_of(done).round, 1)
        if limit and not is_trimmed:
            done, self.n_iter_ = _converged(engine, done.centroids, limit, tolerance)
        self.cluster_centers_ = np.pad(done.centroids, ((0, k - distinct), (0, 0)), "edge")
        self.cluster_weights_ = np.pad(done.cluster_weights, (0, k - distinct))
        self.labels_ = done.labels.copy()
        self.inertia_ = done.sse
        self._n_features_out = k
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """Each row's nearest centre."""
        return balls.nearest(self._points(X), self._centres(), self.metric)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's distance to every centre."""
        return balls.distances(self._points(X), self._centres(), self.metric)

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> float:
        """The negative of the SSE on X."""
        squares = ((self._points(X) - self.cluster_centers_[self.predict(X)]) ** 2).sum(axis=1)
        weights = _weights(sample_weight, len(squares))
        return -float(squares.sum() if weights is None else weights @ squares)

    def _points(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return np.require(self._checked(X, dtype=np.float64, reset=False), requirements=("C", "W"))

    def _checked(self, X: Any, **options: Any) -> Any:
        try:
            points = _validate(self, X, accept_sparse="csr", **options)
        except (TypeError, ValueError):
            validation.no_gaps("X", X)
            raise
        if not hasattr(points, "toarray"):
            return points
        if (cells := points.shape[0] * points.shape[1]) > SPARSE_CELLS:
            limit = f"{cells:,} cells, zeros included, and the limit is {SPARSE_CELLS:,}"
            raise ValueError(f"sparse X is made dense, but has {limit}; reduce it with TruncatedSVD")
        return points.toarray()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _centres(self) -> Floats:
        return np.array(self.cluster_centers_, np.float64, order="C")


class RandomSwap(_Clusterer):
    """Random Swap clustering. The options are those of `core.random_swap`."""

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


class TunedSwap(_Clusterer):
    """The solver to use in place of KMeans. The options are those of `core.tuned_swap`."""

    _algorithm = tuned_swap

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


class GuidedSwap(_Clusterer):
    """Guided swap. The options are those of `core.guided_swap`."""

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


class BallKMeans(_Clusterer):
    """Ball k-means. The options are those of `core.ball_kmeans`; `predict` and `transform` use the metric."""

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
