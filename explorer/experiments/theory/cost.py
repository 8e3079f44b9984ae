"""Where does the time go?"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from .... import core
from ....core.arrays import Floats
from ....core.engine import Engine, Solution
from ....core.engine.backend import COMPILED
from ....core.engine.operations import distance_counts
from ...runs.long_work import Work, finished, now
from ...runs.notation import duration, plain
from ...runs.source import Source
from ..jobs import Rows, rows_of
from ..sheet import Sheet, half_interval
from .figure import AxisScale, Figure, Report
from .subject import Data, facts, seeds, size, subject

METHODS = ("full search", "activity detection", "tree")[: 2 + COMPILED]  # the NumPy engine has no tree
PHASES = ("swap", "repartition", "k-means")
TRIALS = 10  # of each run, from its solution after 200

Swap = tuple[int, Floats]


def cost(data: Data = "blobs", k: int | None = None, *, seed: int = 1, runs: int | None = None) -> Work[Sheet]:
    """A row for each run, method and phase: the distances of a trial, `estimated` and `counted`, and its time.

    All methods make the same ten trials, so `mse`, the mean of their results, is the same too.
    """
    source = yield from subject(data, k)
    known = yield from facts(source)
    return Sheet((yield from rows_of([partial(_run, source, known, one) for one in seeds(source, seed, runs, 100)])))


class Textbook:
    """Plain arrays and loops. Each point remembers its distance to its own centroid."""

    def __init__(self, source: Source, kept: Floats, active_only: bool) -> None:
        self.points = np.array(source.data.points, order="C")
        self.kept = kept
        self.active_only = active_only
        self.weights = source.engine.weights_at(source.engine.rows.places)
        self.everyone = np.arange(len(kept), dtype=np.int32)
        self.start = np.zeros(source.n, np.int32), np.full(source.n, np.inf)
        distance_counts.assign(self.points, kept, self.everyone, *self.start)

    def phases(self, swap: Swap) -> Iterator[None]:
        centroids = self.kept.copy()
        active = self.everyone.copy()
        centroids[swap[0]] = swap[1]
        yield
        labels = self.start[0].copy()
        self.errors = self.start[1].copy()
        self.counts = [0, distance_counts.assign(self.points, centroids, active[swap[0] :][:1], labels, self.errors), 0]
        yield
        for _ in range(2):
            moved = distance_counts.update(self.points, self.weights, labels, centroids, active)
            chosen = active[:moved] if self.active_only else self.everyone
            self.counts[2] += distance_counts.assign(self.points, centroids, chosen, labels, self.errors)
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
        engine = self.kept.engine
        sites = [self.kept.sites, *self.path]
        first, *rest = (distance_counts.walked(engine.tree, *pair) for pair in zip(sites, sites[1:]))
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
    n = source.n
    k = size(source)
    rows = []
    kept = (yield from finished(core.random_swap(source.engine, k, seed=seed, swaps=200))).centroids.copy()
    methods = Textbook(source, kept, False), Textbook(source, kept, True), Walk(source, kept)
    estimates = (0, 4 * n, 2 * k * n), (0, 4 * n, 4 * known["alpha"] * n), [np.nan] * 3
    for name, method, estimated in zip(METHODS, methods, estimates):
        counted, seconds, mse = yield from measured(method, source, kept, seed)
        for i, phase in enumerate(PHASES):
            numbers = {"estimated": estimated[i], "counted": counted[i], "seconds": seconds[i], "mse": mse}
            rows.append(known | {"seed": seed, "method": name, "phase": phase} | numbers)
    return rows


def _mean(table: Sheet, method: str, column: str, phase: str | None = None) -> Any:
    """Of a trial, or of one of its phases, in each run."""
    rows = table[(table.method == method) & ((table.phase == phase) | (phase is None))]
    return rows.by("seed", column, np.sum)


def report(table: Sheet) -> Report:
    bars = {f"{method}: {kind}": (method, kind) for method in METHODS for kind in ("estimated", "counted")}
    bars.pop("tree: estimated", None)
    figures = [
        _stacked("Distance calculations in a trial", "distances", table, bars, plain),
        _stacked("Time of a trial", "processor time", table, {m: (m, "seconds") for m in METHODS}, duration),
    ]
    estimated, counted, seconds = (
        [_mean(table, method, column).mean() for method in METHODS] for column in ("estimated", "counted", "seconds")
    )
    share = _mean(table, "full search", "seconds", "k-means").mean() / seconds[0]
    tree = f", and with the tree {plain(counted[-1])}" * ("tree" in METHODS)
    gains = " and ".join(plain(seconds[0] / own) for own in seconds[1:])
    return Report(
        f"With full search, k-means takes {share:.0%} of the time, and a trial {plain(counted[0])} distances, "
        f"against an estimate of {plain(estimated[0])}. With activity detection it takes {plain(counted[1])}, "
        f"{counted[1] / estimated[1]:.1f} times the estimate{tree}. Beside full search "
        f"{'these run' if tree else 'it runs'} {gains} times as fast.",
        figures,
    )


def _stacked(title: str, across: str, table: Sheet, bars: dict[str, tuple[str, str]], write: Any) -> Figure:
    longest = max(_mean(table, *bar).mean() for bar in bars.values())
    names = {float(-i): name for i, name in enumerate(bars)}
    x = AxisScale(write=lambda value: write(value) if value else "0", holds=[0, 1.4 * longest])
    figure = Figure(
        title, across, x, AxisScale(names=names, holds=[0.5, 0.5 - len(bars)]), margin=172 - 52 * (len(bars) < 4)
    )
    for i, (method, kind) in enumerate(bars.values()):
        ends = np.cumsum([0, *(_mean(table, method, kind, phase).mean() for phase in PHASES)])
        for series, phase in enumerate(PHASES):
            figure.box(phase, (ends[series], ends[series + 1]), (-i - 0.27, -i + 0.27), series)
        half = half_interval(_mean(table, method, kind)) / ends[-1]
        figure.note(ends[-1], -i, write(ends[-1]) + f" ± {half:.0%}" * bool(half >= 0.005))
    return figure
