"""How does it scale?"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....core import theory
from ....core.arrays import Floats
from ...runs.long_work import Work
from ...runs.notation import plain
from ...runs.source import Source
from ..intervals import group_means
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .progress import run_until_solved
from .subject import Data, run_seeds, stuck, subject
from .trial_methods import TextbookTrial, measure_trials
from .varied_data import variants

LEAST_RUNS = 3  # at each value of a factor, before its slope is judged
SLOPE_ROUNDING = 0.05  # slopes are written with one decimal


class ScalingLaw(NamedTuple):
    """How theory says that the work depends on one factor."""

    column: str
    noun: str
    symbol: str
    growth: str
    exponent: float | None  # None for growth like the harmonic numbers


LAWS = (
    ScalingLaw("n", "points", "N", "linear", 1.0),
    ScalingLaw("k", "clusters", "k", "quadratic", 2.0),
    ScalingLaw("w", "swaps needed", "w", "logarithmic", None),
    ScalingLaw("alpha", "neighbourhood", "α", "inverse", -1.0),
)


def scaling(data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None) -> Work[Sheet]:
    """Measure how the work of reaching CI = 0 grows with N, k, w and α, varying one of them at a time.

    Each run starts from a solution at which k-means is stuck with CI = w. The data are sampled to vary N, cut or tiled
    to vary k, and their clusters are shrunk or spread to vary α.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs on each variant of the data. By default there are fewer the larger the data are.

    Returns:
        A table with a row for each run and variant in which k-means did get stuck, so it may be empty:

        - `data`: The set's title.
        - `factor`: What this variant varies: "n", "k", "w" or "alpha".
        - `n`, `k`, `w`, `alpha`: Its points, its clusters, the CI at the start, and the size α of a neighbourhood.
        - `seed`: The run's seed.
        - `solved`: Whether the run reached CI = 0 before its limit.
        - `trials`, `seconds`: The trials that it made, and their processor time.
        - `distances`: The distances that the textbook algorithm with activity detection calculates in so many trials.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    seeds = run_seeds(source, seed, runs, usual=30)
    varied = yield from variants(source)
    jobs = []
    for run_seed in seeds:
        jobs += [partial(_run, variant.source, variant.columns, run_seed) for variant in varied]
    rows = yield from rows_of(jobs)
    return Sheet(rows)


def _run(source: Source, columns: dict[str, Any], seed: int) -> Work[Rows]:
    start = yield from stuck(source, columns["w"], seed)
    if start is None:
        return []
    milestones, seconds = yield from run_until_solved(source, seed, start)
    per_trial = yield from measure_trials(TextbookTrial(source, start, active_only=True), source, start, seed)
    trials, ci = milestones[-1]
    distances = trials * per_trial.distances.sum()
    return [columns | {"seed": seed, "solved": ci == 0, "trials": trials, "seconds": seconds, "distances": distances}]


def slope(x: Floats, y: Floats, low: Floats | None = None) -> tuple[float, float]:
    """Fit a line to the points (x, y) on logarithmic axes.

    Returns:
        Its slope, and half the width of that slope's 95% interval. This comes from `low`, the lower ends of the
        intervals of `y`, and is 0 without them.
    """
    offsets = np.log(x) - np.log(x).mean()
    weights = offsets / (offsets**2).sum()
    value = float(weights @ np.log(y))
    if low is None:
        return value, 0.0
    relative_errors = 1 - low / y
    return value, float(np.linalg.norm(weights * relative_errors))


def _written_slope(x: Floats, y: Floats, low: Floats | None = None) -> str:
    value, half = slope(x, y, low)
    rounded = round(value, 1) + 0.0  # which turns −0.0 into 0.0
    text = f"{rounded:.1f}".replace("-", "−")
    if half >= SLOPE_ROUNDING:
        text += f" ± {half:.1f}"
    return text


def verdict(measured: float, half: float, law: float) -> bool | None:
    """Tell whether the slope `measured` ± `half` fits a law's, or return None if the interval is too wide to tell."""
    if abs(measured - law) > half + SLOPE_ROUNDING:
        return False
    if half <= abs(law) / 3:
        return True
    return None


def _harmonic(w: Any) -> Floats:
    """Return 1 + 1/2 + … + 1/w for each w: how many times longer w good swaps take than one."""
    sums = np.cumsum(1 / np.arange(1, w.max() + 1))
    return sums[w - 1]


def _predicted_work(law: ScalingLaw, x: Floats) -> Floats:
    """Return the work at these values of the law's factor, up to a constant."""
    if law.exponent is None:
        return _harmonic(x.astype(int))
    return x**law.exponent


def report(table: Sheet) -> Report:
    """Plot the trials and the work against each factor, and say which of theory's laws the slopes fit."""
    expected_trials = _harmonic(table.w) / np.vectorize(theory.chance)(table.k, table.alpha)
    table = Sheet(row | {"expected": trials} for row, trials in zip(table.rows, expected_trials))
    trials_axis = AxisScale(log=True, floor=1)
    work_axis = AxisScale(log=True, write=lambda ratio: f"{plain(ratio)}×", floor=0.1)
    trial_figures = []
    work_figures = []
    measured = {}
    for law in LAWS:
        across = f"{law.noun} {law.symbol}"
        trial_figure = Figure("Trials to CI = 0", across, AxisScale(log=True), trials_axis, margin=48)
        work_figure = Figure("Work, relative to the first", across, AxisScale(log=True), work_axis, margin=48)
        rows = table[table.factor == law.column]
        if len(set(rows[law.column])) >= 2:
            measured[law] = rows
            _draw_trials(trial_figure, law, rows)
            _draw_work(work_figure, law, rows)
        trial_figures.append(trial_figure)
        work_figures.append(work_figure)
    return Report(_sentence(measured, unsolved=(~table.solved).sum()), trial_figures + work_figures)


def _draw_trials(figure: Figure, law: ScalingLaw, rows: Sheet) -> None:
    x, mean, low, high = group_means(rows, law.column, "trials")
    figure.dots(f"slope {_written_slope(x, mean, low)}", x, mean, low, high)
    expected = group_means(rows, law.column, "expected").mean
    figure.predicted(f"theory {_written_slope(x, expected)}", x, expected)


def _draw_work(figure: Figure, law: ScalingLaw, rows: Sheet) -> None:
    for series, label, column in (1, "distances", "distances"), (2, "our time", "seconds"):
        x, mean, low, high = group_means(rows, law.column, column)
        first = mean[0]
        figure.dots(f"{label} {_written_slope(x, mean)}", x, mean / first, low / first, high / first, series)
    x = np.unique(rows[law.column])
    predicted = _predicted_work(law, x)
    figure.predicted(f"{law.growth} {_written_slope(x, predicted)}", x, predicted / predicted[0])


def _judge(law: ScalingLaw, rows: Sheet) -> tuple[bool | None, str]:
    """Return the `verdict` on the counted distances, and the law in words with their slope."""
    x, mean, low, _ = group_means(rows, law.column, "distances")
    words = f"{law.growth} in {law.symbol} (slope {_written_slope(x, mean, low)})"
    fewest_runs = rows.by(law.column, "seed", len).min()
    if not rows.solved.all() or fewest_runs < LEAST_RUNS:
        return None, words
    measured, half = slope(x, mean, low)
    predicted, _ = slope(x, _predicted_work(law, x))
    return verdict(measured, half, predicted), words


def _sentence(measured: dict[ScalingLaw, Sheet], unsolved: int) -> str:
    if not measured:
        return "Too few of the varied sets have trapped k-means so far to fit a slope."
    by_verdict: dict[bool | None, list[str]] = {True: [], False: [], None: []}
    time_slopes = []
    for law, rows in measured.items():
        fits, words = _judge(law, rows)
        by_verdict[fits].append(words)
        x, seconds, _, _ = group_means(rows, law.column, "seconds")
        time_slopes.append(f"{_written_slope(x, seconds)} in {law.symbol}")

    clauses = []
    if by_verdict[True]:
        clauses.append("fits " + " and ".join(by_verdict[True]))
    if by_verdict[False]:
        clauses.append("does not fit " + " or ".join(by_verdict[False]))
    if by_verdict[None]:
        clauses.append("cannot tell whether the work is " + " or ".join(by_verdict[None]))
    sentence = f"The textbook's count of distances {'; it '.join(clauses)}."
    sentence += f" Our time has slopes of {', '.join(time_slopes)}."
    if unsolved:
        sentence += f" Runs that stopped at their limit, and count with it: {unsolved}."
    return sentence
