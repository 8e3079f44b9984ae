"""An estimator that can be used in place of scikit-learn's GaussianMixture."""

import math
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin

from .. import validation
from ..algorithms.em import MAX_ITERATIONS
from ..algorithms.random_swap_em import random_swap_em
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, Ints
from ..engine.gaussians import Mixture
from ..engine.operations.mixture_fit import MixtureSolution
from ..run.driver import context_of, solution_of
from .inputs import checked_rows, checked_weights, new_rows, seed_of

# The library's name for each of GaussianMixture's kinds of covariance.
_KINDS = {"full": "full", "tied": "tied", "diag": "diagonal", "diagonal": "diagonal", "spherical": "spherical"}


class SwapMixture(DensityMixin, BaseEstimator):
    """A Gaussian mixture, fitted by `core.random_swap_em` from the centroids that `core.tuned_swap` finds.

    Args:
        n_components: The number of components.
        covariance_type: "full", "tied" for one that all share, "diag" or "spherical".
        swaps: The number of trials.
        pooling: Each covariance is drawn towards the pooled one, as if so many more rows had that.
        max_iter: The most iterations in each run of EM.
        tol: EM stops once an iteration gains less log-likelihood per row than this.
        threads: How many threads it uses. By default, as many as NumPy does. It changes no result.
        random_state: A whole number is the library's `seed`. From a `RandomState`, or NumPy's global one, it is drawn.

    Attributes:
        weights_: The mixing weights, shape (n_components,).
        means_: Shape (n_components, n_features).
        covariances_: In the shape that GaussianMixture gives them for this `covariance_type`.
        n_iter_: The number of the run's rounds: EM's first iterations, and the trials.
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        swaps: int = 20,
        pooling: float = 0,
        max_iter: int = MAX_ITERATIONS,
        tol: float = 1e-4,
        threads: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.swaps = swaps
        self.pooling = pooling
        self.max_iter = max_iter
        self.tol = tol
        self.threads = threads
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the mixture to the rows of X.

        Args:
            X: Shape (n_samples, n_features).
            y: Ignored.
            sample_weight: One for each row, shape (n_samples,), or one number for all. By default each is 1.

        Returns:
            The estimator itself.

        Raises:
            ValueError: If X, the weights or a parameter is unfit, or there are fewer distinct rows than components.
        """
        points = checked_rows(self, X, dtype=np.float64)
        k = validation.integer("n_components", self.n_components, 1)
        if k > len(points):
            raise ValueError(f"n_samples={len(points)} should be >= n_components={k}")
        if not isinstance(self.covariance_type, str) or self.covariance_type not in _KINDS:
            raise ValueError(f"covariance_type must be full, tied, diag or spherical, not {self.covariance_type!r}")

        engine: Any = validation.engine(points, checked_weights(sample_weight, len(points)))
        seed = seed_of(self.random_state)
        start = tuned_swap(engine, k, seed=seed, effort="quick", threads=self.threads).finish()
        done = random_swap_em(
            engine,
            k,
            seed=seed,
            init=start.centroids,
            covariance=_KINDS[self.covariance_type],
            pooling=self.pooling,
            swaps=self.swaps,
            max_iterations=validation.integer("max_iter", self.max_iter, 0),
            tolerance=self.tol,
            threads=self.threads,
        ).finish()

        self._mixture = cast(MixtureSolution, solution_of(done)).mixture
        self.weights_ = self._mixture.mixing.copy()
        self.means_ = self._mixture.means.copy()
        self.covariances_ = _compact_covariances(self._mixture)
        self.n_iter_ = context_of(done).round
        return self

    def fit_predict(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Ints:
        """Fit the mixture as `fit` does, and return the likeliest component of each row, shape (n_samples,)."""
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict(self, X: ArrayLike) -> Ints:
        """Return the likeliest component of each row of X, shape (n_samples,)."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return the probability that each row of X comes from each component, shape (n_samples, n_components)."""
        points = new_rows(self, X)
        return self._mixture.responsibilities(points)

    def score_samples(self, X: ArrayLike) -> Floats:
        """Return the logarithm of the mixture's density at each row of X, shape (n_samples,)."""
        points = new_rows(self, X)
        return self._mixture.log_densities(points)

    def score(self, X: ArrayLike, y: Any = None, sample_weight: ArrayLike | None = None) -> Any:
        """Return the mean of `score_samples`, by the rows' weights if they are given. Higher is better."""
        log_densities = self.score_samples(X)
        return float(np.average(log_densities, weights=checked_weights(sample_weight, len(log_densities))))

    def bic(self, X: ArrayLike) -> float:
        """Return the Bayesian information criterion on the rows of X. Lower is better."""
        log_densities = self.score_samples(X)
        return float(-2 * log_densities.sum() + self._mixture.parameter_count * math.log(len(log_densities)))

    def aic(self, X: ArrayLike) -> float:
        """Return Akaike's information criterion on the rows of X. Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._mixture.parameter_count)


def _compact_covariances(mixture: Mixture) -> Floats:
    """Leave out what the kind of covariance makes needless, as GaussianMixture does."""
    whole = mixture.covariances
    forms = {"full": whole, "tied": whole[0], "diagonal": whole.diagonal(axis1=1, axis2=2), "spherical": whole[:, 0, 0]}
    return forms[mixture.kind].copy()
