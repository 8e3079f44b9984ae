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

from . import checks
from .algorithms.ball_kmeans import ball_kmeans
from .algorithms.guided_swap import guided_swap
from .algorithms.kmeans import MAX_ITERATIONS
from .algorithms.random_swap import random_swap
from .arrays import Floats, Ints
from .engine import balls
from .run import Run

__all__ = ["BallKMeans", "GuidedSwap", "RandomSwap"]

_validate: Any = validate_data


def _weights(sample_weight: Any, n: int) -> Floats | None:
    return checks.weights(np.full(n, sample_weight) if np.isscalar(sample_weight) else sample_weight, n)


class _Clusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    _algorithm: ClassVar[Callable[..., Run]]
    metric = "euclidean"

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Cluster the rows of X. A whole number as `random_state` is the library's seed."""
        points, options = _validate(self, X, dtype=np.float64), self.get_params()
        k, seed = options.pop("n_clusters"), options.pop("random_state")
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31 - 1)
        if checks.integer("n_clusters", k, 1) > len(points):
            raise ValueError(f"n_samples={len(points)} should be >= n_clusters={k}")
        engine: Any = checks.engine(points, _weights(sample_weight, len(points)))
        if (distinct := checks.distinct(engine, k)) < k:  # as KMeans does, for the sake of searches and small folds
            warn(f"n_clusters={k}, but X has only {distinct} distinct points", ConvergenceWarning, stacklevel=2)
            options |= {"init": "random"} | ({"test_fraction": 0.0} if "test_fraction" in options else {})
        done = type(self)._algorithm(engine, distinct, seed=seed, **options).finish()  # noqa: SLF001
        self.cluster_centers_ = np.pad(done.centroids, ((0, k - distinct), (0, 0)), "edge")
        self.cluster_weights_ = np.pad(done.cluster_weights, (0, k - distinct))
        self.labels_, self.inertia_ = done.labels.copy(), done.sse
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
        return np.require(_validate(self, X, dtype=np.float64, reset=False), requirements=("C", "W"))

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
        init: str | ArrayLike = "random",
        random_state: Any = None,
    ) -> None:
        self.n_clusters, self.random_state = n_clusters, random_state
        self.swaps, self.iterations, self.init = swaps, iterations, init


class GuidedSwap(_Clusterer):
    """Guided swap, the fast solver. The options are those of `core.guided_swap`."""

    _algorithm = guided_swap

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        patience: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters, self.random_state = n_clusters, random_state
        self.init, self.patience = init, patience


class BallKMeans(_Clusterer):
    """Ball k-means. The options are those of `core.ball_kmeans`; `predict` and `transform` use the metric."""

    _algorithm = ball_kmeans

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        trim_fraction: float = 0.9,
        init: str | ArrayLike = "k-means++",
        correct_weights: bool = True,
        test_fraction: float = 0.0,
        runs: int = 1,
        metric: str = "euclidean",
        max_iterations: int = MAX_ITERATIONS,
        random_state: Any = None,
    ) -> None:
        self.n_clusters, self.random_state = n_clusters, random_state
        self.trim_fraction, self.init, self.correct_weights = trim_fraction, init, correct_weights
        self.test_fraction, self.runs, self.metric, self.max_iterations = test_fraction, runs, metric, max_iterations
