"""One trial of a swap, which every kind of swap search is made of."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, TypeVar, cast

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine import Engine, Solution
from ..evaluation.centroid_index import orphans
from ..run.protocol import Item, Run, Skipped, Steps, Task
from ..run.step import Phase, Step, Swap
from .start import start

Kept = TypeVar("Kept", bound=Solution)

UNTIL_CONVERGED = 10_000  # iterations; only a cycle made by rounding could use them up
SLICE = 0.005  # seconds in a kernel before Python gets its turn, for Ctrl-C and progress


def try_swap(
    points: ArrayLike,
    centroids: ArrayLike,
    index: int,
    position: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    truth: ArrayLike | None = None,
    iterations: int | None = 2,
) -> Run:
    """One trial of your choice: move centroid `index` to `position`, repair, tune, and keep the better solution."""
    engine = validation.engine(points, weights)
    init = validation.centroids("centroids", centroids, engine.d)
    task = Task.checked(engine, validation.cluster_count("len(centroids)", len(init), engine), None, 0, truth)
    swap = checked_swap(task, index, position)
    iterations = checked_iterations(iterations)

    def steps() -> Steps:
        kept = yield from start(task, init)
        return (yield from trial(task, kept, *swap, iterations))

    return Run(task, steps())


def checked_swap(task: Task, index: Any, position: Any) -> tuple[int, Floats]:
    index = validation.integer("index", index, 0, task.k - 1)
    return index, validation.centroids(
        "position", validation.numbers("position", position).reshape(1, -1), task.engine.d
    )[0]


def checked_iterations(iterations: Any) -> int | None:
    return None if iterations is None else validation.integer("iterations", iterations, 0, UNTIL_CONVERGED)


def trial(task: Task, kept: Solution, index: int, position: Floats, iterations: int | None) -> Steps:
    """Move one centroid, repair the partition, tune, and return whichever solution is better."""
    so_far = task.context
    task.note(
        round=so_far.round + 1, trials=so_far.trials + 1, iteration=0, swap=Swap(index, kept.centroids[index], position)
    )
    yield task.step(Phase.SWAP, new := kept.moved(index, position))
    yield task.step(Phase.REALLOCATE, new := new.reallocated(index))
    yield task.step(Phase.ATTRACT, new := new.assigned())
    for iteration in range(UNTIL_CONVERGED if iterations is None else iterations):
        task.note(iteration=iteration + 1)
        yield task.step(Phase.UPDATE, new := new.updated())
        yield task.step(Phase.ASSIGN, new := new.assigned())
        if iterations is None and not new.partition.changed:
            break
    return (yield from judged(task, kept, new))


def judged(task: Task, kept: Kept, new: Kept) -> Generator[Item, None, Kept]:
    if not new.beats(kept):
        yield task.step(Phase.REJECT, kept)
        return kept
    success = task.truth is not None and orphans(new.centroids, task.truth) < orphans(kept.centroids, task.truth)
    task.note(accepted=task.context.accepted + 1, successful=task.context.successful + success)
    yield task.step(Phase.ACCEPT, new)
    return new


def improve(
    task: Task, kept: Solution, propose: Callable[[int, int], Ints], limit: int, iterations: int | None
) -> Steps:
    """Try swaps until one is accepted, `limit` at most. `propose(trial, count)` gives those from that trial on.

    A hurried run lets the engine go past the trials that will be rejected, and plays only the others.
    """
    last = task.context.trials + limit
    batch = 2
    light = None
    while task.context.trials < last:
        swaps = propose(task.context.trials + 1, min(batch if task.hurried else 1, last - task.context.trials))
        if task.hurried:
            began = perf_counter()
            most = UNTIL_CONVERGED if iterations is None else iterations
            errors = kept.rejections(swaps[:, 0].copy(), task.engine.points_at(swaps[:, 1]), most)
            batch = next_batch(batch, min(len(errors) + 1, len(swaps)), began)
            if len(errors):
                indices, places = swaps[: len(errors)].T.copy()
                position = partial(_point, task.engine, places)
                yield skip(task, light := light or kept.light(), indices, position, errors, iterations)
            swaps = swaps[len(errors) :]
        if len(swaps):
            new = yield from trial(task, kept, int(swaps[0, 0]), task.engine.points_at(swaps[0, 1]).copy(), iterations)
            if new is not kept:
                return new
    return kept


def next_batch(batch: int, done: int, began: float) -> int:
    """How many trials will fill a slice of time, if `done` took from `began` until now."""
    return max(1, min(4 * batch, int(done * SLICE / (perf_counter() - began + 1e-9))))


def _point(engine: Engine, places: Ints, i: int) -> Floats:
    return engine.points_at(int(places[i]))


def skip(
    task: Task, kept: Solution, indices: Ints, position: Callable[[int], Floats], errors: Floats, iterations: int | None
) -> Skipped:
    """Go past rejected trials, of which the i-th moved centroid `indices[i]` to `position(i)`."""
    before = task.context
    task.note(round=before.round + len(errors), trials=before.trials + len(errors))

    def replay(i: int) -> Iterator[Step]:
        then = replace(task, context=before._replace(round=before.round + i, trials=before.trials + i), hurried=True)
        source = kept if task.engine.walks else kept.light()  # the tree's partition is small enough to hold on to
        steps = trial(then, source, int(indices[i]), position(i), iterations)
        return cast(Iterator[Step], steps)

    def verdict(i: int) -> Step:
        swap = Swap(int(indices[i]), kept.centroids[indices[i]], position(i))
        counts = {"round": before.round + i + 1, "trials": before.trials + i + 1}
        return Step(Phase.REJECT, kept, before._replace(**counts, iteration=iterations, swap=swap), task.truth)

    shortcut = (0, None) if iterations is None else (4 + 2 * iterations, verdict)
    return Skipped(before.round + 1, task.engine.nmse(errors), replay, *shortcut)
