"""Hartigan's method (Hartigan, Clustering Algorithms, 1975)."""

from collections.abc import Generator
from typing import NamedTuple

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine.operations.point_moves import Clustering
from ..run.protocol import Busy, Item, Run, Steps, Task, busy
from ..run.step import Phase
from .start import checked_init, seed_centroids

MAX_PASSES = 300
SHOWN_MOVES = 5  # the first so many moves of each pass get a step each
FEW_POINTS = 20_000  # among more points than this, no move does


class PointMove(NamedTuple):
    """The detail of a `move` or `pass` step."""

    moves: int  # in this pass so far
    shown: int  # how many of these have had a step each
    row: int | None = None  # the one point of a `move`
    among: int | None = None  # how many points were offered a move, if not all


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

    It ends when no point can move, and k-means could then do no more either.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        max_passes: It stops after so many passes over the points, even if points still move.
        threads: How many threads it uses. By default, as many as NumPy does. It changes no result.

    Returns:
        The run: an `update` step, a `pass` step for each pass, and `assign`. With up to 20,000 points, the first five
        moves of each pass are `move` steps.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth, threads=threads, by_rows=True)
    init = checked_init(task, init)
    max_passes = validation.integer("max_passes", max_passes, 0)
    return Run(task, _steps(task, init, max_passes))


def _steps(task: Task, init: str | Floats, max_passes: int) -> Steps:
    centroids = yield from seed_centroids(task, init)
    clustering = yield from start_clustering(task, centroids)
    if max_passes:
        yield from update_means(task, clustering)
        shown_moves = SHOWN_MOVES if task.engine.n <= FEW_POINTS else 0
        yield from settle(task, clustering, max_passes, shown_moves)
    return clustering.snapshot()


def start_clustering(task: Task, centroids: Floats) -> Generator[Item, None, Clustering]:
    """Give each point to its nearest centroid, in a clustering that the functions below change in place."""
    clustering = Clustering(task.engine, centroids, task.threads)
    yield from busy(clustering.assign())
    yield task.step(Phase.INIT, clustering.snapshot())
    return clustering


def update_means(task: Task, clustering: Clustering) -> Generator[Item, None, None]:
    """Move each centroid to the mean of its points."""
    task.begin(iteration=0, swap=None, detail=None)
    clustering.update()
    yield task.step(Phase.UPDATE, clustering.snapshot())


def one_pass(task: Task, clustering: Clustering, rows: Ints, shown_moves: int = 0) -> Generator[Item, None, float]:
    """Offer each of these rows a move, and return how much the SSE fell. The first `shown_moves` get a step each."""
    task.begin(iteration=task.context.iteration + 1, swap=None, detail=None)
    if len(task.engine.points.weights):  # running sums would lose a light point beside a heavy one
        clustering.update()
    moves = 0
    shown = 0
    gain = 0.0
    for batch_moves, batch_gain, shown_row in clustering.sweep(rows, shown_moves):
        moves += batch_moves
        gain += batch_gain
        if shown_row is None:
            yield Busy()
            continue
        shown = moves
        task.note(detail=PointMove(moves, shown, shown_row))
        yield task.step(Phase.MOVE, clustering.snapshot())
        task.begin()
    among = len(rows) if len(rows) < task.engine.n else None
    task.note(detail=PointMove(moves, shown, among=among))
    yield task.step(Phase.PASS, clustering.snapshot())
    return gain


def settle(task: Task, clustering: Clustering, max_passes: int, shown_moves: int = 0) -> Generator[Item, None, None]:
    """Make passes over all points until one gains nothing, and then finish the clustering."""
    for _ in range(max_passes):
        gain = yield from one_pass(task, clustering, clustering.everyone, shown_moves)
        if not gain:
            break
    yield from finish_clustering(task, clustering)


def finish_clustering(task: Task, clustering: Clustering) -> Generator[Item, None, None]:
    """Compute the means afresh, which clears them of rounding errors, and give each point to its nearest."""
    task.begin(iteration=0, swap=None, detail=None)
    clustering.update()
    yield from busy(clustering.assign())
    yield task.step(Phase.ASSIGN, clustering.snapshot())
