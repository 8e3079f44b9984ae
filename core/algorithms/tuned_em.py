"""Oval clusters for a real table: tuned swap, and then Random Swap EM under rules that suit the table."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..engine.operations.mixture_fit import MixtureFit, MixtureSolution
from ..evaluation.ovals import HeldOut, Rules, sample_of
from ..run.driver import finished, solution_of
from ..run.protocol import Run, Steps, Task, Work, busy
from ..run.step import Phase, Step
from .em import MixtureSteps, converge
from .random_swap_em import Stopping, swap_trials
from .tuned_swap import tuned_swap

SWAPS = 40
SWAPS_AGAIN = 15
SWAP_WORK = 3 * 10**8  # trials × points × components × dimensions², beyond which there are fewer trials
STOPPING = Stopping(max_iterations=100, tolerance=1e-4)


def tuned_em(
    points: ArrayLike,
    k: int,
    *,
    weights: ArrayLike | None = None,
    seed: int | None = None,
    truth: ArrayLike | None = None,
    effort: str = "fast",
    threads: int | None = None,
) -> Run:
    """Find oval clusters, with nothing to tune. This is what the analysis runs for `shape="oval"`.

    It starts from tuned swap's centroids. Rows that are held out decide how far the covariances are drawn towards the
    pooled one, and no cluster is thinner than the steps in which a column was written down. With over 8,000 points,
    the swaps are tried on a sample.

    Args:
        points: One row per point, shape (n, d).
        k: The number of components.
        weights: One for each point, shape (n,). By default each is 1.
        seed: Fixes every random draw. None takes a fresh one.
        truth: The true centroids, shape (m, d). They are used only to score the steps.
        effort: That of `tuned_swap`.
        threads: How many to use. By default as many as NumPy does. The result does not depend on it.

    Returns:
        The run, whose steps are those of `random_swap_em`.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    task = Task.checked(points, k, weights, seed, truth, threads=threads, by_rows=True)
    engine: Any = task.engine
    round_run = tuned_swap(engine, task.k, seed=task.seed, effort=effort, threads=threads)

    def steps() -> Steps:
        round_step = yield from busy(finished(round_run))
        return (yield from _from_round(task, round_step))

    return Run(task, steps())


def after(round_step: Step, seed: int, truth: Floats | None, threads: int | None) -> Run:
    """Make the same run as `tuned_em`, from the last step of the tuned swap that has been run with this seed."""
    task = Task(solution_of(round_step).engine, len(round_step.centroids), seed, truth, threads=threads)
    return Run(task, _from_round(task, round_step))


def _from_round(task: Task, round_step: Step) -> MixtureSteps:
    """Go on from round clusters to ovals. The steps have the `Rules` as their detail."""
    centroids = round_step.centroids.copy()
    sample = sample_of(task.engine, solution_of(round_step).labels())
    row_count = int(np.count_nonzero(task.engine.given_weights))
    held_out = HeldOut(sample, centroids, row_count, task.threads)
    rules = yield from busy(held_out.chosen_rules())
    task.note(detail=rules)
    fit = rules.fit(sample, task.k, task.threads)
    if sample is task.engine:
        found = yield from _search(task, fit, centroids, SWAPS, SWAP_WORK)
    else:
        on_sample = Task(sample, task.k, task.seed, truth=None, hurried=True)
        found = yield from busy(_search(on_sample, fit, centroids, SWAPS, SWAP_WORK))
    task.note(detail=(yield from busy(held_out.scored(rules.pooling, found.mixture))))  # the search may gain much
    if sample is task.engine:
        return found
    whole = MixtureSolution(rules.fit(task.engine, task.k, task.threads), found.mixture)
    return (yield from _em(task, whole))


def again(rules: Rules, round_step: Step, seed: int) -> Work[Step]:
    """Fit ovals to other rows of the same table, such as a resample, under its rules and with fewer trials."""
    engine = solution_of(round_step).engine
    task = Task(engine, len(round_step.centroids), seed, truth=None)
    fit = rules.fit(engine, task.k, threads=1)
    return finished(Run(task, _search(task, fit, round_step.centroids.copy(), SWAPS_AGAIN, SWAP_WORK // 10)))


def _search(task: Task, fit: MixtureFit, centroids: Floats, most_swaps: int, most_work: int) -> MixtureSteps:
    """Run EM from some centroids, and then as many trials as the size of the data allows."""
    kept = yield from _em(task, fit.start(centroids))
    work = task.engine.n * task.k * task.engine.d**2
    task.planned = min(most_swaps, most_work // work)
    return (yield from swap_trials(task, kept, task.planned, STOPPING, chosen={}))


def _em(task: Task, start: MixtureSolution) -> MixtureSteps:
    solution, moments = start.expected()
    yield task.step(Phase.INIT, solution)
    return (yield from converge(task, solution, moments, STOPPING.max_iterations, STOPPING.has_converged))
