"""Is there one optimum?"""

from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from .... import core
from ....core import validation
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ....core.engine.operations.draws import branch
from ...runs.long_work import Work, finished
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..intervals import TINY, group_means
from ..jobs import Rows, SoFar, results
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .progress import log_spaced
from .subject import Data, k_of, run_seeds, subject

CHECKPOINTS = 10
PUBLISHED_GAP = 0.003  # in MSE, between long runs on bridge
PUBLISHED_CI_SHARE = 0.09  # their CI, as a share of k
NEGLIGIBLE_GAP = 1e-6
PLATEAU_GAP = 0.01  # solutions that differ by less in MSE count as equally good


class _StretchEnd(NamedTuple):
    """Where a run is at a checkpoint."""

    centroids: Floats
    mse: float


def plateaus(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 3000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """Compare long runs of Random Swap in pairs, to see whether they all come to the same solution.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r draws a new seed from `seed + r` for each stretch between checkpoints.
        runs: The number of runs, from 2 to 100. By default there are fewer the larger the data are.
        trials: The number of trials in each run.
        choose: A custom swap rule, to be measured in place of random swaps. See docs/custom-algorithms.md.

    Returns:
        A table with a row for each checkpoint and pair of runs. Its columns are:

        - `data`, `k`: The set's title, and the number of clusters.
        - `trials`: The trials up to this checkpoint. There are up to ten checkpoints.
        - `seed_a`, `seed_b`: The seeds of the two runs.
        - `mse_a`, `mse_b`: Their MSEs by then.
        - `ci`: The CI between their solutions, which is 0 if they have the same clusters.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    if runs is not None:
        runs = validation.integer("runs", runs, 2, 100)
    seeds = run_seeds(source, seed, runs, usual=20, least=4)
    rows = []
    starts: list[Any] = ["random"] * len(seeds)
    trials_done = 0
    for stretch, checkpoint in enumerate(log_spaced(min(10, trials), trials, CHECKPOINTS)):
        jobs = [
            partial(_run_stretch, source, branch(run_seed, stretch), checkpoint - trials_done, start, choose)
            for run_seed, start in zip(seeds, starts)
        ]
        ends = []
        for done in results(jobs):
            if done:
                ends.append(done.result)
            yield
        rows += _pairs({"data": source.title, "k": k_of(source), "trials": checkpoint}, seeds, ends)
        starts = [end.centroids for end in ends]
        trials_done = checkpoint
        yield SoFar(rows, trials_done / trials)
    return Sheet(rows)


def _run_stretch(source: Source, seed: int, trials: int, init: Any, choose: Choose | None) -> Work[_StretchEnd]:
    run = core.random_swap(source.engine, k_of(source), seed=seed, swaps=trials, init=init, choose=choose)
    end = yield from finished(run)
    return _StretchEnd(end.centroids.copy(), end.nmse)


def _pairs(columns: dict[str, Any], seeds: range, ends: list[_StretchEnd]) -> Rows:
    rows = []
    for (seed_a, a), (seed_b, b) in combinations(zip(seeds, ends), 2):
        ci = core.centroid_index(a.centroids, b.centroids)
        rows.append(columns | {"seed_a": seed_a, "seed_b": seed_b, "mse_a": a.mse, "mse_b": b.mse, "ci": ci})
    return rows


def report(table: Sheet) -> Report:
    """Show how far apart the runs are at each checkpoint, and say whether they end on a plateau."""
    gaps = np.abs(table.mse_a - table.mse_b) / np.maximum(table.mse_a, table.mse_b).clip(TINY)
    table = Sheet(row | {"gap": gap} for row, gap in zip(table.rows, gaps))
    first_and_last = [table.trials.min(), table.trials.max()]

    gap_axis = AxisScale(log=True, write=percent, floor=NEGLIGIBLE_GAP)
    gap_figure = Figure("Gap in MSE between two runs", "trials", AxisScale(log=True), gap_axis)
    _draw_pairs(gap_figure, table, "gap")
    gap_figure.predicted("published for long runs on bridge", first_and_last, [PUBLISHED_GAP, PUBLISHED_GAP])

    ci_figure = Figure("CI between two runs", "trials", AxisScale(log=True), AxisScale(holds=[0, 3]), margin=40)
    _draw_pairs(ci_figure, table, "ci")
    published_ci = PUBLISHED_CI_SHARE * table.first.k
    ci_figure.predicted("published for bridge: 9% of k", first_and_last, [published_ci, published_ci])
    return Report(_sentence(table), [gap_figure, ci_figure])


def _draw_pairs(figure: Figure, table: Sheet, column: str) -> None:
    trials, mean, _, _ = group_means(table, "trials", column)
    lowest = table.by("trials", column, np.min)
    highest = table.by("trials", column, np.max)
    figure.line("mean, and all pairs", trials, mean, lowest, highest)


def _sentence(table: Sheet) -> str:
    last = table[table.trials == table.trials.max()]
    runs = count(len(set(table.seed_a)) + 1, "run")  # the last run is never the first of a pair
    widest = last.gap.max()
    gap = f"at most {percent(widest)}" if widest > NEGLIGIBLE_GAP else "less than one part in a million"
    opening = f"After {count(last.trials.max(), 'trial')}, {runs} differ in MSE by {gap}"
    if last.ci.max() == 0:
        return f"{opening}, and the CI between any two is 0: they all found the same optimum. Try Photo blocks."
    is_plateau = last.gap.mean() < PLATEAU_GAP
    verdict = "a plateau of different solutions" if is_plateau else "too early to speak of a plateau"
    ci = last.ci.mean()
    return f"{opening}, and the mean CI between two is {plain(ci)}, or {ci / table.first.k:.0%} of k: {verdict}."
