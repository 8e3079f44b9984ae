"""How many k-means iterations per trial?"""

from functools import partial

import numpy as np

from .... import core
from ....core import validation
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


def at_equal_time(rows: Sheet) -> tuple[float, dict[int, float]]:
    """Compare the settings on one data set, after half the median time that the quickest of them takes.

    Returns:
        That time in seconds, and the mean MSE by then for each number of iterations.
    """
    by_setting = rows.groups("iterations")
    median_times = [float(np.median(runs.by("seed", "seconds", np.max))) for runs in by_setting.values()]
    seconds = min(median_times) / 2
    mean_errors = {}
    for setting, runs in by_setting.items():
        errors = [_mse_after(run, seconds) for run in runs.groups("seed").values()]
        mean_errors[setting] = float(np.mean(errors))
    return seconds, mean_errors


def _mse_after(run: Sheet, seconds: float) -> float:
    """Return a run's MSE at that time, or at its first checkpoint if that comes later."""
    in_time = run.seconds <= max(seconds, run.seconds.min())
    return run.mse[in_time].min()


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
    lowest = rows.mse.min() or 1.0
    time_axis = AxisScale(log=True, write=duration, floor=1e-5)
    y = AxisScale(log=True, write=percent, floor=NEGLIGIBLE)
    by_time = Figure(f"{title}: mean MSE above the lowest", "processor time", time_axis, y)
    by_trial = Figure("The same by trial", "trials", AxisScale(log=True), y)
    for setting, runs in rows.groups("iterations").items():
        trials, *errors = group_means(runs, "trials", "mse")
        mean, low, high = [mse / lowest - 1 for mse in errors]
        label = "1 iteration" if setting == 1 else str(setting)
        by_time.line(label, runs.by("trials", "seconds", np.median), mean, low, high, series=setting - 1)
        by_trial.line(label, trials, mean, low, high, series=setting - 1)
    return [by_time, by_trial]


def _verdict(title: str, rows: Sheet) -> str:
    seconds, errors = at_equal_time(rows)
    lowest = min(errors.values()) or 1.0
    excess = {setting: mse / lowest - 1 for setting, mse in errors.items()}
    ranked = sorted(excess, key=lambda setting: excess[setting])
    best = ranked[0]
    worst = ranked[-1]
    if excess[worst] < NEGLIGIBLE:
        return f"On {title}, all settings are within 0.01% of each other after {duration(seconds)}."
    advice = "as the papers advise" if best == ADVISED else f"and the papers' two is {percent(excess[ADVISED])} higher"
    return (
        f"On {title}, after {duration(seconds)} the mean MSE is lowest with {best} per trial, "
        f"{advice}; the worst, {worst}, is {percent(excess[worst])} higher."
    )
