"""Does the start matter?"""

from functools import partial
from typing import Any

import numpy as np

from .... import core
from ....core import validation
from ....core.algorithms.kmeans import MAX_ITERATIONS
from ....core.custom.swap_rules import Choose
from ...runs.long_work import Work
from ...runs.notation import plain
from ...runs.source import Source
from ..jobs import Rows, rows_of
from ..sheet import Sheet
from .figure import AxisScale, Figure, Report, means
from .subject import Data, facts, ladder, seeds, size, subject, trace


def starts(
    data: Data = "blobs",
    k: int | None = None,
    *,
    seed: int = 1,
    runs: int | None = None,
    trials: int = 1000,
    choose: Choose | None = None,
) -> Work[Sheet]:
    """A row for each algorithm, start, run and checkpoint, which is a `round`: an iteration, or a trial."""
    source = yield from subject(data, k)
    trials = validation.integer("trials", trials, 1)
    known = yield from facts(source)
    chosen = seeds(source, seed, runs, 50)
    return Sheet((yield from rows_of([partial(_run, source, known, one, trials, choose) for one in chosen])))


def _run(source: Source, known: dict[str, Any], seed: int, trials: int, choose: Choose | None) -> Work[Rows]:
    rows = []
    for start in "random", "k-means++", "corner":
        options: Any = {"seed": seed, "truth": source.data.centroids, "init": start}
        for name, run, last in (
            ("k-means", core.kmeans(source.engine, size(source), **options), MAX_ITERATIONS),
            (
                "Random Swap",
                core.random_swap(source.engine, size(source), swaps=trials, choose=choose, **options),
                trials,
            ),
        ):
            own = known | {"algorithm": name, "start": start, "seed": seed}
            rows += [own | row for row in (yield from trace(run, ladder(last)))]
    return rows


def report(table: Sheet) -> Report:
    figures = []
    parts = []
    miss = 1 - core.theory.chance(table.k[0], table.alpha[0])
    y = AxisScale(holds=[0, table[table["round"] == 0].by("start", "ci", np.mean).max()])
    x = AxisScale(True, names={float(np.log10(max(r, 0.5))): f"{r:,}" for r in (0, 1, 10, 100, 1000, 10**4)}, floor=0.5)
    for name, rows in table.groups("algorithm", sort=False).items():
        swaps = name != "k-means"
        figures.append(figure := Figure(f"{name}: mean CI", "trials" if swaps else "iterations", x, y, margin=40))
        for series, (start, own) in enumerate(rows.groups("start", sort=False).items()):
            rounds, mean, low, high = means(own, "round", "ci")
            figure.line(start, rounds, mean, low.clip(0), high, series)
            if swaps:
                figure.predicted("theory", rounds, mean[0] * miss**rounds, series)
        _, ends, low, high = means(rows[rows["round"] == rows["round"].max()], "start", "ci")
        found = "{2} from random points, {1} from k-means++ and {0} from the corner".format(*map(plain, ends))
        found = f"{plain(ends[0])} from every start" if len(set(ends)) == 1 else found
        matters = "the start matters" if low.max() > high.min() else "the start makes no clear difference"
        parts.append(f"{name} ends with a mean CI of {found}: {matters}.")
    rounds, mean, _, _ = means(table[(table.algorithm != "k-means") & (table.start == "corner")], "round", "ci")
    if mean[0] >= 1 > mean[-1] and miss:
        theory = np.log(mean[0]) / -np.log(miss)
        parts.append(f"From the corner it is below 1 by trial {rounds[mean < 1][0]:,}; theory says {theory:,.0f}.")
    return Report(" ".join(parts), figures)
