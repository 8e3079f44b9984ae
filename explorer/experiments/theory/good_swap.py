"""How likely is a good swap?"""

from functools import partial
from typing import Any

import numpy as np

from ....core import theory, validation
from ....core.algorithms.swap_trial import improve
from ....core.custom.swap_rules import Choose, Rule
from ....core.engine import Solution
from ....core.run.protocol import Task
from ...runs.long_work import Work
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..jobs import Rows, rows_of
from ..sheet import Sheet, half_interval
from .figure import AxisScale, Figure, Report, against, wilson
from .subject import Data, facts, seeds, size, stuck, subject


def good_swap(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 1000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """A row for each solution at which k-means is stuck with CI = 1: how many of `trials` swaps from it succeed."""
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    known = yield from facts(source)
    rows = yield from rows_of(
        [partial(_run, source, known, one, trials, choose) for one in seeds(source, seed, runs, 100, 10)]
    )
    return Sheet(rows, columns=[*known, "seed", "trials", "accepted", "successful", "predicted"])


def _run(source: Source, known: dict[str, Any], seed: int, trials: int, choose: Choose | None) -> Work[Rows]:
    if (centroids := (yield from stuck(source, 1, seed))) is None:
        return []
    task = Task(source.engine, size(source), seed, source.data.centroids, hurried=True)
    kept = Solution(source.engine, centroids)
    while (done := task.context.trials) < trials:  # whatever a swap gains is let go
        if choose:
            yield from Rule(choose).improve(task, kept, trials - done, 2)
        else:
            yield from improve(task, kept, partial(kept.random_swaps, seed), trials - done, 2)
    counts = {"trials": trials, "accepted": task.context.accepted, "successful": task.context.successful}
    return [known | {"seed": seed} | counts | {"predicted": theory.chance(task.k, known["alpha"])}]


def report(table: Sheet) -> Report:
    row = table.first
    shares = table.successful / table.trials
    number = np.arange(1, len(table) + 1)
    mean = shares.cumsum() / number
    low, high = wilson(table.successful.cumsum(), table.trials.cumsum())
    half = np.array([half_interval(shares[:n]) for n in number])  # the solutions differ, more than by chance
    low = np.minimum(low, mean - half).clip(0)
    high = np.maximum(high, mean + half)
    y = AxisScale(write=percent, holds=[0])
    growing = Figure("Share of successful swaps", "trials so far", AxisScale(holds=[0]), y)
    growing.line("measured, with its 95% interval", table.trials.cumsum(), mean, low, high)
    growing.predicted("(α/k)²", [0, table.trials.sum()], [row.predicted] * 2)
    each = Figure("The same for each stuck solution", "solutions, the hardest first", AxisScale(holds=[0, 5]), y)
    ordered = np.sort(table.successful)
    each.dots("measured, with its 95% interval", number, ordered / row.trials, *wilson(ordered, row.trials))
    each.predicted("(α/k)²", [0, max(len(table), 5)], [row.predicted] * 2)
    return Report(
        f"From {count(len(table), 'solution')} with CI = 1, {percent(mean[-1])} of {table.trials.sum():,} swaps were "
        f"successful ({percent(low[-1])} to {percent(high[-1])}). With α = {plain(row.alpha)} and k = {row.k}, theory "
        f"says {percent(row.predicted)}, {against(low[-1], high[-1], row.predicted)}. A swap that had to "
        f"hit the one spare centroid and the one missed cluster would have 1/k² = {percent(1 / row.k**2)}.",
        [growing, each],
    )
