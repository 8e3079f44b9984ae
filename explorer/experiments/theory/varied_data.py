"""Variants of a data set that differ from it in one factor, for the experiment `scaling`."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .... import core
from ....core.arrays import Floats, Ints
from ....core.engine import Solution
from ....core.engine.backend import COMPILED
from ....core.engine.operations.draws import uniforms
from ....datasets import Dataset
from ...runs.long_work import Work, finished
from ...runs.source import Source
from ...runs.true_neighbours import good_solution
from .subject import data_columns, k_of

SAMPLE_DIVISORS = (16, 8, 4, 2, 1)
SWAPS_NEEDED = (1, 2, 3, 4, 6, 9, 13)
SPREADS = (0.6, 0.8, 1, 1.25, 1.5)  # factors on each point's distance from its centroid
TILED_CLUSTERS = 64 if COMPILED else 24  # data with fewer are tiled until they have so many


class Variant(NamedTuple):
    """A data set to run on, with the columns that describe it: `data`, `k`, `alpha`, `factor`, `n` and `w`."""

    source: Source
    columns: dict[str, Any]


def variants(source: Source) -> Work[list[Variant]]:
    """Vary N by sampling, k by cutting or tiling, w on the data as they are, and α by shrinking or spreading."""
    centroids, _ = yield from good_solution(source)
    rows = np.argsort(uniforms(0, source.n))  # so that any first part is a random sample
    weights = source.engine.weights_at(source.engine.rows.places)
    rows = rows[weights[rows] > 0]
    points = source.data.points[rows]
    weights = weights[rows]
    labels = Solution(source.engine, centroids).labels()[rows]

    made = []
    for divisor in SAMPLE_DIVISORS:
        n = len(points) // divisor
        made += yield from _variant_if_usable(source, "n", points[:n], weights[:n], centroids)
    for part_points, part_rows, part_centroids in _ever_more_clusters(points, labels, centroids):
        made += yield from _variant_if_usable(source, "k", part_points, weights[part_rows], part_centroids)
    columns = yield from data_columns(source)
    for w in SWAPS_NEEDED:
        if w <= k_of(source) / 3:
            made.append(Variant(source, columns | {"factor": "w", "n": source.n, "w": w}))
    for spread in SPREADS:
        spread_points = centroids[labels] + spread * (points - centroids[labels])
        made += yield from _variant_if_usable(source, "alpha", spread_points, weights, centroids)
    return made


def _variant_if_usable(
    source: Source, factor: str, points: Floats, weights: Floats | None, start: Floats
) -> Work[list[Variant]]:
    """Return one variant, whose truth is where k-means ends from `start`; or none, if too few points differ."""
    k = len(start)
    different_points = len(np.unique(points[: 20 * k], axis=0))
    if different_points < 2 * k:
        return []
    if source.data.weights is None:
        weights = None
    end = yield from finished(core.kmeans(points, k, weights=weights, init=start))
    varied = Source(Dataset(points=points, weights=weights, centroids=end.centroids.copy(), k=k), title=source.title)
    varied.stand_in = source.stand_in
    columns = yield from data_columns(varied)
    return [Variant(varied, columns | {"factor": factor, "n": varied.n, "w": 1})]


def _ever_more_clusters(points: Floats, labels: Ints, centroids: Floats) -> Iterator[tuple[Floats, Ints, Floats]]:
    """Set copies of the data side by side, and take ever more of the clusters nearest to a corner.

    Yields:
        The points of those clusters, the rows that they are copies of, and the clusters' centres. No part has more
        points than the first, so that only k varies.
    """
    k, d = centroids.shape
    most = max(k, TILED_CLUSTERS)
    shifts = _tile_shifts(centroids, side=math.ceil(math.sqrt(most / k)))
    centres = (shifts[:, None] + centroids).reshape(-1, d)
    from_corner = np.linalg.norm(centres - centres.min(axis=0), axis=1)
    nearest_first = np.argsort(from_corner, kind="stable")
    tiled_labels = labels[:, None] + k * np.arange(len(shifts))  # shape (points, tiles)
    n = None
    for half_octaves in range(-5, 1):
        chosen = nearest_first[: round(most * 2 ** (half_octaves / 2))]
        rows, tiles = np.nonzero(np.isin(tiled_labels, chosen))
        rows = rows[:n]
        tiles = tiles[:n]
        n = len(rows)
        yield points[rows] + shifts[tiles], rows.astype(np.int32), centres[chosen]


def _tile_shifts(centroids: Floats, side: int) -> Floats:
    """Return the offsets of side² copies, shape (side², d): a square in the first two dimensions, or else a row."""
    k, d = centroids.shape
    extent = np.ptp(centroids, axis=0)
    tiles = np.arange(side**2)
    steps_by_axis = divmod(tiles, side) if d > 1 else [tiles]
    with_gap = 1 + k**-0.5  # copies lie about as far apart as the clusters in them
    shifts = np.zeros((len(tiles), d))
    for axis, steps in enumerate(steps_by_axis):
        shifts[:, axis] = steps * with_gap * max(extent[axis], extent.max() / k)
    return shifts
