"""Many runs, or other jobs, at once."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from threading import Event
from typing import Any

from numpy.typing import ArrayLike

from .. import validation
from .driver import Stepper
from .protocol import Result, Run
from .step import Step


def run_many(
    algorithm: Callable[..., Run],
    points: ArrayLike,
    k: int,
    *,
    seeds: Iterable[int],
    threads: int | None = None,
    weights: ArrayLike | None = None,
    **options: Any,
) -> list[Step]:
    """Run an algorithm from each of several seeds, on several threads.

    The runs share one prepared copy of the points.

    Args:
        algorithm: One of the library's algorithms, such as `kmeans`, or one that `@algorithm` has made.
        points: One row per point, shape (n, d).
        k: The number of clusters.
        seeds: One for each run, such as `range(10)`.
        threads: How many runs go on at once. By default, one per processor. It changes no result.
        weights: One for each point, shape (n,). By default each is 1.
        **options: Further arguments of the algorithm, such as `truth` or `init`.

    Returns:
        The last step of each run, in the order of the seeds.

    Raises:
        ValueError: If an argument is unfit. The message names it.
    """
    if not isinstance(seeds, Iterable):
        raise ValueError(f"seeds must be several whole numbers, such as range(10), not {seeds!r}")
    workers = os.cpu_count() if threads is None else validation.integer("threads", threads, 1)
    engine = validation.engine(points, weights)
    stop = Event()

    def finish(seed: int) -> Step:
        run = algorithm(engine, k, seed=seed, **options)
        stepper = Stepper(run)
        while stepper.advance():
            if stop.is_set():
                raise InterruptedError
        return run.finish()

    with ThreadPoolExecutor(workers) as pool:
        try:
            return list(pool.map(finish, seeds))
        finally:  # after Ctrl-C or an error, the other threads must not run on
            stop.set()


def in_order(executor: Executor, job: Callable[[Any], Result], items: Iterable[Any], ahead: int) -> Iterator[Result]:
    """Like `executor.map`, but stay only so many items `ahead` of the caller, so that results do not pile up."""
    pending = deque[Future[Result]]()
    try:
        for item in items:
            pending.append(executor.submit(job, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
