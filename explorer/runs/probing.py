"""Trying one centroid in many places, to see where a swap would help."""

from collections.abc import Iterator, Sequence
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

PROBES = 2400


def places(source: Source, projection: Projection, view: Sequence[float]) -> tuple[Floats, float]:
    """Where to try within a view of the stage, from coarse to fine, and how far apart that is on the stage.

    A place on the stage of more than two dimensions is no place in the data, so there the points are tried.
    """
    low, high = np.reshape(view, (2, 2))
    gap = float(np.sqrt(np.prod(high - low) / PROBES))
    if source.d == 2:
        cells = np.indices(np.ceil((high - low) / gap).astype(int).clip(1, 200).tolist()).reshape(2, -1).T
        fineness = sum((cells % size).any(axis=1) for size in (2, 4, 8))
        return projection.back(low + gap * (cells[np.argsort(fineness, kind="stable")] + 0.5)), gap
    points = source.data.points[projection.rows]
    flat = projection(points)
    inside = np.random.default_rng(0).permutation(np.flatnonzero(((flat >= low) & (flat <= high)).all(axis=1)))
    firsts = np.unique(np.floor(flat[inside] / gap), axis=0, return_index=True)[1]
    return points[inside[np.sort(firsts)]], gap


def outcomes(
    source: Source, centroids: Floats, index: int, positions: Floats, iterations: int | None
) -> Iterator[Kind]:
    kept = Solution(source.engine, centroids.copy())  # for a read-only array the kernels would be compiled anew
    for position in positions:
        task = Task(source.engine, len(centroids), 0, source.data.centroids, hurried=True)
        verdict = cast(Step, list(trial(task, kept, index, position, iterations))[-1])
        yield Kind(Kind.REJECTED + verdict.accepted + (verdict.successful or 0))
