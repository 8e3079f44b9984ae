"""Trying one centroid in many places, to see where a swap would help."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

import numpy as np

from ...core import Step
from ...core.algorithms.swap_trial import trial
from ...core.arrays import Floats
from ...core.engine import Solution
from ...core.run.protocol import Task
from .moment import Kind
from .projection import Projection
from .source import Source

PROBES = 2400  # in one view, roughly
MOST_IN_LINE = 200  # of the grid, however narrow the view is


def places(source: Source, projection: Projection, view: Sequence[float]) -> tuple[Floats, float]:
    """Choose where to try a centroid.

    Args:
        source: The data.
        projection: How the stage shows them.
        view: The part of the stage that is on screen: its lowest x and y, and then its highest.

    Returns:
        Positions in the data's coordinates, shape (m, d), and how far apart they are on the stage.
    """
    low, high = np.reshape(view, (2, 2))
    gap = float(np.sqrt(np.prod(high - low) / PROBES))
    if source.d == 2:
        return projection.back(_grid(low, high, gap)), gap
    # A place on the stage of more than two dimensions is no place in the data, so there the points are tried.
    points = source.data.points[projection.rows]
    return points[_one_in_each_cell(projection(points), low, high, gap)], gap


def _grid(low: Floats, high: Floats, gap: float) -> Floats:
    """Return the middles of a grid's cells, from coarse to fine, so that the whole map takes shape at once."""
    shape = np.ceil((high - low) / gap).astype(int).clip(1, MOST_IN_LINE)
    cells = np.indices(shape.tolist()).reshape(2, -1).T
    fineness = sum((cells % stride).any(axis=1) for stride in (2, 4, 8))
    coarse_first = cells[np.argsort(fineness, kind="stable")]
    return low + gap * (coarse_first + 0.5)


def _one_in_each_cell(spots: Floats, low: Floats, high: Floats, gap: float) -> np.ndarray:
    """Return the index of one random spot in each cell of the grid that has any."""
    is_in_view = ((spots >= low) & (spots <= high)).all(axis=1)
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(is_in_view))
    cells = np.floor(spots[shuffled] / gap)
    _, firsts = np.unique(cells, axis=0, return_index=True)
    return shuffled[np.sort(firsts)]


def outcomes(try_swap: Callable[[Floats], Step], positions: Floats) -> Iterator[Kind]:
    """Swap one centroid to each position in turn, and yield what each trial comes to.

    Args:
        try_swap: Makes the trial for one position, and returns its verdict, in which only that trial is counted.
        positions: Shape (m, d).
    """
    for position in positions:
        verdict = try_swap(position)
        if verdict.successful:
            yield Kind.SUCCESSFUL
        elif verdict.accepted:
            yield Kind.ACCEPTED
        else:
            yield Kind.REJECTED


def centroid_swapper(source: Source, centroids: Floats, index: int, iterations: int | None) -> Callable[[Floats], Step]:
    """Return a function for `outcomes` that makes trials of Random Swap.

    Args:
        source: The data.
        centroids: The solution that every trial starts from, shape (k, d).
        index: The centroid to move.
        iterations: How often k-means tunes each trial, or None for until it converges.
    """
    kept = Solution(source.engine, centroids.copy())  # for a read-only array the kernels would be compiled anew

    def try_swap(position: Floats) -> Step:
        task = Task(source.engine, len(centroids), 0, source.data.centroids, hurried=True)
        *_, verdict = trial(task, kept, index, position, iterations)
        return cast(Step, verdict)

    return try_swap
