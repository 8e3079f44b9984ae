"""How many k-means iterations per trial?"""

from functools import partial
from typing import NamedTuple

import numpy as np

from .... import core
from ....core import validation
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import duration, percent
from ...runs.source import Source
from ..intervals import group_means
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .progress import checkpoints, trace
from .subject import Data, k_of, run_seeds, subjects

SETTINGS = range(1, 6)  # the numbers of iterations per trial that are compared
ADVISED = 2  # by the papers
NEGLIGIBLE = 1e-4  # as a relative difference in MSE
SHORTEST = 1e-5  # seconds that are drawn


def iterations(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 500,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """Run Random Swap with 1 to 5 k-means iterations per trial, and record how its error falls.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
            A list of names, paths, `Dataset`s or DataFrames measures each of them.
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs. By default there are fewer the larger the data are.
        trials: The number of trials in each run.
        choose: A custom swap rule, to be measured in place of random swaps. See docs/custom-algorithms.md.

    Returns:
        A table with a row for each number of iterations, run and checkpoint. Its columns are:

        - `data`, `k`: The set's title, and the number of clusters.
        - `iterations`: The k-means iterations per trial.
        - `seed`: The run's seed.
        - `trials`: The trials up to this checkpoint. There are some thirty checkpoints, from 0.
        - `seconds`: The processor time until then.
        - `mse`, `ci`: The MSE and the CI of the solution kept by then.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    sources = yield from subjects(data, k)
    trials = validation.integer("trials", trials, 1)
    seeded_jobs = []
    for source in sources:
        for run_seed in run_seeds(source, seed, runs, usual=50 // len(sources), least=2):
            for setting in SETTINGS:
                seeded_jobs.append((run_seed, partial(_run, source, run_seed, setting, trials, choose)))
    seeded_jobs.sort(key=lambda pair: pair[0])  # so that all sets fill in together
    rows = yield from rows_of([job for _, job in seeded_jobs])
    return Sheet(rows)


def _run(source: Source, seed: int, setting: int, trials: int, choose: Choose | None) -> Work[Rows]:
    k = k_of(source)
    truth = source.data.centroids
    run = core.random_swap(source.engine, k, seed=seed, truth=truth, swaps=trials, iterations=setting, choose=choose)
    columns = {"data": source.title, "k": k, "iterations": setting, "seed": seed}
    rows = []
    for checkpoint in (yield from trace(run, checkpoints(trials))):
        trials_so_far = checkpoint.pop("round")
        rows.append(columns | {"trials": trials_so_far} | checkpoint)
    return rows


class _Curve(NamedTuple):
    """One setting's mean MSE as a share above the lowest of any run, with its 95% interval, at each checkpoint."""

    trials: Floats
    seconds: Floats
    mean: Floats
    low: Floats
    high: Floats

    def after(self, seconds: float, values: Floats) -> float:
        """Read a value off the curve as it is drawn, which is in straight lines between logarithms."""
        times = np.log(self.seconds.clip(SHORTEST))
        return float(np.exp(np.interp(np.log(seconds), times, np.log(values.clip(NEGLIGIBLE)))))


def _curves(rows: Sheet) -> dict[int, _Curve]:
    """Return the curve of each number of iterations, on one data set."""
    rows = rows[rows.trials > 0]
    lowest = rows.mse.min() or 1.0
    curves = {}
    for setting, runs in rows.groups("iterations").items():
        trials, *errors = group_means(runs, "trials", "mse")
        excesses = [mse / lowest - 1 for mse in errors]
        curves[setting] = _Curve(trials, runs.by("trials", "seconds", np.median), *excesses)
    return curves


def at_equal_time(rows: Sheet) -> tuple[float, dict[int, float]]:
    """Compare the settings on one data set, after half the time that the quickest of them takes.

    Returns:
        That time in seconds, and for each number of iterations the share by which its mean MSE is then above the
        lowest of any run.
    """
    curves = _curves(rows)
    half = min(curve.seconds[-1] for curve in curves.values()) / 2
    seconds = max(half, SHORTEST, *(curve.seconds[0] for curve in curves.values()))  # when all curves have begun
    return seconds, {setting: curve.after(seconds, curve.mean) for setting, curve in curves.items()}


def report(table: Sheet) -> Report:
    """Show how the error falls with each setting, and say which is best at equal time."""
    figures = []
    sentences = []
    for title, rows in table[table.trials > 0].groups("data", sort=False).items():
        figures += _figures(title, rows)
        if ADVISED in rows.iterations:  # a table that is still filling in may lack it
            sentences.append(_verdict(title, rows))
    return Report(" ".join(sentences), figures)


def _figures(title: str, rows: Sheet) -> list[Figure]:
    time_axis = AxisScale(log=True, write=duration, floor=SHORTEST)
    y = AxisScale(log=True, write=percent, floor=NEGLIGIBLE)
    by_time = Figure(f"{title}: mean MSE above the lowest", "processor time", time_axis, y)
    by_trial = Figure("The same by trial", "trials", AxisScale(log=True), y)
    curves = _curves(rows)
    for setting, curve in curves.items():
        label = "1 iteration" if setting == 1 else str(setting)
        by_time.line(label, curve.seconds, curve.mean, curve.low, curve.high, series=setting - 1)
        by_trial.line(label, curve.trials, curve.mean, curve.low, curve.high, series=setting - 1)
    seconds, _ = at_equal_time(rows)
    means = np.concatenate([curve.mean for curve in curves.values()])
    by_time.predicted("compared here", [seconds, seconds], [means.min(), means.max()])
    return [by_time, by_trial]


def _verdict(title: str, rows: Sheet) -> str:
    seconds, excess = at_equal_time(rows)
    ranked = sorted(excess, key=lambda setting: excess[setting])
    best = ranked[0]
    worst = ranked[-1]
    when = f"On {title}, after {duration(seconds)}"
    if excess[worst] <= NEGLIGIBLE * 1.001:
        return f"{when} all settings are within 0.01% of the lowest MSE."

    curves = _curves(rows)
    at_most = curves[best].after(seconds, curves[best].high)
    clearly_worse = [setting for setting in ranked if curves[setting].after(seconds, curves[setting].low) > at_most]
    least = "under 0.01%" if excess[best] <= NEGLIGIBLE * 1.001 else percent(excess[best])
    facts = (
        f"{when} the mean MSE is from {least} above the lowest, with {best} per trial, "
        f"to {percent(excess[worst])}, with {worst}."
    )
    if not clearly_worse:
        return f"{facts} The intervals overlap, so these runs show no best setting."
    if ADVISED in clearly_worse:
        return f"{facts} The papers' two is at {percent(excess[ADVISED])}, and so not the best here."
    return f"{facts} No setting is clearly better than the papers' two."
