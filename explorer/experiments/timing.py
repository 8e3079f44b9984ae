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

CLOCK = np.logspace(-5, 4, 9 * 16 + 1)  # the seconds at which runs are compared
PROBE = 0.2  # seconds of a run from which its whole time is guessed
ENDLESS = 60  # seconds, after which a user's own algorithm is given up
_RESULTS = ("", Phase.INIT, Phase.ASSIGN, Phase.ACCEPT, Phase.KEEP, Phase.DONE)


class TimedRun(NamedTuple):
    seconds: float
    nmse: float
    ci: int | None
    k: int
    path: Floats  # (CLOCK, 2): the nMSE and CI that stopping then would have given, or NaN
    centroids: Floats


def measure(
    source: Source, algorithm: str, seed: int, options: dict[str, Any] | None = None, most: float = ENDLESS
) -> Generator[float, None, TimedRun]:
    """Run with the default options or these, yielding a guess of the whole time every few milliseconds.

    Only this thread's processor time inside the algorithm counts: not preparing the data, nor scoring the steps.
    """
    run = AlgorithmRun(source, algorithm, {"seed": seed, **(options or {})})
    stepper = Stepper(run.steps)
    seconds = 1e-9
    at_hand = dict[int, Step]()
    while True:
        began = now()
        step = stepper.advance()
        seconds += now() - began
        if isinstance(step, Step) and _is_result(step, None if run.algorithm.finds_k else run.k):
            at_hand[int(np.searchsorted(CLOCK, seconds))] = step
            if step.phase == Phase.DONE:
                break
        if run.algorithm.custom and not run.algorithm.planned and seconds > most:
            raise Mistake(f"It has not ended after {most:g} seconds. Does its loop ever end?")
        yield seconds / (stepper.share or 0.25)
    path = np.full((len(CLOCK), 2), np.nan)
    for tick, kept in at_hand.items():
        path[tick:] = kept.nmse, np.nan if kept.ci is None else kept.ci
    return TimedRun(seconds, step.nmse, step.ci, len(step.centroids), path, step.centroids)


def probe(
    source: Source, algorithm: str, options: dict[str, Any] | None = None
) -> Generator[float, None, TimedRun | float]:
    """The result from seed 1 or, if that takes long, a guess of its time."""
    run = measure(source, algorithm, 1, options)
    spent = 0.0
    try:
        while True:
            began = now()
            guess = next(run)
            if (spent := spent + now() - began) > PROBE:
                return guess
            yield guess
    except StopIteration as end:
        return end.value


def unless_mistaken(work: Callable[..., Work[Any]], *arguments: Any) -> Work[Any]:
    """A mistake is one algorithm's result, and does not end the others."""
    try:
        return (yield from work(*arguments))
    except Mistake as mistake:
        return mistake


def _is_result(step: Step, k: int | None) -> bool:
    """Whether a run that stopped here would have a solution to show. One that finds k has none until it is done."""
    on_trial = (context_of(step).swap or context_of(step).attempt) and step.phase == Phase.ASSIGN
    return step.phase == Phase.DONE or (role(step) in _RESULTS and not on_trial and len(step.centroids) == k)


class Summary(NamedTuple):
    seconds: float  # the median
    nmse: float  # the median
    k: float  # the median
    ci: float | None  # the mean
    success: float | None  # the share of runs with CI = 0

    @classmethod
    def of(cls, results: list[TimedRun]) -> "Summary":
        seconds, nmse, k = np.median([(result.seconds, result.nmse, result.k) for result in results], axis=0).tolist()
        cis = np.array([result.ci for result in results if result.ci is not None])
        return cls(seconds, nmse, k, *((float(cis.mean()), float((cis == 0).mean())) if len(cis) else (None, None)))
