"""Running an algorithm against the clock."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple

import numpy as np

from ...core import Phase, Step
from ...core.arrays import Floats
from ...core.custom.mistakes import Mistake
from ...core.run.driver import Stepper, context_of
from ..algorithms.run import AlgorithmRun
from ..runs.long_work import Work, now
from ..runs.moment import role
from ..runs.source import Source

CLOCK = np.logspace(-5, 4, 9 * 16 + 1)  # the seconds at which runs are compared: 16 for each power of ten
PROBE = 0.2  # seconds of a run from which its whole time is guessed
ENDLESS = 60  # seconds, after which a custom algorithm is given up
_ASSUMED_SHARE = 0.25  # is taken to be done, of a run that cannot say how far it is
_SHARING_OUT = (Phase.ASSIGN, Phase.EXPECT)
_ROLES_WITH_A_RESULT = ("", Phase.INIT, *_SHARING_OUT, Phase.ACCEPT, Phase.KEEP, Phase.DONE)


class TimedRun(NamedTuple):
    """Where a run ended, how long it took, and how it got there."""

    seconds: float
    nmse: float
    ci: int | None
    k: int
    path: Floats  # shape (len(CLOCK), 2): the objective and CI that stopping then would have given, or NaN
    centroids: Floats
    value: float  # of its objective


class Summary(NamedTuple):
    """The typical result of several runs."""

    seconds: float  # the median
    nmse: float  # the median
    k: float  # the median
    ci: float | None  # the mean
    success: float | None  # the share of runs with CI = 0

    @classmethod
    def of(cls, results: list[TimedRun]) -> "Summary":
        seconds, nmse, k = np.median([(result.seconds, result.nmse, result.k) for result in results], axis=0).tolist()
        cis = np.array([result.ci for result in results if result.ci is not None])
        if not len(cis):
            return cls(seconds, nmse, k, None, None)
        return cls(seconds, nmse, k, float(cis.mean()), float((cis == 0).mean()))


def measure(
    source: Source, algorithm: str, seed: int, options: dict[str, Any] | None = None, most: float = ENDLESS
) -> Generator[float, None, TimedRun]:
    """Run an algorithm to its end, and time it.

    Only this thread's processor time inside the algorithm counts: not preparing the data, nor scoring the steps.

    Args:
        source: The data.
        algorithm: The algorithm's name.
        seed: The run's seed.
        options: Settings to use in place of the algorithm's defaults.
        most: The seconds after which a custom algorithm with no planned end is given up.

    Yields:
        A guess of the whole run's seconds, every few milliseconds.

    Returns:
        The run's result and its time.

    Raises:
        Mistake: If a custom algorithm goes wrong, or does not end.
    """
    run = AlgorithmRun(source, algorithm, {"seed": seed, **(options or {})})
    stepper = Stepper(run.steps)
    required_k = None if run.algorithm.finds_k else run.k
    may_never_end = run.algorithm.custom and not run.algorithm.planned
    seconds = 1e-9  # never 0, which a logarithmic axis cannot show
    results = dict[int, Step]()  # the latest before each tick of the clock
    while True:
        began = now()
        step = stepper.advance()
        seconds += now() - began
        if isinstance(step, Step) and _is_result(step, required_k):
            tick = int(np.searchsorted(CLOCK, seconds))
            results[tick] = step
            if step.phase == Phase.DONE:
                break
        if may_never_end and seconds > most:
            raise Mistake(f"It has not ended after {most:g} seconds. Does its loop ever end?")
        yield seconds / (stepper.share or _ASSUMED_SHARE)
    path = _path(results)
    return TimedRun(seconds, step.nmse, step.ci, len(step.centroids), path, step.centroids, step.objective.value)


def _is_result(step: Step, k: int | None) -> bool:
    """Tell whether a run that stopped here would have a solution to show. One that finds k has none until it ends."""
    if step.phase == Phase.DONE:
        return True
    context = context_of(step)
    on_trial = (context.swap or context.attempt) and step.phase in _SHARING_OUT
    return role(step) in _ROLES_WITH_A_RESULT and not on_trial and len(step.centroids) == k


def _path(results: dict[int, Step]) -> Floats:
    path = np.full((len(CLOCK), 2), np.nan)
    for tick, step in results.items():
        ci = np.nan if step.ci is None else step.ci
        path[tick:] = step.objective.value, ci
    return path


def probe(
    source: Source, algorithm: str, options: dict[str, Any] | None = None
) -> Generator[float, None, TimedRun | float]:
    """Like `measure` with seed 1, but stop a run that takes long, and return the guess of its seconds."""
    run = measure(source, algorithm, 1, options)
    spent = 0.0
    try:
        while True:
            began = now()
            guess = next(run)
            spent += now() - began
            if spent > PROBE:
                return guess
            yield guess
    except StopIteration as end:
        return end.value


def unless_mistaken(work: Callable[..., Work[Any]], *arguments: Any) -> Work[Any]:
    """Do `work(*arguments)`, but return a `Mistake` as its result, so that it does not end the other jobs."""
    try:
        return (yield from work(*arguments))
    except Mistake as mistake:
        return mistake
