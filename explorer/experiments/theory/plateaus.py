"""Is there one optimum?"""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from .... import core
from ....core import validation
from ....core.arrays import Floats
from ....core.custom.swap_rules import Choose
from ....core.engine.operations.draws import branch
from ...runs.long_work import Work, finished
from ...runs.notation import count, percent, plain
from ...runs.source import Source
from ..jobs import SoFar, results
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report, means
from .subject import Data, seeds, size, subject

PUBLISHED = 0.003, 0.09  # on bridge: the gap in MSE, and the CI as a share of k


def plateaus(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 3000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """A row for each two runs and checkpoint: the MSE of both after so many `trials`, and the `ci` between them."""
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    chosen = seeds(source, seed, None if runs is None else validation.integer("runs", runs, 2, 100), 20, 4)
    rows = []
    starts = list[Any](["random"] * len(chosen))
    done = 0
    for stage, until in enumerate(np.unique(np.geomspace(min(10, trials), trials, 10).round().astype(int)).tolist()):
        jobs = [
            partial(_go_on, source, branch(one, stage), until - done, init, choose) for one, init in zip(chosen, starts)
        ]
        ends = []
        for end in results(jobs):
            yield ends.append(end.result) if end else None
        starts, errors = zip(*ends)
        for a, b in combinations(range(len(chosen)), 2):
            pair = {"seed_a": chosen[a], "seed_b": chosen[b], "mse_a": errors[a], "mse_b": errors[b]}
            known = {"data": source.title, "k": size(source), "trials": until}
            rows.append(known | pair | {"ci": core.centroid_index(starts[a], starts[b])})
        yield SoFar(rows, (done := until) / trials)
    return Sheet(rows)


def _go_on(source: Source, seed: int, trials: int, init: Any, choose: Choose | None) -> Work[tuple[Floats, float]]:
    end = yield from finished(
        core.random_swap(source.engine, size(source), seed=seed, swaps=trials, init=init, choose=choose)
    )
    return end.centroids.copy(), end.nmse


def report(table: Sheet) -> Report:
    shares = np.abs(table.mse_a - table.mse_b) / np.maximum(table.mse_a, table.mse_b).clip(1e-300)
    k = table.k[0]
    table = Sheet(row | {"gap": share} for row, share in zip(table.rows, shares))
    last = table[table.trials == table.trials.max()]
    gaps = Figure("Gap in MSE between two runs", "trials", AxisScale(True), AxisScale(True, percent, floor=1e-6))
    apart = Figure("CI between two runs", "trials", AxisScale(True), AxisScale(holds=[0, 3]), margin=40)
    for figure, column in (gaps, "gap"), (apart, "ci"):
        x, mean, _, _ = means(table, "trials", column)
        figure.line(
            "mean, and all pairs", x, mean, table.by("trials", column, np.min), table.by("trials", column, np.max)
        )
    ends = [table.trials.min(), table.trials.max()]
    gaps.predicted("published for long runs on bridge", ends, [PUBLISHED[0]] * 2)
    apart.predicted("published for bridge: 9% of k", ends, [PUBLISHED[1] * k] * 2)
    runs = count(len({*table.seed_a}) + 1, "run")
    gap = f"at most {percent(last.gap.max())}" if last.gap.max() > 1e-6 else "less than one part in a million"
    found = f"After {count(last.trials.max(), 'trial')}, {runs} differ in MSE by {gap}"
    if not last.ci.max():
        sentence = f"{found}, and the CI between any two is 0: they all found the same optimum. Try Photo blocks."
    else:
        verdict = "a plateau of different solutions" if last.gap.mean() < 0.01 else "too early to speak of a plateau"
        between = f"{plain(last.ci.mean())}, or {last.ci.mean() / k:.0%} of k"
        sentence = f"{found}, and the mean CI between two is {between}: {verdict}."
    return Report(sentence, [gaps, apart])
