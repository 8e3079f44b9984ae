"""Does the start matter?"""

from functools import partial
from typing import Any

import numpy as np

from .... import core
from ....core import theory, validation
from ....core.algorithms.kmeans import MAX_ITERATIONS
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import plain
from ...runs.source import Source
from ..intervals import group_means
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report
from .progress import checkpoints, trace
from .subject import Data, data_columns, k_of, run_seeds, subject

STARTS = ("random", "k-means++", "corner")
KMEANS = "k-means"
RANDOM_SWAP = "Random Swap"
ROUND_ZERO = 0.5  # where round 0 is drawn, since a logarithmic axis has no 0


def starts(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 1000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """Run k-means and Random Swap from three kinds of start, and record how their CI falls.

    Args:
        data: A name of the catalogue, a path, a `Dataset`, a DataFrame, or points of shape (n, d).
        k: The number of clusters. By default it is that of the true ones, or else 8. If there are no true clusters at
            this k, guided swap's best solution stands in for them.
        seed: The seed of the first run. Run r has the seed `seed + r`.
        runs: The number of runs. By default there are fewer the larger the data are.
        trials: The number of trials in each run of Random Swap.
        choose: A custom swap rule, to be measured in place of random swaps. See docs/custom-algorithms.md.

    Returns:
        A table with a row for each run, start, algorithm and checkpoint. Its columns are:

        - `data`, `k`, `alpha`: The set's title, the number of clusters, and the size α of a neighbourhood.
        - `algorithm`: "k-means" or "Random Swap".
        - `start`: "random", "k-means++" or "corner".
        - `seed`: The run's seed.
        - `round`: The iterations of k-means, or the trials of Random Swap, up to this checkpoint. There are some
          thirty checkpoints, from 0.
        - `seconds`: The processor time until then.
        - `mse`, `ci`: The MSE and the CI of the solution kept by then.

    Raises:
        ValueError: If the data cannot be read, or an argument is out of its range. k must be at least 2.
    """
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    columns = yield from data_columns(source)
    seeds = run_seeds(source, seed, runs, usual=50)
    rows = yield from rows_of([partial(_run, source, columns, run_seed, trials, choose) for run_seed in seeds])
    return Sheet(rows)


def _run(source: Source, columns: dict[str, Any], seed: int, trials: int, choose: Choose | None) -> Work[Rows]:
    k = k_of(source)
    rows = []
    for start in STARTS:
        options: Any = {"seed": seed, "truth": source.data.centroids, "init": start}
        kmeans = core.kmeans(source.engine, k, **options)
        random_swap = core.random_swap(source.engine, k, swaps=trials, choose=choose, **options)
        for algorithm, run, last_round in (KMEANS, kmeans, MAX_ITERATIONS), (RANDOM_SWAP, random_swap, trials):
            run_columns = columns | {"algorithm": algorithm, "start": start, "seed": seed}
            progress = yield from trace(run, checkpoints(last_round))
            rows += [run_columns | checkpoint for checkpoint in progress]
    return rows


def report(table: Sheet) -> Report:
    """Show each algorithm's mean CI from each start, and say whether the start matters in the end."""
    miss = 1 - theory.chance(table.first.k, table.first.alpha)  # the chance that a trial does not fix a given cluster
    highest_ci = table[table["round"] == 0].by("start", "ci", np.mean).max()
    figures = []
    sentences = []
    for algorithm, rows in table.groups("algorithm", sort=False).items():
        figures.append(_figure(algorithm, rows, highest_ci, miss))
        sentences.append(_verdict(algorithm, rows))

    from_corner = table[(table.algorithm == RANDOM_SWAP) & (table.start == "corner")]
    rounds, mean, _, _ = group_means(from_corner, "round", "ci")
    if mean[0] >= 1 > mean[-1] and miss > 0:
        measured = rounds[mean < 1][0]
        predicted = np.log(mean[0]) / -np.log(miss)
        sentences.append(f"From the corner it is below 1 by trial {measured:,}; theory says {predicted:,.0f}.")
    return Report(" ".join(sentences), figures)


def _figure(algorithm: str, rows: Sheet, highest_ci: float, miss: float) -> Figure:
    labels = {float(np.log10(max(round, ROUND_ZERO))): f"{round:,}" for round in (0, 1, 10, 100, 1000, 10_000)}
    x = AxisScale(log=True, names=labels, floor=ROUND_ZERO)
    across = "trials" if algorithm == RANDOM_SWAP else "iterations"
    figure = Figure(f"{algorithm}: mean CI", across, x, AxisScale(holds=[0, highest_ci]), margin=40)
    for series, (start, runs) in enumerate(rows.groups("start", sort=False).items()):
        rounds, mean, low, high = group_means(runs, "round", "ci")
        figure.line(start, rounds, mean, low.clip(0), high, series)
        if algorithm == RANDOM_SWAP:
            figure.predicted("theory", rounds, mean[0] * miss**rounds, series)
    return figure


def _verdict(algorithm: str, rows: Sheet) -> str:
    at_the_end = rows[rows["round"] == rows["round"].max()]
    names, mean, low, high = group_means(at_the_end, "start", "ci")
    if len(set(mean)) == 1:
        ends = f"{plain(mean[0])} from every start"
    else:
        ci = dict(zip(names, map(plain, mean)))
        ends = f"{ci['random']} from random points, {ci['k-means++']} from k-means++ and {ci['corner']} from the corner"
    intervals_are_apart = low.max() > high.min()
    conclusion = "the start matters" if intervals_are_apart else "the start makes no clear difference"
    return f"{algorithm} ends with a mean CI of {ends}: {conclusion}."
