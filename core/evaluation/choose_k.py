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
LEAST_SHARE = 0.02  # of the rows, that a cluster must have unless it is real
CLOSE = 0.95  # a runner-up has at least this share of the merit of the choice
MOST_RUNNERS_UP = 3
GAP_FALLEN = 0.05  # if the gap statistic has fallen by so much since the best k, no higher k is promising
GAP_RISEN = 0.03  # a higher k is promising if its gap statistic is above that of the best by so much


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """Which numbers of clusters suit some points, and the scores that say so."""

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
        """The k that an analysis should use: `segments`, or 1 if there are none."""
        return self.segments or 1

    @property
    def kind(self) -> Kind:
        """What the clusters of the suggested k are: "separate", "segments", or "none" if there is no structure."""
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
    """The result of `choose_k`.

    Attributes:
        k: The number of separate clusters, or 1.
        step: The solution for that k, of all the points.
        segments: The most useful k of 2 or more, separate or not. None if the points have no structure.
        runners_up: Up to three other k with at least 95% of the merit of `segments`, the best first.
        at_limit: Whether a higher k may be better than those that were scored.
        sampled: How many points the scores are from, or None if they are from all.
        scores: An array for each score, with an entry for each k from 1. docs/analysis.md explains them.
    """

    step: Step


def choose_k(
    points: ArrayLike, k_max: int | None = None, *, weights: ArrayLike | None = None, seed: int | None = None
) -> Choice:
    """Choose the number of clusters, by solving each k with tuned swap and scoring the results.

    Args:
        points: One row per point, shape (n, d). They are taken as they are, with no scaling.
        k_max: The highest k to choose. By default the search goes as far as it is promising.
        weights: One for each point, shape (n,). Whole numbers count as repeated rows.
        seed: Fixes the solver's random draws. None takes a fresh one.

    Returns:
        The choice. Its `k` is 1 if the points form no separate clusters, and its `segments` may then still be of use.

    Raises:
        ValueError: If an argument is unfit.
    """
    engine: Any = validation.engine(points, weights, lazy=True)
    seed = validation.seed(seed)
    ranking = complete(ranked(engine, Judge(engine), k_max, seed))
    step = tuned_swap(engine, ranking.k, seed=seed).finish()
    return Choice(**vars(ranking), step=step)


def ranked(engine: Engine, judge: Judge, k_max: int | None, seed: int) -> Work[Ranking]:
    """Score and rank the k as `choose_k` does, in a job that can be paused, but leave out the last solution.

    Args:
        engine: The points.
        judge: A judge of the same points.
        k_max: The highest k to choose, or None to go as far as it is promising.
        seed: For the solver.

    Raises:
        ValueError: If `k_max` is not a whole number from 1 to 10,000.
    """
    if k_max is not None:
        k_max = validation.integer("k_max", k_max, 1, 10**4)
    ladder = Ladder(engine, judge, seed)
    tried, is_promising = yield from _climb(ladder, judge, k_max)
    rungs = tried[:k_max]
    best = yield from _most_useful(rungs, judge)
    if best and not (yield from _has_structure(best, judge)):
        best = None

    beyond = None
    if len(rungs) < len(tried):
        unlimited = yield from _most_useful(tried, judge)
        if unlimited and unlimited.k > len(rungs) and (yield from _has_structure(unlimited, judge)):
            beyond = unlimited.k

    is_last = best is not None and best is rungs[-1] and best.nmse > 0
    separate = best if best and are_apart(best.verdicts) else _finest_plain(rungs)
    gaps = yield from ladder.gaps(rungs)
    return Ranking(
        k=separate.k if separate else 1,
        segments=best.k if best else None,
        scores=_score_table(rungs, gaps, engine),
        runners_up=_runners_up(best, rungs, judge) if best else (),
        at_limit=bool(beyond) or is_last or is_promising,
        beyond=beyond,
        sampled=ladder.n if judge.sample.is_partial else None,
        rows=ladder.n,
    )


def _has_structure(rung: Rung, judge: Judge) -> Work[bool]:
    judgement = yield from judge.judgement(rung.verdicts)
    return judgement.kind != "none"


def _climb(ladder: Ladder, judge: Judge, k_max: int | None) -> Work[tuple[list[Rung], bool]]:
    """Solve more k for as long as that is promising. Gives the rungs, and whether it is still so at the limit.

    It looks some way past `k_max`, so as to tell whether that hides a better k.
    """
    most_that_fit = max(ladder.n // judge.least_rows, 1)
    if k_max is None:
        limit = min(FURTHEST, most_that_fit)
    else:
        further = k_max + k_max // 2 + MOST_SEGMENTS
        limit = max(k_max, min(further, most_that_fit))
    limit = validation.distinct(ladder.engine, limit)
    last = min(max(MOST_SEGMENTS, k_max or 0), limit)
    while True:
        rungs = yield from ladder.rungs(range(1, last + 1))
        is_promising = yield from _promises_more(ladder, rungs, judge)
        if not is_promising or last == limit:
            return rungs, is_promising and last < most_that_fit and rungs[-1].nmse > 0
        last = min(last + last // 2, limit)


def _promises_more(ladder: Ladder, rungs: list[Rung], judge: Judge) -> Work[bool]:
    """Whether a higher k may have more real clusters than these have."""
    best = _highest_merit(rungs, judge) or rungs[0]
    last = rungs[-1]
    is_near_the_end = 1.25 * best.k + 4 > last.k
    if are_apart(best.verdicts) and is_near_the_end:
        return True
    gaps = yield from ladder.gaps(rungs)
    best_gap = gaps[best.k - 1]
    if best.real_count == best.k and best_gap > gaps[-1] + GAP_FALLEN:
        return False
    # In few dimensions, many small clusters look like one cloud until k is near their number. In more they show soon.
    if ladder.dimensions > 5 and max(rung.separation for rung in rungs[-3:]) < 0:
        return False

    reach = _furthest_look(ladder)
    ahead = yield from ladder.rungs([k for k in MILESTONES if last.k < k <= reach], effort="quick")
    parted = [rung for rung in [last, *ahead] if rung.separation > 1]
    gaps_ahead = yield from ladder.gaps([rungs[0], *parted])
    return bool(np.any(gaps_ahead[1:] > best_gap + GAP_RISEN))


def _furthest_look(ladder: Ladder) -> int:
    """The highest k that is worth a quick look. It grows with the root of n, but a small table gets more."""
    for_a_small_table = min(ladder.n / 7, 30)
    ceiling = 160 if ladder.engine.d < 3 else 70
    reach = min(max(1.3 * math.sqrt(ladder.n), for_a_small_table), ceiling)
    return validation.distinct(ladder.engine, max(int(reach), 1))


def _highest_merit(rungs: list[Rung], judge: Judge) -> Rung | None:
    return max(_candidates(rungs, judge), key=lambda rung: _merit(rung, rungs[0]), default=None)


def _most_useful(rungs: list[Rung], judge: Judge) -> Work[Rung | None]:
    """The candidate with the highest merit, unless all that it does is to cut real clusters along noise."""
    best = _highest_merit(rungs, judge)
    if best is None or best.real_count == best.k:
        return best
    coarser = _finest_plain(rungs) or _finest_real(rungs[: best.k])
    if coarser is None or coarser is best or best.plain_count > coarser.k:
        return best
    has_parts = yield from beats_shuffles(judge.sample, coarser.labels, (best.k,))
    return best if has_parts else coarser


def _finest_real(rungs: list[Rung]) -> Rung | None:
    """The highest k at which every cluster is real."""
    return next((rung for rung in reversed(rungs) if rung.real_count == rung.k), None)


def _finest_plain(rungs: list[Rung]) -> Rung | None:
    """The highest k at which every cluster is plainly real."""
    return next((rung for rung in reversed(rungs) if rung.plain_count == rung.k), None)


def _candidates(rungs: list[Rung], judge: Judge) -> list[Rung]:
    """The solutions that a person could use. None of them joins clusters that are known to be real."""
    plain = _finest_plain(rungs)
    lowest_k = plain.k if plain else 2
    finer = rungs[lowest_k - 1 :]
    few = [rung for rung in finer if rung.k <= MOST_SEGMENTS or are_apart(rung.verdicts)]
    usable = [rung for rung in few if not _has_crumbs(rung, judge)]
    if usable:
        return usable
    # A far row that is left as it is takes a cluster at every k.
    return [rung for rung in few if np.count_nonzero(rung.sizes >= judge.least_rows) >= 2]


def _has_crumbs(rung: Rung, judge: Judge) -> bool:
    """Whether a cluster is too small to be of use. A real one never is."""
    share = least_share(rung.k)
    least = max(judge.least_rows, share * len(rung.labels))
    return any(size < least and verdict.name != "real" for size, verdict in zip(rung.sizes, rung.verdicts))


def _merit(rung: Rung, whole: Rung) -> float:
    """The silhouette, times the root of Calinski and Harabasz's ratio. Alone, each has its own taste in k."""
    ratio = min(_calinski_harabasz(rung, whole), 1e15)  # which is infinite where no error is left
    return rung.silhouette * math.sqrt(max(ratio, 0)) if rung.k > 1 else math.nan


def _calinski_harabasz(rung: Rung, whole: Rung) -> float:
    return scores.calinski_harabasz(rung.unrounded_nmse, whole.unrounded_nmse, rung.k, len(rung.labels))


def _runners_up(best: Rung, rungs: list[Rung], judge: Judge) -> tuple[int, ...]:
    """The k with nearly the merit of the best. Beside separate clusters, a solution with more slices is no rival."""
    rivals = [rung for rung in _candidates(rungs, judge) if rung is not best]
    if are_apart(best.verdicts):
        rivals = [rung for rung in rivals if rung.k - rung.real_count <= best.k - best.real_count]
    merits = {rung.k: _merit(rung, rungs[0]) for rung in rivals}
    close = [k for k, merit in merits.items() if merit >= CLOSE * _merit(best, rungs[0])]
    return tuple(sorted(close, key=lambda k: -merits[k])[:MOST_RUNNERS_UP])


def _score_table(rungs: list[Rung], gaps: Floats, engine: Engine) -> dict[str, np.ndarray]:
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


def least_share(k: int) -> float:
    """Return the share of the rows below which one of k clusters is too small to be of use."""
    return min(LEAST_SHARE, 0.25 / k)  # among many clusters, a quarter of an even share is enough
