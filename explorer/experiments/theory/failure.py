"""How often does it fail?"""

from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ....core import theory
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..intervals import BORNE_OUT, against, group_means, half_interval, wilson
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import THEORY, AxisScale, Figure, Report
from .progress import run_until_solved
from .subject import Data, data_columns, run_seeds, subjects

CURVE_POINTS = 120


def failure(
    data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None, choose: Choose | None = None
) -> Work[Sheet]:
    """Run Random Swap from random starts until CI = 0, and count the trials that it spends at each CI.

    A run gives up after 1,000 + 20k² trials. It never takes more than 100,000, or 5,000 if the truth is a stand-in.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
            A list of names, paths, `Dataset`s or DataFrames measures each of them.
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs. By default there are fewer the larger the data are.
        choose: A custom swap rule, to be measured in place of random swaps. See docs/custom-algorithms.md.

    Returns:
        A table with a row for each CI above 0 that was a run's lowest for a time. A run that starts at CI = 0 has one
        row, with 0 trials. The columns are:

        - `data`, `k`, `alpha`: The set's title, the number of clusters, and the size α of a neighbourhood.
        - `seed`: The run's seed.
        - `solved`: Whether the run reached CI = 0 in the end.
        - `ci`: The lowest CI so far.
        - `trials`: The trials until the run found a lower one, or gave up.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    sources = yield from subjects(data, k)
    seeded_jobs = []
    for source in sources:
        columns = yield from data_columns(source)
        for run_seed in run_seeds(source, seed, runs, usual=1000 // len(sources), least=20):
            seeded_jobs.append((run_seed, partial(_run, source, columns, run_seed, choose)))
    seeded_jobs.sort(key=lambda pair: pair[0])  # so that all sets fill in together
    rows = yield from rows_of([job for _, job in seeded_jobs])
    return Sheet(rows)


def _run(source: Source, columns: dict[str, Any], seed: int, choose: Choose | None) -> Work[Rows]:
    milestones, _ = yield from run_until_solved(source, seed, choose=choose)
    run = columns | {"seed": seed, "solved": milestones[-1].ci == 0}
    if len(milestones) == 1:  # it was solved from the start
        return [run | {"ci": 0, "trials": 0}]
    return [run | {"ci": start.ci, "trials": end.trials - start.trials} for start, end in pairwise(milestones)]


def by_run(table: Sheet) -> Sheet:
    """Reduce one set's table to a row for each run, with all its `trials` and the `ci` that it started with."""
    runs = table.groups("seed").values()
    return Sheet(run.rows[0] | {"trials": run.trials.sum(), "ci": run.ci.max()} for run in runs)


def expected(runs: Sheet) -> float:
    """Return the mean number of trials that theory predicts for the runs of `by_run`."""
    harmonic_numbers = [sum(1 / w for w in range(1, swaps + 1)) for swaps in runs.ci]
    return float(np.mean(harmonic_numbers)) / _chance(runs)


def _chance(runs: Sheet) -> float:
    return theory.chance(runs.first.k, runs.first.alpha)


def _predicted_failures(runs: Sheet, trial_counts: Floats) -> Floats:
    """Return the share of runs that theory leaves unsolved after each count, if each needs as many swaps as its CI."""
    k = runs.first.k
    alpha = runs.first.alpha
    shares = {int(ci): len(alike) / len(runs) for ci, alike in runs.groups("ci").items() if ci > 0}
    failures = []
    for trials in trial_counts.tolist():
        terms = [share * theory.failure_probability(k, alpha, trials, swaps) for swaps, share in shares.items()]
        failures.append(sum(terms))
    return np.array(failures)


class _PlottedSet(NamedTuple):
    """The results on one data set, and how they are drawn."""

    rows: Sheet
    runs: Sheet  # see `by_run`
    label: str
    series: int
    theory_series: int

    @property
    def trials_to_solve(self) -> Floats:
        return np.where(self.runs.solved, self.runs.trials, np.inf)


def report(table: Sheet) -> Report:
    """Compare the trials that the runs took with those that theory predicts."""
    groups = table.groups("data", sort=False)
    several = len(groups) > 1
    sets = []
    sentences = []
    for series, (title, rows) in enumerate(groups.items()):
        runs = by_run(rows)
        if several:
            sets.append(_PlottedSet(rows, runs, title, series, theory_series=series))
        else:
            sets.append(_PlottedSet(rows, runs, "measured", series, theory_series=THEORY))
        sentences.append(_verdict(title, runs, rows, brief=several))
    most_trials = max(plotted.runs.trials.max() for plotted in sets)
    half_a_run = 0.5 / len(set(table.seed))
    figures = [_unsolved_share(sets, most_trials, half_a_run), _distribution(sets, most_trials), _trials_by_ci(sets)]
    return Report(" ".join(sentences), figures)


def _unsolved_share(sets: list[_PlottedSet], most_trials: int, floor: float) -> Figure:
    y = AxisScale(log=True, write=percent, holds=[1], floor=floor)
    figure = Figure("Share of runs that have not reached CI = 0", "trials T", y=y)
    all_trials = np.linspace(0, most_trials, CURVE_POINTS)
    for plotted in sets:
        runs = plotted.runs
        trials = _drawn_trials(runs)
        unsolved = (plotted.trials_to_solve > trials[:, None]).sum(axis=1)
        low, high = wilson(unsolved, len(runs))
        figure.line(plotted.label, trials, unsolved / len(runs), low, high, plotted.series)

        predicted = _predicted_failures(runs, all_trials)
        visible = predicted >= floor
        figure.predicted("theory", all_trials[visible], predicted[visible], plotted.theory_series)
    return figure


def _distribution(sets: list[_PlottedSet], most_trials: int) -> Figure:
    """Draw a histogram of the runs' trials, in which each bin ends at twice its start."""
    y = AxisScale(write=percent, holds=[0])
    figure = Figure("Distribution of the trials to CI = 0", "trials", AxisScale(log=True), y)
    edges = 2.0 ** np.arange(np.log2(max(most_trials, 8)) + 1)
    middles = edges[:-1] * 2**0.5
    for plotted in sets:
        runs = plotted.runs
        solved_before = (plotted.trials_to_solve < edges[:, None]).sum(axis=1)
        in_bin = np.diff(solved_before)
        low, high = wilson(in_bin, len(runs))
        figure.line(plotted.label, middles, in_bin / len(runs), low, high, plotted.series)
        predicted = -np.diff(_predicted_failures(runs, edges - 1))
        figure.predicted("theory", middles, predicted, plotted.theory_series)
    return figure


def _trials_by_ci(sets: list[_PlottedSet]) -> Figure:
    figure = Figure("Trials spent at each CI", "CI", AxisScale(holds=[0.5, 5]), AxisScale(log=True, floor=0.5))
    for plotted in sets:
        unsolved = plotted.rows[plotted.rows.ci > 0]
        cis, mean, low, high = group_means(unsolved, "ci", "trials")
        figure.dots(plotted.label, cis, mean, low, high, plotted.series)
        figure.predicted("theory", cis, 1 / (cis * _chance(plotted.runs)), plotted.theory_series)
    return figure


def _follows_the_curve(runs: Sheet) -> bool:
    """Tell whether theory's share of unsolved runs is within the measured interval, for most numbers of trials."""
    trials = _drawn_trials(runs)
    low, high = wilson((runs.trials > trials[:, None]).sum(axis=1), len(runs))
    predicted = _predicted_failures(runs, trials)
    return bool(np.mean((low <= predicted) & (predicted <= high)) >= 0.5)


def _drawn_trials(runs: Sheet) -> Floats:
    last = max(runs.trials.max() - 1, 1)  # one trial later the share is 0, which has no logarithm
    return np.unique(np.linspace(0, last, CURVE_POINTS).round())


def _verdict(title: str, runs: Sheet, rows: Sheet, brief: bool) -> str:
    predicted = expected(runs)
    if not runs.solved.all():
        return (
            f"On {title}, {(~runs.solved).sum():,} of {count(len(runs), 'run')} had not reached CI = 0 after "
            f"{runs.trials.max():,} trials, where theory expects {plain(predicted)} to be enough on average."
        )
    mean = runs.trials.mean()
    half = half_interval(runs.trials)
    judgement = against(mean - half, mean + half, predicted)
    if judgement == BORNE_OUT and not _follows_the_curve(runs):
        judgement = "which fits the mean, though its curve lies mostly outside the measured band"
    verdict = f"theory says {plain(predicted)}, {judgement}."
    if brief:
        return f"{title}: {plain(mean)} trials on average; {verdict}"
    share = rows.trials[rows.ci == 1].sum() / max(rows.trials.sum(), 1)
    return (
        f"All {count(len(runs), 'run')} reached CI = 0, the slowest in {count(runs.trials.max(), 'trial')}, and "
        f"{share:.0%} of the trials went into the last fix. They took {plain(mean)} ± {half:.1f} on average; {verdict}"
    )
