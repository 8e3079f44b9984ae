"""Where does the time go?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .... import core
from ....core.engine.backend import COMPILED
from ...runs.long_work import Work, finished
from ...runs.notation import duration, plain
from ...runs.source import Source
from ..intervals import half_interval
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .subject import Data, data_columns, k_of, run_seeds, subject
from .trial_methods import FIRST_TRIAL, PHASES, TextbookTrial, TreeTrial, measure_trials

FULL_SEARCH = "full search"
ACTIVITY = "activity detection"
TREE = "tree"
METHODS = (FULL_SEARCH, ACTIVITY, TREE) if COMPILED else (FULL_SEARCH, ACTIVITY)  # the NumPy engine has no tree
HALF_BAR = 0.27  # half the thickness of a bar, where bars are 1 apart


def cost(data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None) -> Work[Sheet]:
    """Time each phase of a trial and count its distances, by three methods of finding the nearest centroids.

    Each run makes 200 trials of Random Swap. From that solution, all methods then make the same ten trials.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs. By default there are fewer the larger the data are.

    Returns:
        A table with a row for each run, method and phase. Its numbers are means over the ten trials:

        - `data`, `k`, `alpha`: The set's title, the number of clusters, and the size α of a neighbourhood.
        - `seed`: The run's seed.
        - `method`: "full search", "activity detection" or "tree".
        - `phase`: "swap", "repartition" or "k-means".
        - `estimated`: The distance calculations that theory gives the phase. It is NaN for the tree.
        - `counted`: The distance calculations that it took.
        - `seconds`: Its processor time.
        - `mse`: The MSE after the whole trial, which is the same for all methods.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    columns = yield from data_columns(source)
    jobs = [partial(_run, source, columns, run_seed) for run_seed in run_seeds(source, seed, runs, usual=100)]
    rows = yield from rows_of(jobs)
    return Sheet(rows)


def _run(source: Source, columns: dict[str, Any], seed: int) -> Work[Rows]:
    n = source.n
    k = k_of(source)
    end = yield from finished(core.random_swap(source.engine, k, seed=seed, swaps=FIRST_TRIAL - 1))
    kept = end.centroids.copy()
    trials = {
        FULL_SEARCH: TextbookTrial(source, kept, active_only=False),
        ACTIVITY: TextbookTrial(source, kept, active_only=True),
        TREE: TreeTrial(source, kept),
    }
    estimates = {  # for each phase
        FULL_SEARCH: (0, 4 * n, 2 * k * n),
        ACTIVITY: (0, 4 * n, 4 * columns["alpha"] * n),
        TREE: (np.nan, np.nan, np.nan),
    }
    rows = []
    for method in METHODS:
        distances, seconds, mse = yield from measure_trials(trials[method], source, kept, seed)
        for i, phase in enumerate(PHASES):
            numbers = {"estimated": estimates[method][i], "counted": distances[i], "seconds": seconds[i], "mse": mse}
            rows.append(columns | {"seed": seed, "method": method, "phase": phase} | numbers)
    return rows


def report(table: Sheet) -> Report:
    """Compare the methods with each other and with the estimates."""
    distance_bars = {}
    for method in METHODS:
        if method != TREE:
            distance_bars[f"{method}: estimated"] = method, "estimated"
        distance_bars[f"{method}: counted"] = method, "counted"
    time_bars = {method: (method, "seconds") for method in METHODS}
    figures = [
        _stacked_bars("Distance calculations in a trial", "distances", table, distance_bars, plain),
        _stacked_bars("Time of a trial", "processor time", table, time_bars, duration),
    ]
    return Report(_sentence(table), figures)


def _per_run(table: Sheet, method: str, column: str, phase: str | None = None) -> Any:
    """Return each run's value of a column, for one phase or else summed over the whole trial."""
    picked = table.method == method
    if phase is not None:
        picked &= table.phase == phase
    return table[picked].by("seed", column, np.sum)


def _sentence(table: Sheet) -> str:
    estimated = {method: _per_run(table, method, "estimated").mean() for method in METHODS}
    counted = {method: _per_run(table, method, "counted").mean() for method in METHODS}
    seconds = {method: _per_run(table, method, "seconds").mean() for method in METHODS}
    kmeans_share = _per_run(table, FULL_SEARCH, "seconds", "k-means").mean() / seconds[FULL_SEARCH]
    speedups = [plain(seconds[FULL_SEARCH] / seconds[method]) for method in METHODS[1:]]
    sentence = (
        f"With full search, k-means takes {kmeans_share:.0%} of the time, and a trial {plain(counted[FULL_SEARCH])} "
        f"distances, against an estimate of {plain(estimated[FULL_SEARCH])}. With activity detection it takes "
        f"{plain(counted[ACTIVITY])}, {counted[ACTIVITY] / estimated[ACTIVITY]:.1f} times the estimate"
    )
    if TREE not in METHODS:
        return f"{sentence}. Beside full search it runs {speedups[0]} times as fast."
    return (
        f"{sentence}, and with the tree {plain(counted[TREE])}. "
        f"Beside full search these run {' and '.join(speedups)} times as fast."
    )


def _stacked_bars(
    title: str, across: str, table: Sheet, bars: dict[str, tuple[str, str]], write: Callable[[float], str]
) -> Figure:
    """Draw horizontal bars with a part for each phase. `bars` gives the method and the column of each, by its label."""
    longest = max(_per_run(table, method, column).mean() for method, column in bars.values())
    labels = {float(-i): label for i, label in enumerate(bars)}
    x = AxisScale(write=lambda value: write(value) if value else "0", holds=[0, 1.4 * longest])  # room for a note
    y = AxisScale(names=labels, holds=[0.5, 0.5 - len(bars)])
    figure = Figure(title, across, x, y, margin=120 if len(bars) < 4 else 172)
    for i, (method, column) in enumerate(bars.values()):
        total = 0.0
        for series, phase in enumerate(PHASES):
            length = _per_run(table, method, column, phase).mean()
            figure.box(phase, (total, total + length), (-i - HALF_BAR, -i + HALF_BAR), series)
            total += length
        note = write(total)
        uncertainty = half_interval(_per_run(table, method, column)) / total
        if uncertainty >= 0.005:  # less would be written as 0%
            note += f" ± {uncertainty:.0%}"
        figure.note(total, -i, note)
    return figure
