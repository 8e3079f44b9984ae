"""How many k-means iterations per trial?"""

from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame

from .... import core
from ....core import checks
from ...runs.notation import duration, percent
from ...runs.source import Source
from ...runs.work import Work
from ..jobs import Rows, rows_of
from .figure import Figure, Report, Scale, means
from .subject import Data, ladder, seeds, size, subjects, trace


def iterations(
    data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None, trials: int = 500
) -> Work[DataFrame]:
    """A row for each of 1 to 5 `iterations`, run and checkpoint: its `trials`, `seconds`, `mse` and `ci` by then.

    `data` may be a list of names.
    """
    sources, trials = (yield from subjects(data, k)), checks.integer("trials", trials, 1)
    jobs = [
        (one, partial(_run, source, one, tuning, trials))
        for source in sources
        for one in seeds(source, seed, runs, 50 // len(sources), 2)
        for tuning in range(1, 6)
    ]
    return DataFrame((yield from rows_of([job for _, job in sorted(jobs, key=lambda job: job[0])])))


def _run(source: Source, seed: int, tuning: int, trials: int) -> Work[Rows]:
    k, truth = size(source), source.data.centroids
    run = core.random_swap(source.engine, k, seed=seed, truth=truth, swaps=trials, iterations=tuning)
    known = {"data": source.title, "k": k, "iterations": tuning, "seed": seed}
    return [known | {"trials": row.pop("round")} | row for row in (yield from trace(run, ladder(trials)))]


def at_equal_time(rows: Any) -> tuple[float, Any]:
    """Half the median time of the quickest setting, and by setting the mean MSE at that time."""
    runs = rows.groupby(["iterations", "seed"])
    seconds = runs.seconds.max().groupby("iterations").median().min() / 2
    reached = runs[["seconds", "mse"]].apply(lambda run: run.mse[run.seconds <= max(seconds, run.seconds.min())].min())
    return seconds, reached.groupby("iterations").mean()


def report(table: Any) -> Report:
    figures, parts = [], []
    for name, rows in table[table.trials > 0].groupby("data", sort=False):
        lowest = rows.mse.min() or 1.0
        y = Scale(True, percent, floor=1e-4)
        by_time = Figure(f"{name}: mean MSE above the lowest", "processor time", Scale(True, duration, floor=1e-5), y)
        by_trial = Figure("The same by trial", "trials", Scale(True), y)
        for tuning, own in rows.groupby("iterations"):
            steps = own.groupby("trials")
            _, *excess = (values / lowest - 1 for values in means(steps.mse))
            label = f"{tuning} iteration" if tuning == 1 else str(tuning)
            by_time.line(label, steps.seconds.median().to_numpy(), *excess, series=tuning - 1)
            by_trial.line(label, np.array(list(steps.groups)), *excess, series=tuning - 1)
        figures += [by_time, by_trial]
        seconds, reached = at_equal_time(rows)
        above = reached / (reached.min() or 1.0) - 1
        if 2 in above and above.max() < 1e-4:
            parts.append(f"On {name}, all settings are within 0.01% of each other after {duration(seconds)}.")
        elif 2 in above:
            usual = (
                "as the papers advise" if above.idxmin() == 2 else f"and the papers' two is {percent(above[2])} higher"
            )
            parts.append(
                f"On {name}, after {duration(seconds)} the mean MSE is lowest with {above.idxmin()} per trial, "
                f"{usual}; the worst, {above.idxmax()}, is {percent(above.max())} higher."
            )
    return Report(" ".join(parts), figures)
