"""Going through an array a chunk at a time: one in memory, a memory-mapped one, or Dask's."""

import math
import mmap
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from .. import validation
from ..arrays import Floats
from ..engine.threads import usual
from ..run.parallel import in_order
from ..sketch.passes import UnfitRow, as_rows, chunk_rows

Result = TypeVar("Result")
Job = Callable[[int, Floats, Floats | None], Result]  # of a chunk's number, its points and their weights

MOST_THREADS = 8  # each of which holds a chunk
BLOCKS_AT_ONCE = 32  # of a Dask array, whose results are held together


def is_dask(array: Any) -> bool:
    """Tell whether this is a Dask array."""
    return hasattr(array, "__dask_graph__") and hasattr(array, "chunks")


def is_stored(array: Any) -> bool:
    """Tell whether an array has rows that are loaded only when they are read."""
    return (is_dask(array) or isinstance(array, np.memmap)) and array.ndim == 2 and array.size != 0


def by_whole_rows(array: Any) -> Any:
    """Return a Dask array whose blocks have all the columns and known lengths, and any other array as it is."""
    if not is_dask(array):
        return array
    if np.isnan(array.size):
        array = array.copy().compute_chunk_sizes()
    return array.rechunk({1: -1})


def over_chunks(
    job: Job[Result], array: Any, weights: Any, threads: int | None, least_rows: int = 1
) -> Iterator[Result]:
    """Check each chunk of an array, call a job on it, and yield the results in order.

    Args:
        job: What to do with a chunk.
        array: Shape (n, d), from `by_whole_rows`. The blocks of a Dask array go to Dask's scheduler.
        weights: Shape (n,), in any kind of array, or None.
        threads: How many chunks to work on at once, or None for the usual number.
        least_rows: In a chunk, unless Dask has cut the array.

    Raises:
        ValueError: If a chunk is unfit. The message names the row.
    """
    if is_dask(array):
        yield from _over_blocks(job, array, weights)
        return
    step = chunk_rows(array.shape[1], least_rows)

    def call(number: int) -> Result:
        rows = slice(number * step, (number + 1) * step)
        result = _checked_call(job, number, rows.start, array[rows], None if weights is None else weights[rows])
        _release_pages(array)
        return result

    workers = min(threads or usual(), MOST_THREADS)
    with ThreadPoolExecutor(workers) as pool:
        yield from in_order(pool, call, range(math.ceil(len(array) / step)), ahead=2 * workers)


def _over_blocks(job: Job[Result], array: Any, weights: Any) -> Iterator[Result]:
    import dask.base
    from dask.delayed import delayed

    calls = []
    first = 0
    for number, (block, length) in enumerate(zip(array.to_delayed().ravel(), array.chunks[0])):
        own_weights = None if weights is None else weights[first : first + length]
        if length:
            calls.append(delayed(_checked_call)(job, number, first, block, own_weights))
        first += length
    for start in range(0, len(calls), BLOCKS_AT_ONCE):
        yield from dask.base.compute(*calls[start : start + BLOCKS_AT_ONCE])


def _checked_call(job: Job[Result], number: int, first: int, chunk: Any, weights: Any) -> Result:
    points = as_rows("X", chunk)
    if weights is not None:
        weights = np.asarray(weights, np.float64)
        if weights.any():  # a chunk may weigh nothing, though the whole may not
            validation.weights(weights, len(points))
    try:
        return job(number, points, weights)
    except UnfitRow as error:
        raise UnfitRow(first + error.row) from None


def _release_pages(array: Any) -> None:
    """Let the system drop what has been read of a file, which would else count as this process's memory."""
    if not isinstance(array, np.memmap) or array.mode != "r" or not hasattr(mmap, "MADV_DONTNEED"):
        return
    mapping: Any = array
    while isinstance(mapping, np.ndarray):
        mapping = mapping.base
    if isinstance(mapping, mmap.mmap):
        mapping.madvise(mmap.MADV_DONTNEED)
