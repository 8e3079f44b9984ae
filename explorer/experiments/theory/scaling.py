"""How does it scale?"""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .... import core
from ....core import theory
from ....core.arrays import Floats, Ints
from ....core.engine import Solution
from ....core.engine.backend import COMPILED
from ....core.engine.operations.draws import uniforms
from ....datasets import Dataset
from ...runs.long_work import Work, finished
from ...runs.notation import plain
from ...runs.source import Source
from ...runs.true_neighbours import good_solution
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from . import cost
from .figure import AxisScale, Figure, Report, means
from .subject import Data, descent, facts, seeds, size, stuck, subject

FACTORS = {"n": "points N", "k": "clusters k", "w": "swaps needed w", "alpha": "neighbourhood α"}
LAWS = {"n": "linear", "k": "quadratic", "w": "logarithmic", "alpha": "inverse"}


def scaling(data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None) -> Work[Sheet]:
    """A row for each run from a solution that is stuck with CI = `w`, on data that are varied in one `factor`.

    `distances` is what the textbook algorithm with activity detection would calculate in so many `trials`.
    """
    source = yield from subject(data, k)
    chosen, levels = seeds(source, seed, runs, 30), (yield from _levels(source))
    return Sheet((yield from rows_of([partial(_run, *level, one) for one in chosen for level in levels])))


def _levels(source: Source) -> Work[list[tuple[Source, dict[str, Any]]]]:
    """N by samples, k by leaving clusters out or setting copies side by side, and α by shrinking or spreading them."""
    good = (yield from good_solution(source))[0]
    k = size(source)
    rows = np.argsort(uniforms(0, source.n))  # so that any first part is a random sample
    weights = source.engine.weights_at(source.engine.rows.places)
    rows = rows[weights[rows] > 0]
    points = source.data.points[rows]
    weights = weights[rows]
    labels = Solution(source.engine, good).labels()[rows]

    levels = []

    def level(factor: str, points: Floats, weights: Floats, start: Floats) -> Work[None]:
        if len(np.unique(points[: 20 * len(start)], axis=0)) >= 2 * len(start):
            own = None if source.data.weights is None else weights
            truth = (yield from finished(core.kmeans(points, len(start), weights=own, init=start))).centroids.copy()
            varied = Source(Dataset(points=points, weights=own, centroids=truth, k=len(truth)), title=source.title)
            varied.stand_in = source.stand_in
            levels.append((varied, (yield from facts(varied)) | {"factor": factor, "n": varied.n, "w": 1}))

    for n in (len(points) // share for share in (16, 8, 4, 2, 1)):
        yield from level("n", points[:n], weights[:n], good)
    for part in _parts(points, labels, good):
        yield from level("k", part[0], weights[part[1]], part[2])
    known = (yield from facts(source)) | {"factor": "w", "n": source.n}
    levels += [(source, known | {"w": w}) for w in (1, 2, 3, 4, 6, 9, 13) if w <= k / 3]
    for spread in (0.6, 0.8, 1, 1.25, 1.5):
        yield from level("alpha", good[labels] + spread * (points - good[labels]), weights, good)
    return levels


def _parts(points: Floats, labels: Ints, good: Floats) -> Iterator[tuple[Floats, Ints, Floats]]:
    """The clusters nearest to a corner, ever more of them, and as many of their points each time."""
    k = len(good)
    most = max(len(good), 64 if COMPILED else 24)
    side = math.ceil(math.sqrt(most / k))
    extent = np.ptp(good, axis=0)
    shifts = np.zeros((side**2, good.shape[1]))
    for axis, steps in enumerate(divmod(np.arange(side**2), side) if len(extent) > 1 else [np.arange(side**2)]):
        shifts[:, axis] = steps * (1 + k**-0.5) * max(extent[axis], extent.max() / k)
    centres = (shifts[:, None] + good).reshape(-1, len(extent))
    order = np.argsort(np.linalg.norm(centres - centres.min(axis=0), axis=1), kind="stable")
    clusters = labels[:, None] + k * np.arange(len(shifts))
    n = None
    for count in (round(most * 2 ** (step / 2)) for step in range(-5, 1)):
        row, copy = (found[:n] for found in np.nonzero(np.isin(clusters, order[:count])))
        n = len(row)
        yield points[row] + shifts[copy], row.astype(np.int32), centres[order[:count]]


def _run(source: Source, known: dict[str, Any], seed: int) -> Work[Rows]:
    if (start := (yield from stuck(source, known["w"], seed))) is None:
        return []
    lows, seconds = yield from descent(source, seed, start)
    counts, _, _ = yield from cost.measured(cost.Textbook(source, start, True), source, start, seed)
    trials, ci = lows[-1]
    numbers = {"solved": not ci, "trials": trials, "seconds": seconds, "distances": trials * counts.sum()}
    return [known | {"seed": seed} | numbers]


def slope(x: Floats, y: Floats, low: Floats | None = None) -> tuple[float, float]:
    """On logarithmic axes, with its 95% interval from those of the means."""
    offsets = np.log(x) - np.log(x).mean()
    weights = offsets / (offsets**2).sum()
    return float(weights @ np.log(y)), 0.0 if low is None else float(np.linalg.norm(weights * (1 - low / y)))


def _slope(x: Floats, y: Floats, low: Floats | None = None) -> str:
    value, half = slope(x, y, low)
    return f"{round(value, 1) + 0.0:.1f}".replace("-", "−") + f" ± {half:.1f}" * (half >= 0.05)


def verdict(measured: float, half: float, law: float) -> bool | None:
    """Whether a slope fits a law's. None where its interval holds the law's, and a third more or less as well."""
    return False if abs(measured - law) > half + 0.05 else True if half <= abs(law) / 3 else None


def report(table: Sheet) -> Report:
    chance = np.vectorize(theory.chance)(table.k, table.alpha)
    harmonic: Floats = np.cumsum(1 / np.arange(1, table.w.max() + 1))
    table = Sheet(row | {"expected": mean} for row, mean in zip(table.rows, harmonic[table.w - 1] / chance))
    counts = []
    efforts = []
    laws = {True: [], False: [], None: []}
    ours = []
    for factor, across in FACTORS.items():
        counts.append(Figure("Trials to CI = 0", across, AxisScale(True), AxisScale(True, floor=1), margin=48))
        efforts.append(
            Figure("Work, relative to the first", across, AxisScale(True), AxisScale(True, _times, floor=0.1), 48)
        )
        levels = table[table.factor == factor]
        name = across.split()[-1]
        if len({*levels[factor]}) < 2:
            continue
        x, *trials = means(levels, factor, "trials")
        counts[-1].dots(f"slope {_slope(x, *trials[:2])}", x, *trials)
        counts[-1].predicted(f"theory {_slope(x, y := means(levels, factor, 'expected')[1])}", x, y)
        distances, seconds = (np.array(means(levels, factor, column)[1:]) for column in ("distances", "seconds"))
        for series, (label, work) in enumerate({"distances": distances, "our time": seconds}.items(), 1):
            efforts[-1].dots(f"{label} {_slope(x, work[0])}", x, *work / work[0, 0], series=series)
        law = harmonic[x.astype(int) - 1] if factor == "w" else x ** {"n": 1.0, "k": 2.0, "alpha": -1.0}[factor]
        efforts[-1].predicted(f"{LAWS[factor]} {_slope(x, law)}", x, law / law[0])
        value, half = slope(x, *distances[:2])
        unfinished = not levels.solved.all() or levels.by(factor, "seed", len).min() < 3
        laws[None if unfinished else verdict(value, half, slope(x, law)[0])].append(
            f"{LAWS[factor]} in {name} (slope {_slope(x, *distances[:2])})"
        )
        ours.append(f"{_slope(x, seconds[0])} in {name}")
    if not ours:
        return Report("Too few of the varied sets have trapped k-means so far to fit a slope.", counts + efforts)
    verdicts = [
        verb + (" and " if fit else " or ").join(laws[fit])
        for fit, verb in [(True, "fits "), (False, "does not fit "), (None, "cannot tell whether the work is ")]
        if laws[fit]
    ]
    sentence = f"The textbook's count of distances {'; it '.join(verdicts)}. Our time has slopes of {', '.join(ours)}."
    unsolved = f" Runs that stopped at their limit, and count with it: {(~table.solved).sum()}."
    return Report(sentence + unsolved * (not table.solved.all()), counts + efforts)


def _times(ratio: float) -> str:
    return f"{plain(ratio)}×"
