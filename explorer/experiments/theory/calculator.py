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
from .progress import log_spaced
from .subject import Data, data_columns, k_of, subject

USUAL_RISKS = (0.5, 0.1, 0.01, 0.001, 0.0001)
TIMED_TRIALS = 500
TIMED_SECONDS = 0.3  # the timing ends after so long, even with fewer trials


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
    """Work out how many trials theory asks for, and how long they take on these data.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the run that is timed.
        alpha: The size α of a neighbourhood, from 1 to k. By default it is measured on the data.
        swaps: How many good swaps are needed, from 1 to k.
        risk: The accepted chance of falling short, between 0 and 1.
        trials: A number of trials whose chance of falling short is wanted.

    Returns:
        A table with a row for `risk`, and then one for each of some usual risks. Its columns are:

        - `data`, `k`, `alpha`, `swaps`: The set's title, and the numbers that went into the formulas.
        - `risk`: The accepted chance of falling short.
        - `needed`: The trials that this takes, rounded up.
        - `lower`, `upper`: The bounds on that number.
        - `seconds`: The processor time of the needed trials.
        - `trials`, `shortfall`: The trials that were asked about, and the chance that they are too few.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    k = k_of(source)
    trials = validation.integer("trials", trials, 0)
    validation.real("risk", risk, lambda value: 0 < value < 1, "between 0 and 1")
    validation.integer("the swaps needed", swaps, 1, k)
    if alpha is not None:
        validation.real("α", alpha, lambda value: 1 <= value <= k, f"from 1 to k, which is {k}")

    columns = yield from data_columns(source)
    if alpha is not None:
        columns["alpha"] = alpha
    seconds_per_trial = yield from _time_a_trial(source, seed)
    shortfall = theory.failure_probability(k, columns["alpha"], trials, swaps)
    rows = []
    for q in dict.fromkeys([risk, *USUAL_RISKS]):
        needed = math.ceil(theory.trials_needed(k, columns["alpha"], q, swaps))
        lower, upper = theory.trial_bounds(k, columns["alpha"], q, swaps)
        rows.append(
            {
                **columns,
                "swaps": swaps,
                "risk": q,
                "needed": needed,
                "lower": lower,
                "upper": upper,
                "seconds": needed * seconds_per_trial,
                "trials": trials,
                "shortfall": shortfall,
            }
        )
    return Sheet(rows)


def _time_a_trial(source: Source, seed: int) -> Work[float]:
    stepper = Stepper(core.random_swap(source.engine, k_of(source), seed=seed, swaps=TIMED_TRIALS))
    seconds = 0.0
    while seconds < TIMED_SECONDS or not stepper.context.trials:
        began = now()
        if stepper.advance() is None:
            break
        seconds += now() - began
        yield
    return seconds / max(stepper.context.trials, 1)


def report(table: Sheet) -> Report:
    """Describe the first row, which is for the user's risk."""
    row = table.first
    sentence = (
        f"With k = {row.k} and α = {plain(float(row.alpha))}, theory asks for {count(row.needed, 'trial')} to make "
        f"{count(int(row.swaps), 'good swap')} at a risk of {percent(row.risk)}; its bounds are "
        f"{math.floor(row.lower):,} and {math.ceil(row.upper):,}. On {row.data} they take about "
        f"{duration(row.seconds)} here. After {count(row.trials, 'trial')}, the chance of falling short is "
        f"{percent(row.shortfall)}."
    )
    return Report(sentence, [_risk_by_trials(row), _trials_by_k(row)])


def _risk_by_trials(row: Any) -> Figure:
    least = min(1e-4, row.risk)
    risks = np.geomspace(max(0.99, row.risk), least, 60).tolist()
    y = AxisScale(log=True, write=percent, holds=[1, least])
    figure = Figure("Chance of falling short", "trials T", AxisScale(holds=[0]), y)

    # The bounds give trials for each risk, but a band needs two risks for each number of trials.
    lower, upper = np.array([theory.trial_bounds(row.k, row.alpha, q, row.swaps) for q in risks]).T
    trials = np.union1d(lower, upper)
    low_risks = np.exp(np.interp(trials, lower, np.log(risks)))
    high_risks = np.exp(np.interp(trials, upper, np.log(risks)))
    figure.band(trials, low_risks, high_risks, THEORY)

    needed = [theory.trials_needed(row.k, row.alpha, q, row.swaps) for q in risks]
    figure.predicted("theory, in its bounds", needed, risks)
    figure.dots("your risk", [row.needed], [row.risk])
    if row.shortfall >= least:
        figure.dots("your trials", [row.trials], [row.shortfall], series=1)
    return figure


def _trials_by_k(row: Any) -> Figure:
    fewest = max(row.k / 4, min(float(row.alpha) + 1, row.k))  # at k ≤ α, every swap is good
    ks = log_spaced(fewest, 16 * row.k, 40)
    figure = Figure("Trials needed at your risk", "clusters k", AxisScale(log=True), AxisScale(log=True))
    figure.predicted("theory", ks, [theory.trials_needed(k, row.alpha, row.risk, row.swaps) for k in ks])
    figure.dots("your k", [row.k], [row.needed])
    return figure
