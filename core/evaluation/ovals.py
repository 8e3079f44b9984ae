"""How freely a table's clusters may be shaped, as judged by rows that are held out. docs/analysis.md has the rule."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..engine import Engine
from ..engine.gaussians import Mixture
from ..engine.operations.mixture_fit import MixtureFit, MixtureSolution, spreads
from ..run.protocol import Work
from .choose_k import least_share
from .sample import some_rows

MOST_UNSAMPLED = 8000  # points
SAMPLE_ROWS = 4000
ROWS_OF_EACH = 50  # round cluster in a sample, however rare it is
FOLDS = 3
ITERATIONS = 12  # of EM in each fold
FLOOR = 1e-3  # times a column's variance. Real columns have ties and bounds, onto which a cluster would shrink
ENOUGH_OF_THE_GAIN = 0.7  # the most pooled covariances are taken that have this share of the best gain
_ALL_ALIKE = 1e12  # rows of pooling


class Rules(NamedTuple):
    """How the ovals of one table are fitted, and what held-out rows say of them."""

    pooling: float  # in rows
    floor: Floats  # of the variances, shape (d,)
    row_count: int
    gain: float  # over round clusters, in log-likelihood per held-out row
    error: float  # the standard error of that

    def fit(self, engine: Engine, k: int, threads: int | None) -> MixtureFit:
        """Apply these rules to the table's points, or to a sample of them."""
        return MixtureFit(engine, "full", self.pooling, threads, self.floor, self.row_count, least_share(k))


def sample_of(engine: Engine, labels: Ints) -> Engine:
    """Return the points themselves if they are few, and else some of each cluster, weighted to stand for all."""
    weights = engine.given_weights
    counted = np.flatnonzero(weights)
    if engine.n <= MOST_UNSAMPLED:
        return engine
    rows = []
    factors = []
    for cluster in np.unique(labels[counted]):
        members = counted[labels[counted] == cluster]
        size = max(ROWS_OF_EACH, math.ceil(SAMPLE_ROWS * len(members) / len(counted)))
        drawn = members[some_rows(len(members), size)]
        rows.append(drawn)
        factors.append(np.full(len(drawn), len(members) / len(drawn)))
    chosen = np.concatenate(rows)
    return Engine(engine.given_points[chosen], weights[chosen] * np.concatenate(factors))


class HeldOut:
    """Scores ovals against round clusters, on rows that are held out of the fit.

    Args:
        sample: From `sample_of`.
        centroids: Those of the round clusters, shape (k, d).
        row_count: The number of rows in the whole table.
        threads: How many to use, or None for the usual number.
    """

    def __init__(self, sample: Engine, centroids: Floats, row_count: int, threads: int | None) -> None:
        self._sample = sample
        self._centroids = centroids
        self._row_count = row_count
        self._threads = threads
        shares = sample.given_weights / sample.given_weights.max()
        self._shares = shares / shares.sum()
        roundings = np.array([_rounding_variance(column) for column in sample.given_points.T])
        self._floor = FLOOR * spreads(sample.given_points, self._shares, "full") + roundings
        self._as_round: Floats | None = None

    def chosen_rules(self) -> Work[Rules]:
        """Choose how far the covariances are drawn towards the pooled one."""
        k, d = self._centroids.shape
        candidates = []
        for pooling in sorted((3 * self._row_count / k, self._row_count / k / 2, 2 * d), reverse=True):
            candidates.append((yield from self.scored(pooling)))
        best_gain = max(rules.gain for rules in candidates)
        return next((rules for rules in candidates if rules.gain >= ENOUGH_OF_THE_GAIN * best_gain), candidates[0])

    def scored(self, pooling: float, start: Mixture | None = None) -> Work[Rules]:
        """Measure the gain of ovals with this pooling. In each fold, EM begins at `start` or at the round clusters."""
        if np.count_nonzero(self._shares) < FOLDS:
            return Rules(pooling, self._floor, self._row_count, gain=0, error=0)
        if self._as_round is None:
            self._as_round = yield from self._log_densities("spherical", _ALL_ALIKE, None)
        gains = (yield from self._log_densities("full", pooling, start)) - self._as_round
        gain = float(np.average(gains, weights=self._shares))
        error = math.sqrt(((self._shares * (gains - gain)) ** 2).sum())
        return Rules(pooling, self._floor, self._row_count, gain, error)

    def _log_densities(self, kind: str, pooling: float, start: Mixture | None) -> Work[Floats]:
        points = self._sample.given_points
        densities = np.zeros(len(points))
        for is_held in _folds(self._shares):
            others = Engine(points[~is_held], self._shares[~is_held])
            fit = MixtureFit(others, kind, pooling, self._threads, self._floor, self._row_count)
            mixture = yield from _fitted(MixtureSolution(fit, start) if start else fit.start(self._centroids))
            densities[is_held] = mixture.log_densities(points[is_held])
        return densities


def _rounding_variance(column: Floats) -> float:
    """Return the variance of an even spread over the column's usual step, so that no cluster is thinner than a step."""
    levels, counts = np.unique(column, return_counts=True)
    if len(levels) == 1:
        return 0.0
    steps = np.diff(levels)
    to_nearest = np.minimum(np.append(steps, np.inf), np.append(np.inf, steps))
    return float(np.median(np.repeat(to_nearest, counts)) ** 2 / 12)


def _folds(shares: Floats) -> list[np.ndarray]:
    """Deal the rows that have weight out to the folds. Returns which rows each has."""
    shuffled = np.random.RandomState(0).permutation(np.flatnonzero(shares))
    return [np.isin(np.arange(len(shares)), shuffled[fold::FOLDS]) for fold in range(FOLDS)]


def _fitted(solution: MixtureSolution) -> Work[Mixture]:
    for _ in range(ITERATIONS):
        solution, moments = solution.expected()
        solution = solution.maximised(moments)
        yield
    return solution.mixture
