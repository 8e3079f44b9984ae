"""The solutions for k = 1, 2, 3, …, each with its scores. They form a ladder, with a rung for each k."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import validation
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, Ints
from ..engine import Engine
from ..run.driver import finished
from ..run.protocol import Work
from . import rounding, scores
from .sample import some_rows
from .verdicts import Judge, Verdict

LEAST = 1e-12  # this share of the SSE stands for none, which has no logarithm
# The k at which uniform clouds are solved. Between these, their error is interpolated.
MILESTONES = (1, 2, 3, 4, 5, 7, 9, 13, 20, 30, 45, 67, *(round(100 * 1.5**i) for i in range(13)))


class Rung(NamedTuple):
    """What was measured of the solution for one k."""

    k: int
    nmse: float
    labels: Ints  # for each row of the sample
    verdicts: list[Verdict]
    silhouette: float
    unrounded_nmse: float  # with the error that the steps of ratings and the like hide

    @property
    def sizes(self) -> np.ndarray:
        """How many rows of the sample each cluster has."""
        return np.bincount(self.labels, minlength=self.k)

    @property
    def real_count(self) -> int:
        """How many of the clusters are real."""
        return sum(verdict.name == "real" for verdict in self.verdicts)

    @property
    def plain_count(self) -> int:
        """How many of them are real beyond doubt."""
        return sum(verdict.is_plain for verdict in self.verdicts)

    @property
    def separation(self) -> float:
        """The mean evidence of the clusters' valleys. Each is limited, so that no one cluster decides it."""
        evidence = [verdict.valley.evidence for verdict in self.verdicts if verdict.valley]
        return float(np.clip(evidence, -1, 3).mean()) if evidence else math.nan


class Ladder:
    """Solves the data for any k that is asked for, once each. If the data are large, it solves their sample."""

    def __init__(self, whole: Engine, judge: Judge, seed: int) -> None:
        sample = judge.sample
        self.n = len(sample.rows)
        self.engine: Any = Engine(sample.points, lazy=True) if sample.is_partial else whole
        self._rows = slice(None) if sample.is_partial else sample.rows
        self._seed = seed
        self._judge = judge
        self._paired = some_rows(self.n, scores.PAIRED)
        spread_out, self._hidden_error = rounding.undo_rounding(sample.points[self._paired])
        self._silhouettes = scores.Silhouettes(spread_out)
        self._rungs = dict[tuple[int, str], Rung]()

        variances = _variances(sample.points)
        self.dimensions = variances.sum() ** 2 / (variances @ variances or 1)  # how many axes really count
        count = int(np.clip(1500 / (self.n * self.dimensions + 1), 1, 5))  # one small cloud would be too noisy
        self._clouds = _uniform_clouds(variances, self.n, count)
        self._cloud_errors = dict[int, float]()

    def rungs(self, wanted: Sequence[int], effort: str = "fast") -> Work[list[Rung]]:
        """Return the rungs of these k, which must rise, and solve those that are new."""
        for k in wanted:
            if (k, effort) not in self._rungs:
                self._rungs[k, effort] = yield from self._solve(k, effort)
                yield 0.9 * (k / wanted[-1]) ** 1.5  # roughly the share that is done, since a high k takes longer
        return [self._rungs[k, effort] for k in wanted]

    def gaps(self, rungs: list[Rung]) -> Work[Floats]:
        """Compute the gap statistic (Tibshirani et al., 2001) of these rungs, of which the first is that of k = 1."""
        yield from self._solve_clouds(rungs[-1].k)
        cloud_ks, cloud_errors = np.array(sorted(self._cloud_errors.items())).T
        ks = [rung.k for rung in rungs]
        errors = np.array([rung.nmse for rung in rungs])
        expected = np.interp(np.log(ks), np.log(cloud_ks), _log_share(cloud_errors))
        return expected - _log_share(errors)

    def _solve_clouds(self, highest_k: int) -> Work[None]:
        """Find the mean error of the uniform clouds at this k, and at each milestone below it."""
        highest_k = validation.distinct(self._clouds[0], highest_k)
        wanted = {min(k, highest_k) for k in MILESTONES}
        for k in sorted(wanted - self._cloud_errors.keys()):
            errors = []
            for cloud in self._clouds:
                step = yield from finished(tuned_swap(cloud, k, seed=self._seed, effort="quick", threads=1))
                errors.append(step.nmse)
            self._cloud_errors[k] = float(np.mean(errors))

    def _solve(self, k: int, effort: str) -> Work[Rung]:
        step = yield from finished(tuned_swap(self.engine, k, seed=self._seed, effort=effort, threads=1))
        labels = step.labels[self._rows]
        silhouette = float(self._silhouettes.each(labels[self._paired]).mean()) if k > 1 else math.nan
        verdicts = self._judge.verdicts(labels, k)
        return Rung(k, step.nmse, labels, verdicts, silhouette, unrounded_nmse=step.nmse + self._hidden_error)


def _log_share(errors: Floats) -> Floats:
    """The logarithm of each error's share of the first."""
    return np.log(np.maximum(errors / (errors[0] or 1), LEAST))


def _variances(points: Floats) -> Floats:
    """The variances along the principal axes, but for a common factor."""
    centred = points - points.mean(axis=0)
    centred /= np.abs(centred).max() or 1
    tall = centred if len(centred) > centred.shape[1] else centred.T
    return np.abs(np.linalg.eigvalsh(tall.T @ tall))


def _uniform_clouds(variances: Floats, n: int, count: int) -> list[Any]:
    """Engines of points that have no clusters, and are as widely spread each way as the data."""
    clouds = np.random.RandomState(0).uniform(-1, 1, (count, n, len(variances)))
    clouds *= np.sqrt(variances) / (clouds.std(axis=1, keepdims=True) + 1e-9)
    return [Engine(cloud, lazy=True) for cloud in clouds]
