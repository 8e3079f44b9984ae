"""Random Swap (Fränti and Kivijärvi, 2000)."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..custom.swap_rules import Choose, Rule
from ..engine import Solution
from ..run.driver import context_of, solution_of
from ..run.protocol import Run, Steps, Task
from ..run.step import Step
from .start import checked_init, start
from .swap_trial import ChosenSwaps, checked_choices, checked_iterations, improve, trial


def random_swap(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    swaps: int = 5000,
    iterations: int | None = 2,
    init: str | ArrayLike = "random",
    chosen: Mapping[int, tuple[int, ArrayLike]] | None = None,
    choose: Choose | None = None,
) -> Run:
    """Cluster by Random Swap: move a random centroid onto a random point, tune, and keep the result if it is better.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        swaps: The number of trials. The run ends sooner if the SSE reaches 0.
        iterations: The number of k-means iterations in a trial, or None for as many as it takes to converge.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        chosen: Swaps to make in place of random ones. `{7: (3, [x, y])}` makes trial 7 move centroid 3 to (x, y).
            Trials count from 1.
        choose: A rule that picks the swap of every trial that `chosen` does not name. It is called as
            `choose(step, rng)` with the solution that is kept, and returns a centroid's index and its new position.

    Returns:
        The run. A trial is the steps `swap`, `reallocate` and `attract`, then `update` and `assign` for each
        iteration, and then `accept` or `reject`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    init = checked_init(task, init)
    swaps = validation.integer("swaps", swaps, 0)
    iterations = checked_iterations(iterations)
    chosen_swaps = {} if chosen is None else checked_choices(task, chosen, swaps)
    if choose is not None:
        task.note(detail=Rule(choose))

    def steps() -> Steps:
        kept = yield from start(task, init)
        return (yield from _trials(task, kept, swaps, iterations, chosen_swaps))

    return Run(task, steps())


def _trials(task: Task, kept: Solution, swaps: int, iterations: int | None, chosen: ChosenSwaps) -> Steps:
    """Make trials until the run has made `swaps`, and return the solution that is kept."""
    task.planned = swaps
    rule: Rule | None = task.context.detail
    while task.context.trials < swaps:
        done = task.context.trials
        if done + 1 in chosen:
            index, position = chosen[done + 1]
            kept = yield from trial(task, kept, index, position, iterations)
            continue
        if not kept.error > 0:  # nothing is left to gain
            break
        next_chosen = min((number for number in chosen if number > done), default=swaps + 1)
        limit = next_chosen - 1 - done
        if rule is None:
            kept = yield from improve(task, kept, partial(kept.random_swaps, task.seed), limit, iterations)
        else:
            kept = yield from rule.improve(task, kept, limit, iterations)
    return kept


def resumed(
    step: Step,
    seed: int,
    truth: Floats | None,
    swaps: int,
    iterations: int | None,
    chosen: Any,
    choose: Choose | None = None,
) -> Run:
    """Make the rest of a run, from a step that ended one of its rounds. The options are those of `random_swap`."""
    kept = solution_of(step).light()
    task = Task(kept.engine, len(kept.centroids), seed, truth, context_of(step))
    rule = None if choose is None else Rule(choose, earlier=task.context.detail)
    task.note(detail=rule)
    chosen_swaps = checked_choices(task, chosen, swaps)
    return Run(task, _trials(task, kept, swaps, iterations, chosen_swaps))
