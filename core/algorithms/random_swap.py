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
from .swap_trial import checked_iterations, checked_swap, improve, trial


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
    """Move a random centroid onto a random point, tune, and keep the result if it is better; `swaps` times.

    `iterations` is the number of k-means iterations in a trial, or None for as many as it takes to converge.
    `chosen` gives swaps of your own: for the number of a trial, the index of a centroid and its new position.
    `choose(step, rng)` is a rule for all the others: it gets the kept step, and returns such an index and position.
    """
    task = Task.checked(points, k, weights, seed, truth)
    init = checked_init(task, init)
    swaps = validation.integer("swaps", swaps, 0)
    options = swaps, checked_iterations(iterations), checked_choices(task, {} if chosen is None else chosen, swaps)
    task.note(detail=None if choose is None else Rule(choose))

    def steps() -> Steps:
        kept = yield from start(task, init)
        return (yield from search(task, kept, *options))

    return Run(task, steps())


def resumed(
    step: Step,
    seed: int,
    truth: Floats | None,
    swaps: int,
    iterations: int | None,
    chosen: Any,
    choose: Choose | None = None,
) -> Run:
    """The rest of a run, from the step that ended one of its rounds."""
    kept = solution_of(step).light()
    task = Task(kept.engine, len(kept.centroids), seed, truth, context_of(step))
    task.note(detail=choose and Rule(choose, task.context.detail))
    return Run(task, search(task, kept, swaps, iterations, checked_choices(task, chosen, swaps)))


def checked_choices(task: Task, chosen: Any, swaps: int) -> dict[int, tuple[int, Floats]]:
    if not isinstance(chosen, Mapping) or not all(isinstance(s, tuple | list) and len(s) == 2 for s in chosen.values()):
        raise ValueError("chosen must map numbers of trials to pairs of an index and a position")
    return {validation.integer("a chosen trial", t, 1, swaps): checked_swap(task, *swap) for t, swap in chosen.items()}


def search(
    task: Task, kept: Solution, swaps: int, iterations: int | None, chosen: dict[int, tuple[int, Floats]]
) -> Steps:
    task.planned = swaps
    while (done := task.context.trials) < swaps and (kept.error > 0 or done + 1 in chosen):
        if done + 1 in chosen:
            kept = yield from trial(task, kept, *chosen[done + 1], iterations)
        else:
            last = min((number - 1 for number in chosen if number > done), default=swaps)
            if rule := task.context.detail:
                kept = yield from rule.improve(task, kept, last - done, iterations)
            else:
                kept = yield from improve(task, kept, partial(kept.random_swaps, task.seed), last - done, iterations)
    return kept
