"""Many jobs through joblib: on threads, or on the backend that `joblib.parallel_config` names, such as Dask.

A job is a picklable function that makes a generator. That yields every few milliseconds, and returns the result.
"""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic
from typing import Any, NamedTuple, TypeVar

Result = TypeVar("Result")
Work = Generator[Any, None, Result]
Rows = list[dict[str, Any]]

TURN = 0.02  # seconds of a job, after which it goes to the back of the queue
SPARE = max((os.cpu_count() or 1) - 1, 1)  # one processor is left to the animations
_visitors = ThreadPoolExecutor(SPARE, "randomswap-job")  # first come, first served, whoever's job it is


class Audience(NamedTuple):
    """Whoever waits for the jobs."""

    check: Callable[[], object] = lambda: None  # called all the time, from any thread; it raises to cancel
    show: Callable[[Rows, float], object] = lambda rows, share: None  # the rows so far, and the share that is done
    shares: bool = False  # whether it must take turns with other visitors


_audience = ContextVar("audience", default=Audience())  # noqa: B039


def audience() -> Audience:
    return _audience.get()


@contextmanager
def watched(by: Audience) -> Iterator[None]:
    token = _audience.set(by)
    try:
        yield
    finally:
        _audience.reset(token)


class _Driver:
    """Takes jobs to their ends. On another machine it has no audience, and the scheduler cancels its jobs."""

    def __init__(self, check: Callable[[], object] = lambda: None, queue: Executor | None = None) -> None:
        self.check, self.queue, self.stopped = check, queue, False

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Driver, ()

    def __call__(self, job: Callable[[], Work[Result]]) -> Result | None:
        work = job()
        while not self.stopped:
            self.check()
            if ended := self.queue.submit(_turn, work).result() if self.queue else _turn(work):
                return ended[0]


def _turn(work: Work[Result]) -> list[Result]:
    until = monotonic() + TURN
    try:
        while monotonic() < until:
            next(work)
    except StopIteration as end:
        return [end.value]
    return []


def results(jobs: Sequence[Callable[[], Work[Result]]]) -> Iterator[Result]:
    """In the order of the jobs, as they come."""
    from joblib import Parallel, delayed

    check, _, shares = audience()
    drive = _Driver(check, _visitors if shares else None)
    parallel: Any = Parallel(SPARE if shares else -1, prefer="threads", return_as="generator")
    try:
        yield from parallel(delayed(drive)(job) for job in jobs)
    finally:  # after Ctrl-C or an error, the other threads must not run on
        drive.stopped = True


def result(job: Callable[[], Work[Result]]) -> Result:
    """Of one job, on this machine."""
    check, _, shares = audience()
    found: Any = _Driver(check, _visitors if shares else None)(job)
    return found


def rows_of(jobs: Sequence[Callable[[], Work[Rows]]]) -> Rows:
    """The rows of all the jobs, which the audience gets to see as they grow."""
    rows: Rows = []
    for done, more in enumerate(results(jobs), 1):
        rows += more
        audience().show(rows, done / len(jobs))
    return rows
