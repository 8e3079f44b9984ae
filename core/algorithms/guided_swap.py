"""Guided swap: the trial of Random Swap, with the swap chosen where it is likely to help."""

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine import Solution
from ..engine.operations.guide import Guide
from ..run.protocol import Run, Steps, Task
from .kmeans import converge
from .start import checked_init, start
from .swap_trial import improve

ITERATIONS = 3  # of k-means, first and in each trial: a chosen swap deserves more tuning than a random one


def guided_swap(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    init: str | ArrayLike = "k-means++",
    patience: int | None = None,
) -> Run:
    """Move a centroid that is cheap to lose into a cluster with a high error, until `patience` swaps in a row fail.

    The default is k / 4 and at least 10, since more clusters hold more swaps that are worth a try.
    """
    task = Task.checked(points, k, weights, seed, truth)
    patience = max(10, task.k // 4) if patience is None else validation.integer("patience", patience, 0)
    return Run(task, _steps(task, checked_init(task, init), patience))


def _steps(task: Task, init: str | Floats, patience: int) -> Steps:
    kept = yield from start(task, init)
    kept = yield from converge(task, kept, ITERATIONS)
    kept = yield from guide(task, kept, patience)
    return (yield from converge(task, kept))


def guide(task: Task, kept: Solution, patience: int, iterations: int = ITERATIONS) -> Steps:
    chooser = Guide(task.seed, kept, task.context.trials)
    while task.k > 1 and kept.error > 0:
        new = yield from improve(task, kept, chooser.swaps, patience, iterations)
        if new is kept:
            break
        chooser.accept(kept := new, task.context.trials)
    return kept
