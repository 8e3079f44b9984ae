"""Fitting a Gaussian mixture: its start, EM's two moves, and which of two mixtures is the better."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...lazy import cached_property
from ..backend import BACKEND
from ..engine import Engine
from ..gaussians import TOO_FAR, Mixture
from ..solution import Labelled, Solution

FLOOR = 1e-6  # times the data's variance along an axis, is added to each component's
LEAST_MIXING = 1e-15  # of a component that has lost all its points


class Flaws(NamedTuple):
    """How far a mixture owes its likelihood to components that have shrunk, for which there is no upper limit."""

    collapsed: int  # components with too few points to have a covariance at all
    slight: int  # those with less than twice as many, or less than the least share
    flat: int  # directions, over all components, in which only the floor is left


def spreads(points: Floats, shares: Floats, kind: str) -> Floats:
    """Return each column's variance, which is never 0. The points' `shares` add up to 1."""
    offsets = points - points[shares.argmax()]  # so that a constant column is exactly 0
    offsets -= np.einsum("n,nd->d", shares, offsets)
    variances = np.einsum("n,nd,nd->d", shares, offsets, offsets)
    stand_in = variances.mean() or 1.0  # for a constant column, and for all if they must share one variance
    has_own = (variances > 1e-200 * stand_in) & (kind != "spherical")
    return np.where(has_own, variances, stand_in)


class MixtureFit:
    """The data, and the rules by which mixtures are fitted to them.

    Args:
        engine: The data.
        kind: That of the covariances.
        pooling: Each covariance is drawn towards the pooled one, as if so many more rows had that.
        threads: How many to use, or None for the usual number.
        floor: What is added to each component's variances, shape (d,). By default it is `FLOOR` times the data's.
        row_count: How many rows the points stand for, if they are a sample.
        least_share: No swap wins by making a component whose weight is below this. If it is given, a component also
            jumps with at least an even share of the weight, since a light one would take too long to grow.
    """

    def __init__(
        self,
        engine: Engine,
        kind: str,
        pooling: float,
        threads: int | None,
        floor: Floats | None = None,
        row_count: int | None = None,
        least_share: float = 0,
    ) -> None:
        self.engine = engine
        self.kind = kind
        self._threads = threads
        self._points = engine.given_points
        self._weights = engine.given_weights / engine.scale / engine.total_weight  # which add up to 1
        self._row_count = row_count or np.count_nonzero(self._weights)
        self._least_share = least_share
        self._pooling = pooling / self._row_count
        order = np.empty(engine.n, np.int32)
        order[engine.rows.places] = np.arange(engine.n)
        self.rows = BACKEND.mixture_pass(self._points, self._weights, order)
        self._floor = FLOOR * spreads(self._points, self._weights, kind) if floor is None else floor
        self._floor_matrix = np.diag(self._floor)

    def start(self, centroids: Floats) -> "MixtureSolution":
        """Put a component on each centroid, with the spread of the points that are nearest to it.

        That spread is drawn a little towards the pooled one, so that a centroid with few points does not begin flat.
        """
        k, d = centroids.shape
        labels = Solution(self.engine, centroids).labels()
        masses = np.bincount(labels, self._weights, k).astype(float)
        rooted = (self._points - centroids[labels]) * np.sqrt(self._weights)[:, None]
        by_label = np.argsort(labels, kind="stable")
        ends = np.cumsum(np.bincount(labels, minlength=k))
        cells = np.split(rooted[by_label], ends[:-1])
        scatters = np.array([np.einsum("ni,nj->ij", cell, cell) for cell in cells])

        one_row = 1 / self._row_count
        covariances = self._covariances(scatters, masses, max(self._pooling, (d + 1) * one_row))
        mixing = (masses + one_row) / (1 + k * one_row)
        return MixtureSolution(self, self._sound(Mixture(centroids, covariances, mixing, self.kind)))

    def expectation(self, mixture: Mixture) -> tuple[float, Floats]:
        """Return the mean log-likelihood, and the components' moments as `interface.MixturePass` describes them."""
        log_likelihood, moments = self.rows.moments(mixture.gaussians, self._threads)
        if not np.isfinite(log_likelihood):
            raise ValueError(TOO_FAR)
        return log_likelihood, moments

    def maximised(self, mixture: Mixture, moments: Floats) -> Mixture:
        """Give each component the weight, the mean and the covariance of its share of the points."""
        masses = np.maximum(moments[:, 0, 0], LEAST_MIXING)
        sums = moments[:, 1:, 0]
        shifts = sums / masses[:, None]
        lower = moments[:, 1:, 1:]
        products = lower + lower.transpose(0, 2, 1) * self._off_diagonal
        scatters = products - shifts[:, :, None] * shifts[:, None, :] * masses[:, None, None]
        covariances = self._covariances(scatters, masses, self._pooling)
        return self._sound(Mixture(mixture.means + shifts, covariances, masses / masses.sum(), self.kind))

    @cached_property
    def _off_diagonal(self) -> Floats:
        return 1 - np.eye(self.engine.d)

    def _covariances(self, scatters: Floats, masses: Floats, pooling: float) -> Floats:
        """Turn weighted sums of products, shape (k, d, d), into covariances of the right kind, above the floor."""
        if self.kind == "tied":
            covariances = np.broadcast_to(scatters.sum(axis=0), scatters.shape)
        elif pooling:
            covariances = (scatters + pooling * scatters.sum(axis=0)) / (masses + pooling)[:, None, None]
        else:
            covariances = scatters / masses[:, None, None]

        if self.kind in ("diagonal", "spherical"):
            variances = covariances.diagonal(axis1=1, axis2=2)
            if self.kind == "spherical":
                variances = variances.mean(axis=1, keepdims=True)
            covariances = variances[:, :, None] * np.eye(self.engine.d)
        return covariances + self._floor_matrix

    def _sound(self, mixture: Mixture) -> Mixture:
        """Return a mixture whose covariances are positive definite, which rounding can undo after a far move."""
        try:
            return mixture.factor_by(self.rows.factored)
        except np.linalg.LinAlgError:
            sizes, directions = np.linalg.eigh(mixture.covariances / self._floor_products)
            sizes = np.maximum(sizes, np.maximum(1, 1e-12 * sizes[:, -1:]))
            mended = (directions * sizes[:, None]) @ directions.transpose(0, 2, 1)
            return replace(mixture, covariances=mended * self._floor_products).factor_by(self.rows.factored)

    @cached_property
    def _floor_products(self) -> Floats:
        """What to divide a covariance by, so that the floor becomes the identity."""
        deviations = np.sqrt(self._floor)
        return deviations[:, None] * deviations

    def mixing_for_jump(self, mixing: Floats, index: int) -> Floats:
        """Return the mixing weights with which a trial begins that moves one component."""
        even = 1 / len(mixing)
        if not self._least_share or mixing[index] >= even:
            return mixing
        raised = mixing * (1 - even) / (1 - mixing[index])
        raised[index] = even
        return raised

    def flaws(self, mixture: Mixture) -> Flaws:
        """Count the signs that components have shrunk onto a few points, or onto a plane."""
        needed = {"full": self.engine.d + 1, "tied": 1}.get(self.kind, 2)
        if self._pooling:  # which lends a component the spread that its own points lack
            needed = 1
        rows = mixture.mixing * self._row_count
        sizes = np.linalg.eigvalsh(mixture.covariances / self._floor_products)
        return Flaws(
            collapsed=int(np.sum(rows < needed - 0.5)),
            slight=int(np.sum((rows < 2 * needed - 0.5) | (mixture.mixing < self._least_share))),
            flat=int(np.sum(sizes < 2)),
        )


class MixtureSolution(Labelled):
    """A mixture, whose means are the centroids. A point's label is its likeliest component.

    Args:
        fit: The data and the rules.
        mixture: The components.
        responsible: The components as they stood when the points were last shared out. By default they are the same.
    """

    def __init__(self, fit: MixtureFit, mixture: Mixture, responsible: Mixture | None = None) -> None:
        self.fit = fit
        self.mixture = mixture
        self.responsible = responsible or mixture
        super().__init__(fit.engine, mixture.means, self._likeliest, self.responsible.means)
        self._log_likelihood: float | None = None

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__

    def _likeliest(self) -> Ints:
        return self.fit.rows.likeliest(self.responsible.gaussians)

    @property
    def log_likelihood(self) -> float:
        """The weighted mean over the points of the logarithm of the mixture's density."""
        if self._log_likelihood is None:
            self._log_likelihood, _ = self.fit.expectation(self.mixture)
        return self._log_likelihood

    def expected(self) -> tuple["MixtureSolution", Floats]:
        """Share the points out anew. Return that solution, and the moments that `maximised` needs."""
        shared_out = MixtureSolution(self.fit, self.mixture)
        self._log_likelihood, moments = self.fit.expectation(self.mixture)
        shared_out._log_likelihood = self._log_likelihood  # noqa: SLF001
        return shared_out, moments

    def maximised(self, moments: Floats) -> "MixtureSolution":
        """Fit each component to its share of the points. No responsibility changes."""
        return MixtureSolution(self.fit, self.fit.maximised(self.mixture, moments), self.responsible)

    def moved(self, index: int, position: Floats) -> "MixtureSolution":
        """Put one component at a new position, with its covariance. No responsibility changes."""
        means = self.mixture.means.copy()
        means[index] = position
        mixing = self.fit.mixing_for_jump(self.mixture.mixing, index)
        moved = replace(self.mixture, means=means, mixing=mixing).factor_by(self.fit.rows.factored)
        return MixtureSolution(self.fit, moved, self.responsible)

    @cached_property
    def flaws(self) -> Flaws:
        return self.fit.flaws(self.mixture)

    def is_better(self, other: "MixtureSolution", margin: float) -> bool:
        """Tell whether this is likelier than the other by a margin, and not because a component has shrunk.

        One with fewer collapsed components is the better, whatever its likelihood.
        """
        is_likelier = self.log_likelihood > other.log_likelihood + margin
        if not is_likelier and not other.flaws.collapsed:
            return False
        if self.flaws.collapsed != other.flaws.collapsed:
            return self.flaws.collapsed < other.flaws.collapsed
        return is_likelier and self.flaws.slight <= other.flaws.slight and self.flaws.flat <= other.flaws.flat
