"""Following a run, to record how its CI and its error fall."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .... import core
from ....core import Phase, Run, Step
from ....core.custom.swap_rules import Choose
from ....core.run.driver import Stepper, context_of
from ...runs.long_work import Work, now
from ...runs.source import Source
from ..jobs import Rows
from .subject import k_of

MOST_TRIALS = 100_000
MOST_TRIALS_WITH_STAND_IN = 5000  # a run may never come to the solution that stands in for the truth


class Milestone(NamedTuple):
    """The CI of a run after so many trials."""

    trials: int
    ci: int


def run_until_solved(
    source: Source, seed: int, init: Any = "random", choose: Choose | None = None
) -> Work[tuple[list[Milestone], float]]:
    """Run Random Swap until CI = 0, or until a limit on its trials.

    Returns:
        The milestones at the run's start, at each new lowest CI and at its end; and its processor time in seconds.
    """
    k = k_of(source)
    most = MOST_TRIALS_WITH_STAND_IN if source.stand_in else MOST_TRIALS
    limit = min(1000 + 20 * k**2, most)
    truth = source.data.centroids
    run = core.random_swap(source.engine, k, seed=seed, truth=truth, swaps=limit, init=init, choose=choose)
    stepper = Stepper(run)
    milestones = list[Milestone]()
    seconds = 0.0
    while not milestones or milestones[-1].ci > 0:
        began = now()
        step = stepper.advance()
        seconds += now() - began
        if step is None:
            milestones.append(Milestone(run.finish().trials, milestones[-1].ci))
            break
        if isinstance(step, Step) and step.phase in (Phase.INIT, Phase.ACCEPT):
            ci = step.ci or 0
            if not milestones or ci < milestones[-1].ci:
                milestones.append(Milestone(step.trials, ci))
        yield
    return milestones, seconds


def log_spaced(first: float, last: float, count: int) -> list[int]:
    """Return up to `count` different whole numbers that are evenly spaced on a logarithmic scale."""
    return np.unique(np.geomspace(first, last, count).round().astype(int)).tolist()


def checkpoints(last: int) -> list[int]:
    """Return the rounds at which to look at a run: 0, and some thirty up to `last`."""
    return [0, *log_spaced(1, last, 32)]


def trace(run: Run, rounds: Iterable[int]) -> Work[Rows]:
    """Take a run to its end, and return a row for each of these rounds.

    A row has the `round`, the processor `seconds` until then, and the `mse` and `ci` of the solution kept by then.
    """
    stepper = Stepper(run)
    kept = list[Step]()
    seconds_by_round = {0: 0.0}
    seconds = 0.0
    while True:
        began = now()
        step = stepper.advance()
        seconds += now() - began
        seconds_by_round[stepper.context.round] = seconds
        if step is None:
            break
        if isinstance(step, Step) and _is_kept(step):
            kept.append(step)
        yield

    timed_rounds = list(seconds_by_round)
    times = list(seconds_by_round.values())
    rows = []
    for round in rounds:
        step = next(step for step in reversed(kept) if context_of(step).round <= round)
        seconds = float(np.interp(round, timed_rounds, times))  # the engine runs trials in batches
        rows.append({"round": round, "seconds": seconds, "mse": step.nmse, "ci": step.ci})
        yield
    return rows


def _is_kept(step: Step) -> bool:
    """Tell whether a run goes on from this step: its start, an iteration outside the trials, or an accepted swap."""
    improving_phase = Phase.ACCEPT if step.trials else Phase.ASSIGN
    return step.phase in (Phase.INIT, improving_phase)
