"""Hartigan's method (Hartigan, Clustering Algorithms, 1975)."""

from collections.abc import Generator
from typing import NamedTuple

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine.operations.point_moves import Clustering
from ..run.protocol import Busy, Item, Run, Steps, Task, busy
from ..run.step import Phase
from .start import checked_init, seeded

MAX_PASSES = 300
SINGLY, FEW_POINTS = 5, 20_000  # moves of each pass that are steps of their own, among so many points at most


class PointMove(NamedTuple):
    """The detail of a `move` or `pass` step."""

    moves: int  # in this pass so far
    shown: int  # of these, as steps of their own
    row: int | None = None  # the one point of a `move`
    among: int | None = None  # the points that were asked, if not all


def hartigan(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    init: str | ArrayLike = "greedy",
    max_passes: int = MAX_PASSES,
    threads: int | None = None,
) -> Run:
    """Move one point at a time to the cluster where it lowers the SSE most, counting the shift of both means.

    It ends when no point can, and k-means could then do no more either. `threads` changes no result.
    """
    task = Task.checked(points, k, weights, seed, truth, threads=threads)
    init = checked_init(task, init)
    max_passes = validation.integer("max_passes", max_passes, 0)

    def steps() -> Steps:
        clustering = yield from begin(task, (yield from seeded(task, init)))
        if max_passes:
            yield from centre(task, clustering)
            yield from settle(task, clustering, max_passes, singly=SINGLY * (task.engine.n <= FEW_POINTS))
        return clustering.snapshot()

    return Run(task, steps())


def begin(task: Task, centroids: Floats) -> Generator[Item, None, Clustering]:
    clustering = Clustering(task.engine, centroids, task.threads)
    yield from busy(clustering.assign())
    yield task.step(Phase.INIT, clustering.snapshot())
    return clustering


def centre(task: Task, clustering: Clustering) -> Generator[Item, None, None]:
    task.begin(iteration=0, swap=None, detail=None)
    clustering.update()
    yield task.step(Phase.UPDATE, clustering.snapshot())


def one_pass(task: Task, clustering: Clustering, rows: Ints, singly: int = 0) -> Generator[Item, None, float]:
    """Returns what it gained."""
    task.begin(iteration=task.context.iteration + 1, swap=None, detail=None)
    if len(task.engine.points.weights):  # running sums would lose a light point beside a heavy one
        clustering.update()
    count = 0
    shown = 0
    gain = 0.0
    among = len(rows) if len(rows) < task.engine.n else None
    for moved, more, row in clustering.sweep(rows, singly):
        count, gain = count + moved, gain + more
        if row is None:
            yield Busy()
            continue
        task.note(detail=PointMove(shown := count, shown, row))
        yield task.step(Phase.MOVE, clustering.snapshot())
        task.begin()
    task.note(detail=PointMove(count, shown, among=among))
    yield task.step(Phase.PASS, clustering.snapshot())
    return gain


def settle(task: Task, clustering: Clustering, passes: int, singly: int = 0) -> Generator[Item, None, None]:
    for _ in range(passes):
        if not (yield from one_pass(task, clustering, clustering.everyone, singly)):
            break
    yield from end(task, clustering)


def end(task: Task, clustering: Clustering) -> Generator[Item, None, None]:
    """Clear the means of rounding, and give each point to its nearest."""
    task.begin(iteration=0, swap=None, detail=None)
    clustering.update()
    yield from busy(clustering.assign())
    yield task.step(Phase.ASSIGN, clustering.snapshot())
