"""Many runs at once."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

from numpy.typing import ArrayLike

from .. import validation
from .driver import Stepper
from .protocol import Run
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
    """The last step of `algorithm(points, k, seed=seed, ...)` for each seed, in order.

    The runs share one prepared copy of the points. `threads` defaults to one per processor, and changes no result.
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
