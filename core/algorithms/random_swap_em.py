"""Random Swap EM (Zhao, Hautamäki, Kärkkäinen and Fränti, 2012)."""

from collections.abc import Generator, Mapping
from functools import partial
from typing import Any, NamedTuple, cast

from numpy.typing import ArrayLike

from .. import validation
from ..arrays import Floats
from ..engine.operations.mixture_fit import MixtureSolution
from ..run.driver import context_of, solution_of
from ..run.protocol import Item, Run, Steps, Task
from ..run.step import Phase, Step, Swap
from .em import MAX_ITERATIONS, TOLERANCE, MixtureSteps, checked_fit, checked_tolerance, converge, start
from .keep_best import skip_if_lost
from .start import checked_init
from .swap_trial import ChosenSwaps, checked_choices, judged

PATIENCE = 20  # a trial is given up when it is further behind than so many times its latest gain
MARGIN = 10  # times the tolerance, by which a trial must win; less may come from just a few more iterations


class Stopping(NamedTuple):
    """When EM ends."""

    max_iterations: int
    tolerance: float

    def has_converged(self, log_likelihood: float, gain: float) -> bool:
        return gain < self.tolerance


def random_swap_em(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    init: str | ArrayLike = "random",
    covariance: str = "full",
    pooling: float = 0,
    swaps: int = 300,
    chosen: Mapping[int, tuple[int, ArrayLike]] | None = None,
    first_iterations: int | None = None,
    max_iterations: int = MAX_ITERATIONS,
    tolerance: float = TOLERANCE,
    threads: int | None = None,
) -> Run:
    """Fit a mixture by EM, then move a random component to a random point, run EM, and keep what is likelier.

    No trial wins by shrinking a component onto a few points or a plane. One that rids the mixture of a collapsed
    component wins even if it is less likely.

    Args:
        points: One row per point, shape (n, d).
        k: The number of components.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        init: Where the means start: "random", "k-means++", "greedy", "corner", or an array of shape (k, d).
        covariance: "full", "tied" for one that all share, "diagonal" or "spherical".
        pooling: Each covariance is drawn towards the pooled one, as if so many more rows had that.
        swaps: The number of trials.
        chosen: Swaps to make in place of random ones, as for `random_swap`.
        first_iterations: The most iterations before the first trial. By default it is `max_iterations`.
        max_iterations: Of each run of EM. A trial ends sooner if it is not catching up.
        tolerance: EM stops once an iteration gains less log-likelihood per point than this.
        threads: How many to use. By default as many as NumPy does. The result does not depend on it.

    Returns:
        The run: the steps of `em`, and then the trials. Each is `swap`, `expect`, some iterations of `maximise` and
        `expect`, and `accept` or `reject`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth, threads=threads)
    init = checked_init(task, init)
    fit = checked_fit(task, covariance, pooling)
    swaps = validation.integer("swaps", swaps, 0)
    stopping = Stopping(validation.integer("max_iterations", max_iterations, 0), checked_tolerance(tolerance))
    chosen_swaps = {} if chosen is None else checked_choices(task, chosen, swaps)
    if first_iterations is None:
        first_iterations = stopping.max_iterations
    first_limit = validation.integer("first_iterations", first_iterations, 0)

    def steps() -> Steps:
        task.planned = swaps
        first, moments = yield from start(task, fit, init)
        kept = yield from converge(task, first, moments, first_limit, stopping.has_converged)
        return (yield from swap_trials(task, kept, swaps, stopping, chosen_swaps))

    return Run(task, steps())


def resumed(step: Step, seed: int, truth: Floats | None, swaps: int, stopping: Stopping, chosen: Any) -> Run:
    """Make the rest of a run's trials, from a step that ended one of its rounds."""
    kept = cast(MixtureSolution, solution_of(step))
    task = Task(kept.engine, len(kept.centroids), seed, truth, context_of(step), planned=swaps)
    return Run(task, swap_trials(task, kept, swaps, stopping, checked_choices(task, chosen, swaps)))


def swap_trials(task: Task, kept: MixtureSolution, swaps: int, stopping: Stopping, chosen: ChosenSwaps) -> MixtureSteps:
    """Make trials until the run has made `swaps`, and return the mixture that is kept."""
    has_nothing_to_change = task.k in (1, validation.distinct(task.engine, task.k + 1))
    if has_nothing_to_change and not chosen:
        return kept
    for number in range(task.context.trials + 1, swaps + 1):
        index, position = chosen.get(number) or _random_swap(task, kept, number)
        _, kept = yield from skip_if_lost(task, partial(_trial, kept, index, position, stopping))
    return kept


def _random_swap(task: Task, kept: MixtureSolution, number: int) -> tuple[int, Floats]:
    [(index, place)] = kept.random_swaps(task.seed, number, 1)
    return int(index), task.engine.points_at(place).copy()


def _trial(
    kept: MixtureSolution, index: int, position: Floats, stopping: Stopping, task: Task
) -> Generator[Item, None, tuple[MixtureSolution, MixtureSolution]]:
    """Move one component and run EM. Return the new mixture, and whichever is kept."""
    swap = Swap(index, kept.centroids[index], position)
    task.note(round=task.context.round + 1, trials=task.context.trials + 1, iteration=0, swap=swap)

    candidate = kept.moved(index, position)
    yield task.step(Phase.SWAP, candidate)
    candidate, moments = candidate.expected()
    yield task.step(Phase.EXPECT, candidate)

    def is_over(log_likelihood: float, gain: float) -> bool:
        return gain < stopping.tolerance or kept.log_likelihood - log_likelihood > PATIENCE * gain

    candidate = yield from converge(task, candidate, moments, stopping.max_iterations, is_over)
    wins = candidate.is_better(kept, MARGIN * stopping.tolerance)
    return candidate, (yield from judged(task, kept, candidate, wins))
