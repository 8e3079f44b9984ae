"""Doing a job on each part of a table: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from tqdm import tqdm

from ...core.engine import threads
from ...core.run.parallel import in_order
from ...datasets.parts.part import LargeTable, Part
from .dask_client import dask_client

Result = TypeVar("Result")

MOST_THREADS = 4  # each of which holds a part
MOST_AHEAD = 64  # parts whose results may be waiting, however large a cluster is


@dataclass(frozen=True)
class Workers:
    """Whatever runs the jobs, and how many parts it is given at once."""

    executor: Executor
    ahead: int

    def over_parts(
        self, table: LargeTable, job: Callable[[int, Part], Result], title: str
    ) -> Iterator[tuple[Part, Result]]:
        """Call `job(number, part)` on each part, with a progress bar. Yield each with its result, in their order."""
        waiting: dict[int, Part] = {}

        def numbered() -> Iterator[tuple[int, Part]]:
            for number, part in enumerate(table.parts()):
                waiting[number] = part
                yield number, part

        bar = tqdm(desc=title, total=table.size, unit="B", unit_scale=True, leave=False, delay=0.5)
        results: Any = in_order(self.executor, partial(_call, job), numbered(), self.ahead)
        with bar, closing(results):
            for number, result in enumerate(results):
                part = waiting.pop(number)
                yield part, result
                bar.update(min(part.size, bar.total - bar.n))


def _call(job: Callable[[int, Part], Result], numbered_part: tuple[int, Part]) -> Result:
    return job(*numbered_part)


@contextmanager
def workers_at(scheduler: str | None) -> Iterator[Workers]:
    """Lend the Dask cluster at an address, or with None this machine's threads.

    Raises:
        ValueError: If Dask is not installed, or the cluster gives up on a part.
        OSError: If the cluster cannot be reached.
    """
    if scheduler is None:
        count = min(threads.usual(), MOST_THREADS)
        with ThreadPoolExecutor(count) as pool:
            yield Workers(pool, ahead=count + 1)
        return
    with dask_client(scheduler, is_default=False) as client:
        from distributed import KilledWorker

        ahead = min(2 * sum(client.nthreads().values()) + 2, MOST_AHEAD)
        try:
            yield Workers(client.get_executor(pure=False), ahead)
        except (KilledWorker, CancelledError) as error:
            raise ValueError(f"the Dask cluster could not finish a part ({type(error).__name__})") from None
