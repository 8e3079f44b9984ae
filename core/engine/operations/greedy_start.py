"""Greedy k-means++: for each centroid, draw 2 + ln k candidates by weight × D², and keep the one that gains most.

Candidates are drawn a pool at a time, so that one matrix product serves them all. One that was drawn before the latest
centroids is used with the chance (D² now) / (D² then), which makes it a fair draw by the current D².
"""

from collections.abc import Generator

import numpy as np

from ...arrays import Floats, Ints
from ..backend import BACKEND
from ..common import Points
from ..engine import Engine
from .draws import uniforms


def greedy(engine: Engine, k: int, seed: int, most: int | None, threads: int | None) -> Generator[None, None, Floats]:
    """Choose k of the points as centroids. It yields often, so that the caller can pause.

    Args:
        engine: The data.
        k: How many centroids to choose.
        seed: Fixes the draws.
        most: Choose from a sample of this size, if there are over twice as many points. None uses all of them.
        threads: The most to use, or None for the usual number.

    Returns:
        The centroids, shape (k, d).
    """
    points = engine.points
    is_sampled = False
    if most is not None and 2 * most < engine.n:
        points = _sample(points, most, seed)
        is_sampled = True
    search = BACKEND.greedy_search(points, k, seed, threads)
    while len(search.chosen) < k:
        if not search.advance():
            if is_sampled:  # the sample has too few distinct points
                return (yield from greedy(engine, k, seed, None, threads))
            return _fill_up(points, search.chosen, k)
        yield
    return points.values[search.chosen].astype(np.float64)


def _sample(points: Points, size: int, seed: int) -> Points:
    """Draw points by weight, with replacement. The sample itself has no weights."""
    draws = np.sort(uniforms(seed, size))
    if len(points.weights):
        cumulative = np.cumsum(points.weights)
        rows = np.searchsorted(cumulative, draws * cumulative[-1], "right")
    else:
        rows = (draws * len(points.values)).astype(np.int64)
    return points._replace(values=points.values[rows], weights=np.empty(0))


def _fill_up(points: Points, chosen: Ints, k: int) -> Floats:
    """Make up k centroids with points that are so near to those chosen that their squared distances underflow."""
    weighty = points.values[points.weights > 0] if len(points.weights) else points.values
    candidates = points.values[chosen].tolist() + weighty.tolist()
    distinct = list(dict.fromkeys(map(tuple, candidates)))
    return np.array(distinct[:k], np.float64)
