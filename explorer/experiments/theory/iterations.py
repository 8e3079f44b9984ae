"""How many k-means iterations per trial?"""

from functools import partial

import numpy as np

from .... import core
from ....core import validation
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import duration, percent
from ...runs.source import Source
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report, means
from .subject import Data, ladder, seeds, size, subjects, trace


def iterations(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 500,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """A row for each of 1 to 5 `iterations`, run and checkpoint: its `trials`, `seconds`, `mse` and `ci` by then.

    `data` may be a list of names.
    """
    sources = yield from subjects(data, k)
    trials = validation.integer("trials", trials, 1)
    jobs = [
        (one, partial(_run, source, one, tuning, trials, choose))
        for source in sources
        for one in seeds(source, seed, runs, 50 // len(sources), 2)
        for tuning in range(1, 6)
    ]
    return Sheet((yield from rows_of([job for _, job in sorted(jobs, key=lambda job: job[0])])))


def _run(source: Source, seed: int, tuning: int, trials: int, choose: Choose | None) -> Work[Rows]:
    k = size(source)
    truth = source.data.centroids
    run = core.random_swap(source.engine, k, seed=seed, truth=truth, swaps=trials, iterations=tuning, choose=choose)
    known = {"data": source.title, "k": k, "iterations": tuning, "seed": seed}
    return [known | {"trials": row.pop("round")} | row for row in (yield from trace(run, ladder(trials)))]


def at_equal_time(rows: Sheet) -> tuple[float, dict[int, float]]:
    """Half the median time of the quickest setting, and by setting the mean MSE at that time."""
    settings = rows.groups("iterations")
    seconds = min(float(np.median(own.by("seed", "seconds", np.max))) for own in settings.values()) / 2

    def reached(run: Sheet) -> float:
        return run.mse[run.seconds <= max(seconds, run.seconds.min())].min()

    return seconds, {key: float(np.mean([*map(reached, own.groups("seed").values())])) for key, own in settings.items()}


def report(table: Sheet) -> Report:
    figures, parts = [], []
    for name, rows in table[table.trials > 0].groups("data", sort=False).items():
        lowest = rows.mse.min() or 1.0
        y = AxisScale(True, percent, floor=1e-4)
        by_time = Figure(
            f"{name}: mean MSE above the lowest", "processor time", AxisScale(True, duration, floor=1e-5), y
        )
        by_trial = Figure("The same by trial", "trials", AxisScale(True), y)
        for tuning, own in rows.groups("iterations").items():
            trials, *errors = means(own, "trials", "mse")
            excess = [values / lowest - 1 for values in errors]
            label = f"{tuning} iteration" if tuning == 1 else str(tuning)
            by_time.line(label, own.by("trials", "seconds", np.median), *excess, series=tuning - 1)
            by_trial.line(label, trials, *excess, series=tuning - 1)
        figures += [by_time, by_trial]
        seconds, reached = at_equal_time(rows)
        above = {tuning: mse / (min(reached.values()) or 1.0) - 1 for tuning, mse in reached.items()}
        best, *_, worst = sorted([*above] * 2, key=above.__getitem__)
        if 2 in above and above[worst] < 1e-4:
            parts.append(f"On {name}, all settings are within 0.01% of each other after {duration(seconds)}.")
        elif 2 in above:
            usual = "as the papers advise" if best == 2 else f"and the papers' two is {percent(above[2])} higher"
            parts.append(
                f"On {name}, after {duration(seconds)} the mean MSE is lowest with {best} per trial, "
                f"{usual}; the worst, {worst}, is {percent(above[worst])} higher."
            )
    return Report(" ".join(parts), figures)
