"""Running the entrants of `randomswap race`: each in a process of its own, with a time limit for every run.

A worker process sends None when it has started, then the names that its file registers, and then the centroids and the
seconds of each run. If something goes wrong, it sends the cause as a string, and ends.
"""

import math
import multiprocessing
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ... import core
from ...core.arrays import Floats
from ...core.engine import Solution
from ...datasets import Dataset
from ..algorithms import ALGORITHMS
from ..algorithms.plugins import load
from ..runs.long_work import complete
from ..runs.source import Source
from ..runs.warm_up import warm_up
from .timing import measure

SECONDS_TO_START = 180.0  # for a process to import and compile, before any entrant's code runs
LEAST_SECONDS_TO_LOAD = 30  # for an entrant's file, whose imports can be slow
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Entrant(NamedTuple):
    """An algorithm in a race."""

    name: str
    file: Path | None = None  # None for one that is built in

    @property
    def title(self) -> str:
        return f"{self.file}: {self.name}" if self.file else self.name


class Score(NamedTuple):
    """The result of one run."""

    ci: int
    mse: float
    seconds: float
    k: int


class Failed(Exception):
    """An entrant made a mistake, ran out of time or crashed. The message is the cause."""


def names_in(file: Path, limit: float) -> list[str]:
    """Return the names of the algorithms that a file registers, without running it in this process.

    Args:
        file: A Python file.
        limit: The seconds that loading it may take, if that is more than `LEAST_SECONDS_TO_LOAD`.

    Raises:
        Failed: If the file cannot be loaded in that time.
    """
    [names] = _answers(Entrant("", file), [], range(0), limit)
    return names


def scores(entrant: Entrant, sources: list[Source], seeds: range, limit: float) -> Iterator[Score | str]:
    """Run an entrant on each data set with each seed. A failure ends only the runs on that set.

    Args:
        entrant: The algorithm to run.
        sources: The data sets, each with its true centroids.
        seeds: The seeds of the runs on each set.
        limit: The seconds that one run may take.

    Yields:
        For each set and seed in turn, the run's score, or the cause of the failure that prevented it.
    """
    while sources:
        runs_done = 0
        answers = _answers(entrant, sources, seeds, limit)
        try:
            next(answers)  # the names in its file
            for centroids, seconds in answers:
                source = sources[runs_done // len(seeds)]
                runs_done += 1
                yield _score(source, np.array(centroids), seconds)
            return
        except Failed as failure:
            failed_set, seeds_done = divmod(runs_done, len(seeds))
            for _ in seeds[seeds_done:]:
                yield str(failure)
            sources = sources[failed_set + 1 :]


def _score(source: Source, centroids: Floats, seconds: float) -> Score:
    truth: Any = source.data.centroids
    mse = source.engine.nmse(Solution(source.engine, centroids).error)
    return Score(core.centroid_index(centroids, truth), mse, seconds, len(centroids))


def _answers(entrant: Entrant, sources: list[Source], seeds: range, limit: float) -> Iterator[Any]:
    """Start a worker, and yield the names in its file and then the result of each run, or raise `Failed`."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    blind_sources = [_without_truth(source) for source in sources]
    process = context.Process(target=_work, args=(sender, entrant, blind_sources, seeds), daemon=True)
    with _one_thread_for_children():
        process.start()
    sender.close()
    try:
        _receive(receiver, SECONDS_TO_START)
        yield _receive(receiver, max(limit, LEAST_SECONDS_TO_LOAD))
        for _ in range(len(sources) * len(seeds)):
            yield _receive(receiver, limit)
    finally:
        process.kill()
        process.join()


def _without_truth(source: Source) -> Source:
    data = source.data
    return Source(Dataset(points=data.points, weights=data.weights, k=data.k))


@contextmanager
def _one_thread_for_children() -> Iterator[None]:
    """Hold the numerical libraries of each process that is started in this block to one thread.

    threadpoolctl cannot limit Apple's Accelerate, which reads its variable once, when it loads. A worker has loaded it
    before `_work` is called, so it must inherit the variable.
    """
    before = {name: os.environ.get(name) for name in THREAD_VARIABLES}
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value


def _receive(pipe: Any, seconds: float) -> Any:
    try:
        if not pipe.poll(seconds):
            raise Failed(f"it took more than {seconds:g} s")
        answer = pipe.recv()
    except (EOFError, BrokenPipeError):  # on Windows, `poll` raises the second
        raise Failed("its process ended without an answer") from None
    if isinstance(answer, str):
        raise Failed(answer)
    return answer


def _work(pipe: Any, entrant: Entrant, sources: list[Source], seeds: range) -> None:
    """Make the runs, in the worker process. It is given no truth, so its centroids are scored outside."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # an entrant's prints would get into a printed table
    try:
        to_compile = core.random_swap if entrant.file else ALGORITHMS[entrant.name].function
        for source in sources:
            list(warm_up([to_compile], source.d))
        pipe.send(None)
        pipe.send(load(entrant.file) if entrant.file else [])
        for source in sources:
            for seed in seeds:
                result = complete(measure(source, entrant.name, seed, None, math.inf))
                pipe.send((result.centroids.tolist(), result.seconds))
    except ValueError as error:
        pipe.send(str(error))
