"""Many independent jobs. A job is a picklable function that makes `Work`.

A program runs them through joblib: on threads, or on the backend that `joblib.parallel_config` names, such as Dask.
A session runs them in slices, on whatever threads its host lends.
"""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import wraps
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, ParamSpec

from ..runs.long_work import SLICE, Result, Work, complete
from .sheet import Sheet

if TYPE_CHECKING:
    from pandas import DataFrame

Job = Callable[[], Work[Any]]
Rows = list[dict[str, Any]]
Arguments = ParamSpec("Arguments")

# How many jobs may run side by side, and the `map` that runs them. None leaves them to joblib.
helpers = ContextVar[tuple[int, Callable[..., Any]] | None]("helpers", default=(1, map))


class Done(NamedTuple):
    result: Any


class SoFar(NamedTuple):
    """What an experiment yields now and then."""

    rows: Rows
    share: float


def results(jobs: Sequence[Job]) -> Iterator[Done | None]:
    """In the order of the jobs, as they come, with None for a pause."""
    return _in_slices(jobs, *lent) if (lent := helpers.get()) else _through_joblib(jobs)


def rows_of(jobs: Sequence[Job]) -> Work[Rows]:
    rows, count = [], 0
    for done in results(jobs):
        if done:
            rows += done.result
            count += 1
        yield done and SoFar(rows, count / len(jobs))
    return rows


def _in_slices(jobs: Sequence[Job], width: int, spread: Callable[..., Any]) -> Iterator[Done | None]:
    waiting = enumerate(jobs)
    found = dict[int, Any]()
    given = 0

    def help_out() -> Work[None]:
        for i, job in waiting:
            found[i] = yield from job()

    def go_on(work: Work[None]) -> None:
        end = monotonic() + SLICE
        for _ in work:
            if monotonic() > end:
                break

    works = [help_out() for _ in range(width)]
    while given < len(jobs):
        list(spread(go_on, works))
        yield None
        while given in found:
            yield Done(found.pop(given))
            given += 1


class _Driver:
    """Takes a job to its end, unless it is stopped. On another machine, the scheduler cancels it."""

    stopped = False

    def __call__(self, job: Job) -> Any:
        work = job()
        try:
            while not self.stopped:
                next(work)
        except StopIteration as end:
            return end.value


def _through_joblib(jobs: Sequence[Job]) -> Iterator[Done]:
    from joblib import Parallel, delayed

    drive = _Driver()
    parallel = Parallel(-1, prefer="threads", return_as="generator")
    try:
        yield from map(Done, parallel(delayed(drive)(job) for job in jobs))
    finally:  # after Ctrl-C or an error, the other threads must not run on
        drive.stopped = True


def at_full_speed(work: Work[Result]) -> Result:
    token = helpers.set(None)
    try:
        return complete(work)
    finally:
        work.close()
        helpers.reset(token)


def blocking(function: Callable[Arguments, Work[Sheet]]) -> Callable[Arguments, "DataFrame"]:
    @wraps(function, ("__name__", "__qualname__", "__doc__"))
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> "DataFrame":
        return at_full_speed(function(*arguments, **options)).frame()

    call.__module__ = __package__ or ""  # where pickle will look for it
    return call
