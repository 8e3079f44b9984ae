"""How likely is a good swap?"""

from functools import partial
from typing import Any

import numpy as np

from ....core import theory, validation
from ....core.algorithms.swap_trial import improve
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose, Rule
from ....core.engine import Solution
from ....core.run.protocol import Task
from ...runs.long_work import Work
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..intervals import BORNE_OUT, against, half_interval, wilson
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .subject import Data, data_columns, k_of, run_seeds, stuck, subject

ITERATIONS = 2  # of k-means in a trial
_SHARE_AXIS = AxisScale(write=percent, holds=[0])
_MEASURED = "measured, with its 95% interval"


def good_swap(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 1000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """Measure how often a swap fixes a solution at which k-means is stuck with CI = 1.

    Each run finds one such solution, and tries all its swaps from that one.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs. By default there are fewer the larger the data are.
        trials: The number of swaps that each run tries.
        choose: A custom swap rule, to be measured in place of random swaps. See docs/custom-algorithms.md.

    Returns:
        A table with a row for each run in which k-means did get stuck, so it may be empty. Its columns are:

        - `data`, `k`, `alpha`: The set's title, the number of clusters, and the size α of a neighbourhood.
        - `seed`: The run's seed.
        - `trials`: The swaps that were tried.
        - `accepted`: How many of them lowered the MSE.
        - `successful`: How many of those also lowered the CI.
        - `predicted`: Theory's chance of success in one trial, (α/k)².

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    columns = yield from data_columns(source)
    seeds = run_seeds(source, seed, runs, usual=100, least=10)
    rows = yield from rows_of([partial(_run, source, columns, run_seed, trials, choose) for run_seed in seeds])
    return Sheet(rows, columns=[*columns, "seed", "trials", "accepted", "successful", "predicted"])


def _run(source: Source, columns: dict[str, Any], seed: int, trials: int, choose: Choose | None) -> Work[Rows]:
    centroids = yield from stuck(source, 1, seed)
    if centroids is None:
        return []
    task = Task(source.engine, k_of(source), seed, source.data.centroids, hurried=True)
    kept = Solution(source.engine, centroids)
    while task.context.trials < trials:  # each pass ends at an accepted swap, whose gain is let go
        remaining = trials - task.context.trials
        if choose:
            yield from Rule(choose).improve(task, kept, remaining, ITERATIONS)
        else:
            yield from improve(task, kept, partial(kept.random_swaps, seed), remaining, ITERATIONS)
    counts = {"trials": trials, "accepted": task.context.accepted, "successful": task.context.successful}
    predicted = theory.chance(task.k, columns["alpha"])
    return [columns | {"seed": seed} | counts | {"predicted": predicted}]


def report(table: Sheet) -> Report:
    """Compare the share of successful swaps with theory's chance."""
    row = table.first
    mean, low, high = _running_share(table)
    running = Figure("Share of successful swaps", "trials so far", AxisScale(holds=[0]), _SHARE_AXIS)
    running.line(_MEASURED, table.trials.cumsum(), mean, low, high)
    running.predicted("(α/k)²", [0, table.trials.sum()], [row.predicted, row.predicted])
    return Report(
        f"From {count(len(table), 'solution')} with CI = 1, {percent(mean[-1])} of {table.trials.sum():,} swaps were "
        f"successful ({percent(low[-1])} to {percent(high[-1])}). With α = {plain(row.alpha)} and k = {row.k}, theory "
        f"says {percent(row.predicted)}, {_verdict(table, low[-1], high[-1])}. A swap that had to "
        f"hit the one spare centroid and the one missed cluster would have 1/k² = {percent(1 / row.k**2)}.",
        [running, _share_by_solution(table)],
    )


def _verdict(table: Sheet, low: float, high: float) -> str:
    """Judge theory by the interval of the mean, and also by the single solutions, which the second figure shows."""
    predicted = table.first.predicted
    verdict = against(low, high, predicted)
    lows, highs = wilson(table.successful, table.trials)
    too_high = int(np.sum(highs < predicted))
    too_low = int(np.sum(lows > predicted))
    if verdict != BORNE_OUT or 2 * (too_high + too_low) < len(table):
        return verdict
    median = float(np.median(table.successful / table.trials))
    return (
        f"which fits only their mean: it is too high for {too_high:,} of them and too low for {too_low:,}, "
        f"and their median is {percent(median)}"
    )


def _running_share(table: Sheet) -> tuple[Floats, Floats, Floats]:
    """Return the share of successful swaps up to each row, and the two ends of its 95% interval."""
    shares = table.successful / table.trials
    solutions = np.arange(1, len(table) + 1)
    mean = shares.cumsum() / solutions
    low, high = wilson(table.successful.cumsum(), table.trials.cumsum())
    # The solutions differ by more than chance, so the interval must also cover the spread between them.
    half = np.array([half_interval(shares[:n]) for n in solutions])
    return mean, np.minimum(low, mean - half).clip(0), np.maximum(high, mean + half)


def _share_by_solution(table: Sheet) -> Figure:
    row = table.first
    successes = np.sort(table.successful)
    low, high = wilson(successes, row.trials)
    x = AxisScale(holds=[0, 5])
    figure = Figure("The same for each stuck solution", "solutions, the hardest first", x, _SHARE_AXIS)
    figure.dots(_MEASURED, np.arange(1, len(table) + 1), successes / row.trials, low, high)
    figure.predicted("(α/k)²", [0, max(len(table), 5)], [row.predicted, row.predicted])
    return figure
