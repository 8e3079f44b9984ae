"""Choosing the number of clusters. docs/analysis.md explains the rule."""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, scores
from .algorithms.tuned_swap import tuned_swap
from .arrays import Floats, frozen
from .engine import Engine
from .run import complete
from .step import Step
from .stepping import finished
from .valleys import Terrain

FURTHEST = 200  # to which k_max grows by itself
CLOSE = 0.05  # in merit, for a runner-up: about 5% of its SSE, or 0.017 of its silhouette
LEAST = 1e-12  # share of the SSE, which stands for none
_EVEN = (
    1,
    2,
    3,
    4,
    5,
    7,
    9,
    13,
    20,
    30,
    45,
    67,
    *(round(100 * 1.5**i) for i in range(13)),
)  # the k between which clouds are interpolated
NAMES = ("k", "sse", "calinski_harabasz", "silhouette", "bic", "gap", "separation")


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    k: int
    scores: dict[str, np.ndarray]  # each with an entry for each k from 1, as `pandas.DataFrame` takes them
    runners_up: tuple[int, ...]  # the best first
    at_limit: bool  # whether k is the highest that was tried, or the gap still rises there
    sampled: int | None  # how many points the scores are from, if not all

    def __repr__(self) -> str:
        remarks = [f"runners_up={self.runners_up}"] * bool(self.runners_up) + ["at k_max: try more"] * self.at_limit
        return f"Choice({', '.join([f'k={self.k}', *remarks])})"


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Ranking):
    step: Step  # the solution for k, of all the points


def choose_k(
    points: ArrayLike, k_max: int | None = None, *, weights: ArrayLike | None = None, seed: int | None = None
) -> Choice:
    """Solve each k up to `k_max` with tuned swap, and choose one. It is 1 if the points form no separate clusters."""
    engine: Any = checks.engine(points, weights, lazy=True)
    ranking = complete(ranked(engine, k_max, seed := checks.seed(seed)))
    return Choice(**vars(ranking), step=tuned_swap(engine, ranking.k, seed=seed).finish())


def ranked(engine: Engine, k_max: int | None, seed: int) -> Generator[Any, None, Ranking]:
    """Yields often, and now and then the share that is done."""
    k_max = None if k_max is None else checks.integer("k_max", k_max, 1, 10**4)
    ladder = _Ladder(engine, seed)
    most = checks.distinct(ladder.engine, k_max or min(FURTHEST, max(ladder.size // 3, 1)))
    last = most if k_max else min(max(10, round(math.sqrt(ladder.n))), 20, most)
    scouted = [k for k in _EVEN if k <= min(1.3 * math.sqrt(ladder.n), 160 if engine.d < 3 else 70, most)]
    while True:
        merits, apart = _merits(found := (yield from ladder.scores(range(1, last + 1))), ladder.n, ladder.dimensions)
        k, gap = int(merits.argmax()) + 1, found["gap"]
        rising = gap.argmax() >= 0.8 * last and gap.max() > 0.05 and found["separation"][-1] > 0.5
        further, peak = 1.25 * k + 4 > last or rising, gap[k - 1] > max(gap[-1] + 0.05, 0.15)
        if not (further or peak):  # many small clusters look like one cloud until k is near their number
            ahead = yield from ladder.scores([1, *(k for k in scouted if k > last)])
            further = np.any((ahead["gap"] > gap[k - 1] + 0.03) & (ahead["separation"] > 0.5))
        if last == most or not further:
            break
        last = min(last + last // 2, most)
    near = (merits > merits[k - 1] - CLOSE) & (gap > gap[k - 1] - 2 * CLOSE)
    close = [int(j) + 1 for j in np.argsort(-merits, kind="stable")[1:4] if near[j]]
    at_limit = bool(k == last or rising) and bool(found["sse"][-1] > 0) and bool(k_max or k > 1)
    return Ranking(k, found | {"apart": frozen(apart)}, tuple(close), at_limit, ladder.size if ladder.sampled else None)


def _merits(found: dict[str, Floats], n: float, dimensions: float) -> tuple[Floats, np.ndarray]:
    """Of each k, or −∞ where it is no candidate; and whether its clusters stand apart.

    The bars were set so that clouds without clusters rarely pass them.
    """
    k, gap, separation = found["k"], found["gap"], np.nan_to_num(found["separation"], nan=-1)
    separation[k > n / 3] = -1  # any two points have a valley between them
    excess = separation - (0.6 + 1.6 / np.sqrt(k) + 2 * k / n)
    lead = gap * np.sqrt(n * dimensions / k)  # whose noise is about the same for any k and any data
    peaked = gap[:8].min() < -0.2  # only where points lie evenly does chance often make a valley
    if np.any((apart := excess >= 0) & (excess + 0.4 * lead.clip(0, 3) + 0.7 * peaked >= 1.3)):
        return np.where(apart, gap + 0.1 * separation, -np.inf), apart
    touching = ((lead >= 2.2) & (separation >= 0)) | (apart & (lead >= 1.1) & (k >= 4))
    if np.any(touching := touching & (k <= max(10, math.sqrt(n)))):
        return np.where(touching, np.nan_to_num(found["silhouette"]) * 3, -np.inf), np.zeros(len(k), bool)
    return np.where(k == 1, 0, -np.inf), np.zeros(len(k), bool)


class _Ladder:
    """The solutions for k = 1, 2, 3, … of the points or a sample, and of uniform clouds that are as wide each way."""

    def __init__(self, whole: Engine, seed: int) -> None:
        rows, points, weights = scores.sampled(whole)
        given = weights if len(whole.points.weights) else None
        self.size, self.sampled = (
            len(rows),
            len(rows) < (whole.n if given is None else np.count_nonzero(whole.points.weights)),
        )
        self.engine = Engine(points, given, lazy=True) if self.sampled else whole
        self._rows, self._weights = slice(None) if self.sampled else rows, scores.effective(weights)
        self.n, self._seed = float(self._weights.sum()), seed
        self._whole = whole.total_weight * whole.scale * whole.d  # turns an nMSE into its SSE
        self._terrain, self._paired = Terrain(points, self._weights), scores.sample(len(rows), scores.PAIRED)
        self._silhouettes = scores.Silhouettes(points[self._paired], self._weights[self._paired])
        variances, random = _variances(points, self._weights), np.random.RandomState(0)
        self.dimensions = variances.sum() ** 2 / (variances @ variances or 1)  # that count
        clouds = random.uniform(
            -1, 1, (int(np.clip(1500 / (self.n * self.dimensions + 1), 1, 5)), self.size, len(variances))
        )
        clouds *= np.sqrt(variances) / (clouds.std(axis=1, keepdims=True) + 1e-9)
        self._clouds = [Engine(cloud, given, lazy=True) for cloud in clouds]  # as in Tibshirani et al. (2001)
        self._found, self._even = dict[int, tuple[float, ...]](), dict[int, float]()

    def _solved(self, engine: Any, k: int) -> Generator[Any, None, Step]:
        return finished(tuned_swap(engine, k, seed=self._seed, threads=1))

    def _measured(self, k: int) -> Generator[Any, None, tuple[float, ...]]:
        step = yield from self._solved(self.engine, k)
        labels = step.labels[self._rows]
        evidence = [valley.evidence for valley in self._terrain.valleys(labels).values()]
        separation = float(np.clip(evidence, -1, 3).mean()) if evidence else math.nan
        bic = scores.bic(step.nmse, np.bincount(labels, self._weights), self.engine.d, self.n)
        return step.nmse, self._silhouettes.mean(labels[self._paired]), bic, separation

    def scores(self, wanted: Sequence[int]) -> Generator[Any, None, dict[str, np.ndarray]]:
        """Of these k, which begin with 1 and rise."""
        for k in sorted({*wanted} - self._found.keys()):
            self._found[k] = yield from self._measured(k)
            yield 0.9 * (k / wanted[-1]) ** 1.5
        most = checks.distinct(self._clouds[0], wanted[-1])
        for k in sorted({min(k, most) for k in _EVEN} - self._even.keys()):
            errors = []
            for cloud in self._clouds:
                errors.append((yield from self._solved(cloud, k)).nmse)
            self._even[k] = float(np.mean(errors))
        nmse, silhouette, bic, separation = np.array([self._found[k] for k in wanted]).T
        tried, even = np.array(sorted(self._even.items())).T
        gap = np.interp(np.log(wanted), np.log(tried), _log_share(even)) - _log_share(nmse)
        ratio = [scores.calinski_harabasz(own, nmse[0], k, self.n) for k, own in zip(wanted, nmse)]
        columns = np.array(wanted), nmse * self._whole, np.array(ratio), silhouette, bic, gap, separation
        return {name: frozen(column) for name, column in zip(NAMES, columns)}


def _log_share(errors: Floats) -> Floats:
    return np.log(np.maximum(errors / (errors[0] or 1), LEAST))


def _variances(points: Floats, weights: Floats) -> Floats:
    """Along the principal axes, but for a common factor."""
    centred = points - np.average(points, axis=0, weights=weights)
    centred *= np.sqrt(weights)[:, None] / (np.abs(centred).max() or 1)
    tall = centred if len(centred) > centred.shape[1] else centred.T
    return np.abs(np.linalg.eigvalsh(tall.T @ tall))
