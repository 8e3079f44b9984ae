"""Choosing the number of clusters. docs/analysis.md explains the rule."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import validation
from ..algorithms.tuned_swap import tuned_swap
from ..arrays import Floats, frozen
from ..engine import Engine
from ..run.protocol import Work, complete
from ..run.step import Step
from . import scores
from .k_sweep import MILESTONES, Ladder, Rung
from .shuffled_baseline import beats_shuffles
from .verdicts import Judge, Kind, are_apart

FURTHEST = 200  # the highest k that is tried unasked
MOST_SEGMENTS = 12  # a person can use no more, unless they are separate clusters
LEAST_SHARE = 0.02  # of the rows, in a cluster that is not real
CLOSE = 0.95  # a runner-up's merit, over that of the choice


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    k: int  # the number of separate clusters, or 1
    segments: int | None  # the most useful k of 2 or more, whether its clusters are separate or not
    scores: dict[str, np.ndarray]  # each with an entry for each k from 1, as `pandas.DataFrame` takes them
    runners_up: tuple[int, ...]  # to `segments`, the best first
    at_limit: bool  # whether a k above those of `scores` may be better
    beyond: int | None  # such a k, if one was seen
    sampled: int | None  # how many points the scores are from, if not all
    rows: int  # how many they are from, all or not

    @property
    def suggested(self) -> int:
        """The k for an analysis."""
        return self.segments or 1

    @property
    def kind(self) -> Kind:
        """Of the solution for the suggested k."""
        if not self.segments:
            return "none"
        return "separate" if self.segments == self.k else "segments"

    def __repr__(self) -> str:
        parts = [f"k={self.k}", f"segments={self.segments}"]
        if self.runners_up:
            parts.append(f"runners_up={self.runners_up}")
        if self.at_limit:
            parts.append("at k_max: try more")
        return f"Choice({', '.join(parts)})"


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Ranking):
    step: Step  # the solution for k, of all the points


def choose_k(
    points: ArrayLike, k_max: int | None = None, *, weights: ArrayLike | None = None, seed: int | None = None
) -> Choice:
    """Solve each k with tuned swap, and choose one.

    Args:
        points: One row per point, shape (n, d). They are taken as they are, with no scaling.
        k_max: The highest k to choose. By default the search goes as far as it is promising.
        weights: One for each point. Whole numbers count as repeated rows.
        seed: For the solver.

    Returns:
        The choice. Its `k` is 1 if the points form no separate clusters, and its `segments` may then still be of use.

    Raises:
        ValueError: If an argument is unfit.
    """
    engine: Any = validation.engine(points, weights, lazy=True)
    seed = validation.seed(seed)
    ranking = complete(ranked(engine, Judge(engine), k_max, seed))
    return Choice(**vars(ranking), step=tuned_swap(engine, ranking.k, seed=seed).finish())


def ranked(engine: Engine, judge: Judge, k_max: int | None, seed: int) -> Work[Ranking]:
    """The work of `choose_k`, without its solution."""
    if k_max is not None:
        k_max = validation.integer("k_max", k_max, 1, 10**4)
    ladder = Ladder(engine, judge, seed)
    tried, is_promising = yield from _climb(ladder, judge, k_max)
    rungs = tried[:k_max]
    best = yield from _most_useful(rungs, judge)
    if best and (yield from judge.judgement(best.verdicts)).kind == "none":
        best = None

    beyond = None
    if len(rungs) < len(tried):
        unlimited = yield from _most_useful(tried, judge)
        if unlimited and unlimited.k > len(rungs):
            judgement = yield from judge.judgement(unlimited.verdicts)
            beyond = None if judgement.kind == "none" else unlimited.k
    is_last = best is not None and best is rungs[-1] and best.nmse > 0
    separate = best if best and are_apart(best.verdicts) else _finest_plain(rungs)
    return Ranking(
        k=separate.k if separate else 1,
        segments=best.k if best else None,
        scores=_table(rungs, (yield from ladder.gaps(rungs)), engine),
        runners_up=_runners_up(best, rungs, judge) if best else (),
        at_limit=bool(beyond) or is_last or is_promising,
        beyond=beyond,
        sampled=ladder.n if judge.sample.is_partial else None,
        rows=ladder.n,
    )


def _climb(ladder: Ladder, judge: Judge, k_max: int | None) -> Work[tuple[list[Rung], bool]]:
    """Solve more k for as long as that is promising. Gives the rungs, and whether it is still so at the limit.

    It looks some way past `k_max`, so as to tell whether that hides a better k.
    """
    fits = max(ladder.n // judge.least_rows, 1)
    limit = min(FURTHEST, fits) if k_max is None else max(k_max, min(k_max + k_max // 2 + MOST_SEGMENTS, fits))
    limit = validation.distinct(ladder.engine, limit)
    last = min(max(MOST_SEGMENTS, k_max or 0), limit)
    while True:
        rungs = yield from ladder.rungs(range(1, last + 1))
        is_promising = yield from _promises_more(ladder, rungs, judge)
        if not is_promising or last == limit:
            return rungs, is_promising and last < fits and rungs[-1].nmse > 0
        last = min(last + last // 2, limit)


def _promises_more(ladder: Ladder, rungs: list[Rung], judge: Judge) -> Work[bool]:
    """Whether a higher k may have more real clusters than these have."""
    best = max(_candidates(rungs, judge), key=lambda rung: _merit(rung, rungs[0]), default=rungs[0])
    last = rungs[-1]
    if are_apart(best.verdicts) and 1.25 * best.k + 4 > last.k:
        return True
    gaps = yield from ladder.gaps(rungs)
    if best.real == best.k and gaps[best.k - 1] > gaps[-1] + 0.05:
        return False
    # In few dimensions, many small clusters look like one cloud until k is near their number. In more they show soon.
    if ladder.dimensions > 5 and max(rung.separation for rung in rungs[-3:]) < 0:
        return False
    reach = min(max(1.3 * math.sqrt(ladder.n), min(ladder.n / 7, 30)), 160 if ladder.engine.d < 3 else 70)
    reach = validation.distinct(ladder.engine, max(int(reach), 1))
    ahead = yield from ladder.rungs([k for k in MILESTONES if last.k < k <= reach], effort="quick")
    parted = [rung for rung in [last, *ahead] if rung.separation > 1]
    gaps_ahead = yield from ladder.gaps([rungs[0], *parted])
    return bool(np.any(gaps_ahead[1:] > gaps[best.k - 1] + 0.03))


def _most_useful(rungs: list[Rung], judge: Judge) -> Work[Rung | None]:
    """The candidate with the highest merit, unless all that it does is to cut real clusters along noise."""
    best = max(_candidates(rungs, judge), key=lambda rung: _merit(rung, rungs[0]), default=None)
    if best is None or best.real == best.k:
        return best
    coarser = _finest_plain(rungs) or next((rung for rung in rungs[: best.k][::-1] if rung.real == rung.k), best)
    if coarser is best or best.plain > coarser.k:
        return best
    has_parts = yield from beats_shuffles(judge.sample, coarser.labels, (best.k,))
    return best if has_parts else coarser


def _finest_plain(rungs: list[Rung]) -> Rung | None:
    """The highest k at which every cluster is plainly real."""
    return next((rung for rung in reversed(rungs) if rung.plain == rung.k), None)


def _candidates(rungs: list[Rung], judge: Judge) -> list[Rung]:
    """The solutions that a person could use. None of them joins clusters that are known to be real."""
    plain = _finest_plain(rungs)
    finer = rungs[plain.k - 1 if plain else 1 :]
    few = [rung for rung in finer if rung.k <= MOST_SEGMENTS or are_apart(rung.verdicts)]
    usable = [rung for rung in few if not _has_crumbs(rung, judge)]
    # A far row that is left as it is takes a cluster at every k.
    return usable or [rung for rung in few if np.count_nonzero(rung.sizes >= judge.least_rows) >= 2]


def _has_crumbs(rung: Rung, judge: Judge) -> bool:
    """Whether a cluster is too small to be of use. A real one never is."""
    least = max(judge.least_rows, min(LEAST_SHARE, 0.25 / rung.k) * len(rung.labels))
    return any(size < least and verdict.name != "real" for size, verdict in zip(rung.sizes, rung.verdicts))


def _merit(rung: Rung, whole: Rung) -> float:
    """The silhouette, times the root of Calinski and Harabasz's ratio. Alone, each has its own taste in k."""
    ratio = min(_calinski_harabasz(rung, whole), 1e15)  # which is infinite where no error is left
    return rung.silhouette * math.sqrt(max(ratio, 0)) if rung.k > 1 else math.nan


def _calinski_harabasz(rung: Rung, whole: Rung) -> float:
    return scores.calinski_harabasz(rung.unrounded_nmse, whole.unrounded_nmse, rung.k, len(rung.labels))


def _runners_up(best: Rung, rungs: list[Rung], judge: Judge) -> tuple[int, ...]:
    """Those with nearly its merit. Beside separate clusters, a solution with more slices is no rival."""
    rivals = [rung for rung in _candidates(rungs, judge) if rung is not best]
    if are_apart(best.verdicts):
        rivals = [rung for rung in rivals if rung.k - rung.real <= best.k - best.real]
    merits = {rung.k: _merit(rung, rungs[0]) for rung in rivals}
    close = [k for k, merit in merits.items() if merit >= CLOSE * _merit(best, rungs[0])]
    return tuple(sorted(close, key=lambda k: -merits[k])[:3])


def _table(rungs: list[Rung], gaps: Floats, engine: Engine) -> dict[str, np.ndarray]:
    whole = rungs[0]
    n = len(whole.labels)
    columns = {
        "k": [rung.k for rung in rungs],
        "sse": [rung.nmse * engine.total_weight * engine.scale * engine.d for rung in rungs],
        "calinski_harabasz": [_calinski_harabasz(rung, whole) for rung in rungs],
        "silhouette": [rung.silhouette for rung in rungs],
        "bic": [scores.bic(rung.nmse, rung.sizes, engine.d, n) for rung in rungs],
        "gap": gaps,
        "separation": [rung.separation for rung in rungs],
        "apart": [are_apart(rung.verdicts) for rung in rungs],
        "merit": [_merit(rung, whole) for rung in rungs],
    }
    return {name: frozen(np.array(column)) for name, column in columns.items()}
