"""Running many independent jobs. A job is a picklable function that makes `Work`.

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
    """A job's result, wrapped so that it cannot be taken for a pause."""

    result: Any


class SoFar(NamedTuple):
    """What an experiment yields now and then: the rows that it has, and the share of its work that is done."""

    rows: Rows
    share: float


def results(jobs: Sequence[Job]) -> Iterator[Done | None]:
    """Run the jobs, and yield their results in order as they come, with None for each pause."""
    if lent := helpers.get():
        side_by_side, map_on_threads = lent
        return _in_slices(jobs, side_by_side, map_on_threads)
    return _through_joblib(jobs)


def rows_of(jobs: Sequence[Job]) -> Work[Rows]:
    """Run jobs that each return rows, and join these in order. Yield a `SoFar` after each job."""
    rows = []
    jobs_done = 0
    for done in results(jobs):
        if done:
            rows += done.result
            jobs_done += 1
            yield SoFar(rows, jobs_done / len(jobs))
        else:
            yield
    return rows


def _in_slices(jobs: Sequence[Job], side_by_side: int, map_on_threads: Callable[..., Any]) -> Iterator[Done | None]:
    waiting = enumerate(jobs)  # all workers take from this one iterator
    finished = dict[int, Any]()

    def worker() -> Work[None]:
        for number, job in waiting:
            finished[number] = yield from job()

    workers = [worker() for _ in range(side_by_side)]
    next_number = 0
    while next_number < len(jobs):
        list(map_on_threads(_advance_one_slice, workers))
        yield None
        while next_number in finished:
            yield Done(finished.pop(next_number))
            next_number += 1


def _advance_one_slice(work: Work[None]) -> None:
    deadline = monotonic() + SLICE
    for _ in work:
        if monotonic() > deadline:
            break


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

    driver = _Driver()
    parallel = Parallel(n_jobs=-1, prefer="threads", return_as="generator")
    try:
        for result in parallel(delayed(driver)(job) for job in jobs):
            yield Done(result)
    finally:  # after Ctrl-C or an error, the other threads must not run on
        driver.stopped = True


def at_full_speed(work: Work[Result]) -> Result:
    """Take some work to its end, with its jobs running through joblib, and return its result."""
    token = helpers.set(None)
    try:
        return complete(work)
    finally:
        work.close()
        helpers.reset(token)


def blocking(function: Callable[Arguments, Work[Sheet]]) -> Callable[Arguments, "DataFrame"]:
    """Turn an experiment into an ordinary function that returns a DataFrame, with the same name and docstring."""

    @wraps(function, ("__name__", "__qualname__", "__doc__"))
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> "DataFrame":
        return at_full_speed(function(*arguments, **options)).frame()

    call.__module__ = __package__ or ""  # where pickle will look for it
    return call
