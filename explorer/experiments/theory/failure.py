"""How often does it fail?"""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ....core import theory
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..jobs import Rows, rows_of
from ..sheet import Sheet, half_interval
from .figure import THEORY, AxisScale, Figure, Report, against, means, wilson
from .subject import Data, descent, facts, seeds, subjects


def failure(
    data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None, choose: Choose | None = None
) -> Work[Sheet]:
    """A row for each CI that a run from a random start went through, with the `trials` that it spent there.

    A run ends at CI = 0, where it is `solved`, or at a limit. `data` may be a list.
    """
    sources = yield from subjects(data, k)
    jobs = []
    for source in sources:
        known = yield from facts(source)
        chosen = seeds(source, seed, runs, 1000 // len(sources), 20)
        jobs += [(one, partial(_run, source, known, one, choose)) for one in chosen]
    return Sheet((yield from rows_of([job for _, job in sorted(jobs, key=lambda job: job[0])])))


def _run(source: Source, known: dict[str, Any], seed: int, choose: Choose | None) -> Work[Rows]:
    lows, _ = yield from descent(source, seed, choose=choose)
    spent = [(ci, end - start) for (start, ci), (end, _) in pairwise(lows)] or [(0, 0)]
    return [known | {"seed": seed, "solved": not lows[-1][1], "ci": ci, "trials": trials} for ci, trials in spent]


def by_run(table: Sheet) -> Sheet:
    runs = table.groups("seed").values()
    return Sheet(run.rows[0] | {"trials": run.trials.sum(), "ci": run.ci.max()} for run in runs)


def predicted(runs: Any, trials: Any) -> Floats:
    """q, where each run needs as many swaps as the CI that it starts with."""
    k, alpha = runs.first.k, runs.first.alpha
    terms = [(len(alike) / len(runs), int(swaps)) for swaps, alike in runs.groups("ci").items() if swaps]
    return np.array([sum(s * theory.failure_probability(k, alpha, float(t), w) for s, w in terms) for t in trials])


def _chance(runs: Any) -> float:
    return theory.chance(runs.first.k, runs.first.alpha)


def expected(runs: Any) -> float:
    """The mean number of trials that theory predicts."""
    return float(np.mean([sum(1 / w for w in range(1, swaps + 1)) for swaps in runs.ci])) / _chance(runs)


def report(table: Sheet) -> Report:
    groups = [*table.groups("data", sort=False).items()]
    parts = []
    least = 0.5 / len({*table.seed})
    fails = Figure(
        "Share of runs that have not reached CI = 0", "trials T", y=AxisScale(True, percent, [1], floor=least)
    )
    spread = Figure(
        "Distribution of the trials to CI = 0", "trials", AxisScale(True), AxisScale(write=percent, holds=[0])
    )
    stay = Figure("Trials spent at each CI", "CI", AxisScale(holds=[0.5, 5]), AxisScale(True, floor=0.5))
    last = max(by_run(rows).trials.max() for _, rows in groups)
    for series, (name, rows) in enumerate(groups):
        runs = by_run(rows)
        colour = series if len(groups) > 1 else THEORY
        ends = np.where(runs.solved, runs.trials, np.inf)
        name = name if len(groups) > 1 else "measured"
        x = np.unique(np.linspace(0, max(runs.trials.max() - 1, 1), 120).round())
        left = (ends > x[:, None]).sum(axis=1)
        fails.line(name, x, left / len(runs), *wilson(left, len(runs)), series)
        x = np.linspace(0, last, 120)
        q = predicted(runs, x)
        fails.predicted("theory", x[q >= least], q[q >= least], colour)
        edges = 2.0 ** np.arange(np.log2(max(last, 8)) + 1)
        middles = edges[:-1] * 2**0.5
        within = np.diff([(ends < edge).sum() for edge in edges])
        spread.line(name, middles, within / len(runs), *wilson(within, len(runs)), series)
        spread.predicted("theory", middles, -np.diff(predicted(runs, edges - 1)), colour)
        levels, *spent = means(rows[rows.ci > 0], "ci", "trials")
        stay.dots(name, levels, *spent, series=series)
        stay.predicted("theory", levels, 1 / (levels * _chance(runs)), colour)
        parts.append(_verdict(groups[series][0], runs, rows, brief=len(groups) > 1))
    return Report(" ".join(parts), [fails, spread, stay])


def _verdict(name: str, runs: Any, rows: Any, brief: bool) -> str:
    mean = runs.trials.mean()
    half = half_interval(runs.trials)
    if not runs.solved.all():
        return (
            f"On {name}, {(~runs.solved).sum():,} of {count(len(runs), 'run')} had not reached CI = 0 after "
            f"{runs.trials.max():,} trials, where theory expects {plain(expected(runs))} to be enough on average."
        )
    verdict = f"theory says {plain(expected(runs))}, {against(mean - half, mean + half, expected(runs))}."
    if brief:
        return f"{name}: {plain(mean)} trials on average; {verdict}"
    share = rows.trials[rows.ci == 1].sum() / max(rows.trials.sum(), 1)
    return (
        f"All {count(len(runs), 'run')} reached CI = 0, the slowest in {count(runs.trials.max(), 'trial')}, and "
        f"{share:.0%} of the trials went into the last fix. They took {plain(mean)} ± {half:.1f} on average; {verdict}"
    )
