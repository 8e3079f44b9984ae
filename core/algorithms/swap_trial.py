"""One trial of a swap, which every kind of swap search is made of."""

from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import Any, TypeVar, cast

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats, Ints
from ..engine import Engine, Solution
from ..evaluation.centroid_index import count_orphans
from ..run.protocol import Item, Run, Skipped, Steps, Task
from ..run.step import Phase, Step, Swap
from .start import start

Kept = TypeVar("Kept", bound=Solution)
ChosenSwaps = dict[int, tuple[int, Floats]]  # by the number of a trial: a centroid's index, and its new position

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
    """Make one trial of Random Swap with a swap of your choice, and keep the better solution.

    Args:
        points: One row per point, shape (n, d).
        centroids: The solution before the swap, shape (k, d).
        index: The centroid to move, from 0 to k − 1.
        position: Where it goes, shape (d,). It need not be a point of the data.
        weights: One for each point, shape (n,). By default each is 1.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        iterations: The number of k-means iterations after the swap, or None for as many as it takes to converge.

    Returns:
        The run: `init`, the steps of the trial up to `accept` or `reject`, and `done`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    engine = validation.engine(points, weights)
    init = validation.centroids("centroids", centroids, engine.d)
    k = validation.cluster_count("len(centroids)", len(init), engine)
    task = Task.checked(engine, k, weights=None, seed=0, truth=truth)
    index, destination = checked_swap(task, index, position)
    iterations = checked_iterations(iterations)

    def steps() -> Steps:
        kept = yield from start(task, init)
        return (yield from trial(task, kept, index, destination, iterations))

    return Run(task, steps())


def checked_swap(task: Task, index: Any, position: Any) -> tuple[int, Floats]:
    """Check the index of a centroid and its new position."""
    index = validation.integer("index", index, 0, task.k - 1)
    as_row = validation.numbers("position", position).reshape(1, -1)
    return index, validation.centroids("position", as_row, task.engine.d)[0]


def checked_choices(task: Task, chosen: Any, swaps: int) -> ChosenSwaps:
    """Check the option `chosen` of a run with so many trials."""
    if not isinstance(chosen, Mapping) or not all(map(_is_pair, chosen.values())):
        raise ValueError("chosen must map numbers of trials to pairs of an index and a position")
    checked = {}
    for number, (index, position) in chosen.items():
        number = validation.integer("a chosen trial", number, 1, swaps)
        checked[number] = checked_swap(task, index, position)
    return checked


def _is_pair(value: Any) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def checked_iterations(iterations: Any) -> int | None:
    """Check the number of k-means iterations in a trial, where None means until it converges."""
    return None if iterations is None else validation.integer("iterations", iterations, 0, UNTIL_CONVERGED)


def iteration_limit(iterations: int | None) -> int:
    """Return the most k-means iterations that a trial may take."""
    return UNTIL_CONVERGED if iterations is None else iterations


def trial(task: Task, kept: Solution, index: int, position: Floats, iterations: int | None) -> Steps:
    """Move one centroid, repair the partition, tune, and return whichever solution is better."""
    swap = Swap(index, kept.centroids[index], position)
    task.note(round=task.context.round + 1, trials=task.context.trials + 1, iteration=0, swap=swap)

    candidate = kept.moved(index, position)
    yield task.step(Phase.SWAP, candidate)

    candidate = candidate.reallocated(index)
    yield task.step(Phase.REALLOCATE, candidate)

    candidate = candidate.assigned()
    yield task.step(Phase.ATTRACT, candidate)

    for iteration in range(1, iteration_limit(iterations) + 1):
        task.note(iteration=iteration)
        candidate = candidate.updated()
        yield task.step(Phase.UPDATE, candidate)
        candidate = candidate.assigned()
        yield task.step(Phase.ASSIGN, candidate)
        if iterations is None and not candidate.partition.changed:
            break
    return (yield from judged(task, kept, candidate))


def judged(task: Task, kept: Kept, new: Kept, wins: bool | None = None) -> Generator[Item, None, Kept]:
    """End a trial with `accept` or `reject`, and return the solution that is kept. By default the lower SSE wins."""
    if wins is None:
        wins = new.beats(kept)
    if not wins:
        yield task.step(Phase.REJECT, kept)
        return kept
    task.note(accepted=task.context.accepted + 1)
    if task.truth is not None and count_orphans(new.centroids, task.truth) < count_orphans(kept.centroids, task.truth):
        task.note(successful=task.context.successful + 1)
    yield task.step(Phase.ACCEPT, new)
    return new


def improve(
    task: Task, kept: Solution, propose: Callable[[int, int], Ints], limit: int, iterations: int | None
) -> Steps:
    """Try swaps until one is accepted.

    A hurried run lets the engine go past the trials that will be rejected, and plays only the others.

    Args:
        task: The run's task.
        kept: The solution to beat.
        propose: `propose(trial, count)` gives the swaps of so many trials from that one on, shape (count, 2). Each is
            the index of a centroid, and the engine's place of the point that it moves to.
        limit: The most trials to make.
        iterations: The number of k-means iterations in a trial, or None for until it converges.

    Returns:
        The accepted solution, or `kept` itself if every trial was rejected.
    """
    engine = task.engine
    last = task.context.trials + limit
    batch = 2
    light = None
    while task.context.trials < last:
        count = min(batch, last - task.context.trials) if task.hurried else 1
        swaps = propose(task.context.trials + 1, count)
        rejected = 0
        if task.hurried:
            began = perf_counter()
            errors = kept.rejections(swaps[:, 0].copy(), engine.points_at(swaps[:, 1]), iteration_limit(iterations))
            rejected = len(errors)
            batch = next_batch(batch, min(rejected + 1, len(swaps)), began)
            if rejected:
                if light is None:
                    light = kept.light()
                indices, places = swaps[:rejected].T.copy()
                yield skip(task, light, indices, partial(_point_at, engine, places), errors, iterations)
        if rejected < len(swaps):
            index, place = swaps[rejected]
            result = yield from trial(task, kept, int(index), engine.points_at(place).copy(), iterations)
            if result is not kept:
                return result
    return kept


def next_batch(batch: int, done: int, began: float) -> int:
    """Estimate how many trials will fill a slice of time, if `done` took from `began` until now.

    A batch is at most four times the one before, since a few trials tell little of the others.
    """
    seconds = perf_counter() - began + 1e-9
    fitting = int(done * SLICE / seconds)
    return max(1, min(4 * batch, fitting))


def _point_at(engine: Engine, places: Ints, i: int) -> Floats:
    return engine.points_at(int(places[i]))


def skip(
    task: Task, kept: Solution, indices: Ints, position: Callable[[int], Floats], errors: Floats, iterations: int | None
) -> Skipped:
    """Go past rejected trials, of which the i-th moved centroid `indices[i]` to `position(i)`."""
    before = task.context
    task.note(round=before.round + len(errors), trials=before.trials + len(errors))

    def replay(i: int) -> Iterator[Step]:
        context = before._replace(round=before.round + i, trials=before.trials + i)
        task_then = replace(task, context=context, hurried=True)
        source = kept if task.engine.walks else kept.light()  # the tree's partition is small enough to hold on to
        steps = trial(task_then, source, int(indices[i]), position(i), iterations)
        return cast(Iterator[Step], steps)

    results = task.engine.nmse(errors)
    if iterations is None:  # only a replay can tell how many iterations a trial took
        return Skipped(before.round + 1, results, replay, phases=0)

    def verdict(i: int) -> Step:
        swap = Swap(int(indices[i]), kept.centroids[indices[i]], position(i))
        context = before._replace(
            round=before.round + i + 1, trials=before.trials + i + 1, iteration=iterations, swap=swap
        )
        return Step(Phase.REJECT, kept, context, task.truth)

    phases = 3 + 2 * iterations + 1  # swap, reallocate and attract; update and assign; reject
    return Skipped(before.round + 1, results, replay, phases, verdict)
