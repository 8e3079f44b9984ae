"""How many trials do I need?"""

import math
from typing import Any

import numpy as np

from .... import core
from ....core import theory, validation
from ....core.run.driver import Stepper
from ...runs.long_work import Work, now
from ...runs.notation import count, duration, percent, plain
from ...runs.source import Source
from ..sheet import Sheet
from .figure import THEORY, AxisScale, Figure, Report
from .subject import Data, facts, size, subject

RISKS = (0.5, 0.1, 0.01, 0.001, 0.0001)


def calculator(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    alpha: float | None = None,
    swaps: int = 1,
    risk: float = 0.01,
    trials: int = 100,
) -> Work[Sheet]:
    """A row for `risk` and for some usual risks: the trials needed, their bounds, and their time on these data.

    `alpha` is by default that of the data. `shortfall` is the chance that `trials` are too few.
    """
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 0)
    validation.real("risk", risk, lambda value: 0 < value < 1, "between 0 and 1")
    validation.integer("the swaps needed", swaps, 1, size(source))
    if alpha is not None:
        validation.real("α", alpha, lambda value: 1 <= value <= size(source), f"from 1 to k, which is {size(source)}")
    known = (yield from facts(source)) | ({} if alpha is None else {"alpha": alpha}) | {"swaps": swaps}
    formula, each = (size(source), known["alpha"]), (yield from _trial_time(source, seed))
    return Sheet(
        known
        | {"risk": q, "needed": (needed := math.ceil(theory.trials_needed(*formula, q, swaps)))}
        | dict(zip(("lower", "upper"), theory.trial_bounds(*formula, q, swaps)))
        | {"seconds": needed * each, "trials": trials, "shortfall": theory.failure_probability(*formula, trials, swaps)}
        for q in dict.fromkeys([risk, *RISKS])
    )


def _trial_time(source: Source, seed: int) -> Work[float]:
    run = Stepper(core.random_swap(source.engine, size(source), seed=seed, swaps=500))
    seconds = 0.0
    while seconds < 0.3 or not run.context.trials:
        began = now()
        if run.advance() is None:
            break
        yield (seconds := seconds + now() - began)
    return seconds / max(run.context.trials, 1)


def report(table: Sheet) -> Report:
    row = table.first
    k = int(row.k)
    alpha = float(row.alpha)
    swaps = int(row.swaps)
    risks = np.geomspace(max(0.99, row.risk), least := min(1e-4, row.risk), 60).tolist()
    chance = Figure("Chance of falling short", "trials T", AxisScale(holds=[0]), AxisScale(True, percent, [1, least]))
    chance.band(*_between(k, alpha, swaps, risks))
    chance.predicted("theory, in its bounds", [theory.trials_needed(k, alpha, q, swaps) for q in risks], risks)
    chance.dots("your risk", [row.needed], [row.risk])
    if row.shortfall >= least:
        chance.dots("your trials", [row.trials], [row.shortfall], series=1)
    growth = Figure("Trials needed at your risk", "clusters k", AxisScale(True), AxisScale(True))
    ks = np.unique(np.geomspace(max(k / 4, min(alpha + 1, k)), 16 * k, 40).round().astype(int)).tolist()
    growth.predicted("theory", ks, [theory.trials_needed(other, alpha, row.risk, swaps) for other in ks])
    growth.dots("your k", [k], [row.needed])
    return Report(
        f"With k = {k} and α = {plain(alpha)}, theory asks for {count(row.needed, 'trial')} to make "
        f"{count(swaps, 'good swap')} at a risk of {percent(row.risk)}; its bounds are {math.floor(row.lower):,} and "
        f"{math.ceil(row.upper):,}. On {row.data} they take about {duration(row.seconds)} here. After "
        f"{count(row.trials, 'trial')}, the chance of falling short is {percent(row.shortfall)}.",
        [chance, growth],
    )


def _between(k: int, alpha: float, swaps: int, risks: list[float]) -> tuple[Any, Any, Any, int]:
    lower, upper = np.array([theory.trial_bounds(k, alpha, q, swaps) for q in risks]).T
    x = np.union1d(lower, upper)
    return x, *(np.exp(np.interp(x, bound, np.log(risks))) for bound in (lower, upper)), THEORY  # pyright: ignore
