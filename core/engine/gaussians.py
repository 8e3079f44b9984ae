"""A Gaussian mixture as a value, and its densities in plain NumPy."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..lazy import cached_property
from .common import Gaussians

COVARIANCES = ("full", "tied", "diagonal", "spherical")
TOO_FAR = "a point lies too far from every component for its likelihood to be held in a float"
_NUMBERS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Mixture:
    """Weighted Gaussian components. Each covariance is a whole matrix, whatever its kind."""

    means: Floats  # (k, d)
    covariances: Floats  # (k, d, d)
    mixing: Floats  # (k,), which add up to 1
    kind: str  # one of `COVARIANCES`

    @classmethod
    def checked(cls, means: ArrayLike, covariances: ArrayLike, mixing: ArrayLike, kind: str) -> "Mixture":
        """Make a mixture of numbers that were read from a file, or raise a ValueError if they are none."""
        mixture = cls(np.array(means, float), np.array(covariances, float), np.array(mixing, float), kind)
        k, d = mixture.means.shape
        fits = mixture.covariances.shape == (k, d, d) and mixture.mixing.shape == (k,) and kind in COVARIANCES
        if not (fits and (mixture.mixing > 0).all() and np.isfinite(mixture.gaussians.log_factors).all()):
            raise ValueError("its mixture is not sound")
        return mixture

    @cached_property
    def gaussians(self) -> Gaussians:
        """The form in which densities are worked out.

        Raises:
            LinAlgError: If a covariance is not positive definite.
        """
        return factored(self.means, self.covariances, self.mixing, self.is_diagonal)

    @property
    def is_diagonal(self) -> bool:
        return self.kind in ("diagonal", "spherical")

    def factor_by(self, factor: Callable[[Floats, Floats, Floats, bool], Gaussians]) -> Self:
        """Have a back end work out `gaussians` now, which is quicker. Returns the mixture itself."""
        vars(self)["gaussians"] = factor(self.means, self.covariances, self.mixing, self.is_diagonal)
        return self

    @property
    def parameter_count(self) -> int:
        """How many numbers are free, as BIC counts them."""
        k, d = self.means.shape
        in_a_matrix = d * (d + 1) // 2
        in_covariances = {"full": k * in_a_matrix, "tied": in_a_matrix, "diagonal": k * d, "spherical": k}
        return k * d + in_covariances[self.kind] + k - 1

    def log_densities(self, points: Floats) -> Floats:
        """Return the logarithm of the mixture's density at each point, shape (n,)."""
        return np.concatenate([log_densities for log_densities, _ in self._by_batch(points)])

    def responsibilities(self, points: Floats) -> Floats:
        """Return the probability that each point comes from each component, shape (n, k)."""
        return np.concatenate([responsibilities.T for _, responsibilities in self._by_batch(points)])

    def distances(self, points: Floats) -> Floats:
        """Return each point's Mahalanobis distance from each component, shape (n, k). Give it a batch at a time."""
        white = self.gaussians.whiteners @ (points.T - self.means[:, :, None])
        return np.linalg.norm(white, axis=1).T

    def _by_batch(self, points: Floats) -> Iterator[tuple[Floats, Floats]]:
        for rows in batches(len(points), *self.means.shape):
            yield normalised(log_joint(points[rows], self.gaussians))


def factored(means: Floats, covariances: Floats, mixing: Floats, is_diagonal: bool) -> Gaussians:
    """Do what `interface.MixturePass.factored` says."""
    d = means.shape[1]
    roots = np.linalg.cholesky(covariances)
    log_determinants = np.log(roots.diagonal(axis1=1, axis2=2)).sum(axis=1)
    log_factors = np.log(mixing) - log_determinants - d * math.log(2 * math.pi) / 2
    return Gaussians(means, np.asarray(np.linalg.inv(roots), float), log_factors, is_diagonal)


def batches(n: int, k: int, d: int) -> Iterator[slice]:
    """Cut n rows into parts for which an array of shape (k, d, rows) stays small."""
    size = 1 + _NUMBERS_AT_ONCE // (k * d)
    return (slice(first, first + size) for first in range(0, n, size))


def log_joint(points: Floats, gaussians: Gaussians) -> Floats:
    """Return log(mixing weight × density) of each component at each of m points, shape (k, m)."""
    white = gaussians.whiteners @ (points.T - gaussians.means[:, :, None])
    return gaussians.log_factors[:, None] - 0.5 * np.einsum("kdm,kdm->km", white, white)


def normalised(logs: Floats) -> tuple[Floats, Floats]:
    """Turn `log_joint` into each point's log-density, shape (m,), and its responsibilities, shape (k, m)."""
    highest = logs.max(axis=0)
    if not np.isfinite(highest).all():
        raise ValueError(TOO_FAR)
    shares = np.exp(logs - highest)
    totals = shares.sum(axis=0)
    return highest + np.log(totals), shares / totals
