"""Many jobs through joblib: on threads, or on the backend that `joblib.parallel_config` names, such as Dask.

A job is a picklable function that makes a generator. That yields every few milliseconds, and returns the result.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeVar

from . import turns

Result = TypeVar("Result")
Work = Generator[Any, None, Result]
Rows = list[dict[str, Any]]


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

    def __init__(self, by: Audience | None = None) -> None:
        self.by, self.stopped = by or Audience(), False

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Driver, ()

    def __call__(self, job: Callable[[], Work[Any]]) -> Any:
        work = job()
        try:
            while not self.stopped:
                self.by.check()
                if self.by.shares:
                    turns.pace()
                next(work)
        except StopIteration as end:
            return end.value


def results(jobs: Sequence[Callable[[], Work[Result]]]) -> Iterator[Result]:
    """In the order of the jobs, as they come."""
    from joblib import Parallel, delayed

    drive = _Driver(audience())
    parallel: Any = Parallel(turns.SPARE if drive.by.shares else -1, prefer="threads", return_as="generator")
    try:
        yield from parallel(delayed(drive)(job) for job in jobs)
    finally:  # after Ctrl-C or an error, the other threads must not run on
        drive.stopped = True


def result(job: Callable[[], Work[Result]]) -> Result:
    """Of one job, on this machine."""
    return _Driver(audience())(job)


def rows_of(jobs: Sequence[Callable[[], Work[Rows]]]) -> Rows:
    """The rows of all the jobs, which the audience gets to see as they grow."""
    rows: Rows = []
    for done, more in enumerate(results(jobs), 1):
        rows += more
        audience().show(rows, done / len(jobs))
    return rows
