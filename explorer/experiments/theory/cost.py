"""Where does the time go?"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame

from .... import core
from ....core.arrays import Floats
from ....core.engine import Engine, Solution, counting
from ...runs.notation import duration, plain
from ...runs.source import Source
from ...runs.work import Work, finished, now
from ..jobs import Rows, rows_of
from .figure import Figure, Report, Scale
from .subject import Data, facts, seeds, size, subject

METHODS, PHASES = ("full search", "activity detection", "tree"), ("swap", "repartition", "k-means")
TRIALS = 10  # of each run, from its solution after 200

Swap = tuple[int, Floats]


def cost(data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None) -> Work[DataFrame]:
    """A row for each run, method and phase: the distances of a trial, `estimated` and `counted`, and its time.

    All methods make the same ten trials, so `mse`, the mean of their results, is the same too.
    """
    source = yield from subject(data, k)
    known = yield from facts(source)
    return DataFrame(
        (yield from rows_of([partial(_run, source, known, one) for one in seeds(source, seed, runs, 100)]))
    )


class Textbook:
    """Plain arrays and loops. Each point remembers its distance to its own centroid."""

    def __init__(self, source: Source, kept: Floats, active_only: bool) -> None:
        self.points, self.kept, self.active_only = np.array(source.data.points, order="C"), kept, active_only
        self.weights = source.engine.weights_at(source.engine.rows.places)
        self.everyone = np.arange(len(kept), dtype=np.int32)
        self.start = np.zeros(source.n, np.int32), np.full(source.n, np.inf)
        counting.assign(self.points, kept, self.everyone, *self.start)

    def phases(self, swap: Swap) -> Iterator[None]:
        centroids, active = self.kept.copy(), self.everyone.copy()
        centroids[swap[0]] = swap[1]
        yield
        labels, self.errors = self.start[0].copy(), self.start[1].copy()
        self.counts = [0, counting.assign(self.points, centroids, active[swap[0] :][:1], labels, self.errors), 0]
        yield
        for _ in range(2):
            moved = counting.update(self.points, self.weights, labels, centroids, active)
            chosen = active[:moved] if self.active_only else self.everyone
            self.counts[2] += counting.assign(self.points, centroids, chosen, labels, self.errors)
        yield

    def outcome(self) -> tuple[list[int], float]:
        return self.counts, float(np.average(self.errors, weights=self.weights)) / self.points.shape[1]


class Walk:
    """The engine for low dimensions, whatever the data's are, and one phase at a time."""

    def __init__(self, source: Source, kept: Floats) -> None:
        engine = source.engine if source.engine.walks else Engine(source.data.points, source.data.weights, walks=True)
        self.kept = Solution(engine, kept)

    def phases(self, swap: Swap) -> Iterator[None]:
        new = self.kept.moved(*swap)
        yield
        self.path = [(new := new.assigned()).partition.sites]
        yield
        for _ in range(2):
            self.path.append((new := new.updated().assigned()).partition.sites)
        self.end = new
        yield

    def outcome(self) -> tuple[list[int], float]:
        engine, sites = self.kept.engine, [self.kept.sites, *self.path]
        first, *rest = (counting.walked(engine.tree, *pair) for pair in zip(sites, sites[1:]))
        return [0, first, sum(rest)], engine.nmse(self.end.error)


def measured(method: Textbook | Walk, source: Source, kept: Floats, seed: int) -> Work[tuple[Floats, Floats, float]]:
    """The mean distances and seconds of each phase, and the mean MSE, over some trials."""
    found = []
    for index, place in Solution(source.engine, kept).random_swaps(seed, 201, 1 + TRIALS).tolist():
        clock = [now(), *(now() for _ in method.phases((index, source.engine.points_at(place))))]
        counts, mse = method.outcome()
        yield found.append([*counts, *np.diff(clock), mse])
    mean = np.mean(found[1:], axis=0)  # the first may have been compiled for
    return mean[:3], mean[3:6], float(mean[6])


def _run(source: Source, known: dict[str, Any], seed: int) -> Work[Rows]:
    n, k, rows = source.n, size(source), []
    kept = (yield from finished(core.random_swap(source.engine, k, seed=seed, swaps=200))).centroids.copy()
    methods = Textbook(source, kept, False), Textbook(source, kept, True), Walk(source, kept)
    estimates = (0, 4 * n, 2 * k * n), (0, 4 * n, 4 * known["alpha"] * n), [np.nan] * 3
    for name, method, estimated in zip(METHODS, methods, estimates):
        counted, seconds, mse = yield from measured(method, source, kept, seed)
        for i, phase in enumerate(PHASES):
            numbers = {"estimated": estimated[i], "counted": counted[i], "seconds": seconds[i], "mse": mse}
            rows.append(known | {"seed": seed, "method": name, "phase": phase} | numbers)
    return rows


def report(table: Any) -> Report:
    mean = table.groupby(["method", "phase"])[["estimated", "counted", "seconds"]].mean()
    total = mean.groupby("method").sum()
    bars = {f"{method}: {kind}": (method, kind) for method in METHODS for kind in ("estimated", "counted")}
    del bars["tree: estimated"]
    figures = [
        _stacked("Distance calculations in a trial", "distances", table, bars, plain),
        _stacked("Time of a trial", "processor time", table, {m: (m, "seconds") for m in METHODS}, duration),
    ]
    full, active, tree = (total.loc[method] for method in METHODS)
    share = mean.seconds["full search", "k-means"] / full.seconds
    return Report(
        f"With full search, k-means takes {share:.0%} of the time, and a trial {plain(full.counted)} distances, "
        f"against an estimate of {plain(full.estimated)}. With activity detection it takes {plain(active.counted)}, "
        f"{active.counted / active.estimated:.1f} times the estimate, and with the tree {plain(tree.counted)}. Beside "
        f"full search these run {plain(full.seconds / active.seconds)} and {plain(full.seconds / tree.seconds)} times "
        "as fast.",
        figures,
    )


def _stacked(title: str, across: str, table: Any, bars: dict[str, tuple[str, str]], write: Any) -> Figure:
    runs = [table[table.method == m].pivot(index="seed", columns="phase", values=kind) for m, kind in bars.values()]
    longest, names = max(one.sum(axis=1).mean() for one in runs), {float(-i): name for i, name in enumerate(bars)}
    x = Scale(write=lambda value: write(value) if value else "0", holds=[0, 1.4 * longest])
    figure = Figure(
        title, across, x, Scale(names=names, holds=[0.5, 0.5 - len(bars)]), margin=172 - 52 * (len(bars) < 4)
    )
    for i, one in enumerate(runs):
        ends = np.cumsum([0, *one.mean()[list(PHASES)]])
        for series, phase in enumerate(PHASES):
            figure.box(phase, (ends[series], ends[series + 1]), (-i - 0.27, -i + 0.27), series)
        half = 1.96 * np.nan_to_num(one.sum(axis=1).sem()) / ends[-1]
        figure.note(ends[-1], -i, write(ends[-1]) + f" ± {half:.0%}" * bool(half >= 0.005))
    return figure
