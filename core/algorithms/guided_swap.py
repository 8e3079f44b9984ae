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
    """Move a centroid that is cheap to lose into a cluster with a high error, until many such swaps in a row fail.

    Args:
        points: One row per point, shape (n, d).
        k: The number of clusters.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        init: Where the centroids start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        patience: The swaps end after so many rejections in a row. The default is k / 4, and at least 10.

    Returns:
        The run: three k-means iterations, trials with the phases of `random_swap`, and k-means to the end.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth)
    patience = usual_patience(task.k) if patience is None else validation.integer("patience", patience, 0)
    init = checked_init(task, init)
    return Run(task, _steps(task, init, patience))


def usual_patience(k: int) -> int:
    """Return how many swaps in a row may fail. More clusters hold more swaps that are worth a try."""
    return max(10, k // 4)


def _steps(task: Task, init: str | Floats, patience: int) -> Steps:
    kept = yield from start(task, init)
    kept = yield from converge(task, kept, ITERATIONS)
    kept = yield from guided_trials(task, kept, patience)
    return (yield from converge(task, kept))


def guided_trials(task: Task, kept: Solution, patience: int, iterations: int = ITERATIONS) -> Steps:
    """Try guided swaps until `patience` in a row are rejected, and return the solution that is kept."""
    guide = Guide(task.seed, kept, task.context.trials)
    while task.k > 1 and kept.error > 0:
        improved = yield from improve(task, kept, guide.swaps, patience, iterations)
        if improved is kept:
            break
        kept = improved
        guide.accept(kept, task.context.trials)
    return kept
